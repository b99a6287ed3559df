"""The keys of the sheet editor."""

from functools import partial

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields.base import ValueField
from sheetkeeper.engine.fields.boxes import Boxes
from sheetkeeper.engine.fields.effects import Effects
from sheetkeeper.engine.problem import Problem
from sheetkeeper.engine.sheet.labels import label_at
from sheetkeeper.engine.sheet.misplaced_keys import group_for_short_form
from sheetkeeper.engine.sheet.tallies import FREE, tally_at
from sheetkeeper.errors import Refusal
from sheetkeeper.play import editing, pools
from sheetkeeper.play.shown_values import text_at
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands import bio, check_prompt, effects, other_programs
from sheetkeeper.tui.commands.adding import add
from sheetkeeper.tui.commands.stepping import row_here, toggle
from sheetkeeper.tui.commands.value_prompt import edit_value, value_prompt
from sheetkeeper.tui.commands.welcome import SHOW_POST
from sheetkeeper.tui.dialogs.dialog import Run
from sheetkeeper.tui.dialogs.menu import Choice, Menu, RunMenu
from sheetkeeper.tui.dialogs.prompt import Prompt
from sheetkeeper.tui.drawing.row import note
from sheetkeeper.tui.screens.sheet_items import (
    Adder,
    Branch,
    CheckItem,
    Folder,
    MarkupOffer,
    OwnEntry,
    ProblemItem,
    is_in_bio,
    tracked_at,
)

_LONGEST_SHORT_FORM = 1000


def edit(state: AppState) -> None:
    if state.log.entry:
        other_programs.copy_roll(state)
        return
    sheet, item = row_here(state)
    field = sheet.character.value_field_at(item.path)
    if isinstance(item, ProblemItem):
        _mend(state, sheet, item.problem)
    elif isinstance(item, Adder | Branch):
        add(state)
    elif isinstance(item, CheckItem):
        check_prompt.check(state)
    elif isinstance(item, MarkupOffer):
        bio.switch_markup(state, item.markup)
    elif isinstance(item, OwnEntry):
        edit_value(state, sheet, item.text)
    elif isinstance(item, Folder):
        state.sheet_screen.toggle_fold(item.path)
    elif field and field.is_switch:
        toggle(state)
    elif isinstance(field, Boxes):
        _choose_box(state, sheet, item.path)
    elif field and field.choices:
        _choose(state, sheet, item.path, field)
    else:
        edit_value(state, sheet, item.path)


def choose_box(state: AppState) -> None:
    sheet, item = row_here(state)
    path = tracked_at(sheet.character, item)
    assert path
    _choose_box(state, sheet, path)


def remove(state: AppState) -> None:
    sheet, item = row_here(state)
    if isinstance(item, ProblemItem):
        state.saved(editing.remove_key(state.session, sheet, item.problem))
    elif isinstance(item, Folder) and isinstance(item.table, Effects):
        effects.end(state, label_at(sheet.character, item.path))
    else:
        state.saved(editing.remove(state.session, sheet, item.path), undoable=True)


def reorder(state: AppState, by: int) -> None:
    sheet, item = row_here(state)
    entry = None if is_in_bio(sheet.character, item) else sheet.character.entry_at(item.path)
    path = entry.path if entry else item.path
    moved = editing.move(state.session, sheet, path, by)
    state.saved(moved)
    if moved and isinstance(path[-1], int):
        # Follow the entry itself, which may have swapped with one of the same name.
        state.reload()
        state.sheet_screen.go_to_item(item._replace(path=(*path[:-1], path[-1] + by, *item.path[len(path) :])))


def rename(state: AppState) -> None:
    sheet, item = row_here(state)
    if isinstance(item, Folder) and "name" in item.table.fields:
        state.ask(value_prompt(state, sheet, (*item.path, "name")))
        return
    if isinstance(item, OwnEntry):
        state.ask(value_prompt(state, sheet, item.name))
        return

    def save(name: str) -> None:
        state.saved(editing.rename(state.session, sheet, item.path, name.strip()))

    state.ask(Prompt("Rename the field", save, verb="Rename", original=str(item.path[-1])))


def paste(state: AppState, pasted: str) -> None:
    """A post that is pasted becomes a sheet, and a short form sets the stats."""
    if _is_post(state, pasted):
        SHOW_POST(state, pasted)
        return
    nowhere = Refusal("there is nowhere to paste this; press enter on a field first")
    if state.screen is not state.sheet_screen or not pasted.strip():
        raise nowhere
    sheet = state.screen.sheet()
    item = state.sheet_screen.item
    system = sheet.character.system
    short_form = pasted[:_LONGEST_SHORT_FORM]
    highlighted = next((group for group in system.stat_groups if item and item.path[:1] == (group.key,)), None)
    group = group_for_short_form(system, short_form) or highlighted
    if not group:
        raise nowhere
    state.saved(editing.set_typed(state.session, sheet, (group.key,), short_form))


def _is_post(state: AppState, pasted: str) -> bool:
    """Whether a paste has several lines, and more than the open character's stats on them."""
    if "\n" not in pasted.strip():
        return False
    sheet = state.screen.sheet_if_any()
    is_short = len(pasted) <= _LONGEST_SHORT_FORM
    return not (sheet and is_short and group_for_short_form(sheet.character.system, pasted))


def _choose(state: AppState, sheet: Sheet, path: KeyPath, field: ValueField) -> None:
    def pick(name: str) -> None:
        state.saved(editing.set_typed(state.session, sheet, path, name))

    choices = [Choice(name, name) for name in field.choices]
    if field.infer or not field.default:
        choices.append(Choice("(leave it out)", ""))
    menu = Menu(label_at(sheet.character, path), choices, pick)
    if now := text_at(sheet.character, path):
        menu.start_on(now)
    state.ask(menu)


def _choose_box(state: AppState, sheet: Sheet, path: KeyPath) -> None:
    tally = tally_at(sheet.character, path)
    if not tally:  # The file has them wrong, so they are typed anew.
        edit_value(state, sheet, path)
        return

    def pick(name: str) -> None:
        state.saved(pools.tick(state.session, sheet, path, name))

    choices = []
    for sign, name in zip(tally.signs, tally.names, strict=True):
        choices.append(Choice(f"{sign} {name}", name, "tick it" if sign == FREE else "clear it"))
    state.ask(Menu(label_at(sheet.character, path), choices, pick))


def _mend(state: AppState, sheet: Sheet, problem: Problem) -> None:
    def rename_it() -> None:
        state.saved(editing.mend_key(state.session, sheet, problem))

    def remove_it() -> None:
        state.saved(editing.remove_key(state.session, sheet, problem))

    key = problem.path[-1]
    open_it = partial(other_programs.edit_file, state, sheet.path, sheet.document.line(problem.path))
    choices: list[Choice[Run]] = [Choice("Open the file at this line", open_it), Choice(f"Remove {key}", remove_it)]
    if problem.meant:
        choices.insert(0, Choice(f"Rename {key} to {problem.meant}", rename_it))
    state.ask(RunMenu("Mend", choices, [note(problem.message, "bad")]))
