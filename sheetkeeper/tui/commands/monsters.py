"""Making a monster, or an extra, from one line."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from sheetkeeper.engine.fields.effects import EffectWords
from sheetkeeper.engine.fields.number import counter
from sheetkeeper.engine.fields.tables import EntryList
from sheetkeeper.engine.rules import giving
from sheetkeeper.engine.rules.checks import Check
from sheetkeeper.engine.rules.odds_allowance import Frame, TooCostly
from sheetkeeper.engine.rules.subjects import entry_subject
from sheetkeeper.engine.sheet.character import Character, EntryRef
from sheetkeeper.engine.sheet.labels import traits
from sheetkeeper.engine.system import System
from sheetkeeper.errors import EXPECTED, explain
from sheetkeeper.play import encounter, monsters, roster
from sheetkeeper.play.encounter_columns import column_label
from sheetkeeper.play.results import Created
from sheetkeeper.play.sheet_line import numbers_of
from sheetkeeper.play.shown_values import text_at
from sheetkeeper.play.typed_effects import values_in
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands.games import game_in_view, offer_other_games, with_game
from sheetkeeper.tui.dialogs.dialog import Run
from sheetkeeper.tui.dialogs.menu import Choice
from sheetkeeper.tui.dialogs.prompt import Prompt
from sheetkeeper.tui.drawing.row import Row, note
from sheetkeeper.words import plain

_PREVIEW_LINES = 8
_COPIES = counter("the number of copies", least=1)


def new_monster(state: AppState) -> None:
    with_game(state, partial(_ask_for_line, state))


def new_monster_label(state: AppState) -> str:
    """What the command is called in the game that is in view."""
    system = game_in_view(state)
    return f"New {monsters.kind_in(system).noun}" if system else "New character, in one line"


def monster_choices(state: AppState) -> list[Choice[Run]]:
    return [Choice(new_monster_label(state), partial(new_monster, state), "a name and a few numbers, in one line")]


def _ask_for_line(state: AppState, system: System) -> None:
    def make(line: str) -> None:
        created = monsters.create(state.session, system, line)
        if state.is_in_encounter:
            _offer_copies(state, created)
        else:
            state.open(created.ref)
        state.saved(created, undoable=True)

    title = f"New {monsters.kind_in(system).noun} for {system.title}"
    preview = partial(_preview, state, system)
    prompt = Prompt(title, make, verb="Create", placeholder=monsters.example(system), preview=preview)
    prompt.lines = _PREVIEW_LINES
    offer_other_games(state, prompt, partial(_ask_for_line, state))
    state.ask(prompt)


def _offer_copies(state: AppState, created: Created) -> None:
    def add(typed: str) -> None:
        if typed.strip() not in ("", "0"):
            state.saved(encounter.join(state.session, created.ref.file, _COPIES.read(typed)))

    title = f"How many of {created.name} join the encounter?"
    prompt = Prompt(title, add, verb="Add", original="1", advice=f"It is saved as {created.ref.file} either way.")
    prompt.escape_label = "None"
    state.ask(prompt)


def _preview(state: AppState, system: System, line: str) -> list[Row]:
    if not line.strip():
        return [note(advice) for advice in _advice(system)]
    try:
        character = monsters.drafted(state.campaign, system, line)
    except EXPECTED as error:
        return [note(explain(error), "bad"), note(f"Like: {monsters.example(system)}")]
    rows = [note(f"{character.name}  {character.summary}", "bold")]
    rows += [note(words, "") for words in _stat_block(character) if words]
    for name in _bare_effects(state, character):
        rows.append(note(f"{name} is not in the catalogue, so until it is, it will only be a name.", "notice"))
    for name in _namesakes_of_party_gear(state, character):
        rows.append(note(f"This {name} is only a name. Save the party's to the catalogue, or describe it.", "notice"))
    if character.is_out:
        pool = next((key for key in character.current if system.maximum_path(key)), "")
        hint = f"; give it some {system.pools[pool].label}" if pool else ""
        rows.append(note(f"It would start {' and '.join(character.states_in_words)}{hint}.", "bad"))
    return [*rows, note(f"Like: {monsters.example(system)}")]


def _namesakes_of_party_gear(state: AppState, character: Character) -> list[str]:
    """Its things that have no traits, though the party's of the same name have some."""
    bare = [entry.name for entry in giving.things(character) if _is_bare(character, entry)]
    if not bare:
        return []
    members = [sheet.character for sheet in roster.party(state.campaign)]
    known = {plain(entry.name) for each in members for entry in giving.things(each) if not _is_bare(each, entry)}
    return [name for name in bare if plain(name) in known]


def _is_bare(character: Character, entry: EntryRef) -> bool:
    entries = character.system.lists[entry.key]
    values = character.value(entry.path)
    fields = [field for field in entries.value_fields.values() if field.key != "name" and field is not entries.counter]
    return all(values[field.key] == field.left_out() for field in fields)


def _bare_effects(state: AppState, character: Character) -> list[str]:
    """The effects that its entries cause, and that would do nothing."""
    rules = state.campaign.rules(character.system)
    entries = [entry for key in character.system.game_lists for entry in character.entry_refs(key)]
    caused = dict.fromkeys(character.words_of(entry, EffectWords) for entry in entries)
    return [words for words in caused if _is_only_a_name(character, words) and not rules.offer_called("effects", words)]


def _is_only_a_name(character: Character, effect: str) -> bool:
    with suppress(*EXPECTED):
        name, values = values_in(character, effect.split())
        return bool(name) and not values
    return False


def _advice(system: System) -> Iterator[str]:
    names = ", ".join(number.field.key for number in numbers_of(system))
    yield f"A name, and then any numbers. The start of a word will do: {names}."
    if system.game_lists:
        nouns = " or ".join(entries.one for entries in system.game_lists.values())
        yield f"Then any {nouns}: a name from the catalogue, or a new one with what it has. A comma ends a name."
    has_loot = any(entries.counter for entries in system.game_lists.values())
    for entries in system.game_lists.values():
        if has_loot and not entries.counter:
            yield f"What follows the word {entries.one} cannot be looted."


def _stat_block(character: Character) -> Iterator[str]:
    derived = [each for each in character.derived.values() if each.value is not None]
    numbers = [f"{each.field.label} {each.value}" for each in derived]
    own = [number for number in numbers_of(character.system) if len(number.path) == 1]
    numbers += [f"{field.label} {field.shown(character.value(path))}" for path, field in own]
    yield " · ".join(numbers)
    for section in character.system.pickable:
        if isinstance(section, EntryList):
            for entry in character.entry_refs(section.key):
                yield " · ".join([entry.name, *traits(section, character.value(entry.path)), *_odds(character, entry)])
        elif name := character.fields[section.key]["name"]:
            yield " · ".join([name, *traits(section, character.fields[section.key])])


def _odds(character: Character, entry: EntryRef) -> Iterator[str]:
    """`0% with Agility 0`, which shows that a stat has been forgotten."""
    if check := _check_with_odds(character, entry):
        system = character.system
        stats = [f"{column_label(system, key)} {text_at(character, system.stats[key])}" for key in check.stats]
        yield " with ".join([check.percent(), *stats])


def _check_with_odds(character: Character, entry: EntryRef) -> Check | None:
    """An entry's check against nobody in particular. None if there is none, or if its odds would hold up a key."""
    with suppress(*EXPECTED, TooCostly):
        if subject := entry_subject(character, entry):
            check = Check(character, subject, {})
            check.work_out_odds(Frame())
            return check
    return None
