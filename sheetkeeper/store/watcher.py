"""Noticing that someone else has changed a campaign's files. Polling misses no save, which file events do."""

import os
from collections.abc import Iterable

from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.files import read_bytes
from sheetkeeper.store.folders import ENCOUNTER, SYSTEMS, toml_names


class Watcher:
    def __init__(self, campaign: CampaignFolder) -> None:
        self._campaign = campaign
        self._files: list[str] = []
        self._whole_folder = False
        self._shown: object = None
        self._last: object = None
        self._looks = 0
        self._stamps: object = None
        self._folder_stamp: object = None

    def showing(self, files: Iterable[str], *, whole_folder: bool = False) -> None:
        """Say which sheets are about to be read and shown. A change from now on is noticed."""
        self._files = sorted(set(files))
        self._whole_folder = whole_folder
        self._looks = 0
        self._shown = self._last = self._look()

    def changed(self) -> bool:
        """Whether what is shown has changed. It takes two equal looks, for a file is briefly empty in mid-save."""
        before = self._last
        self._last = self._look()
        return self._last == before and self._last != self._shown

    def files_came_or_went(self) -> bool:
        """Whether the folder itself has been touched since this was last asked."""
        before = self._folder_stamp
        self._folder_stamp = _stamp(str(self._campaign.folder))
        return self._folder_stamp != before

    def _look(self) -> object:
        folder = self._campaign.folder
        try:
            with self._campaign.access.reading():
                systems = [f"{SYSTEMS}/{name}" for name in toml_names(folder / SYSTEMS)]
                names = [*self._files, self._campaign.rules_path.name, ENCOUNTER, *systems]
                contents = [(name, read_bytes(folder / name)) for name in names]
                return contents, self._all_stamps() if self._whole_folder else None
        except OSError as error:
            return str(error)

    def _all_stamps(self) -> object:
        """Renewed at every other look, which keeps an idle app under 1% of a core among hundreds of sheets."""
        folder = self._campaign.folder
        self._looks += 1
        if self._looks % 2:
            self._stamps = [(name, _stamp(f"{folder}/{name}")) for name in toml_names(folder)]
        return self._stamps


def _stamp(path: str) -> tuple[int, ...]:
    """What changes with a file. This runs for every sheet several times a second, which rules out Path."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
