"""Running a fight: who is in it, in what order, and whose turn is over."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from sheetkeeper.engine.edits import ABSENT, Edit, Put, Reorder, moved, names_in, value_at
from sheetkeeper.engine.formulas.values import FormulaError, as_number
from sheetkeeper.errors import Refusal
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import Campaign, Missing, Sheet
from sheetkeeper.store.encounter import Combatant, Encounter, Ref
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.toml.document import FileError
from sheetkeeper.words import fold

MAX_COPIES = 99


class Seat(NamedTuple):
    """A combatant with its sheet, or with the reason why there is none."""

    combatant: Combatant
    sheet: Sheet | None
    problem: str = ""

    @property
    def name(self) -> str:
        return self.sheet.name if self.sheet else self.combatant.name

    def needed_sheet(self) -> Sheet:
        if not self.sheet:
            raise Refusal(f"{self.name}: {self.problem}")
        return self.sheet

    def number(self, column: str) -> int | None:
        """A pool's column is what is left of it."""
        if not self.sheet:
            return None
        character = self.sheet.character
        try:
            return character.current[column] if column in character.current else int(as_number(character.scope(column)))
        except FormulaError:
            return None


def seats(campaign: Campaign) -> list[Seat]:
    found = []
    for combatant in campaign.encounter().combatants:
        try:
            sheet = campaign.sheet(combatant.ref)
            found.append(Seat(combatant, sheet, sheet.error.brief if sheet.error else ""))
        except Missing:
            found.append(Seat(combatant, None, f"missing: {combatant.ref.file} has gone"))
        except FileError as error:
            found.append(Seat(combatant, None, error.brief))
    return found


def is_monster(campaign: Campaign, file: str) -> bool:
    """Whether a sheet is likelier to be wanted as a copy: it has had copies, or its first pool is set by hand."""
    with suppress(FileError):
        character = campaign.sheet(Ref(file)).character
        by_hand = any(character.derived[pool].by_hand for pool in list(character.current)[:1])
        return by_hand or file in campaign.encounter().numbered
    return False


def join(session: Session, file: str, copies: int = 0) -> str:
    """Add a character itself, or some numbered copies of it."""
    sheet = session.campaign.sheet(Ref(file))
    if not 0 <= copies <= MAX_COPIES:
        raise Refusal(f"add 1 to {MAX_COPIES} copies at a time")

    def edits(fight: Encounter) -> list[Edit]:
        if not copies and fight.find(sheet.ref):
            raise Refusal(f"{sheet.name} is in the fight already; give a number to add copies")
        entries: list[dict[str, object]] = [] if copies else [{"name": sheet.name, "sheet": file}]
        number, taken = fight.numbered.get(file, 0), {fold(each.name) for each in fight.combatants}
        while len(entries) < copies:
            number += 1
            if fold(label := f"{sheet.name} {number}") not in taken:
                entries.append({"name": label, "sheet": file, "copy": True})
        start = [] if fight.document.data else [*fight.put(("format",), 1), *fight.put(("round",), 1)]
        counted = fight.put(("numbered", file), number) if copies else []
        end = len(fight.combatants)
        return [*start, *counted, *(Put(fight.path("combatants", end + n), ABSENT, e) for n, e in enumerate(entries))]

    return _change(session, f"added {f'{copies} × ' if copies else ''}{sheet.name}", edits)


def leave(session: Session, leaving: Sequence[Seat]) -> str:
    def edits(fight: Encounter) -> list[Edit]:
        places = sorted((_place(fight, seat) for seat in leaving), reverse=True)
        return [edit for place in places for edit in fight.put(("combatants", place), ABSENT)]

    return _change(session, f"took {', '.join(seat.name for seat in leaving)} out of the fight", edits)


def set_acted(session: Session, seat: Seat, acted: bool) -> str:
    return _change(
        session,
        f"{seat.name} has {'acted' if acted else 'not acted'}",
        lambda fight: fight.put(("combatants", _place(fight, seat), "acted"), fight.round if acted else ABSENT),
    )


def set_note(session: Session, seat: Seat, note: str) -> str:
    return _change(
        session,
        f"note on {seat.name}",
        lambda fight: fight.put(("combatants", _place(fight, seat), "note"), note or ABSENT),
    )


def move(session: Session, seat: Seat, by: int) -> str:
    return _change(
        session,
        f"moved {seat.name} {'up' if by < 0 else 'down'}",
        lambda fight: moved(fight.document.data, fight.path("combatants", _place(fight, seat)), by),
    )


def sort(session: Session, column: str, label: str) -> str:
    """Highest first. Ties keep their order."""

    def edits(fight: Encounter) -> list[Edit]:
        numbers = [seat.number(column) for seat in seats(session.campaign)]
        order = sorted(range(len(numbers)), key=lambda at: math.inf if (number := numbers[at]) is None else -number)
        path = fight.path("combatants")
        return [Reorder(path, order, names_in(value_at(fight.document.data, path)))] if order else []

    return _change(session, f"sorted by {label}", edits)


def next_round(session: Session) -> str:
    label = f"round {session.campaign.encounter().round + 1} begins"
    return _change(session, label, lambda fight: fight.put(("round",), fight.round + 1))


def end(session: Session) -> str:
    """Copies go with the fight. Characters keep their wounds."""
    with session.step("the fight is over") as step:
        path = session.campaign.encounter().document.path
        step.files.write(path, read_bytes(path), None)
    return step.label


def _place(fight: Encounter, seat: Seat) -> int:
    if not (combatant := fight.find(seat.combatant.ref)):
        raise Refusal(f"{seat.name} is no longer in the fight")
    return combatant.place


def _change(session: Session, label: str, edits: Callable[[Encounter], list[Edit]]) -> str:
    with session.step(label) as step:
        fight = session.campaign.encounter()
        step.files.edit(fight.document.path, edits(fight))
    return label if step.files.changes else ""
