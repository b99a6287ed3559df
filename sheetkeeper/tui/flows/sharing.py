"""Getting things out of the app: to the clipboard, to a file, or into the user's own editor."""

from functools import partial
from pathlib import Path

from textual.app import SuspendNotSupported

from sheetkeeper.errors import EXPECTED, Refusal, explain
from sheetkeeper.export.roll_line import ROLL_FORMATS, roll_line
from sheetkeeper.play import outside
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.folders import ENCOUNTER
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.dialog import Choice, Dialog, menu, note, reader
from sheetkeeper.words import label_of


def copy_roll(desk: Desk) -> None:
    """The highlighted roll, or else the last."""
    entry = desk.entry or next((entry for entry in desk.campaign.log.newest_first() if entry.total is not None), None)
    if not entry:
        raise Refusal("there is no roll to copy yet")
    format = desk.memory.choice("copy_format", list(ROLL_FORMATS))
    copy(desk, roll_line(entry, format), f"the roll as {_name(format)} ({desk.keymap.key('format')} changes that)")


def copy_short_form(desk: Desk) -> None:
    if not (summary := desk.sheet().character.summary):
        raise Refusal(f"{desk.sheet().name} has no stats yet")
    copy(desk, summary, summary)


def choose_format(desk: Desk) -> None:
    def pick(format: str) -> None:
        desk.memory.set("copy_format", to=format)
        desk.say(f"Rolls are copied as {_name(format)}.")

    dialog = menu("Copy rolls as", [Choice(_name(format), partial(pick, format)) for format in ROLL_FORMATS])
    dialog.start = _name(desk.memory.choice("copy_format", list(ROLL_FORMATS)))
    desk.ask(dialog)


def copy(desk: Desk, content: str, what: str) -> None:
    """The terminal is asked too, but it never answers, so only the system's clipboard counts as copied."""

    def tell(copied: bool) -> None:
        if copied:
            desk.say(f"Copied {what}.")
            return
        title = "No clipboard answered: select this, with shift held down"
        title += "" if len(content) < 1000 else ", or export a file"
        lines = sum(len(line) // max(1, desk.app.size.width - 4) + 1 for line in content.splitlines())
        desk.ask(reader(title, [note(line, "") for line in content.splitlines()], lines + 1, bare=True))

    desk.app.copy_to_clipboard(content)
    desk.later(partial(outside.to_clipboard, content), tell, "clipboard")


def export(desk: Desk) -> None:
    """The open sheet; at the table, those who are marked, or else everyone who is not a copy."""
    from sheetkeeper.export import formats as sheets
    from sheetkeeper.export import output_file as output

    chosen = [sheet.sound() for sheet in _party(desk)]
    characters = [sheet.character for sheet in chosen]
    stem = Path(chosen[0].ref.file).stem if len(chosen) == 1 else "party"

    def write(format: str, path: Path) -> str:
        try:
            output.write_export(path, sheets.export(characters, format))
        except EXPECTED as error:
            return explain(error)
        return ""

    def begin(format: str, path: Path) -> None:
        desk.say(f"Writing {path}…")
        desk.later(partial(write, format, path), partial(finish, path), "export")

    def finish(path: Path, error: str) -> None:
        desk.fail(error) if error else desk.say(f"Wrote {path}")

    def to_file(format: str, typed: str, _: object) -> None:
        path = outside.typed_path(typed)
        if path.is_file():
            choices = [Choice("Replace it", partial(begin, format, path)), Choice("Keep it", partial(ask_file, format))]
            desk.ask(menu(f"{path.name} is there already", choices))
        else:
            begin(format, path)

    def ask_file(format: str) -> None:
        usual = str(desk.campaign.folder / f"{stem}{sheets.FORMATS[format]}")
        desk.ask(Dialog(f"Write {_name(format)} to", partial(to_file, format), text=usual, verb="Write"))

    def to_clipboard(format: str) -> None:
        copy(desk, str(sheets.export(characters, format)), f"the sheet as {_name(format)}")

    choices = [
        Choice(f"Copy {_name(format)}", partial(to_clipboard, format), "to paste in a post") for format in ROLL_FORMATS
    ]
    choices += [
        Choice(f"{label_of(_name(format))} file", partial(ask_file, format)) for format in reversed(sheets.FORMATS)
    ]
    desk.ask(menu(f"Export {', '.join(sheet.name for sheet in chosen)}", choices))


def open_in_editor(desk: Desk, line: int = 0) -> None:
    """At the problem's line, in whichever file that is."""
    view, error = desk.view, desk.view.file_error
    path = desk.campaign.folder / (ENCOUNTER if view.at_table else view.file or desk.sheet().ref.file)
    if error and not line:
        path, line = error.path, error.problems[0][0]
    command, failure = outside.editor_command(path, line), ""
    try:
        with desk.app.suspend():
            failure = outside.run_editor(command)  # It must not raise in here, or the app would stay suspended.
    except SuspendNotSupported:
        failure = "an editor cannot be opened from this terminal"
    if failure:
        raise Refusal(failure)


def _party(desk: Desk) -> list[Sheet]:
    view = desk.view
    seats = [
        seat
        for seat in view.seats
        if (seat.combatant.ref in view.marked if view.marked else not seat.combatant.ref.copy)
    ]
    return [seat.sheet for seat in seats if seat.sheet and view.at_table] or [desk.sheet()]


def _name(format: str) -> str:
    return {"markdown": "Markdown", "bbcode": "BBCode", "text": "plain text"}.get(format, format.upper())
