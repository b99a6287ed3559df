"""Earlier versions of files, kept in the user's state folder."""

import time
from pathlib import Path
from typing import NamedTuple

from sheetkeeper.store.folders import toml_names

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY

KEEP_NEWEST = 20

# A backup is named by its stamp: the time at which it was kept, in microseconds.
_STAMPS_PER_SECOND = 1_000_000
_SUFFIX = ".toml"


class Backup(NamedTuple):
    path: Path

    @property
    def time(self) -> float:
        """When it was kept, in seconds since the epoch."""
        return int(self.path.stem) / _STAMPS_PER_SECOND


class Backups:
    """One campaign's backups, in a folder for each file."""

    def __init__(self, state: Path) -> None:
        self._root = state / "backups"

    def file_names(self) -> list[str]:
        return toml_names(self._root)

    def of(self, file_name: str) -> list[Backup]:
        """A file's backups, newest first."""
        folder = self._root / file_name
        return [Backup(_path_of(folder, stamp)) for stamp in reversed(_stamps_in(folder))]

    def rename(self, old: str, new: str) -> None:
        """Move a file's backups to its new name. The caller holds the campaign's lock."""
        import shutil  # Slow to import, and seldom needed.

        new_folder = self._root / new
        for backup in self.of(old):
            new_folder.mkdir(exist_ok=True)
            backup.path.replace(new_folder / backup.path.name)
        shutil.rmtree(self._root / old, ignore_errors=True)

    def keep(self, file_name: str, content: bytes, now: float | None = None) -> None:
        """Keep a version of a file, unless it is blank or the newest already. The caller holds the campaign's lock."""
        folder = self._root / file_name
        stamps = _stamps_in(folder)
        if not content.strip():
            return
        if stamps and _path_of(folder, stamps[-1]).read_bytes() == content:
            return
        new_stamp = _next_stamp(stamps, now)
        _write(_path_of(folder, new_stamp), content, file_name)
        for stamp in _surplus([*stamps, new_stamp]):
            _path_of(folder, stamp).unlink()


def _path_of(folder: Path, stamp: int) -> Path:
    return folder / f"{stamp}{_SUFFIX}"


def _stamps_in(folder: Path) -> list[int]:
    """The stamps of the backups in a folder, oldest first."""
    stems = [name[: -len(_SUFFIX)] for name in toml_names(folder)]
    return sorted(int(stem) for stem in stems if stem.isdecimal())


def _next_stamp(stamps: list[int], now: float | None) -> int:
    """The stamp for `now`, but later than all the others even if the clock was set back."""
    if now is None:
        now = time.time()
    earliest = stamps[-1] + 1 if stamps else 0
    return max(int(now * _STAMPS_PER_SECOND), earliest)


def _write(path: Path, content: bytes, file_name: str) -> None:
    """Write a backup of `file_name`. It gets its own name only once it is whole."""
    folder = path.parent
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / "partial"
    try:
        partial.write_bytes(content)
    except OSError as error:
        message = f"no backup could be kept, so it is not changed: {error.strerror}"
        raise OSError(error.errno, message, file_name) from None
    partial.replace(path)


def _surplus(stamps: list[int]) -> list[int]:
    """The older stamps that are neither the first nor the last of their period.

    Thinning out goes by time, not by count, so that a burst of edits cannot push out last week's version.
    """
    newest = stamps[-1]
    by_period: dict[tuple[int, int], list[int]] = {}
    for stamp in stamps[:-KEEP_NEWEST]:
        age = (newest - stamp) / _STAMPS_PER_SECOND
        length = _period_length(age)
        number = stamp // _STAMPS_PER_SECOND // length
        by_period.setdefault((length, number), []).append(stamp)
    surplus = []
    for period in by_period.values():
        surplus += period[1:-1]
    return surplus


def _period_length(age: float) -> int:
    """The length of the periods into which backups of this age are grouped, both in seconds."""
    if age <= HOUR:
        return 10 * MINUTE
    if age <= 2 * DAY:
        return HOUR
    if age <= 60 * DAY:
        return DAY
    return WEEK
