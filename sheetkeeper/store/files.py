"""Reading and replacing files safely, on any platform."""

import errno
import os
import stat
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sheetkeeper.errors import Refusal

MAX_BYTES = 2 * 1024 * 1024
LOCK_SECONDS = 20
_STAGED = ".saving"


def read_bytes(path: Path) -> bytes | None:
    """None if there is no such file. Reads just enough to show that a file is past the limit."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
            return None
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1) if status.st_size > MAX_BYTES else file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def changed_at(path: Path) -> int:
    """In whole seconds, so that files that were copied together count as equally new."""
    try:
        return int(path.stat().st_mtime)
    except OSError:
        return 0


def write_target(path: Path) -> Path:
    """The real file behind `path`, once it is clear that it may be written."""
    target = Path(os.path.realpath(path))
    if target.suffix.lower() != path.suffix.lower() and not (path.suffix.lower() == ".toml" and target.is_file()):
        raise Refusal(f"{path.name} is a link to another kind of file, so it is not written to")
    target.parent.mkdir(parents=True, exist_ok=True)
    require_writable(target if target.exists() else target.parent)
    return target


def require_writable(path: Path) -> None:
    # The mode is looked at too, because root may write to anything, and a rename ignores the file's own mode.
    if not os.access(path, os.W_OK) or not path.stat().st_mode & 0o222:
        raise PermissionError(errno.EACCES, "it is read-only", str(path))


def stage(target: Path, content: bytes) -> Path:
    """Write beside `target` the file that is to replace it."""
    require_writable(target.parent)
    staged = target.with_name(f".{zlib.crc32(os.fsencode(target.name)):08x}{target.suffix.lower()[:9]}{_STAGED}")
    staged.unlink(missing_ok=True)
    old = target.stat() if target.exists() else None
    mode = stat.S_IMODE(old.st_mode) if old else 0o666
    try:
        with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if old:
            if sys.platform != "win32":
                with suppress(PermissionError):
                    os.chown(staged, old.st_uid, old.st_gid)
            staged.chmod(mode)
    except BaseException as error:
        staged.unlink(missing_ok=True)
        if isinstance(error, OSError):
            error.filename = str(target)
        raise
    return staged


def sweep(folder: Path) -> None:
    """Remove what killed saves left behind. The caller holds the folder's lock, so none is still going on."""
    with suppress(OSError):
        for staged in folder.glob(f".????????.toml{_STAGED}"):
            staged.unlink()


def replace(staged: Path, target: Path) -> None:
    # Windows refuses while another program, such as a virus scanner, has the file open.
    for pause in (0.02, 0.1, 0.4) if sys.platform == "win32" else ():
        with suppress(PermissionError):
            staged.replace(target)
            return
        time.sleep(pause)
    staged.replace(target)


def write_atomically(path: Path, content: bytes) -> None:
    target = write_target(path)
    replace(stage(target, content), target)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock among processes; the system frees it if this one dies.

    filelock does the same, but takes a quarter of a command's whole time to import.
    """
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    deadline = time.monotonic() + LOCK_SECONDS
    with path.open("ab") as file:
        while not _try_lock(file.fileno()):
            if time.monotonic() > deadline:
                raise Refusal("another sheetkeeper has been saving to this folder for too long; try again")
            time.sleep(0.002)
        yield


def _try_lock(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
