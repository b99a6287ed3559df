"""Handing things to other programs: the clipboard, and the user's own editor."""

from pathlib import Path

from textual.app import SuspendNotSupported

from sheetkeeper.engine.edits import ABSENT
from sheetkeeper.errors import Refusal
from sheetkeeper.export.forums import FORUMS
from sheetkeeper.export.roll_line import roll_block, roll_line
from sheetkeeper.play.check_history import group_of
from sheetkeeper.play.wording import whose_rolls
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands import forums
from sheetkeeper.tui.commands.rolling import roll_in_view
from sheetkeeper.tui.dialogs.dialog import Dialog
from sheetkeeper.tui.dialogs.menu import Choice, Menu
from sheetkeeper.tui.dialogs.reader import Reader
from sheetkeeper.tui.drawing.row import note
from sheetkeeper.tui.external_editor import editor_command, run_editor
from sheetkeeper.tui.screens.sheet_items import ProblemItem
from sheetkeeper.tui.status import failing_as
from sheetkeeper.tui.terminal_input import encodable

_LONGEST_TO_SELECT = 1000


def copy_roll(state: AppState) -> None:
    """Copy the roll in view. A group's come as one block, unless it is the open character's last that is meant."""
    entry = roll_in_view(state, "to copy")
    whose = state.screen.whose_rolls
    is_own = whose is not None and entry.ref == whose
    entries = [entry] if is_own and not state.log.entry else group_of(state.campaign.log, entry)
    format = forums.roll_format(state, entry.ref if len(entries) == 1 else whose)
    content = roll_block(entries, format) if len(entries) > 1 else roll_line(entry, format)
    what = "the roll" if is_own and len(entries) == 1 else whose_rolls(entries)
    copy(state, content, f"{what} as {FORUMS[format].name} ({state.keymap.key('format')} changes that)")


def copy_short_form(state: AppState) -> None:
    character = state.screen.sheet().character
    copy(state, character.summary, character.summary)


def choose_format(state: AppState) -> None:
    """For the open character from now on, and for all who have no forum yet."""
    whose = state.screen.whose_rolls

    def pick(format: str) -> None:
        with failing_as("the format was not changed"):
            state.preferences.set("copy_format", to=format)
        if whose and format != forums.roll_format(state, whose):
            forums.remember(state, whose, forums.Destination(format))
        state.status.say(f"Rolls are copied as {FORUMS[format].name}.")

    menu = Menu("Copy rolls as", [Choice(forum.name, format) for format, forum in FORUMS.items()], pick)
    menu.start_on(forums.roll_format(state, whose))
    state.ask(menu)


def copy(state: AppState, content: str, what: str, caption: str = "", next_step: Dialog | None = None) -> None:
    """Copy some text. The terminal is asked too, but it never answers, so only the system's clipboard counts.

    `next_step` is a dialog that is open meanwhile, and waits while the text is selected by hand.
    """

    def tell(is_copied: bool) -> None:
        if is_copied:
            state.status.say(f"Copied {what}.")
        elif state.dialogs.top not in (None, next_step):  # The user's keys must not land in another dialog.
            state.status.say_failed(f"no clipboard took {what}")
        else:
            state.ask(_text_to_select(content, state.app.size.width, caption))

    content = encodable(content)
    state.app.copy_to_clipboard(content)
    state.background.run(state.clipboard.copy(content), tell, "clipboard")


def open_in_editor(state: AppState) -> None:
    """Open the file at the highlighted row. If it holds no such row, a problem comes first, in whichever file."""
    line = _highlighted_line(state)
    error = state.screen.file_error
    if error and not line:
        first_line, _ = error.problems[0]
        edit_file(state, error.path, first_line)
    else:
        edit_file(state, state.screen.file_to_edit(), line)


def _highlighted_line(state: AppState) -> int:
    """The line of the highlighted row, or 0. For an unset value on a sound sheet, that of the table it would go in."""
    screen = state.sheet_screen
    item = screen.item
    if state.screen is not screen or screen.trouble or not item:
        return 0
    sheet = screen.sheet()
    if sheet.path != screen.file_to_edit():
        return 0
    if isinstance(item, ProblemItem):
        return sheet.document.line(item.problem.path)
    reading = sheet.character.reading
    if screen.file_error and reading.written(item.path) is ABSENT:
        return 0
    return sheet.document.line(reading.spelled(item.path))


def edit_file(state: AppState, path: Path, line: int = 0) -> None:
    command = editor_command(path, line)
    try:
        with state.app.suspend():
            failure = run_editor(command)  # It must not raise in here, or the app would stay suspended.
    except SuspendNotSupported:
        failure = "an editor cannot be opened from this terminal"
    if failure:
        raise Refusal(failure)


def _text_to_select(content: str, width: int, caption: str) -> Reader:
    title = "No clipboard answered: select this, with shift held down"
    if len(content) >= _LONGEST_TO_SELECT:
        title += ", or export a file"
    lines = content.splitlines()
    above = [caption, ""] if caption else []
    height = sum(len(line) // max(1, width - 4) + 1 for line in above + lines)
    rows = [note(line) for line in above] + [note(line, "") for line in lines]
    reader = Reader(title, rows, height + 1)
    reader.is_bare = True
    return reader
