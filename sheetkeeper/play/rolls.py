"""Dice as log entries. This leaves the engine alone, so that a plain roll starts quickly."""

import os
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING

from sheetkeeper import dice
from sheetkeeper.record import Record
from sheetkeeper.store.log import History, Log
from sheetkeeper.store.log_entry import LogEntry
from sheetkeeper.typed_dice import read_result, read_roll

if TYPE_CHECKING:
    from sheetkeeper.dice.pasted import Pasted
    from sheetkeeper.store.campaign import Sheet

RECENT = 300  # How far back in the log to look for something to recall or apply.
_ID_BYTES = 6


class RollOptions(Record):
    """What a user can say about any roll."""

    faces: Sequence[int] | None = None
    seed: int | str | None = None
    note: str = ""
    log: bool = True
    apply: bool = False
    may_defer: bool = False  # Whether `faces` may stop after the check, and leave what a hit rolls for later.

    @property
    def logged_seed(self) -> str:
        return "" if self.seed is None else str(self.seed)


class ClockAndDice:
    """All that differs from one run to the next, so that tests can hold it still."""

    def __init__(self, log: Log) -> None:
        self._log = log

    def where(self) -> str:
        return self._log.whereabouts()

    def now(self) -> datetime:
        return datetime.now().astimezone()

    def fair(self) -> dice.Source:
        return dice.Source()

    def source(self, options: RollOptions) -> dice.Source:
        if options.faces is None and options.seed is None:
            return self.fair()
        return dice.Source(options.faces, options.seed)

    def entry(self, kind: str, sheet: "Sheet | None" = None) -> LogEntry:
        """A new log entry, about that character if one is given."""
        entry = LogEntry(id=new_id(), time=self.now().isoformat(timespec="seconds"), kind=kind, where=self.where())
        if not sheet:
            return entry
        return entry._replace(character=sheet.name, sheet=sheet.ref.file, copy=sheet.ref.copy)


def spare_dice(clock: ClockAndDice, source: dice.Source) -> dice.Source:
    """For a roll that follows another: the same stream, or fair dice once the faces that were entered have run out."""
    return clock.fair() if source.kind == "entered" and not source.has_faces_left else source


def new_id() -> str:
    return os.urandom(_ID_BYTES).hex()


def with_roll(entry: LogEntry, roll: dice.Roll, source: dice.Source, options: RollOptions) -> LogEntry:
    return entry._replace(
        notation=roll.notation,
        working=roll.working,
        faces=roll.faces,
        total=roll.total,
        dice=source.kind,
        seed=options.logged_seed,
        note=options.note,
    )


def with_text(entry: LogEntry, pieces: Sequence[str]) -> LogEntry:
    return entry._replace(text=" · ".join(filter(None, pieces)))


def free_roll(
    log: Log, clock: ClockAndDice, notation: str, options: RollOptions, sheet: "Sheet | None" = None
) -> LogEntry:
    """Roll any typed dice, or score a pasted result, and log that. A `sheet` signs it, and supplies its `@names`."""
    pasted = read_result(notation)
    entry = _scored(clock, pasted, options, sheet) if pasted else _rolled(clock, read_roll(notation), options, sheet)
    if options.log:
        log.append([entry])
    return entry


def _rolled(clock: ClockAndDice, notation: str, options: RollOptions, sheet: "Sheet | None") -> LogEntry:
    source = clock.source(options)
    values = sheet.character.dice_values if sheet else None
    roll = dice.roll(notation, values=values, source=source)
    source.finish()
    entry = with_roll(clock.entry("roll", sheet), roll, source, options)
    if roll.success is None:
        return entry
    return entry._replace(success=roll.success, outcome="success" if roll.success else "failure")


def _scored(clock: ClockAndDice, pasted: "Pasted", options: RollOptions, sheet: "Sheet | None") -> LogEntry:
    from sheetkeeper.dice.pasted import traced

    if options.faces is not None or options.seed is not None:
        raise dice.DiceError("a pasted result has its own dice; leave out the faces and the seed")
    faces, is_certain = traced(pasted)
    entry = _rolled(clock, pasted.notation, options._replace(faces=faces), sheet)
    return entry if is_certain else entry._replace(faces=())


def recent(log: History, kind: str) -> Iterator[LogEntry]:
    """The log entries of one kind among the last few hundred, newest first."""
    return (entry for entry in islice(log.newest_first(), RECENT) if entry.kind == kind)
