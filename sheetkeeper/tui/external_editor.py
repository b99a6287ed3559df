"""Opening a file in the user's own editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from sheetkeeper.errors import Refusal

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
        status = subprocess.run(command, check=False).returncode
    except OSError as error:
        return f"the editor could not be started: {error.strerror}"
    return f"the editor ended with status {status}" if status else ""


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
