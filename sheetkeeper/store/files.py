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

_LOCK_RETRY_SECONDS = 0.002
_REPLACE_RETRY_SECONDS = (0.02, 0.1, 0.4)

_ANY_WRITE_BIT = 0o222
_NEW_FILE_MODE = 0o666  # Less the umask.
_PRIVATE_FOLDER_MODE = 0o700

_STAGED_SUFFIX = ".saving"
_STAGED_TOML_GLOB = f".????????.toml{_STAGED_SUFFIX}"
_MAX_SUFFIX_LENGTH = 9


def read_bytes(path: Path) -> bytes | None:
    """A file's content, or None if there is no such file. Reads just enough to show that a file is past the limit."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # Opening a pipe would wait for ever.
            return None
        with path.open("rb") as file:
            if status.st_size > MAX_BYTES:
                return file.read(MAX_BYTES + 1)
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def changed_at(path: Path) -> int:
    """When a file last changed, or 0. In whole seconds, so that files copied together count as equally new."""
    try:
        return int(path.stat().st_mtime)
    except OSError:
        return 0


def write_target(path: Path) -> Path:
    """The real file behind `path`, once it is clear that it may be written."""
    target = Path(os.path.realpath(path))
    if not _may_write_through(path, target):
        raise Refusal(f"{path.name} is a link to another kind of file, so it is not written to")
    target.parent.mkdir(parents=True, exist_ok=True)
    if target.exists():
        require_writable(target)
    else:
        require_writable(target.parent)
    return target


def _may_write_through(path: Path, target: Path) -> bool:
    """Whether `path` leads to its own kind of file. A TOML file may be a link to any file that exists."""
    suffix = path.suffix.lower()
    if target.suffix.lower() == suffix:
        return True
    return suffix == ".toml" and target.is_file()


def require_writable(path: Path) -> None:
    # The mode is looked at too, because root may write to anything, and a rename ignores the file's own mode.
    is_writable = os.access(path, os.W_OK) and path.stat().st_mode & _ANY_WRITE_BIT
    if not is_writable:
        raise PermissionError(errno.EACCES, "it is read-only", str(path))


def stage(target: Path, content: bytes) -> Path:
    """Write beside `target` the file that is to replace it."""
    require_writable(target.parent)
    staged = _staged_path(target)
    staged.unlink(missing_ok=True)
    old_status = target.stat() if target.exists() else None
    mode = stat.S_IMODE(old_status.st_mode) if old_status else _NEW_FILE_MODE
    try:
        _create(staged, content, mode)
        if old_status:
            _copy_owner(staged, old_status)
            staged.chmod(mode)  # The umask may have taken some of it away.
    except BaseException as error:
        staged.unlink(missing_ok=True)
        if isinstance(error, OSError):
            error.filename = str(target)
        raise
    return staged


def _staged_path(target: Path) -> Path:
    """A hidden name beside `target`, which is short however long the target's own is."""
    checksum = zlib.crc32(os.fsencode(target.name))
    suffix = target.suffix.lower()[:_MAX_SUFFIX_LENGTH]
    return target.with_name(f".{checksum:08x}{suffix}{_STAGED_SUFFIX}")


def _create(path: Path, content: bytes, mode: int) -> None:
    """Write a new file, and wait until it is on the disk."""

    def open_with_mode(name: str, flags: int) -> int:
        return os.open(name, flags, mode)

    with open(path, "xb", opener=open_with_mode) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _copy_owner(path: Path, original: os.stat_result) -> None:
    if sys.platform != "win32":
        with suppress(PermissionError):
            os.chown(path, original.st_uid, original.st_gid)


def sweep(folder: Path) -> None:
    """Remove what killed saves left behind. The caller holds the folder's lock, so none is still going on."""
    with suppress(OSError):
        for staged in folder.glob(_STAGED_TOML_GLOB):
            staged.unlink()


def replace(staged: Path, target: Path) -> None:
    """Move a staged file over its target."""
    if sys.platform == "win32":
        # Windows refuses while another program, such as a virus scanner, has the file open.
        for pause in _REPLACE_RETRY_SECONDS:
            with suppress(PermissionError):
                staged.replace(target)
                return
            time.sleep(pause)
    staged.replace(target)


def write_atomically(path: Path, content: bytes) -> None:
    target = write_target(path)
    staged = stage(target, content)
    replace(staged, target)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold a lock among processes; the system frees it if this one dies.

    filelock does the same, but takes a quarter of a command's whole time to import.
    """
    path.parent.mkdir(parents=True, exist_ok=True, mode=_PRIVATE_FOLDER_MODE)
    deadline = time.monotonic() + LOCK_SECONDS
    with path.open("ab") as file:
        while not _try_lock(file.fileno()):
            if time.monotonic() > deadline:
                raise Refusal("another sheetkeeper has been saving to this folder for too long; try again")
            time.sleep(_LOCK_RETRY_SECONDS)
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
