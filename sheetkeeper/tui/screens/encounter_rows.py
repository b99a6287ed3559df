"""The rows of the encounter: one combatant a line, with its game's own columns."""

from collections.abc import Collection, Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.system import System
from sheetkeeper.play.combatants import Combatant, told_apart
from sheetkeeper.play.typed_values import text_at
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.tui.drawing.lines import fitted, meter, text, widest
from sheetkeeper.tui.drawing.row import Row
from sheetkeeper.words import label_of

_MARKS = 4  # The cells before a name.
_NARROWEST_NAME = 8
_WIDEST_NAME = 24
_WIDEST_CELL = 14
_NARROWEST_METER = 5
_WIDEST_METER = 13
_NARROWEST_NOTE = 16


class _Widths(NamedTuple):
    name: int
    meter: int  # For the first column, if that is a pool. It gets what is left over.
    columns: list[int]


def column_label(system: System, column: str) -> str:
    if column in system.derived:
        return system.derived[column].field.label
    field = system.field_at(_path(system, column))
    return field.label if field else label_of(column)


class EncounterRows:
    def __init__(self, combatants: Sequence[Combatant], marked: Collection[CharacterRef]) -> None:
        self._combatants = combatants
        self._marked = marked
        self._names = told_apart(combatants)
        self._name_width = max(_NARROWEST_NAME, widest(self._names.values(), _WIDEST_NAME))
        characters = [each.sheet.character for each in combatants if each.sheet]
        self._first_system = characters[0].system if characters else None
        self._column_widths: dict[str, list[int]] = {}  # For each game.
        for character in characters:
            self._make_room_for(character)

    def heading(self, width: int) -> list[Text]:
        return self._heading(self._first_system, width) if self._first_system else []

    def rows(self) -> list[Row]:
        """A row for each combatant. Where games are mixed, each change of game brings its own headings."""
        rows = []
        system = self._first_system
        for combatant in self._combatants:
            if combatant.sheet and system and combatant.sheet.character.system.name != system.name:
                system = combatant.sheet.character.system
                rows.append(Row(partial(self._heading, system)))
            rows.append(Row(partial(self._draw, combatant), combatant, combatant.ref))
        return rows

    def _make_room_for(self, character: Character) -> None:
        system = character.system
        if system.name not in self._column_widths:
            self._column_widths[system.name] = [len(column_label(system, key)) + 1 for key in system.columns]
        needed = [widest([_cell(character, key)], _WIDEST_CELL) + 1 for key in system.columns]
        self._column_widths[system.name] = list(map(max, self._column_widths[system.name], needed))

    def _widths(self, system: System, width: int) -> _Widths:
        columns = self._column_widths[system.name]
        free = width - _MARKS - sum(columns) - _NARROWEST_NOTE
        name = max(_NARROWEST_NAME, min(self._name_width, free))
        has_meter = _starts_with_pool(system) and free - name >= _NARROWEST_METER
        return _Widths(name, min(_WIDEST_METER, free - name) if has_meter else 0, columns)

    def _heading(self, system: System, width: int) -> list[Text]:
        widths = self._widths(system, width)
        line = text(" " * (_MARKS + widths.name + widths.meter))
        for key, column in zip(system.columns, widths.columns, strict=True):
            line.append_text(fitted(text((column_label(system, key), "faint")), column, right=True))
        return [text(line, ("  Note", "faint"))]

    def _draw(self, combatant: Combatant, width: int) -> list[Text]:
        has_acted = combatant.record.acted
        mark = "◆ " if combatant.ref in self._marked else "  "
        marks = text((mark, "head"), ("✓ " if has_acted else "  ", "good"))
        name = text((self._names[combatant.ref], "faint" if has_acted else "bold"))
        problem = text((f"✗ {combatant.problem}", "bad"))
        if not combatant.sheet:
            return [text(marks, fitted(name, self._name_width), "  ", problem)]

        character = combatant.sheet.character
        widths = self._widths(character.system, width)
        line = text(marks, fitted(name, widths.name))
        if widths.meter:
            line.append_text(fitted(_first_pool(character, widths.meter - 1), widths.meter))
        for key, column in zip(character.system.columns, widths.columns, strict=True):
            line.append_text(text(" ", fitted(text(_cell(character, key)), column - 1, right=True)))
        states = "".join(f"{state.upper()} " for state in character.states)
        return [text(line, "  ", (states, "bad"), problem if combatant.problem else combatant.record.note)]


def _starts_with_pool(system: System) -> bool:
    first = system.derived.get(system.columns[0]) if system.columns else None
    return first is not None and first.is_pool


def _first_pool(character: Character, cells: int) -> Text:
    pool = character.system.columns[0]
    if pool not in character.current:
        return text()
    return text(" ", meter(character.current[pool], character.derived[pool].value or 0, cells))


def _path(system: System, column: str) -> KeyPath:
    return system.stats.get(column, tuple(column.split(".")))


def _cell(character: Character, column: str) -> str:
    if column not in character.derived:
        return text_at(character, _path(character.system, column))
    value = character.derived[column].value
    if value is None:
        return "?"
    if column in character.current:
        return f"{character.current[column]}/{value}"
    return str(value)
