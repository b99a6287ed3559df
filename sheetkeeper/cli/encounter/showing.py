"""The encounter as a table, or as JSON."""

from argparse import Namespace
from itertools import groupby

from sheetkeeper.cli import sheet_json
from sheetkeeper.cli.console import say, say_columns, say_json
from sheetkeeper.engine.rules.effects import effects_on
from sheetkeeper.play.combatants import Combatant, any_has_combat, combatants, side_label, told_apart
from sheetkeeper.play.encounter_columns import cell, column_label
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.words import one_line


def show(arguments: Namespace, session: Session) -> None:
    if arguments.json:
        say_json(as_json(session.campaign))
    else:
        say_table(session.campaign)


def say_table(campaign: CampaignFolder) -> None:
    now = campaign.encounter()
    everyone = combatants(campaign)
    if not everyone:
        say("There is no encounter. encounter add SHEET begins one, and so does encounter start NAME.")
        return
    say(one_line(f"{now.name} · round {now.round}" if now.name else f"Round {now.round}"))
    names = told_apart(everyone)
    has_combat = any_has_combat(each.sheet for each in everyone)
    for labels, group in groupby(everyone, _column_labels):
        rows = [["", "Name", "Side", *labels, ""]] if labels else []
        for each in group:
            acted = "✓" if each.record.acted else " "
            side = side_label(each.side, has_combat=has_combat)
            rows.append([acted, names[each.ref], side, *_cells(each), _remarks(each)])
        say_columns(rows)


def as_json(campaign: CampaignFolder) -> dict[str, object]:
    now = campaign.encounter()
    everyone = [_combatant_as_json(each) for each in combatants(campaign)]
    return {"name": now.name or None, "round": now.round, "combatants": everyone}


def _column_labels(combatant: Combatant) -> list[str]:
    if not combatant.sheet:
        return []
    system = combatant.sheet.character.system
    return [column_label(system, column) for column in system.columns]


def _cells(combatant: Combatant) -> list[str]:
    if not combatant.sheet:
        return []
    character = combatant.sheet.character
    return [cell(character, column) for column in character.system.columns]


def _remarks(combatant: Combatant) -> str:
    remarks = []
    if combatant.sheet:
        remarks += [state.upper() for state in combatant.sheet.character.states_in_words]
        remarks += [effect.brief for effect in effects_on(combatant.sheet.character)]
    return " · ".join(filter(None, [*remarks, combatant.problem, combatant.record.note]))


def _combatant_as_json(combatant: Combatant) -> dict[str, object]:
    character = combatant.sheet.character if combatant.sheet else None
    return {
        "name": combatant.name,
        "sheet": combatant.ref.file,
        "copy": bool(combatant.ref.copy),
        "side": combatant.side,
        "acted": combatant.record.acted,
        "out": combatant.is_out,
        "current": character.current if character else {},
        "derived": {key: each.value for key, each in character.derived.items()} if character else {},
        "states": character.states if character else [],
        "effects": sheet_json.effects(character) if character else [],
        "note": combatant.record.note,
        "problem": combatant.problem or None,
    }
