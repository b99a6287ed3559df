"""The highlighted combatant's stat block: in full, or packed into a few lines."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial

from rich.text import Text

from sheetkeeper import dice
from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields.dice import Dice
from sheetkeeper.engine.fields.effects import ActionWords, Ammo, EffectWords
from sheetkeeper.engine.fields.tables import Group
from sheetkeeper.engine.fields.text import Text as TextField
from sheetkeeper.engine.rules.effects import effects_on
from sheetkeeper.engine.rules.subjects import entry_subject
from sheetkeeper.engine.sheet.character import Character, EntryRef
from sheetkeeper.engine.sheet.labels import boost_of, label_at
from sheetkeeper.engine.sheet.tallies import Tally, tally_at
from sheetkeeper.errors import EXPECTED
from sheetkeeper.play.combatants import Combatant
from sheetkeeper.play.encounter_columns import cell, column_label
from sheetkeeper.play.shown_values import text_at
from sheetkeeper.record import Record
from sheetkeeper.tui.drawing.any_prose import in_full
from sheetkeeper.tui.drawing.boxes import in_line
from sheetkeeper.tui.drawing.lines import fitted, flowed, spread, text, widest, wrapped
from sheetkeeper.tui.drawing.row import Row, note, sections, title
from sheetkeeper.tui.screens.caused_effects import told, with_effects_told
from sheetkeeper.tui.screens.live_odds import LiveOdds
from sheetkeeper.tui.screens.sheet_lines import MOST_KEPT, WIDEST_ENTRY, Label
from sheetkeeper.tui.screens.sheet_stats import stats_title
from sheetkeeper.tui.screens.sheet_values import SheetValues, boxes_and_traits
from sheetkeeper.words import fold

_GAP = " · "
_INDENT = 2
_MOST_PROSE_LINES = 12
_MOST_PACKED = 30  # Entries of one list. More than that could not be seen in a few lines.
_MOST_STATS = 12
_ODDS_WIDTH = 5
_NO_DETAILS = ("system", "name", "player")
_WIDEST_LABEL = 16


class _Amount(Record):
    """A derived value or a track."""

    label: str
    value: str
    reasons: str = ""

    def drawn(self) -> Text:
        return text((self.value, "bold"), (f" ({self.reasons})" if self.reasons else "", "notice"))


def narrow_rows(combatant: Combatant, odds: LiveOdds) -> list[Row]:
    """For one column, where the numbers are run together."""
    rows = _remarks(combatant)
    if not combatant.sheet:
        return rows
    character = combatant.sheet.character
    if character.tagline:
        rows.append(note(character.tagline))
    rows.append(Row(lambda width: flowed(_stats(character), width, _GAP)))
    rows.append(Row(partial(_draw_run_together, character)))
    return sections({"the numbers": rows} | _belongings(character, odds), spaced=False)


def wide_rows(combatant: Combatant, odds: LiveOdds, *, spaced: bool) -> list[Row]:
    """For several columns, where each number has a line."""
    remarks = _remarks(combatant)
    if not combatant.sheet:
        return remarks
    character = combatant.sheet.character
    has_only_stats = not character.derived and not character.tracked  # Otherwise every hit would wait for their odds.
    stat_odds = odds if has_only_stats else None
    values = SheetValues(character, stat_odds, lambda path: False, _MOST_PROSE_LINES, is_roomy=True)
    parts = {"the stats": [*remarks, *_stat_rows(character, values)], "in play": _in_play_rows(character)}
    parts["the details"] = _written_rows("Details", _details(character), values)
    for key, field in character.system.shown_fields.items():
        if type(field) is Group and field not in character.system.pickable:
            paths = [(key, member) for member in field.value_fields]
            parts[key] = _written_rows(field.label, _written(character, paths), values)
    return sections(parts | _belongings(character, odds), spaced=spaced)


def _remarks(combatant: Combatant) -> list[Row]:
    rows = []
    if combatant.problem:
        rows.append(note(f"✗ {combatant.problem}", "bad"))
    if combatant.record.note:
        rows.append(note(combatant.record.note, ""))
    return rows


def _belongings(character: Character, odds: LiveOdds) -> dict[str, list[Row]]:
    """Its effects, its other lists and its notes."""
    system = character.system
    keys = sorted(system.lists, key=lambda key: key in system.game_lists)
    parts = {key: _list_rows(character, key, odds) for key in keys}
    if notes := text_at(character, ("notes",)).strip():
        parts["notes"] = [title("Notes"), Row(partial(_prose, character, notes, 0))]
    return parts


def _written(character: Character, paths: Iterable[KeyPath]) -> dict[KeyPath, str]:
    """The labels of those that are texts and are filled in, such as wounds."""
    fields = {path: character.value_field_at(path) for path in paths}
    return {path: field.label for path, field in fields.items() if field and field.is_text and character.value(path)}


def _details(character: Character) -> dict[KeyPath, str]:
    """The game's own short texts, such as a goal, but for those that the combatant's row shows."""
    system = character.system
    fields = [field for key, field in system.shown_fields.items() if key not in (*_NO_DETAILS, *system.columns)]
    return _written(character, [(field.key,) for field in fields if type(field) is TextField])


def _written_rows(heading: str, labels: Mapping[KeyPath, str], values: SheetValues) -> list[Row]:
    label_width = widest(labels.values(), _WIDEST_LABEL) + 1
    rows = [Row(partial(values.value, path, Label(label, label_width), "")) for path, label in labels.items()]
    return [title(heading), *rows] if rows else []


def _stat_rows(character: Character, values: SheetValues) -> list[Row]:
    rows = []
    for group in character.system.stat_groups:
        rows.append(Row(partial(stats_title, group.label, "", values.stat_columns)))
        for key, field in group.fields.items():
            if character.system.stats.get(key) == (group.key, key):
                rows.append(Row(partial(values.stat, (group.key, key), field.label, "", "")))
    return rows


def _in_play_rows(character: Character) -> list[Row]:
    if not character.derived and not character.tracked:
        return []
    return [title("In play"), Row(partial(_draw_in_play, character))]


def _draw_in_play(character: Character, width: int) -> list[Text]:
    amounts = _in_play(character)
    label_width = widest([amount.label for amount in amounts], _WIDEST_LABEL) + 1
    return [line for amount in amounts for line in _amount_lines(amount, label_width, width)]


@lru_cache(MOST_KEPT)
def _amount_lines(amount: _Amount, label_width: int, width: int) -> list[Text]:
    return wrapped(text(Label(amount.label, label_width).drawn(), amount.drawn()), width, hanging=_INDENT)


def _draw_run_together(character: Character, width: int) -> list[Text]:
    return flowed([text(f"{amount.label} ", amount.drawn()) for amount in _in_play(character)], width, _GAP)


def _list_rows(character: Character, key: str, odds: LiveOdds) -> list[Row]:
    ammunition = _ammunition(character, key)
    rows = [Row(partial(_draw_entry, character, ammunition, entry, odds)) for entry in character.entry_refs(key)]
    return [title(character.system.lists[key].label), *rows] if rows else []


def packed_lines(combatant: Combatant, odds: LiveOdds, height: int, width: int) -> list[Text]:
    """What the combatant's row does not show: stats, then what it can roll, then all else that it has."""
    name = text((combatant.name, "head"))
    if not combatant.sheet:
        return wrapped(text(name, "  ", (combatant.problem, "bad")), width)
    character = combatant.sheet.character
    rolled = []
    rest = [_with_traits(character, effect.entry, "notice") for effect in effects_on(character)[:_MOST_PACKED]]
    for key in reversed(character.system.game_lists):
        ammunition = _ammunition(character, key)
        for position in range(min(_MOST_PACKED, len(character.entries(key)))):
            entry = character.entry_ref(key, position)
            if _is_rolled(character, entry):
                rolled.append(_as_attack(character, entry, odds.percent_at(character, entry.path)))
            else:
                rest.append(_with_count(character, entry, ammunition))
    for path, label in _details(character).items():
        rest.append(text((f"{label} ", "faint"), text_at(character, path)[: height * width]))
    rest.append(text((text_at(character, ("notes",))[: height * width], "faint")))
    groups = [group for group in ([name, *_stats(character)], rolled, rest) if any(group)]

    lines: list[Text] = []
    for position, group in enumerate(groups, start=1):
        room = max(1, height - len(lines) - (len(groups) - position))
        lines += _within(flowed(group, width, _GAP), room, width)
    return lines


def _within(lines: list[Text], room: int, width: int) -> list[Text]:
    """The last line that there is room for runs on until it is cut."""
    if len(lines) <= room:
        return lines
    last = text(lines[room - 1], (_GAP, "faint"), lines[room], " …")
    return [*lines[: room - 1], fitted(last, width)]


def _stats(character: Character) -> Iterator[Text]:
    """Of very many, such as skills, those at 0 go without saying."""
    system = character.system
    for key, path in system.stats.items():
        written = text_at(character, path)
        boost = boost_of(character.stat(key))
        is_idle = written == "0" and not boost and len(system.stats) > _MOST_STATS
        if written and not is_idle:
            shown = cell(character, key) if key in system.pools else written
            yield text(f"{column_label(system, key)} ", (shown, "bold"), (f" {boost}" if boost else "", "notice"))


def _in_play(character: Character) -> list[_Amount]:
    return [*_derived(character), *_tracks(character)]


def _derived(character: Character) -> Iterator[_Amount]:
    for key, derived in character.derived.items():
        bonuses = [part for part in character.bonuses.get(key, ()) if part in derived.parts]
        reasons = ", ".join(f"{part.label} {part.value:+}" for part in bonuses)
        yield _Amount(derived.field.label, cell(character, key), reasons)


def _tracks(character: Character) -> Iterator[_Amount]:
    """Those that are not shown with a stat or an entry."""
    for name, path in character.tracked.items():
        if name in character.system.stats or character.entry_at(path):
            continue
        if tally := tally_at(character, path):
            yield _Amount(label_at(character, path), tally.amount or _ticked(tally))


def _ticked(tally: Tally) -> str:
    """The names of the boxes that are ticked, or all the boxes if they are only numbered."""
    if all(map(str.isdigit, tally.names)):
        return tally.text
    return ", ".join(name for name, fill in zip(tally.names, tally.fills, strict=True) if fill) or "none"


def _draw_entry(
    character: Character, ammunition: Collection[str], entry: EntryRef, odds: LiveOdds, width: int
) -> list[Text]:
    chance = odds.percent_at(character, entry.path)
    line = _with_traits(character, entry, "bold")
    if fold(entry.name) in ammunition and _count_of(character, entry) == 1:
        line = text(line, (" ×1", "faint"))
    line_width = min(width, WIDEST_ENTRY)
    lines = wrapped(line, line_width - _ODDS_WIDTH if chance else width, hanging=_INDENT)
    if chance:
        lines[0] = spread(lines[0], text((chance, "good")), line_width)
    for key, field in character.system.lists[entry.key].value_fields.items():
        if field.is_prose and (words := text_at(character, (*entry.path, key)).strip()):
            lines += _prose(character, words, _INDENT, width)
    return lines


def _with_traits(character: Character, entry: EntryRef, style: str) -> Text:
    table = character.system.lists[entry.key]
    values = with_effects_told(character, table, character.value(entry.path)) | _dice_of(character, entry)
    tally, traits = boxes_and_traits(table, values)
    about = text((", ".join(traits), "faint"))
    parts = [text((entry.name, style)), in_line(tally) if tally else None, about]
    return text(" ").join(filter(None, parts))


def _as_attack(character: Character, entry: EntryRef, chance: str) -> Text:
    notations = [f" {notation}" for notation in _dice_of(character, entry).values()]
    carried = [character.words_of(entry, ActionWords), told(character, character.words_of(entry, EffectWords))]
    besides = [(f" + {words}", "notice") for words in carried if words]
    return text((entry.name, "bold"), (f" {chance}" if chance else "", "good"), *notations, *besides)


def _with_count(character: Character, entry: EntryRef, ammunition: Collection[str]) -> Text:
    """One of anything goes without saying, unless it is the last shot."""
    count = _count_of(character, entry)
    is_told = count is not None and (count != 1 or fold(entry.name) in ammunition)
    return text(entry.name, (f" ×{count}" if is_told else "", "faint"))


def _count_of(character: Character, entry: EntryRef) -> int | None:
    counter = character.system.lists[entry.key].counter
    count = character.value((*entry.path, counter.key)) if counter else None
    return count if isinstance(count, int) else None


def _ammunition(character: Character, key: str) -> set[str]:
    """The names of what a list's entries spend."""
    fields = character.system.lists[key].of_kind(Ammo)
    return {fold(str(values[field.key])) for field in fields for values in character.entries(key)}


def _dice_of(character: Character, entry: EntryRef) -> dict[str, str]:
    """An entry's dice, such as its damage, with the character's numbers in place of their names."""
    found = {}
    for field in character.system.lists[entry.key].of_kind(Dice):
        written = field.value_in(character.value(entry.path))
        if written and isinstance(written, int | str):
            found[field.key] = str(written)
            with suppress(*EXPECTED):
                found[field.key] = dice.fill(str(written), character.dice_values)
    return found


def _prose(character: Character, words: str, indent: int, width: int) -> list[Text]:
    return in_full(words, character.markup, width, indent, _MOST_PROSE_LINES)


def _is_rolled(character: Character, entry: EntryRef) -> bool:
    try:
        return entry_subject(character, entry) is not None
    except EXPECTED:
        return False
