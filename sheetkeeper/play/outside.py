"""Handing things to other programs: the clipboard, and the user's editor."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

from sheetkeeper.errors import Refusal

# How editors are told a line, where it is not `+LINE FILE`.
_AT_LINE: dict[str, tuple[str, ...]] = dict.fromkeys(["code", "codium", "cursor"], ("--goto", "{file}:{line}"))
_AT_LINE |= dict.fromkeys(["subl", "zed", "hx", "helix"], ("{file}:{line}",))
_AT_LINE |= dict.fromkeys(["notepad", "open", "xdg-open"], ("{file}",))


def to_clipboard(text: str) -> bool:
    """Whether the system's clipboard holds the text now."""
    import pyperclip

    try:
        pyperclip.copy(text)
        return pyperclip.paste().splitlines() == text.splitlines()
    except (pyperclip.PyperclipException, OSError, UnicodeError):
        return False


def editor_command(path: Path, line: int) -> list[str]:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ""
    try:
        words = (
            [editor]
            if shutil.which(editor)
            else [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
        )
    except ValueError:
        words = [editor]
    if not words:
        raise Refusal(f"no editor is set: set VISUAL or EDITOR, or open {path.name} yourself; changes show up here")
    if not (program := shutil.which(words[0])):
        raise Refusal(f"the editor {words[0]} was not found; check VISUAL and EDITOR")
    pattern = _AT_LINE.get(Path(program).stem.lower(), ("+{line}", "{file}")) if line else ("{file}",)
    # The whole path, so that no file's name is ever taken for an option.
    return [program, *words[1:], *(word.format(file=path.absolute(), line=line) for word in pattern)]


def run_editor(command: list[str]) -> str:
    """Returns what went wrong, if anything."""
    try:
        status = subprocess.run(command, check=False).returncode
    except OSError as error:
        return f"the editor could not be started: {error.strerror}"
    return f"the editor ended with status {status}" if status else ""


def typed_path(typed: str) -> Path:
    if not typed.strip() or "\0" in typed:
        raise Refusal("a file name is needed")
    return Path(os.path.expanduser(typed.strip()))  # noqa: PTH111  Path's own raises for an unknown ~user.
