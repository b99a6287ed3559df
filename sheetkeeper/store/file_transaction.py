"""Changing several files and the log as one: all of it happens, or none."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sheetkeeper.engine.edits import Conflict, Edit
from sheetkeeper.store import files
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.folders import state_folder
from sheetkeeper.store.log_entry import LogEntry
from sheetkeeper.store.toml.document import Document


class FileChange(NamedTuple):
    before: bytes | None  # None where there is no file.
    after: bytes | None
    inverse: Sequence[Edit] | None  # None if the file was written or removed as a whole.


class _Staged(NamedTuple):
    temporary: Path
    target: Path  # The real file that it is to replace.


class FileTransaction:
    """Collects changes under the folder's lock. Nothing is written until its `with` block ends without an error."""

    def __init__(self, campaign: CampaignFolder, locks: ExitStack) -> None:
        self.changes: dict[Path, FileChange] = {}
        self.log_entries: list[LogEntry] = []
        self._campaign = campaign
        self._locks = locks
        self._locked: set[str] = set()
        self._edited: dict[Path, Document] = {}
        self._staged: dict[Path, _Staged] = {}
        self._new_log: Iterable[bytes] | None = None
        self._discarded: list[Path] = []
        self._lock(campaign.folder)

    def edit(self, path: Path, edits: Sequence[Edit]) -> Document:
        """Apply edits to what the file holds now, and return it as it will be."""
        self.claim(path)
        old = self._edited.get(path) or self._campaign.editable(path)
        if not edits:
            return old
        new, inverse = old.edited(edits)
        if earlier := self.changes.get(path):
            before = earlier.before
            inverse += earlier.inverse or []
        elif old.raw or path.exists():
            before = old.raw
        else:
            before = None
        self.changes[path] = FileChange(before, new.raw, inverse)
        self._edited[path] = new
        return new

    def write(
        self, path: Path, before: bytes | None, after: bytes | None, inverse: Sequence[Edit] | None = None
    ) -> None:
        """Replace, create or remove a whole file, which must still hold `before`."""
        self.claim(path)
        self.changes[path] = FileChange(before, after, inverse)

    def replace_log(self, lines: Iterable[bytes]) -> None:
        """Make the log these bytes, which bring their own line ends. `log_entries` follow them. There is no undo."""
        self._new_log = lines

    def discard(self, path: Path) -> None:
        """Remove a file of any size, with no backup and no undo."""
        self._discarded.append(path)

    def claim(self, path: Path) -> None:
        """Lock the real folder of a linked sheet too, since the sheet can be reached through that one as well."""
        if path.is_symlink():
            target = Path(os.path.realpath(path))
            self._lock(target.parent)

    def _lock(self, folder: Path) -> None:
        real_path = os.path.realpath(folder)
        if real_path in self._locked:
            return
        lock_file = state_folder(folder) / "lock"
        self._locks.enter_context(files.locked(lock_file))
        self._locked.add(real_path)
        files.sweep(folder)

    def commit(self) -> None:
        """Write the log entries, and the files that really change."""
        self.changes = {path: change for path, change in self.changes.items() if change.before != change.after}
        try:
            self._back_up_and_stage()
            # An editor takes no lock, so look once more, as late as can be.
            self._require_unchanged()
            # The log goes first: a kill must never leave a point paid without its roll.
            if self._new_log is not None:
                files.write_atomically(self._campaign.log.path, b"".join(self._new_log))
            self._campaign.log.append(self.log_entries)
            self._replace_files()
            for path in self._discarded:
                path.unlink(missing_ok=True)
        finally:
            self._discard_staged()
        self._back_up_new_versions()
        for document in self._edited.values():
            self._campaign.remember(document)

    def _back_up_and_stage(self) -> None:
        for path, change in self.changes.items():
            target = files.write_target(path)
            # Removing a link changes its own folder, and writing through it changes the target's.
            folder = path.parent if change.after is None else target.parent
            files.require_writable(folder)
            if change.before:
                self._campaign.backups.keep(path.name, change.before)
            if change.after is not None:
                temporary = files.stage(target, change.after)
                self._staged[path] = _Staged(temporary, target)

    def _require_unchanged(self) -> None:
        for path, change in self.changes.items():
            if files.read_bytes(path) != change.before:
                raise Conflict(())

    def _replace_files(self) -> None:
        for path in self.changes:
            if staged := self._staged.get(path):
                files.replace(staged.temporary, staged.target)
                del self._staged[path]
            else:
                path.unlink()

    def _discard_staged(self) -> None:
        for staged in self._staged.values():
            staged.temporary.unlink(missing_ok=True)
        self._staged.clear()

    def _back_up_new_versions(self) -> None:
        """Keep the new versions as well, in case an editor saves a stale buffer over one."""
        for path, change in self.changes.items():
            with suppress(OSError):
                self._campaign.backups.keep(path.name, change.after or b"")


@contextmanager
def file_transaction(campaign: CampaignFolder) -> Iterator[FileTransaction]:
    """Lock the campaign, and commit what the block collects if it ends without an error."""
    with ExitStack() as locks:
        pending = FileTransaction(campaign, locks)
        yield pending
        pending.commit()
