"""The names that sync services give to the version of a file that lost a race."""

import os
import re
from pathlib import Path

# Not compiled ahead, since every command imports this and few folders have a copy.
_MARKS = r"""(?ix)
      \ \( [^()]* (?:conflicted\ copy | \bconflit\b | \bconflicto\b | \bconflit[ot]+\b | \bkonflikt\w*)
        [^()]* (?:\(\d+\))? \) (?:\ \(\d+\))?               # Dropbox and Nextcloud
    | \.sync-conflict-\d{8}-\d{6}(?:-\w{7})?                # Syncthing
    | _conflict(?:-\w+)?-\d{8}-\d{6}                        # Nextcloud before 2018, and ownCloud
    """


def original_of(name: str) -> str | None:
    """The name of the file that this is a conflicted copy of, if it is one."""
    if "onfli" not in name:  # This runs for every file of a folder.
        return None
    original = re.sub(_MARKS, "", name)
    return original if original != name else None


def conflicted_copies(folder: Path) -> dict[Path, list[Path]]:
    """The copies in a folder, by the file that they are of."""
    copies: dict[Path, list[Path]] = {}
    try:
        names = os.listdir(folder)  # noqa: PTH208  A Path for each of hundreds of sheets would be slow.
    except (FileNotFoundError, NotADirectoryError):
        return {}
    for name in sorted(names):
        original = original_of(name)
        if original and not name.startswith(".") and _is_plain_file(folder / name):
            copies.setdefault(folder / original, []).append(folder / name)
    return copies


def _is_plain_file(path: Path) -> bool:
    """A link is no copy. Merging a stranger's would bring any file of this machine into the campaign."""
    return path.is_file() and not path.is_symlink()
