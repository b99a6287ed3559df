"""Which folder is the campaign, and where the user's own state and settings are."""

import os
import re
import zlib
from contextlib import suppress
from pathlib import Path

from sheetkeeper.errors import Refusal
from sheetkeeper.store.files import read_bytes

APP = "sheetkeeper"
CAMPAIGN = "campaign.toml"
ENCOUNTER = "encounter.toml"
LOG = "rolls.jsonl"
SYSTEMS = "systems"

# A `system` key ahead of the first table. It is looked for in the text so that a broken sheet counts too.
_SYSTEM_KEY = re.compile(rb"""(?im)^(?:\xef\xbb\xbf)?[ \t]*(?:(["']?system["']?[ \t]*=)|\[[\w ."'\[\]-]+\]\s*$)""")


def find_folder(given: str | None) -> Path:
    if chosen := given or os.environ.get("SHEETKEEPER_DIR"):
        folder = Path(os.path.expanduser(chosen))  # noqa: PTH111  Path's own fails on a name like ~draft.
        if folder.is_file():
            raise Refusal(f"{folder} is a file, not a campaign folder")
        return folder
    for folder in (Path(), Path("sheets")):
        if is_campaign(folder):
            return folder
    import platformdirs  # Slow to import, and most rolls never need it.

    return platformdirs.user_data_path(APP, appauthor=False)


def is_campaign(folder: Path) -> bool:
    with suppress(OSError):
        if any((folder / name).is_file() for name in (CAMPAIGN, ENCOUNTER, LOG)) or toml_names(folder / SYSTEMS):
            return True
    for name in toml_names(folder):
        with suppress(OSError):
            if (found := _SYSTEM_KEY.search(read_bytes(folder / name) or b"")) and found[1]:
                return True
    return False


def toml_names(folder: Path) -> list[str]:
    """Hidden files are left out: they are editors' and file managers' own."""
    try:
        names = os.listdir(folder)  # noqa: PTH208  A Path for each of hundreds of sheets would be slow.
    except (FileNotFoundError, NotADirectoryError):
        return []
    return sorted(name for name in names if name.lower().endswith(".toml") and not name.startswith("."))


def state_folder(campaign: Path) -> Path:
    """Where a campaign's lock, backups and drafts are kept, so that its own folder can be shared."""
    import platformdirs

    real = os.path.realpath(campaign)
    tag = os.fsencode(os.path.normcase(real))
    name = f"{Path(real).name[:40]}-{zlib.crc32(tag):08x}{zlib.adler32(tag):08x}"
    return platformdirs.user_state_path(APP, appauthor=False) / name


def config_folder() -> Path:
    import platformdirs

    return platformdirs.user_config_path(APP, appauthor=False)
