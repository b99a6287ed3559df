"""What is at the other end of standard output, told in the same way on every platform."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 0x4


def write(content: str | bytes) -> None:
    with _telling_of_a_closed_pipe():
        if isinstance(content, bytes):
            sys.stdout.buffer.write(content)
        else:
            sys.stdout.write(content)


def flush() -> None:
    with _telling_of_a_closed_pipe():
        sys.stdout.flush()


def terminal_width() -> int | None:
    """How many columns the terminal has, which may be 0 for unknown. None if the output goes elsewhere."""
    if not sys.stdout.isatty():
        return None
    try:
        return os.get_terminal_size().columns
    except OSError:  # On Windows, NUL claims to be a terminal.
        return None


def is_terminal() -> bool:
    return terminal_width() is not None


def enable_colour() -> bool:
    """Get the terminal to obey colour codes, and say whether it will. A Windows console prints them until asked."""
    if sys.platform == "win32":
        import msvcrt
        from ctypes import byref, windll, wintypes

        console = wintypes.HANDLE(msvcrt.get_osfhandle(sys.stdout.fileno()))
        mode = wintypes.DWORD()
        if not windll.kernel32.GetConsoleMode(console, byref(mode)):
            return False
        return bool(windll.kernel32.SetConsoleMode(console, mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING))
    return True


@contextmanager
def _telling_of_a_closed_pipe() -> Iterator[None]:
    """Raise BrokenPipeError if the reader has gone, which Windows reports as an invalid argument."""
    try:
        yield
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError from error
        raise
