"""Asking git about a campaign's repository. The folder may be a stranger's, so git may run nothing that it names."""

import os
import subprocess
import sys
from pathlib import Path

from sheetkeeper.errors import Refusal

_SECONDS = 20
_RUN_NOTHING = ["--no-pager", "-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit"]
_FETCH_NOTHING = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_TERMINAL_PROMPT": "0"}

BASE = 1
OURS = 2
THEIRS = 3


def is_in_repository(folder: Path) -> bool:
    real = Path(os.path.realpath(folder))
    return any((each / ".git").exists() for each in (real, *real.parents))


def staged(path: Path, stage: int) -> bytes | None:
    """One of the three versions that git holds of a file in conflict."""
    if not is_in_repository(path.parent):
        return None
    done = _git(path.parent, "cat-file", "blob", f":{stage}:./{path.name}")
    return done.stdout if done and not done.returncode else None


def setting(folder: Path, key: str) -> str | None:
    done = _git(folder, "config", "--get", key)
    return os.fsdecode(done.stdout).rstrip("\r\n") if done and not done.returncode else None


def configure(folder: Path, key: str, value: str) -> None:
    """Change a setting of this one repository."""
    done = _git(folder, "config", "--local", "--replace-all", key, value)
    if not done:
        raise Refusal("this folder is in a git repository, but git cannot be run; install it, and try again")
    if done.returncode:
        raise Refusal(f"git did not take the setting {key}: {os.fsdecode(done.stderr).strip()}")


def _git(folder: Path, *words: str) -> subprocess.CompletedProcess[bytes] | None:
    program = _program()
    if not program:
        return None
    try:
        return subprocess.run(
            [program, *_RUN_NOTHING, *words],
            cwd=folder,
            env=os.environ | _FETCH_NOTHING,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None


def _program() -> Path | None:
    """Git's own path. The usual search may look in the current folder, where a stranger can put a `git`."""
    name = "git.exe" if sys.platform == "win32" else "git"
    for folder in map(Path, os.get_exec_path()):
        if folder.is_absolute() and os.access(folder / name, os.X_OK):
            return folder / name
    return None
