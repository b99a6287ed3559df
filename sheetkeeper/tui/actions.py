"""Everything that the app can do, with its keys."""

from functools import partial

from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.flows import acts, characters, check_prompt, editing, menus, rolling, sharing, table
from sheetkeeper.tui.keys import BOTH, SHEET, TABLE, Action


def _next_panel(desk: Desk, by: int) -> None:
    panels = [panel for panel in (desk.main, desk.side, desk.log) if panel.display]
    desk.active = panels[(panels.index(desk.active) + by) % len(panels)]


def _back(desk: Desk) -> None:
    desk.active, desk.log_filter = desk.main, ""
    desk.view.marked.clear()


def _step(desk: Desk, by: int) -> None:
    (table.step if desk.view.at_table else editing.step)(desk, by)


def _reorder(desk: Desk, by: int) -> None:
    (table.reorder if desk.view.at_table else editing.reorder)(desk, by)


# These change nothing but the cursor, so no file is read after them.
MOVES = [
    Action("cursor_up", "up k", "Up", lambda desk: desk.active.move(-1)),
    Action("cursor_down", "down j", "Down", lambda desk: desk.active.move(1)),
    Action("cursor_page_up", "pageup", "A page up", lambda desk: desk.active.page(-1)),
    Action("cursor_page_down", "pagedown", "A page down", lambda desk: desk.active.page(1)),
    Action("cursor_top", "home", "To the top", lambda desk: desk.active.jump(-1)),
    Action("cursor_bottom", "end", "To the bottom", lambda desk: desk.active.jump(1)),
    Action("cursor_next_panel", "tab", "Next panel", partial(_next_panel, by=1)),
    Action("cursor_last_panel", "shift+tab", "Previous panel", partial(_next_panel, by=-1)),
]

ACTIONS = [
    Action("check", "r", "Check or attack", check_prompt.check),
    Action("dice", "d", "Roll any dice", rolling.free_dice),
    Action("apply", "a", "Apply the last hit", rolling.apply),
    Action("reroll", "f", "Reroll", rolling.reroll),
    Action("reroll_by_hand", "F", "Reroll with real dice", partial(rolling.reroll, by_hand=True)),
    Action("first", "x", "The game's first action", partial(acts.act_by_number, number=0)),
    Action("second", "h", "The game's second action", partial(acts.act_by_number, number=1)),
    Action("actions", "o", "All the game's actions", acts.choose_action),
    Action("edit", "enter", "Edit, or open", editing.edit, SHEET),
    Action("more", "+ = right", "One more", partial(_step, by=1)),
    Action("less", "- left", "One less", partial(_step, by=-1)),
    Action("toggle", "space", "Switch on or off", editing.toggle, SHEET),
    Action("add", "n", "Add an entry or field", editing.add, SHEET),
    Action("remove", "delete D", "Remove, or clear", editing.remove, SHEET),
    Action("rename", "R", "Rename", editing.rename, SHEET),
    Action("acted", "space", "Has acted", table.acted, TABLE),
    Action("round", "> .", "Next round", table.next_round, TABLE),
    Action("mark", "m", "Mark, to hit several", table.mark, TABLE),
    Action("join", "n", "Add to the fight", table.join, TABLE),
    Action("leave", "delete D", "Take out of the fight", table.leave, TABLE),
    Action("note", "i", "Write a note", table.write_note, TABLE),
    Action("sort", "s", "Sort by a column", table.sort, TABLE),
    Action("visit", "enter", "Open the sheet", table.visit, TABLE),
    Action("end", "X", "End the fight", table.end, TABLE),
    Action("earlier", "[ shift+up", "Move up", partial(_reorder, by=-1)),
    Action("later", "] shift+down", "Move down", partial(_reorder, by=1)),
    Action("undo", "u ctrl+z", "Undo", characters.undo),
    Action("redo", "U ctrl+y", "Redo", partial(characters.undo, redo=True)),
    Action("copy", "y", "Copy the roll", sharing.copy_roll),
    Action("copy_stats", "Y", "Copy the short form", sharing.copy_short_form),
    Action("format", "ctrl+f", "Format for copied rolls", sharing.choose_format),
    Action("search", "/", "Find a roll", rolling.search),
    Action("export", "e", "Export", sharing.export),
    Action("editor", "E", "Open in my editor", sharing.open_in_editor),
    Action("characters", "c", "Characters", characters.choose),
    Action("table", "t", "Table, or back", table.switch),
    Action("new", "ctrl+n", "New character", characters.create),
    Action("random", "", "New random character", partial(characters.create, random=True)),
    Action("duplicate", "", "Duplicate this character", characters.duplicate),
    Action("delete", "", "Delete this character", characters.delete, SHEET),
    Action("restore", "B", "Restore a backup", characters.restore),
    Action("house_rules", "H", "House rules", menus.house_rules),
    Action("theme", "T", "Light or dark theme", menus.switch_theme),
    Action("remap", "", "Change a key", menus.remap),
    Action("palette", "ctrl+p", "Search everything", menus.palette),
    Action("help", "? f1", "Help", menus.show_help),
    Action("quit", "q ctrl+q ctrl+c", "Quit", lambda desk: desk.app.exit()),
    Action("cursor_back", "escape", "Clear marks and search", _back, BOTH),
    *MOVES,
]

# By importance: where the bar is too narrow, hints are dropped from before the last two.
KEY_BAR = {
    "sheet": {"check": "Check", "dice": "Dice", "more": "", "less": "Step", "edit": "Edit", "undo": "Undo"}
    | {"characters": "Sheets", "table": "Table", "first": "", "copy": "Copy", "export": "Export", "search": "Find"}
    | {"palette": "More", "help": "Help", "quit": "Quit"},
    "table": {"first": "", "check": "Attack", "acted": "Acted", "join": "Add", "undo": "Undo"}
    | {
        "table": "Back",
        "apply": "Apply",
        "reroll": "Reroll",
        "dice": "Dice",
        "palette": "More",
        "help": "Help",
        "quit": "Quit",
    },
}
