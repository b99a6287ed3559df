"""Bringing over what the first release kept inside the default campaign, on Windows and macOS."""

import os
import re
from contextlib import suppress

from sheetkeeper.store.folders import is_sheet
from sheetkeeper.store.user_folders import data_folder, is_moved_aside, settings_file, state_root

_STATE_FOLDER_NAME = r"(?s).*-[0-9a-f]{16}"
_STATE_ENTRIES = ("lock", "backups", "drafts")


def bring_over_state() -> None:
    """Move out the backups and drafts of every campaign."""
    root = state_root()
    if not is_moved_aside(root) or not data_folder().is_dir():
        return
    for old in data_folder().iterdir():
        if re.fullmatch(_STATE_FOLDER_NAME, old.name) and not old.is_symlink():
            with suppress(OSError):
                if any((old / name).exists() for name in _STATE_ENTRIES):
                    old.rename(root / old.name)


def bring_over_settings() -> None:
    new = settings_file()
    if not is_moved_aside(new.parent) or os.path.lexists(new):
        return
    old = data_folder() / new.name
    with suppress(OSError):
        if old.is_file() and not is_sheet(old):
            new.parent.mkdir(exist_ok=True, mode=0o700)
            old.rename(new)
            old.with_name(".lock").unlink(missing_ok=True)
