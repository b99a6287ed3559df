"""Noticing that someone else has changed a campaign's files. Polling misses no save, which file events do."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from sheetkeeper.store.campaign import Campaign
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.folders import ENCOUNTER, SYSTEMS, toml_names


class Watch:
    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._files: list[str] = []
        self._everything = False
        self._shown: object = None
        self._last: object = None
        self._looks = 0
        self._stamps: object = None

    def showing(self, files: Iterable[str], *, everything: bool = False) -> None:
        """Call this before reading the sheets to show, so that a change in between is still noticed."""
        self._files, self._everything = sorted(set(files)), everything
        self._looks = 0
        self._shown = self._last = self._look()

    def changed(self) -> bool:
        """Only after two equal looks: while an editor saves, its file is briefly empty or missing."""
        before, self._last = self._last, self._look()
        return self._last == before != self._shown

    def _listing(self) -> object:
        """Renewed at every other look, which keeps an idle app under 1% of a core among hundreds of sheets."""
        folder, self._looks = self._campaign.folder, self._looks + 1
        if self._looks % 2:
            self._stamps = [(name, _stamp(f"{folder}/{name}")) for name in toml_names(folder)]
        return self._stamps

    def _look(self) -> object:
        folder = self._campaign.folder
        try:
            names = [
                *self._files,
                self._campaign.settings_path.name,
                ENCOUNTER,
                *(f"{SYSTEMS}/{name}" for name in toml_names(folder / SYSTEMS)),
            ]
            return self._listing() if self._everything else None, [(name, read_bytes(folder / name)) for name in names]
        except OSError as error:
            return str(error)


def identity(path: Path) -> tuple[int, int] | None:
    """What stays the same when a file is renamed."""
    with suppress(OSError):
        status = path.lstat()
        return status.st_ino, status.st_mtime_ns
    return None


def _stamp(path: str) -> tuple[int, ...]:
    """This runs for every sheet several times a second, which rules out Path and suppress."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
