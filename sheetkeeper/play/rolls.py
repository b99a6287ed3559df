"""Dice as log entries. This leaves the engine alone, so that a plain roll starts quickly."""

import os
from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from sheetkeeper import dice
from sheetkeeper.store.log import LogEntry

if TYPE_CHECKING:
    from sheetkeeper.store.campaign import Sheet


class RollOptions(NamedTuple):
    """What a user can say about any roll."""

    faces: Sequence[int] | None = None
    seed: str | None = None
    note: str = ""
    log: bool = True
    apply: bool = False


class Chance:
    """The clock and the dice: all that differs from one run to the next."""

    def now(self) -> datetime:
        return datetime.now().astimezone()

    def fair(self) -> dice.Source:
        return dice.Source()

    def source(self, how: RollOptions) -> dice.Source:
        return self.fair() if how.faces is None and how.seed is None else dice.Source(how.faces, how.seed)

    def entry(self, kind: str) -> LogEntry:
        return LogEntry(id=os.urandom(6).hex(), time=self.now().isoformat(timespec="seconds"), kind=kind)


def with_roll(entry: LogEntry, roll: dice.Roll, source: dice.Source, how: RollOptions) -> LogEntry:
    return entry._replace(
        notation=roll.notation,
        working=roll.working,
        faces=roll.faces,
        total=roll.total,
        dice=source.kind,
        seed=how.seed or "",
        note=how.note,
    )


def about(entry: LogEntry, sheet: "Sheet") -> LogEntry:
    return entry._replace(character=sheet.name, sheet=sheet.ref.file, copy=sheet.ref.copy)


def free_roll(chance: Chance, notation: str, how: RollOptions, sheet: "Sheet | None" = None) -> LogEntry:
    source = chance.source(how)
    roll = dice.roll(notation, values=sheet.character.dice_values if sheet else None, source=source)
    source.finish()
    outcome = "" if roll.success is None else "success" if roll.success else "failure"
    entry = with_roll(chance.entry("roll"), roll, source, how)._replace(success=roll.success, outcome=outcome)
    return about(entry, sheet) if sheet else entry
