"""Opening a file in the user's own editor."""

import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from sheetkeeper.errors import Refusal
from sheetkeeper.tui import signals

_FILE_ALONE = ("{file}",)
_USUAL_WAY = ("+{line}", "{file}")
# How other editors are told a line.
_OTHER_WAYS = {
    ("code", "codium", "cursor"): ("--goto", "{file}:{line}"),
    ("subl", "zed", "hx", "helix"): ("{file}:{line}",),
    ("notepad", "open", "xdg-open"): _FILE_ALONE,
}


def editor_command(path: Path, line: int) -> list[str]:
    """The command that opens a file, at a line unless that is 0."""
    words = _editor_words()
    if not words:
        raise Refusal(f"no editor is set: set VISUAL or EDITOR, or open {path.name} yourself; changes show up here")
    program = shutil.which(words[0])
    if not program:
        raise Refusal(f"the editor {words[0]} was not found; check VISUAL and EDITOR")
    pattern = _way_of(program) if line else _FILE_ALONE
    # The whole path, so that no file's name is ever taken for an option.
    arguments = [word.format(file=path.absolute(), line=line) for word in pattern]
    return [program, *words[1:], *arguments]


def run_editor(command: list[str]) -> str:
    """Run the editor until it ends, and return what went wrong, if anything."""
    try:
        status = _run_in_foreground(command)
    except OSError as error:
        return f"the editor could not be started: {error.strerror}"
    if status < 0:
        return "the editor was interrupted"
    return f"the editor ended with status {status}" if status else ""


def _run_in_foreground(command: list[str]) -> int:
    """Run a program as a shell does: ctrl+c is for it alone, ctrl+z stops both, and what ends the app ends it first."""
    endings: list[int] = []

    def pass_on(number: int, frame: object) -> None:
        endings.append(number)
        editor.send_signal(number)

    # A signal that is ignored outright would be ignored by the editor too.
    with (
        signals.handled(signals.FROM_KEYS, lambda number, frame: None),
        signals.handled([*signals.STOP, *signals.CONTINUE], signal.SIG_DFL),
        subprocess.Popen(command) as editor,
        signals.handled(signals.TERMINATING, pass_on),
    ):
        status = editor.wait()
    if endings:
        signal.raise_signal(endings[0])
    return status


def _editor_words() -> list[str]:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    if shutil.which(editor):  # Its path may hold spaces.
        return [editor]
    try:
        words = shlex.split(editor, posix=os.name != "nt")
    except ValueError:
        return [editor]
    return [word.strip('"') for word in words]


def _way_of(program: str) -> tuple[str, ...]:
    name = Path(program).stem.lower()
    for names, pattern in _OTHER_WAYS.items():
        if name in names:
            return pattern
    return _USUAL_WAY
