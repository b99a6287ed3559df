"""The keys of the table."""

import re
from functools import partial

from sheetkeeper.errors import Refusal
from sheetkeeper.play import editing, fight
from sheetkeeper.store.encounter import Ref
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import Choice, Dialog, choice_rows, menu, narrowed, note
from sheetkeeper.tui.panel import Row
from sheetkeeper.tui.table_rows import column_label
from sheetkeeper.words import quoted

MOST_OFFERED = 30


def switch(desk: Desk) -> None:
    desk.view.at_table = not desk.view.at_table
    desk.active = desk.main
    desk.memory.set_here("at_table", desk.view.at_table)


def visit(desk: Desk) -> None:
    desk.open(desk.seat().combatant.ref.file)


def step(desk: Desk, by: int) -> None:
    """The first pool, one up or down."""
    sheet = desk.sheet()
    if pool := next(iter(sheet.character.current), None):
        desk.saved(f"{sheet.name}: {editing.step(desk.session, sheet, ('current', pool), by) or 'no change'}")


def join(desk: Desk) -> None:
    """It stays open, since a fight is usually filled in one go."""
    names = desk.view.names()

    def add(file: str, copies: int) -> None:
        desk.saved(fight.join(desk.session, file, copies))
        dialog.text = ""
        desk.ask(dialog)

    def rows(typed: str) -> list[Row]:
        count = re.search(r"^\s*(\d{1,6})[x×]?(?:\s|$)|\s[x×]?(\d{1,6})\s*$", typed)
        copies, wanted = (int(count[1] or count[2]), typed.replace(count[0], " ")) if count else (0, typed)
        files = narrowed([(f"{name}\n{file}", file) for file, name in names.items()], wanted)[:MOST_OFFERED]
        ways = [[way(file, number) for number in ([copies] if copies else usual_ways(file))] for file in files]
        choices = [choice for each in ways for choice in (each if wanted.strip() else each[:1])]
        return choice_rows(choices) or [note("Nobody else matches. With a number, you get copies of anyone.")]

    def usual_ways(file: str) -> list[int]:
        if any(seat.combatant.ref == Ref(file) for seat in desk.view.seats):
            return []
        return [1, 0] if fight.is_monster(desk.campaign, file) else [0, 1]

    def way(file: str, copies: int) -> Choice:
        wounds = "with pools of their own" if copies > 1 else "a numbered copy" if copies else f"wounds go to {file}"
        return Choice(f"{copies} × " * bool(copies) + names[file], partial(add, file, copies), wounds)

    dialog = menu("Add to the fight", [])
    dialog.rows, dialog.verb, dialog.lines = rows, "Add", 4
    dialog.placeholder = "a name; with a number, that many copies: bandit 6"
    desk.ask(dialog)


def leave(desk: Desk) -> None:
    desk.saved(fight.leave(desk.session, desk.seats()), undoable=True)


def mark(desk: Desk) -> None:
    desk.view.marked ^= {desk.seat().combatant.ref}
    desk.main.move(1)


def acted(desk: Desk) -> None:
    """Then on to the next who has not."""
    seat = desk.seat()
    desk.saved(fight.set_acted(desk.session, seat, not seat.combatant.acted))
    if not seat.combatant.acted:
        desk.goto = desk.view.next_to_act(seat.combatant.place)
        if not desk.goto:
            desk.say(f"Everyone who can has acted. {desk.keymap.key('round')} begins round {desk.view.round + 1}.")


def next_round(desk: Desk) -> None:
    desk.seat()
    desk.saved(fight.next_round(desk.session))
    desk.view.read()
    desk.goto = desk.view.next_to_act(-1)


def reorder(desk: Desk, by: int) -> None:
    desk.saved(fight.move(desk.session, desk.seat(), by))


def sort(desk: Desk) -> None:
    system = desk.sheet().character.system

    def by(column: str) -> None:
        desk.saved(fight.sort(desk.session, column, column_label(system, column)))

    columns = dict.fromkeys([*system.columns, *system.stats])
    desk.ask(menu("Sort, highest first", [Choice(column_label(system, each), partial(by, each)) for each in columns]))


def write_note(desk: Desk) -> None:
    seat = desk.seat()

    def save(typed: str, _: object) -> None:
        now = desk.campaign.encounter().find(seat.combatant.ref)
        if now and now.note not in (dialog.saved, typed):
            dialog.saved = now.note
            raise Refusal(f"meanwhile the note became {quoted(now.note)}; enter replaces it, and esc keeps it")
        desk.saved(fight.set_note(desk.session, seat, typed.strip()))

    draft, saved = f"the table › {seat.name}", seat.combatant.note
    dialog = Dialog(f"Note on {seat.name}", save, verb="Save", draft=draft, saved=saved)
    dialog.text = desk.memory.drafts.get(draft, saved)
    desk.ask(dialog)


def end(desk: Desk) -> None:
    desk.saved(fight.end(desk.session), undoable=True)
