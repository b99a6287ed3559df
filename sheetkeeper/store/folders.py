"""Which folder is the campaign, and what is in it."""

import os
import re
from pathlib import Path

from sheetkeeper.errors import Refusal
from sheetkeeper.store.conflicted_copies import original_of
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.user_folders import data_folder

CAMPAIGN = "campaign.toml"
ENCOUNTER = "encounter.toml"
LOG = "rolls.jsonl"
SYSTEMS = "systems"

_SYSTEM_KEY_OR_HEADER = re.compile(
    rb"^(?:\xef\xbb\xbf)?[ \t]*"  # A byte order mark, and an indent.
    rb"""(?:(?P<system_key>["']?system["']?[ \t]*=)"""
    rb"""|\[[\w ."'\[\]-]+\]\s*$)""",
    re.IGNORECASE | re.MULTILINE,
)


def find_folder(given: str | None) -> Path:
    """The campaign's folder: the one that was named, or else one nearby, or else the user's data folder."""
    chosen = given or os.environ.get("SHEETKEEPER_DIR")
    if chosen:
        return _chosen_folder(chosen)
    for folder in (Path(), Path("sheets")):
        if _is_campaign(folder):
            return folder
    return data_folder()


def _chosen_folder(chosen: str) -> Path:
    if "\0" in chosen:
        raise Refusal(f"{chosen!r} cannot be a folder's name")
    folder = Path(os.path.expanduser(chosen))  # noqa: PTH111  Path's own fails on a name like ~draft.
    if folder.is_file():
        raise Refusal(f"{folder} is a file, not a campaign folder")
    return folder


def _is_campaign(folder: Path) -> bool:
    if _has_campaign_files(folder):
        return True
    return any(is_sheet(folder / name) for name in toml_names(folder))


def _has_campaign_files(folder: Path) -> bool:
    try:
        if any((folder / name).is_file() for name in (CAMPAIGN, ENCOUNTER, LOG)):
            return True
        return bool(toml_names(folder / SYSTEMS))
    except OSError:
        return False


def is_sheet(path: Path) -> bool:
    """Whether a file has a `system` key ahead of its first table. It is not parsed, so a broken sheet counts too."""
    try:
        content = read_bytes(path) or b""
    except OSError:
        return False
    first = _SYSTEM_KEY_OR_HEADER.search(content)
    return first is not None and first["system_key"] is not None


def toml_names(folder: Path) -> list[str]:
    """The sorted names of a folder's TOML files. Hidden ones and conflicted copies belong to other programs."""
    try:
        names = os.listdir(folder)  # noqa: PTH208  A Path for each of hundreds of sheets would be slow.
    except (FileNotFoundError, NotADirectoryError):
        return []
    visible = [name for name in names if not name.startswith(".") and not original_of(name)]
    return sorted([name for name in visible if name.lower().endswith(".toml")])
