"""The keys of the table, and the game's actions, which the editor has too."""

import re
from collections.abc import Sequence
from functools import partial

from rich.text import Text

from sheetkeeper.engine.options import describe
from sheetkeeper.engine.system import ActionRule
from sheetkeeper.errors import EXPECTED, Refusal, explain
from sheetkeeper.play import acting, editing, fight
from sheetkeeper.play.fight import Seat
from sheetkeeper.play.rolls import How
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.log import Entry
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import Choice, Dialog, choice_rows, menu, narrowed, note
from sheetkeeper.tui.look import text
from sheetkeeper.tui.panel import Row
from sheetkeeper.tui.table_rows import column_label


def switch(desk: Desk) -> None:
    desk.view.at_table = not desk.view.at_table
    desk.active = desk.main
    desk.memory.set_here("at_table", desk.view.at_table)


def visit(desk: Desk) -> None:
    desk.open(desk.seat().combatant.ref.file)


def act_by_number(desk: Desk, number: int) -> None:
    system = _sheets(desk)[0].character.system
    if number >= len(system.actions):
        raise Refusal(f"{system.title} has no action for that key")
    act(desk, list(system.actions.values())[number])


def action_choices(desk: Desk) -> list[Choice]:
    sheet = desk.sheet_if_any()
    rules = sheet.character.system.actions.values() if sheet else ()
    return [Choice(rule.label, partial(act, desk, rule), rule.help) for rule in rules]


def choose_action(desk: Desk) -> None:
    if not (choices := action_choices(desk)):
        raise Refusal(f"{desk.sheet().character.system.title} has no actions")
    desk.ask(menu(_names(_sheets(desk)), choices))


def act(desk: Desk, rule: ActionRule) -> None:
    """To everyone who is marked, or else to the highlighted character."""
    sheets = _sheets(desk)

    def do(words: Sequence[str]) -> None:
        say_done(desk, acting.act(desk.session, sheets, rule.name, words, How()))
        desk.view.marked.clear()

    def draw(sheet: Sheet, typed: str, width: int) -> list[Text]:
        if any(option.kind == "dice" for option in rule.options.values()):
            return [text((rule.help, "faint"))]  # A preview would roll dice that then do not count.
        try:
            return [text((sheet.name, "bold"), "  ", acting.preview(sheet, rule.name, typed.split()).text)]
        except EXPECTED as error:
            return [
                text((sheet.name, "bold"), "  ", (explain(error), "bad") if typed.strip() else (rule.help, "faint"))
            ]

    title, options = f"{rule.label}: {_names(sheets)}", list(rule.options.values())
    if not options:
        do([])
    elif len(options) == 1 and options[0].kind == "entry":
        character, key = sheets[0].character, options[0].source
        if not (count := len(character.entries(key))):
            raise Refusal(f"{sheets[0].name} has no {key}")
        names = [(character.entry_name(key, index), " · ".join(character.traits(key, index))) for index in range(count)]
        desk.ask(menu(title, [Choice(name, partial(do, [f"{options[0].key}={name}"]), about) for name, about in names]))
    else:
        desk.ask(
            Dialog(
                title,
                lambda typed, _: do(typed.split()),
                lambda typed: [Row(partial(draw, sheet, typed)) for sheet in sheets],
                verb=rule.label,
                placeholder=" · ".join(map(describe, options)),
            )
        )


def say_done(desk: Desk, entries: Sequence[Entry]) -> None:
    first = entries[0]
    told = f"{first.character}: {first.text}" if len(entries) == 1 else f"{first.what} to {len(entries)} at once"
    desk.saved(told, undoable=True)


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
        present = {seat.combatant.ref for seat in desk.view.seats}
        files = narrowed([(f"{name}\n{file}", file) for file, name in names.items()], wanted)
        choices = [
            Choice(f"{copies} × " * bool(copies) + names[file], partial(add, file, copies), file)
            for file in files
            if copies or (file, "") not in present
        ]
        return choice_rows(choices) or [note("Nobody else matches. Type a number to add copies.")]

    dialog = menu("Add to the fight", [])
    dialog.rows, dialog.verb, dialog.lines = rows, "Add", 4
    dialog.placeholder = "a name; with a number, that many copies: bandit 6"
    desk.ask(dialog)


def leave(desk: Desk) -> None:
    desk.saved(fight.leave(desk.session, _seats(desk)), undoable=True)


def mark(desk: Desk) -> None:
    desk.view.marked ^= {desk.seat().combatant.ref}
    desk.main.move(1)


def acted(desk: Desk) -> None:
    """Then on to the next who has not."""
    seat, seats = desk.seat(), desk.view.seats
    desk.saved(fight.set_acted(desk.session, seat, not seat.combatant.acted))
    if not seat.combatant.acted:
        others = [*seats[seat.combatant.place + 1 :], *seats[: seat.combatant.place]]
        waiting = [
            each for each in others if not each.combatant.acted and each.sheet and not each.sheet.character.states
        ]
        if waiting:
            desk.goto = waiting[0].combatant.ref
        else:
            desk.say(f"Everyone who can has acted. {desk.keymap.key('round')} begins round {desk.view.round + 1}.")


def next_round(desk: Desk) -> None:
    desk.seat()
    desk.saved(fight.next_round(desk.session))
    desk.goto = next(
        (seat.combatant.ref for seat in desk.view.seats if seat.sheet and not seat.sheet.character.states), None
    )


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
        desk.saved(fight.set_note(desk.session, seat, typed.strip()))

    name, saved = f"the table › {seat.name}", seat.combatant.note
    desk.ask(
        Dialog(
            f"Note on {seat.name}", save, text=desk.memory.drafts.get(name, saved), verb="Save", draft=name, saved=saved
        )
    )


def end(desk: Desk) -> None:
    desk.saved(fight.end(desk.session), undoable=True)


def _seats(desk: Desk) -> list[Seat]:
    return [seat for seat in desk.view.seats if seat.combatant.ref in desk.view.marked] or [desk.seat()]


def _sheets(desk: Desk) -> list[Sheet]:
    if not desk.view.at_table:
        return [desk.sheet()]
    seats = _seats(desk)
    if lost := next((seat for seat in seats if not seat.sheet), None):
        raise Refusal(f"{lost.name}: {lost.problem}")
    return [seat.sheet for seat in seats if seat.sheet]


def _names(sheets: Sequence[Sheet]) -> str:
    return ", ".join(sheet.name for sheet in sheets)
