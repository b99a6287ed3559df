"""The way in to a campaign's files. Whoever comes this way finds every transaction either whole or not begun."""

import errno
import os
from _thread import get_ident
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any, TypeVar

from sheetkeeper.store.folder_lock import locked
from sheetkeeper.store.folders import JOURNAL

T = TypeVar("T")


class Access:
    """Each block may lie inside another. None may wait for a person, since others wait for it."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seen: dict[int, dict[Hashable, Any]] = {}  # For each thread that is reading, what it has read so far.
        self._was_there = False
        with suppress(OSError):
            self._was_there = folder.is_dir()

    def reading(self) -> AbstractContextManager[None]:
        """Keep writers out. This writes nothing, unless a save was cut short."""
        return nullcontext() if get_ident() in self._seen else self._look()

    def reading_together(self) -> AbstractContextManager[None]:
        """Join several reads into one. If the folder cannot be had, it is left to each of them to say so."""
        return nullcontext() if get_ident() in self._seen else self._look_if_possible()

    @contextmanager
    def _look(self) -> Iterator[None]:
        thread = get_ident()
        with ExitStack() as stack:
            try:
                is_taken_now = stack.enter_context(locked(self._folder, shared=True))
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                is_taken_now = False  # Reading will say what is wrong with the folder, if it matters.
            if is_taken_now:
                self._was_there = True
                self._recover_if_needed()
            self._seen[thread] = {}
            stack.callback(self._seen.pop, thread)
            yield

    @contextmanager
    def _look_if_possible(self) -> Iterator[None]:
        with ExitStack() as stack:
            with suppress(OSError):
                stack.enter_context(self._look())
            yield

    def once(self, key: Hashable, read: Callable[[], T]) -> T:
        """Read something only once in a block of reading, which is one look at the files. Outside it, read anew."""
        seen = self._seen.get(get_ident(), {})
        if key not in seen:
            seen[key] = read()
        result: T = seen[key]
        return result

    def look_again(self) -> None:
        self._seen.get(get_ident(), {}).clear()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keep everyone else out. The folder is made if need be, but never again once it has gone."""
        if not self._folder.is_dir():
            if self._was_there:
                message = "the folder has gone; if it was moved, open it where it is now"
                raise FileNotFoundError(errno.ENOENT, message, str(self._folder))
            self._folder.mkdir(parents=True, exist_ok=True)
        self._was_there = True
        with self._forgetting(), locked(self._folder) as is_taken_now:
            if is_taken_now:
                self._recover_if_needed()
            yield

    @contextmanager
    def visiting(self) -> Iterator[None]:
        """Keep everyone else out of a folder that a link leads to. It is not ours to make."""
        with locked(self._folder) as is_taken_now:
            if is_taken_now:
                self._recover_if_needed()
            yield

    @contextmanager
    def _forgetting(self) -> Iterator[None]:
        """Writing ends any look that it lies in, and that look then begins afresh."""
        thread = get_ident()
        was_reading = self._seen.pop(thread, None) is not None
        try:
            yield
        finally:
            if was_reading:
                self._seen[thread] = {}

    def _recover_if_needed(self) -> None:
        if not os.path.lexists(self._folder / JOURNAL):
            return
        from sheetkeeper.store import journal  # Reading needs none of the code that saves.

        if journal.is_pending(self._folder):
            with locked(self._folder):
                journal.recover(self._folder)
