"""The rows of the table: one combatant a line, with its game's own columns."""

from collections.abc import Collection, Sequence
from functools import partial

from rich.text import Text

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.system import System
from sheetkeeper.play.editing import text_at
from sheetkeeper.play.fight import Seat
from sheetkeeper.store.encounter import Ref
from sheetkeeper.tui.look import fitted, meter, text, widest
from sheetkeeper.tui.panel import Row
from sheetkeeper.words import label_of

_MARKS = 4  # The cells before a name.
_LEAST_NOTE = 16


def column_label(system: System, column: str) -> str:
    field = system.derived[column].field if column in system.derived else system.field_at(_path(system, column))
    return field.label if field else label_of(column)


class TableRows:
    def __init__(self, seats: Sequence[Seat], marked: Collection[Ref]) -> None:
        self._seats = seats
        self._marked = marked
        self._names = max(8, widest([seat.name for seat in seats], 24))
        self._first = next((seat.sheet.character.system for seat in seats if seat.sheet), None)
        self._columns: dict[str, list[int]] = {}  # The width of each, for each game.
        for character in (seat.sheet.character for seat in seats if seat.sheet):
            system = character.system
            least = self._columns.get(system.name) or [len(column_label(system, key)) + 1 for key in system.columns]
            needed = [widest([_cell(character, key)], 14) + 1 for key in system.columns]
            self._columns[system.name] = list(map(max, least, needed))

    def heading(self, width: int) -> list[Text]:
        return self._heading(self._first, width) if self._first else []

    def rows(self) -> list[Row]:
        """Where games are mixed, each change of game brings its own headings."""
        rows, system = [], self._first
        for seat in self._seats:
            if seat.sheet and system and seat.sheet.character.system.name != system.name:
                system = seat.sheet.character.system
                rows.append(Row(partial(self._heading, system)))
            rows.append(Row(partial(self._draw, seat), seat, seat.combatant.ref))
        return rows

    def _widths(self, system: System, width: int) -> tuple[int, list[int], int]:
        """For the name, for each column, and for the bar of the first pool, which gets what is left over."""
        columns = self._columns[system.name]
        free = width - _MARKS - sum(columns) - _LEAST_NOTE
        names = max(8, min(self._names, free))
        pooled = system.columns and _is_pool(system, system.columns[0])
        return names, columns, min(13, free - names) if pooled and free - names >= 5 else 0

    def _heading(self, system: System, width: int) -> list[Text]:
        names, columns, bar = self._widths(system, width)
        labels = [text((column_label(system, key), "faint")) for key in system.columns]
        cells = [fitted(label, each, right=True) for label, each in zip(labels, columns, strict=True)]
        return [text(" " * (_MARKS + names + bar), *cells, ("  Note", "faint"))]

    def _draw(self, seat: Seat, width: int) -> list[Text]:
        combatant, character = seat.combatant, seat.sheet.character if seat.sheet else None
        marks = text(
            ("◆ " if combatant.ref in self._marked else "  ", "head"), ("✓ " if combatant.acted else "  ", "good")
        )
        name = text((seat.name, "faint" if combatant.acted else "bold"))
        if not character:
            return [text(marks, fitted(name, self._names), "  ", (f"✗ {seat.problem}", "bad"))]
        system = character.system
        names, columns, bar = self._widths(system, width)
        widths = zip(system.columns, columns, strict=True)
        cells = [text(" ", fitted(text(_cell(character, key)), each - 1, right=True)) for key, each in widths]
        pool, picture = system.columns[0] if bar else "", text()
        if pool in character.current:
            picture = text(" ", meter(character.current[pool], character.derived[pool].value or 0, bar - 1))
        states = "".join(f"{state.upper()} " for state in character.states)
        remark = text((f"✗ {seat.problem}", "bad")) if seat.problem else text(combatant.note)
        return [
            text(marks, fitted(name, names), fitted(picture, bar) if bar else "", *cells, "  ", (states, "bad"), remark)
        ]


def _is_pool(system: System, key: str) -> bool:
    return key in system.derived and bool(system.derived[key].pool)


def _path(system: System, column: str) -> KeyPath:
    return system.stats.get(column, tuple(column.split(".")))


def _cell(character: Character, column: str) -> str:
    if column not in character.derived:
        return text_at(character, _path(character.system, column))
    value = character.derived[column].value
    return (
        "?" if value is None else f"{character.current[column]}/{value}" if column in character.current else str(value)
    )
