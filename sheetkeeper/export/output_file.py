"""Saving an export, but never over a campaign's own files."""

import errno
import os
import re
from pathlib import Path

from sheetkeeper.errors import Refusal
from sheetkeeper.store.files import read_bytes, write_atomically
from sheetkeeper.store.folders import LOG

# A sheet can be given by any path, so one that is not named .toml is known by this line, even if it is broken.
_SYSTEM_LINE = re.compile(rb"""(?im)^(?:\xef\xbb\xbf)?["']?system["']?[ \t]*=[ \t]*["']""")


def write_export(path: Path, content: str | bytes) -> None:
    """Replace the file whole or not at all."""
    real = Path(os.path.realpath(path))
    if real.is_dir():
        raise IsADirectoryError(errno.EISDIR, "it is a folder; name a file in it", str(path))
    if _is_campaign_name(path) or _is_campaign_name(real):
        raise Refusal(f"{path}: an export is never saved as a sheet or another campaign file; choose another name")
    if path.is_symlink() and not (real.exists() and real.suffix.lower() == path.suffix.lower()):
        raise Refusal(f"{path.name} is a link to another kind of file, or to none, so it is not written to")
    if path.exists() and not path.is_file():
        raise Refusal(f"{path} is not an ordinary file; leave out the file to print the export")
    if not real.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "there is no such folder", str(path.parent))
    if _SYSTEM_LINE.search(read_bytes(real) or b""):
        raise Refusal(f"{path} holds a sheet, and an export never overwrites one; choose another name")
    if isinstance(content, str):
        content = content.encode()
    write_atomically(path, content)


def _is_campaign_name(path: Path) -> bool:
    """Whether it is named like a campaign's file. Even a new one would be listed as a broken sheet."""
    name = path.name.lower().rstrip(". ")  # Windows ignores these at the end of a name.
    return name.endswith((".toml", Path(LOG).suffix))
