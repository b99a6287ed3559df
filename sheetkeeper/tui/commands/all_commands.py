"""Everything that the app can do, with its keys."""

from functools import partial

from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands import (
    actions,
    adding,
    characters,
    check_prompt,
    dice_prompt,
    editing,
    encounter,
    exporting,
    help,
    history,
    navigation,
    new_character,
    rolling,
    settings,
    sharing,
)
from sheetkeeper.tui.keymap import ENCOUNTER, SHEET, AppCommand
from sheetkeeper.tui.widgets.bars import Hint

Command = AppCommand[AppState]
ON_SHEET = (SHEET,)
IN_ENCOUNTER = (ENCOUNTER,)

COMMANDS = [
    Command("check", "r", "Check or attack", check_prompt.check),
    Command("dice", "d", "Roll any dice", dice_prompt.roll_any),
    Command("apply", "a", "Apply the last hit", rolling.apply),
    Command("reroll", "f", "Reroll", rolling.reroll),
    Command("reroll_by_hand", "F", "Reroll with real dice", partial(rolling.reroll, by_hand=True)),
    Command("first", "x", "The game's first action", partial(actions.act_by_position, position=0)),
    Command("second", "h", "The game's second action", partial(actions.act_by_position, position=1)),
    Command("actions", "o", "All the game's actions", actions.choose_action),
    Command("edit", "enter", "Edit, or open", editing.edit, ON_SHEET),
    Command("more", "+ = right", "One more", partial(editing.step, by=1), ON_SHEET),
    Command("less", "- left", "One less", partial(editing.step, by=-1), ON_SHEET),
    Command("toggle", "space", "Switch on or off", editing.toggle, ON_SHEET),
    Command("add", "n", "Add an entry or field", adding.add, ON_SHEET),
    Command("remove", "delete D", "Remove, or clear", editing.remove, ON_SHEET),
    Command("rename", "R", "Rename", editing.rename, ON_SHEET),
    Command("earlier", "[ shift+up", "Move up", partial(editing.reorder, by=-1), ON_SHEET),
    Command("later", "] shift+down", "Move down", partial(editing.reorder, by=1), ON_SHEET),
    Command("more", "+ = right", "One more", partial(encounter.step, by=1), IN_ENCOUNTER),
    Command("less", "- left", "One less", partial(encounter.step, by=-1), IN_ENCOUNTER),
    Command("acted", "space", "Has acted", encounter.toggle_acted, IN_ENCOUNTER),
    Command("round", "> .", "Next round", encounter.next_round, IN_ENCOUNTER),
    Command("mark", "m", "Mark, to hit several", encounter.mark, IN_ENCOUNTER),
    Command("join", "n", "Add to the encounter", encounter.join, IN_ENCOUNTER),
    Command("leave", "delete D", "Take out", encounter.leave, IN_ENCOUNTER),
    Command("note", "i", "Write a note", encounter.write_note, IN_ENCOUNTER),
    Command("sort", "s", "Sort by a column", encounter.sort, IN_ENCOUNTER),
    Command("visit", "enter", "Open the sheet", encounter.visit, IN_ENCOUNTER),
    Command("end", "X", "End the encounter", encounter.end, IN_ENCOUNTER),
    Command("earlier", "[ shift+up", "Move up", partial(encounter.reorder, by=-1), IN_ENCOUNTER),
    Command("later", "] shift+down", "Move down", partial(encounter.reorder, by=1), IN_ENCOUNTER),
    Command("undo", "u ctrl+z", "Undo", history.undo),
    Command("redo", "U ctrl+y", "Redo", history.redo),
    Command("copy", "y", "Copy the roll", sharing.copy_roll),
    Command("copy_stats", "Y", "Copy the short form", sharing.copy_short_form),
    Command("format", "ctrl+f", "Format for copied rolls", sharing.choose_format),
    Command("search", "/", "Find a roll", rolling.search),
    Command("export", "e", "Export", exporting.export),
    Command("editor", "E", "Open in my editor", sharing.open_in_editor),
    Command("characters", "c", "Characters", characters.choose),
    Command("table", "t", "Encounter, or back", navigation.show_encounter, ON_SHEET),
    Command("table", "t", "Encounter, or back", navigation.show_sheet, IN_ENCOUNTER),
    Command("new", "ctrl+n", "New character", new_character.create),
    Command("random", "", "New random character", partial(new_character.create, random=True)),
    Command("duplicate", "", "Duplicate this character", characters.duplicate_this),
    Command("delete", "", "Delete this character", characters.delete_this, ON_SHEET),
    Command("restore", "B", "Restore a backup", history.restore),
    Command("house_rules", "H", "House rules", settings.house_rules),
    Command("theme", "T", "Light or dark theme", settings.switch_theme),
    Command("remap", "", "Change a key", settings.remap),
    Command("palette", "ctrl+p", "Search everything", help.palette),
    Command("help", "? f1", "Help", help.show_help),
    Command("quit", "q ctrl+q ctrl+c", "Quit", lambda state: state.app.exit()),
    Command("cursor_back", "escape", "Clear marks and search", navigation.back),
    Command("cursor_up", "up k", "Up", partial(navigation.move, by=-1), moves_only=True),
    Command("cursor_down", "down j", "Down", partial(navigation.move, by=1), moves_only=True),
    Command("cursor_page_up", "pageup", "A page up", partial(navigation.page, by=-1), moves_only=True),
    Command("cursor_page_down", "pagedown", "A page down", partial(navigation.page, by=1), moves_only=True),
    Command("cursor_top", "home", "To the top", partial(navigation.jump, by=-1), moves_only=True),
    Command("cursor_bottom", "end", "To the bottom", partial(navigation.jump, by=1), moves_only=True),
    Command("cursor_next_panel", "tab", "Next panel", partial(navigation.next_panel, by=1), moves_only=True),
    Command("cursor_last_panel", "shift+tab", "Previous panel", partial(navigation.next_panel, by=-1), moves_only=True),
]

# What a second click on a row does.
OPENS_A_ROW = {SHEET: editing.edit, ENCOUNTER: encounter.visit}

# By importance: where the bar is too narrow, hints are dropped from before the last two.
_KEY_BARS = {
    SHEET: {
        "check": "Check",
        "dice": "Dice",
        "more": "",  # It shares the label of the next.
        "less": "Step",
        "edit": "Edit",
        "undo": "Undo",
        "characters": "Sheets",
        "table": "Encounter",
        "first": "",
        "copy": "Copy",
        "export": "Export",
        "search": "Find",
        "palette": "More",
        "help": "Help",
        "quit": "Quit",
    },
    ENCOUNTER: {
        "first": "",
        "check": "Attack",
        "acted": "Acted",
        "join": "Add",
        "undo": "Undo",
        "table": "Back",
        "apply": "Apply",
        "reroll": "Reroll",
        "dice": "Dice",
        "palette": "More",
        "help": "Help",
        "quit": "Quit",
    },
}


def key_bar(state: AppState) -> list[Hint]:
    commands = state.keymap.on(state.screen.name)
    hints = []
    for id, label in _KEY_BARS[state.screen.name].items():
        if id == "first":
            label = state.screen.action_label(0)
            if not label:
                continue
        key = state.keymap.key(id).replace("enter", "↵")
        is_joined = id == "less" and len(key) == 1
        hints.append(Hint(key, label, partial(commands[id].run, state), is_joined))
    return hints
