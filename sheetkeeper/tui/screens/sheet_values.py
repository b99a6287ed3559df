"""What each row of the editor shows, looked up only when the row comes into view."""

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import islice

from rich.text import Text

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields.base import Understood, ValueField
from sheetkeeper.engine.fields.number import FULL
from sheetkeeper.engine.fields.tables import Container
from sheetkeeper.engine.fields.track import Pool, Track
from sheetkeeper.engine.fields.writing import PLAIN
from sheetkeeper.engine.rules.options import NO_OPTIONS, Given
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.labels import boost_of, fixed_traits, tally_traits
from sheetkeeper.engine.sheet.tallies import Tally, tallies_in, tally_at
from sheetkeeper.play.shown_values import text_at
from sheetkeeper.tui.drawing.lines import widest
from sheetkeeper.tui.screens import sheet_lines, stat_odds
from sheetkeeper.tui.screens.caused_effects import with_effects_told
from sheetkeeper.tui.screens.live_odds import LiveOdds
from sheetkeeper.tui.screens.sheet_items import Folder, is_derived_pool
from sheetkeeper.tui.screens.sheet_lines import Label, Summary, Value, fault_lines
from sheetkeeper.tui.screens.sheet_prose import is_formatted
from sheetkeeper.tui.screens.sheet_stats import Stat, StatColumns, dots_at, stat_lines
from sheetkeeper.words import label_of

_MOST_MEASURED = 50
_NARROWEST_STAT = 8
_WIDEST_STAT = 16
_NARROWEST_NUMBER = 2
_WIDEST_NUMBER = 12


class SheetValues:
    def __init__(
        self,
        character: Character,
        odds: LiveOdds | None,
        has_draft: Callable[[KeyPath], bool],
        prose_lines: int,
        *,
        is_roomy: bool,
    ) -> None:
        """Without `odds`, none are shown."""
        self._character = character
        self._live_odds = odds
        self._has_draft = has_draft
        self._prose_lines = prose_lines
        self._is_roomy = is_roomy
        self.choices = stat_odds.choices_beside_stats(character)

    @cached_property
    def stat_columns(self) -> StatColumns:
        character = self._character
        paths = list(islice(character.system.stats.values(), _MOST_MEASURED))
        labels = [field.label for field in map(character.field_at, paths) if field]
        label = max(_NARROWEST_STAT, widest(labels, _WIDEST_STAT) + 1)
        dots = max((dots_at(character, path)[1] for path in paths), default=0)
        value = max(_NARROWEST_NUMBER, widest([text_at(character, path) for path in paths], _WIDEST_NUMBER))
        return StatColumns(label, dots, value, tuple(map(label_of, self.choices)))

    def why_no_odds(self) -> str:
        return stat_odds.why_none(self._character, self._live_odds) if self.choices and self._live_odds else ""

    def stat(self, path: KeyPath, name: str, fault: str, group: str, width: int) -> list[Text]:
        character = self._character
        odds = tuple(self._odds(path, given) for given in self.choices.values() or [NO_OPTIONS])
        written = text_at(character, path)
        boost = boost_of(character.stat(str(path[-1])))
        remarks = [f"{written} {boost}" if boost else "", _left_of_maximum(character, path)]
        stat = Stat(written, dots_at(character, path), odds, " ".join(filter(None, remarks)), group)
        label = Label(name, self.stat_columns.label, style="", has_draft=self._has_draft(path))
        return [*stat_lines(label, stat, self.stat_columns, width), *fault_lines(fault, 0, width)]

    def check(self, path: KeyPath, label: Label, width: int) -> list[Text]:
        return sheet_lines.check_lines(label, self._odds(path), width)

    def value(self, path: KeyPath, label: Label, fault: str, width: int) -> list[Text]:
        """One of the game's fields goes by its own label."""
        character = self._character
        field = character.value_field_at(path)
        label = label._replace(words=field.label if field else label.words, has_draft=self._has_draft(path))
        tally = tally_at(character, path) if field else None
        if tally and not is_derived_pool(character, path):
            lines = sheet_lines.tally_lines(label, _hashable(tally), width)
        else:
            lines = sheet_lines.value_lines(label, self._value(field, path), self._prose_lines, width)
        return [*lines, *fault_lines(fault, label.indent, width)]

    def entry(self, name_width: int, folder: Folder, is_open: bool, width: int) -> list[Text]:
        entry = self._character.entry_at(folder.path)
        assert entry
        name = Label(entry.name, name_width, style="bold")
        summary = None if is_open else self._summary(folder)
        return sheet_lines.entry_lines(name, summary, self._odds(folder.path), self._is_roomy, width)

    def group(self, folder: Folder, is_open: bool, width: int) -> list[Text]:
        name = self._character.value(folder.path).get("name")
        name = name if isinstance(name, str) else ""
        summary = None if is_open else self._summary(folder)
        odds = self._odds(folder.path)
        return sheet_lines.group_lines(folder.table.label, name, summary, odds, self._is_roomy, width)

    def _value(self, field: ValueField | None, path: KeyPath) -> Value:
        character = self._character
        words = text_at(character, path)
        markup = character.markup if is_formatted(character, path) else PLAIN
        if not field:
            return Value(words, markup)
        value = character.value(path)
        if isinstance(field, Pool) and field.key in character.current:
            maximum = "" if value == FULL else f" of {character.gauges[field.key].bounds.high}"
            return Value(words, remark=(maximum, "faint"))
        is_usual = value == field.default and not field.is_text
        style = "faint" if is_usual else ""
        left = _left_of_maximum(character, path)
        remark = f" {left}" if left else ""
        return Value(words, markup, style, (remark, "notice"))

    def _summary(self, folder: Folder) -> Summary:
        character = self._character
        table = folder.table
        values = with_effects_told(character, table, character.value(folder.path))
        first, traits = boxes_and_traits(table, values)
        texts = [text_at(character, (*folder.path, key)) for key, field in table.value_fields.items() if field.is_prose]
        prose = "\n\n".join(filter(None, texts)).strip()
        return Summary(traits, _hashable(first) if first else None, prose, character.markup)

    def _odds(self, path: KeyPath, given: Given = NO_OPTIONS) -> str:
        return self._live_odds.percent_at(self._character, path, given) if self._live_odds else ""


def boxes_and_traits(table: Container, values: Mapping[str, Understood]) -> tuple[Tally | None, tuple[str, ...]]:
    """The first track or row of boxes of a group or an entry, if it has boxes, and all else that sets it apart."""
    tallies = tallies_in(table, values)
    field = table.first_in_play
    first = tallies.pop(field) if field and field in tallies and tallies[field].fills else None
    on_the_track = _trait_of_maximum(table, values) if first else ""
    traits = [trait for trait in fixed_traits(table, values) if trait != on_the_track]
    return first, (*traits, *tally_traits(tallies))


def _trait_of_maximum(table: Container, values: Mapping[str, Understood]) -> str:
    """Such as `size 6`, where the first track has a field for its maximum."""
    track = table.first_in_play
    field = table.value_fields.get(track.high.source) if isinstance(track, Track) and track.high else None
    return field.trait(values[field.key]) if field else ""


def _hashable(tally: Tally) -> Tally:
    return Tally(tuple(tally.fills), tuple(tally.names), tally.amount)


def _left_of_maximum(character: Character, path: KeyPath) -> str:
    """For a stat or a number that is the maximum of a pool, what is left if that is less."""
    key = str(path[-1])
    gauge = character.gauge(("current", key))
    if not gauge or gauge.is_full or key in character.derived or character.system.maximum_path(key) != path:
        return ""
    return f"({gauge.now} now)"
