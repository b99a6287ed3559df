"""The steps that run an encounter: add, round and end."""

from argparse import Namespace

from sheetkeeper.cli.console import say, say_json
from sheetkeeper.cli.encounter.showing import as_json
from sheetkeeper.cli.telling import say_passed_over
from sheetkeeper.errors import Refusal
from sheetkeeper.play import encounter as playing
from sheetkeeper.play import roster
from sheetkeeper.play.combatants import is_monster
from sheetkeeper.play.lookup import find
from sheetkeeper.play.results import Acted, EncounterEnded
from sheetkeeper.play.session import Session
from sheetkeeper.play.wording import deeds_told, left_behind, told
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.words import matching, one_line

_MOST_DIGITS = 6


def add(arguments: Namespace, session: Session) -> None:
    campaign = session.campaign
    *words, last = arguments.words
    if words and last.lstrip("+-").isdecimal():
        file = _sheet_called(campaign, " ".join(words))
        copies = int(last) if last.isdecimal() and len(last) <= _MOST_DIGITS else 0
        if not copies:
            raise Refusal(playing.WRONG_COUNT)
    else:
        file = _sheet_called(campaign, " ".join(arguments.words))
        copies = 1 if is_monster(campaign, file) else 0
    joined = playing.join(session, file, copies)
    if arguments.json:
        say_json(as_json(campaign))
    else:
        say(one_line(told(joined)))


def next_round(arguments: Namespace, session: Session) -> None:
    begun = playing.next_round(session)
    if arguments.json:
        say_json(as_json(session.campaign) | {"happened": _entries(begun.effects)})
    else:
        say(f"round {begun.number} begins")
        _say_deeds(begun.effects)
    say_passed_over(begun.effects.passed_over)


def end(arguments: Namespace, session: Session) -> None:
    ended = playing.end(session)
    if arguments.json:
        say_json(end_as_json(ended))
    else:
        say_end(ended)
    say_passed_over(ended.effects.passed_over)


def say_end(ended: EncounterEnded) -> None:
    say(f"the encounter is over, in round {ended.rounds}")
    if ended.left_behind:
        say(one_line(left_behind(ended)))
    _say_deeds(ended.effects)


def end_as_json(ended: EncounterEnded) -> dict[str, object]:
    return {"rounds": ended.rounds, "happened": _entries(ended.effects), "left_behind": ended.left_behind}


def _sheet_called(campaign: CampaignFolder, typed: str) -> str:
    """The start of a name means the sheet, however many copies of it there are."""
    try:
        return find(campaign, typed).file
    except Refusal:
        names = roster.names(campaign)
        files = matching(typed, list(names), lambda file: [names[file]])
        if len(files) != 1:
            raise
        return files[0]


def _say_deeds(acted: Acted) -> None:
    for entry in acted.entries:
        cause = f" · {entry.what}" if entry.kind == "action" else ""
        say(one_line(deeds_told([entry], ()) + cause))


def _entries(acted: Acted) -> list[dict[str, object]]:
    return [entry.as_json() for entry in acted.entries]
