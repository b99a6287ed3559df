"""Changing several files and the log as one: all of it happens, or none."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sheetkeeper.engine.edits import Conflict, Edit
from sheetkeeper.store import files
from sheetkeeper.store.campaign import Campaign
from sheetkeeper.store.folders import state_folder
from sheetkeeper.store.log import LogEntry
from sheetkeeper.store.toml.document import Document


class FileChange(NamedTuple):
    before: bytes | None  # None where there is no file.
    after: bytes | None
    inverse: Sequence[Edit] | None  # None if the file was written or removed as a whole.


class Saving:
    """Collects changes under the folder's lock. Nothing is written until its `with` block ends without an error."""

    def __init__(self, campaign: Campaign, locks: ExitStack) -> None:
        self.changes: dict[Path, FileChange] = {}
        self.entries: list[LogEntry] = []
        self._campaign = campaign
        self._locks = locks
        self._locked: set[str] = set()
        self._edited: dict[Path, Document] = {}
        self._lock(campaign.folder)

    def edit(self, path: Path, edits: Sequence[Edit]) -> Document:
        """Apply edits to what the file holds now, and return it as it will be."""
        self.claim(path)
        old = self._edited.get(path) or self._campaign.editable(path)
        if not edits:
            return old
        new, inverse = old.edited(edits)
        earlier = self.changes.get(path) or FileChange(old.raw if old.raw or path.exists() else None, None, [])
        self.changes[path] = FileChange(earlier.before, new.raw, [*inverse, *(earlier.inverse or [])])
        self._edited[path] = new
        return new

    def write(
        self, path: Path, before: bytes | None, after: bytes | None, inverse: Sequence[Edit] | None = None
    ) -> None:
        """Replace, create or remove a whole file, which must still hold `before`."""
        self.claim(path)
        self.changes[path] = FileChange(before, after, inverse)

    def claim(self, path: Path) -> None:
        """A linked sheet can be reached through its real folder as well, so that one's lock is needed too."""
        if path.is_symlink():
            self._lock(Path(os.path.realpath(path)).parent)

    def _lock(self, folder: Path) -> None:
        if (real := os.path.realpath(folder)) not in self._locked:
            self._locks.enter_context(files.locked(state_folder(folder) / "lock"))
            self._locked.add(real)
            files.sweep(folder)

    def commit(self) -> None:
        self.changes = {path: change for path, change in self.changes.items() if change.before != change.after}
        staged: dict[Path, tuple[Path, Path]] = {}
        try:
            for path, change in self.changes.items():
                target = files.write_target(path)
                files.require_writable(path.parent if change.after is None else target.parent)
                if change.before:
                    self._campaign.backups.keep(path.name, change.before)
                if change.after is not None:
                    staged[path] = files.stage(target, change.after), target
            # An editor takes no lock, so look once more, as late as can be.
            if any(files.read_bytes(path) != change.before for path, change in self.changes.items()):
                raise Conflict(())
            # The log goes first: a kill must never leave a point paid without its roll.
            self._campaign.log.append(self.entries)
            for path in self.changes:
                if path in staged:
                    files.replace(*staged[path])
                    del staged[path]
                else:
                    path.unlink()
        finally:
            for temporary, _ in staged.values():
                temporary.unlink(missing_ok=True)
        for path, change in self.changes.items():
            # The new version is kept as well, in case an editor saves a stale buffer over it.
            with suppress(OSError):
                self._campaign.backups.keep(path.name, change.after or b"")
        for document in self._edited.values():
            self._campaign.remember(document)


@contextmanager
def saving(campaign: Campaign) -> Iterator[Saving]:
    with ExitStack() as locks:
        pending = Saving(campaign, locks)
        yield pending
        pending.commit()
