"""The rows of the sidebar: the tracks, each derived value with where it comes from, and the odds of each stat."""

from collections.abc import Mapping, Sequence
from functools import lru_cache, partial

from rich.text import Text

from sheetkeeper.engine.rules.checks import Check
from sheetkeeper.engine.rules.options import Given
from sheetkeeper.engine.rules.subjects import Subject, label_of_number, stat_subjects
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.derived import Derived
from sheetkeeper.errors import EXPECTED, explain
from sheetkeeper.tui.drawing.lines import fitted, flowed, meter, spread, text, widest, wrapped
from sheetkeeper.tui.drawing.row import BLANK, Row, note, title
from sheetkeeper.tui.screens import stat_odds
from sheetkeeper.tui.screens.live_odds import LiveOdds
from sheetkeeper.tui.screens.sheet_items import ValueItem
from sheetkeeper.tui.screens.sheet_lines import LEAST_ROOMY_HEIGHT, MOST_KEPT
from sheetkeeper.tui.screens.track_rows import track_rows
from sheetkeeper.words import label_of

_WIDEST_LABEL = 14
_WIDEST_STAT = 12
_NARROWEST_ODDS = 5
_WIDEST_ODDS = 11
_LONGEST_METER = 20
_ROOM_FOR_NUMBERS = 7
_MOST_IGNORED = 8


def derived_rows(character: Character, height: int, odds: LiveOdds) -> list[Row]:
    values = character.derived.values()
    rows = track_rows(character, is_roomy=height >= LEAST_ROOMY_HEIGHT)
    if rows and values and height >= LEAST_ROOMY_HEIGHT:
        rows += [BLANK, title("Derived")]
    # Each part has a line of its own where there is room for that, and then each value a gap.
    spare = height - len(rows) - sum(1 + len(value.working) + len(value.ignored) for value in values)
    is_roomy = spare >= 0
    is_spaced = not rows and spare >= len(values)
    label_width = widest([value.field.label for value in values], _WIDEST_LABEL)
    for key, value in character.derived.items():
        table = "current" if key in character.system.pools else "override"
        draw = partial(_draw, value, character.current.get(key), label_width, is_roomy)
        if rows and is_spaced:
            rows.append(BLANK)
        rows.append(Row(draw, ValueItem((table, key)), key))
    if not character.problems:
        rows += [note(f"✗ {key}: {why}", "bad") for key, why in character.faults.items()]

    if stat_odds.choices_beside_stats(character):
        return rows
    odds_rows = _odds_rows(character, odds)
    return [*rows, BLANK, *odds_rows] if rows and odds_rows else rows + odds_rows


def _draw(derived: Derived, now: int | None, label_width: int, is_roomy: bool, width: int) -> list[Text]:
    label = derived.field.label
    if derived.value is None:
        top = spread(_label(label, label_width), text(("?", "bad")), width)
        return [top, *wrapped(text((derived.error, "bad")), width, 2)]
    lines = [_value_line(label, derived.value, now, label_width, width)]
    if derived.by_hand and len(derived.parts) == 1:
        lines.append(text(("  set by hand", "notice")))
    else:
        lines += _parts(tuple((part.value, part.label) for part in derived.working), is_roomy, width)
    for part in derived.ignored[:_MOST_IGNORED]:
        lines += wrapped(text((f"({part.why_ignored})", "faint")), width, 2, hanging=1)
    return lines


def _label(label: str, width: int) -> Text:
    return text(fitted(text((label, "bold")), width), " ")


@lru_cache(MOST_KEPT)
def _value_line(label: str, value: int, now: int | None, label_width: int, width: int) -> Text:
    start = _label(label, label_width)
    number = str(value)
    if now is not None:
        number = f"{now}/{value}"
        room = min(_LONGEST_METER, width - start.cell_len - _ROOM_FOR_NUMBERS)
        if room > 1:
            start = text(start, meter(now, value, room))
    return spread(start, text((number, "head")), width)


@lru_cache(MOST_KEPT)
def _parts(parts: tuple[tuple[int, str], ...], is_roomy: bool, width: int) -> list[Text]:
    lines = []
    for position, (value, label) in enumerate(parts):
        amount = f"{value:+}" if position else str(value)
        words = f"{amount:>4} {label}" if is_roomy else f"{amount} {label}"
        lines.append(text((words.rstrip(), "faint")))
    return lines if is_roomy else flowed(lines, width, ", ", 2)


def _odds_rows(character: Character, odds: LiveOdds) -> list[Row]:
    """For a check with a choice, such as how hard it is: each stat's chance at each."""
    choices = stat_odds.choices(character)
    if not choices:
        return []
    rows = [title("Odds", stat_odds.short_form(character))]
    if advice := stat_odds.why_none(character, odds):
        return [*rows, note(advice)]
    subjects = list(stat_subjects(character))
    table = _OddsTable(character, subjects, choices, odds)
    return [*rows, Row(table.heading), *(Row(partial(table.line, subject)) for subject in subjects)]


class _OddsTable:
    def __init__(
        self, character: Character, subjects: Sequence[Subject], choices: Mapping[str, Given], odds: LiveOdds
    ) -> None:
        self._character = character
        self._choices = choices
        self._odds = odds
        self._labels = {each.stat: label_of_number(character.system, str(each.stat)) for each in subjects}
        self._label_width = widest(self._labels.values(), _WIDEST_STAT)
        self._usual = subjects[0].open_choice.default if subjects[0].open_choice else None

    def heading(self, width: int) -> list[Text]:
        return self._across(text(), [text((label_of(name), "faint")) for name in self._fitting(width)], width)

    def line(self, subject: Subject, width: int) -> list[Text]:
        label = text((self._labels[subject.stat], "bold"))
        try:
            checks = [Check(self._character, subject, self._choices[name]) for name in self._fitting(width)]
            return self._across(label, [text(self._odds.percent(check)) for check in checks], width)
        except EXPECTED as error:
            return wrapped(text(label, " ", (explain(error), "faint")), width, hanging=2)

    def _fitting(self, width: int) -> list[str]:
        """As many choices as there is room for, around the usual one."""
        names = list(self._choices)
        count = max(1, (width - self._label_width) // _NARROWEST_ODDS)
        middle = names.index(self._usual) if self._usual in names else 0
        first = max(0, min(middle - (count - 1) // 2, len(names) - count))
        return names[first : first + count]

    def _across(self, label: Text, cells: list[Text], width: int) -> list[Text]:
        column = max(_NARROWEST_ODDS, min(_WIDEST_ODDS, (width - self._label_width) // len(cells)))
        aligned = [text(" ", fitted(cell, column - 1, right=True)) for cell in cells]
        return [text(fitted(label, self._label_width), *aligned)]
