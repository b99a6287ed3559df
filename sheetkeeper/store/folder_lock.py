"""One lock for a folder, among all the processes and users of a machine. It leaves no file, and dies with its holder.

filelock needs a file, and takes a quarter of a command's whole time to import.
"""

import errno
import os
import sys
import time
from _thread import get_ident
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

LOCK_SECONDS = 20

_RETRY_SECONDS = 0.002

if sys.platform == "win32":
    import _winapi

    _REJECT_REMOTE_CLIENTS = 8
    _ERROR_ACCESS_DENIED = 5

    class _SystemLock:
        """Windows cannot lock a folder, but lets only one process own a pipe of a given name. Readers take turns."""

        def __init__(self, folder: Path) -> None:
            status = folder.stat()
            volume = status.st_dev & 0xFFFFFFFF  # All that every version of Python reports.
            self._name = rf"\\.\pipe\sheetkeeper-{volume:x}-{status.st_ino:x}"
            self._pipe = 0

        def take(self, *, shared: bool) -> bool:
            mode = _winapi.PIPE_ACCESS_INBOUND | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE
            try:
                if not self._pipe:
                    self._pipe = _winapi.CreateNamedPipe(self._name, mode, _REJECT_REMOTE_CLIENTS, 1, 0, 0, 0, 0)
            except OSError as error:
                if error.winerror not in (_ERROR_ACCESS_DENIED, _winapi.ERROR_PIPE_BUSY):
                    raise
            return bool(self._pipe)

        def close(self) -> None:
            if self._pipe:
                _winapi.CloseHandle(self._pipe)

else:
    import fcntl

    class _SystemLock:
        def __init__(self, folder: Path) -> None:
            self._descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)

        def take(self, *, shared: bool) -> bool:
            kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
            try:
                fcntl.flock(self._descriptor, kind | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            return True

        def close(self) -> None:
            os.close(self._descriptor)


class _Hold:
    """One thread's hold on one folder."""

    def __init__(self, folder: Path) -> None:
        self.lock = _SystemLock(folder)
        self.is_exclusive = False


_holds: dict[tuple[int, int, int], _Hold] = {}


@contextmanager
def locked(folder: Path, *, shared: bool = False) -> Iterator[bool]:
    """Hold a folder's lock, and tell whether it was taken just now: a thread may ask again for what it holds.

    One that holds it `shared` and asks for it alone may have to let others in first. It then keeps it alone.
    """
    status = folder.stat()
    key = (get_ident(), status.st_dev, status.st_ino)
    if hold := _holds.get(key):
        needs_more = not shared and not hold.is_exclusive
        if needs_more:
            _take(hold, folder, shared=False)
        yield needs_more
        return
    hold = _Hold(folder)
    try:
        _holds[key] = hold
        _take(hold, folder, shared=shared)
        yield True
    finally:
        _holds.pop(key, None)
        hold.lock.close()


def _take(hold: _Hold, folder: Path, *, shared: bool) -> None:
    deadline = time.monotonic() + LOCK_SECONDS
    while not hold.lock.take(shared=shared):
        if time.monotonic() > deadline:
            message = "another sheetkeeper has been using this folder for too long; try again"
            raise TimeoutError(errno.ETIMEDOUT, message, str(folder))
        time.sleep(_RETRY_SECONDS)
    hold.is_exclusive = not shared
