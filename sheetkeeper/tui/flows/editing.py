"""The keys of the sheet editor."""

from collections.abc import Callable
from functools import partial

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields import CHOICES, Field
from sheetkeeper.engine.sheet.character import entry_traits
from sheetkeeper.engine.sheet.reading import Problem
from sheetkeeper.errors import Refusal
from sheetkeeper.play import editing
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import Choice, Dialog, menu, note
from sheetkeeper.tui.flows import sharing
from sheetkeeper.tui.flows.typing_in import ask_value, edit_value
from sheetkeeper.tui.sheet_rows import Spot, anchor
from sheetkeeper.words import fold


def edit(desk: Desk) -> None:
    if desk.entry:
        sharing.copy_roll(desk)
        return
    sheet, spot = _here(desk)
    field = sheet.character.system.field_at(spot.path)
    if spot.problem:
        _mend(desk, sheet, spot.problem)
    elif spot.role == "add":
        add(desk)
    elif spot.role == "fold":
        desk.view.unfolded ^= {anchor(sheet.character, spot.path)}
    elif field and field.kind == "flag":
        toggle(desk)
    elif field and field.kind in CHOICES:
        _choose(desk, sheet, spot.path, field)
    else:
        edit_value(desk, sheet, spot.path)


def step(desk: Desk, by: int) -> None:
    sheet, spot = _here(desk)
    path = _switch_at(sheet, spot)
    if spot.role in ("value", "fold"):
        desk.saved(editing.step(desk.session, sheet, path, by))


def toggle(desk: Desk) -> None:
    sheet, spot = _here(desk)
    path = _switch_at(sheet, spot)
    if (flag := sheet.character.system.field_at(path)) and flag.kind == "flag":
        desk.saved(editing.step(desk.session, sheet, path, -1 if sheet.character.value(path) is True else 1))
    else:
        edit(desk)


def add(desk: Desk) -> None:
    """To the section that the cursor is in, or else to one that the user picks."""
    sheet, spot = desk.sheet(), desk.spot
    system = sheet.character.system
    sections = [*system.pickable, system.sheet.fields["bio"]]
    if section := next((field for field in sections if spot and spot.path[:1] == (field.key,)), None):
        ask_entry(desk, section)
    else:
        desk.ask(menu("Add or pick", [Choice(field.label, partial(ask_entry, desk, field)) for field in sections]))


def ask_entry(desk: Desk, field: Field, then: Callable[[bool], object] | None = None) -> None:
    """Pick from the catalogue, or type a name. `then` is told whether it was typed."""
    character = desk.sheet().character
    if field.kind == "free":
        offers = {key: "" for key in field.fields if key not in map(fold, character.value((field.key,)))}
    else:
        entries = desk.campaign.settings(character.system).offers(field.key)
        offers = {entry["name"]: " · ".join(entry_traits(field, entry)) for entry in entries}

    def take(name: str) -> None:
        desk.saved(editing.add(desk.session, desk.campaign.sheet(desk.sheet().ref), field.key, name))
        desk.view.read()
        typed, place = name not in offers, (field.key,) if field.kind == "group" else (field.key, name)
        desk.goto = ("value" if field.kind == "free" else "fold", *place)
        desk.view.unfolded |= {place} if typed and not (then and field.kind == "group") else set()
        if then:
            then(typed)
        elif field.kind == "free":
            ask_value(desk, desk.sheet(), place)

    def own(name: str) -> list[Choice]:
        return [Choice(name, partial(take, name), "your own")] if name and fold(name) not in map(fold, offers) else []

    title = f"Add {field.one or 'a field'}" if field.kind != "group" else field.label
    dialog = menu(title, [Choice(name, partial(take, name), about) for name, about in offers.items()], more=own)
    dialog.placeholder = "pick one, or type a name" if offers else "a name"
    desk.ask(dialog)


def remove(desk: Desk) -> None:
    sheet, spot = _here(desk)
    if spot.problem:
        desk.saved(editing.mend(desk.session, sheet, spot.problem, by_removing=True))
    elif spot.role == "value" or isinstance(spot.path[-1], int):
        desk.saved(editing.remove(desk.session, sheet, spot.path), undoable=True)


def reorder(desk: Desk, by: int) -> None:
    sheet, spot = _here(desk)
    field = sheet.character.system.field_at(spot.path[:1])
    if not field or field.kind not in ("list", "free") or len(spot.path) < 2:
        raise Refusal("only the entries of a list, and bio fields, can be reordered")
    desk.saved(editing.move(desk.session, sheet, spot.path[:2], by))


def rename(desk: Desk) -> None:
    sheet, spot = _here(desk)
    if spot.role == "fold" and (table := sheet.character.system.field_at(spot.path)) and "name" in table.fields:
        ask_value(desk, sheet, (*spot.path, "name"))
        return
    if spot.role != "value" or sheet.character.system.field_at(spot.path):
        raise Refusal("the game's own fields cannot be renamed")

    def save(name: str, _: object) -> None:
        desk.saved(editing.rename(desk.session, sheet, spot.path, name.strip()))

    desk.ask(Dialog("Rename the field", save, text=str(spot.path[-1]), saved=str(spot.path[-1]), verb="Rename"))


def paste(desk: Desk, pasted: str) -> None:
    """A short form that is pasted into the editor sets the stats."""
    if desk.view.at_table or not pasted.strip() or not (groups := desk.sheet().character.system.stat_groups):
        raise Refusal("there is nowhere to paste this; press enter on a field first")
    desk.saved(editing.type_in(desk.session, desk.sheet(), (groups[0].key,), pasted[:1000]))


def _here(desk: Desk) -> tuple[Sheet, Spot]:
    sheet = desk.sheet()
    if not desk.spot:
        raise Refusal("that key is for a row of the sheet; tab goes there")
    return sheet, desk.spot


def _switch_at(sheet: Sheet, spot: Spot) -> KeyPath:
    """The line of an entry stands for its first flag."""
    table = sheet.character.system.field_at(spot.path) if spot.role == "fold" else None
    flags = [key for key, field in table.fields.items() if field.kind == "flag"] if table else []
    return (*spot.path, *flags[:1])


def _choose(desk: Desk, sheet: Sheet, path: KeyPath, field: Field) -> None:
    def pick(name: str) -> None:
        desk.saved(editing.type_in(desk.session, sheet, path, name))

    choices = [Choice(name, partial(pick, name)) for name in field.choices]
    choices += [] if field.default and not field.infer else [Choice("(leave it out)", partial(pick, ""))]
    dialog = menu(editing.label_at(sheet.character, path), choices)
    dialog.start = editing.text_at(sheet.character, path)
    desk.ask(dialog)


def _mend(desk: Desk, sheet: Sheet, problem: Problem) -> None:
    def mend(by_removing: bool) -> None:
        desk.saved(editing.mend(desk.session, sheet, problem, by_removing=by_removing))

    key = problem.path[-1]
    choices = [Choice(f"Rename {key} to {problem.meant}", partial(mend, False))] if problem.meant else []
    choices += [
        Choice("Open the file at this line", partial(sharing.open_in_editor, desk, sheet.document.line(problem.path)))
    ]
    choices += [Choice(f"Remove {key}", partial(mend, True))]
    desk.ask(menu("Mend", choices, about=[note(problem.message, "bad")]))
