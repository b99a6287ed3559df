"""Earlier versions of files, kept in the user's state folder."""

import shutil
import time
from pathlib import Path
from typing import NamedTuple

from sheetkeeper.store.folders import toml_names

KEEP_NEWEST = 20
HOUR, DAY, WEEK = 3600, 24 * 3600, 7 * 24 * 3600
# Up to each age, the first and the last version of each such period are kept.
PERIODS = [(HOUR, 600), (2 * DAY, HOUR), (60 * DAY, DAY), (float("inf"), WEEK)]


class Backup(NamedTuple):
    path: Path

    @property
    def time(self) -> float:
        return int(self.path.stem) / 1e6


class Backups:
    def __init__(self, state: Path) -> None:
        self._root = state / "backups"

    def file_names(self) -> list[str]:
        return toml_names(self._root)

    def of(self, file_name: str) -> list[Backup]:
        """Newest first."""
        folder = self._root / file_name
        return [Backup(folder / f"{stamp}.toml") for stamp in reversed(_stamps(folder))]

    def rename(self, old: str, new: str) -> None:
        """The caller holds the campaign's lock."""
        for backup in self.of(old):
            (self._root / new).mkdir(exist_ok=True)
            backup.path.replace(self._root / new / backup.path.name)
        shutil.rmtree(self._root / old, ignore_errors=True)

    def keep(self, file_name: str, content: bytes, now: float | None = None) -> None:
        """The caller holds the campaign's lock."""
        folder = self._root / file_name
        stamps = _stamps(folder)
        if not content.strip() or (stamps and (folder / f"{stamps[-1]}.toml").read_bytes() == content):
            return
        stamp = max(int((time.time() if now is None else now) * 1e6), stamps[-1] + 1 if stamps else 0)
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / "partial"
        try:
            partial.write_bytes(content)
        except OSError as error:
            raise OSError(
                error.errno, f"no backup could be kept, so it is not changed: {error.strerror}", file_name
            ) from None
        partial.replace(folder / f"{stamp}.toml")
        for old in _surplus([*stamps, stamp]):
            (folder / f"{old}.toml").unlink()


def _stamps(folder: Path) -> list[int]:
    return sorted(int(name[:-5]) for name in toml_names(folder) if name[:-5].isdecimal())


def _surplus(stamps: list[int]) -> list[int]:
    """Thin out by time, not by count, so that a burst of edits cannot push out last week's version."""
    periods: dict[tuple[int, int], list[int]] = {}
    for stamp in stamps[:-KEEP_NEWEST]:
        length = next(length for age, length in PERIODS if (stamps[-1] - stamp) / 1e6 <= age)
        periods.setdefault((length, stamp // 10**6 // length), []).append(stamp)
    return [stamp for period in periods.values() for stamp in period[1:-1]]
