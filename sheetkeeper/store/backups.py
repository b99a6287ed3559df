"""Earlier versions of files, kept in the user's state folder."""

import os
import re
import stat
import time
from contextlib import suppress
from pathlib import Path

from sheetkeeper.record import Record
from sheetkeeper.store.character_ref import in_folder, is_folder_name
from sheetkeeper.store.folders import SYSTEMS, own_toml_names

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY

KEEP_NEWEST = 20

# A backup is named by its stamp: the time at which it was kept, in microseconds.
_STAMPS_PER_SECOND = 1_000_000
_SUFFIX = ".toml"
_PINNED_SUFFIX = ".pinned.toml"
_SAVED_SUFFIX = ".saved.toml"
_NAME = re.compile(r"(?P<stamp>[0-9]+)(\.pinned|\.saved)?\.toml")


class Backup(Record):
    stamp: int
    path: Path

    @property
    def time(self) -> float:
        """When it was kept, in seconds since the epoch."""
        return self.stamp / _STAMPS_PER_SECOND

    @property
    def is_own_save(self) -> bool:
        """Whether it was made here, straight from the version before it. Any other may hide several changes."""
        return self.path.name.endswith(_SAVED_SUFFIX)

    @property
    def mode(self) -> int:
        """The permissions that its file had."""
        return stat.S_IMODE(self.path.stat().st_mode)


class Backups:
    """One campaign's backups, in a folder for each file."""

    def __init__(self, state: Path) -> None:
        self._root = state / "backups"

    def file_names(self) -> list[str]:
        """The files that have backups, but for the games'."""
        found = []
        for above, folders, _ in os.walk(self._root):
            subfolder = "/".join(Path(above).relative_to(self._root).parts)
            found += [in_folder(subfolder, name) for name in own_toml_names(folders)]
            folders[:] = [name for name in folders if is_folder_name(name) and in_folder(subfolder, name) != SYSTEMS]
        return sorted(found)

    def of(self, file_name: str) -> list[Backup]:
        """A file's backups, newest first."""
        folder = self._root / file_name
        return [Backup(stamp, folder / name) for stamp, name in reversed(_names_in(folder).items())]

    def rename(self, old: str, new: str) -> None:
        """Move a file's backups to its new name. The caller holds the campaign's lock."""
        new_folder = self._root / new
        for backup in reversed(self.of(old)):
            new_folder.mkdir(parents=True, exist_ok=True)
            backup.path.replace(new_folder / backup.path.name)
        with suppress(OSError):
            (self._root / old).rmdir()  # It is not empty where the two names differ only in a case that is ignored.

    def keep(
        self,
        file_name: str,
        content: bytes,
        now: float | None = None,
        *,
        pinned: bool = False,
        saved: bool = False,
        mode: int | None = None,
    ) -> None:
        """Keep a version of a file, unless it is blank or the newest already. The caller holds the campaign's lock.

        One that is `pinned` is never thinned out, and one that is `saved` is the result of our own save. `mode`
        is the file's permissions.
        """
        if not content.strip():
            return
        folder = self._root / file_name
        present = int((time.time() if now is None else now) * _STAMPS_PER_SECOND)
        names = _names_in(folder)
        if max(names, default=0) > present:
            _bring_back_from_future(folder, names, present)
            names = _names_in(folder)
        newest = max(names, default=0)
        suffix = _SAVED_SUFFIX if saved else _SUFFIX
        if pinned:
            suffix = _PINNED_SUFFIX
        if names and (folder / names[newest]).read_bytes() == content:
            _set_mode(folder / names[newest], mode)
            if pinned:
                (folder / names[newest]).replace(folder / f"{newest}{suffix}")
            return
        new_stamp = max(present, newest + 1)
        names[new_stamp] = f"{new_stamp}{suffix}"
        _write(folder / names[new_stamp], content, mode)
        for stamp in _surplus([stamp for stamp, name in names.items() if not name.endswith(_PINNED_SUFFIX)]):
            (folder / names[stamp]).unlink()


def _names_in(folder: Path) -> dict[int, str]:
    """The names of the backups in a folder by their stamps, oldest first."""
    try:
        names = os.listdir(folder)  # noqa: PTH208  Every save does this twice, and a Path for each is slow.
    except (FileNotFoundError, NotADirectoryError):
        return {}
    found = filter(None, map(_NAME.fullmatch, names))
    return dict(sorted((int(name["stamp"]), name[0]) for name in found))


def _bring_back_from_future(folder: Path, names: dict[int, str], present: int) -> None:
    """Date at the present, in their order, the backups that a wrong clock has put after it."""
    ahead = [name for stamp, name in names.items() if stamp > present]
    for stamp, name in enumerate(ahead, start=present + 1):
        suffix = name[name.index(".") :]
        (folder / name).replace(folder / f"{stamp}{suffix}")


def _write(path: Path, content: bytes, mode: int | None) -> None:
    """Write a backup. It gets its own name only once it is whole."""
    folder = path.parent
    partial = folder / "partial"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        _set_mode(partial, mode)
        partial.replace(path)
    except OSError as error:
        message = f"no backup could be kept, so it is not changed: {error.strerror}"
        raise OSError(error.errno, message, folder.name) from None


def _set_mode(path: Path, mode: int | None) -> None:
    if mode is not None:
        with suppress(OSError):  # Some disks have no permissions.
            path.chmod(stat.S_IMODE(mode) | stat.S_IRUSR | stat.S_IWUSR)


def _surplus(stamps: list[int]) -> list[int]:
    """The older stamps that are neither the first nor the last of their period.

    Thinning out goes by time, not by count, so that a burst of edits cannot push out last week's version. Ages are
    counted from the oldest of those that always stay, so that a few saves under a wrong clock make nothing look old.
    """
    older = stamps[:-KEEP_NEWEST]
    by_period: dict[tuple[int, int], list[int]] = {}
    for stamp in older:
        age = (stamps[-KEEP_NEWEST] - stamp) / _STAMPS_PER_SECOND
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
