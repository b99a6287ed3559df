"""The system's clipboard.

Its programs may print, hang or fail in any way, so they are run from a process of their own, which is this file. That
has no terminal, ends itself in time, and finishes a copy even if the app quits.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

PATIENCE_SECONDS = 3


class Clipboard:
    def __init__(self) -> None:
        self._copier: subprocess.Popen[bytes] | None = None

    def copy(self, text: str) -> Callable[[], bool]:
        """Begin to copy some text. What is returned waits for that, and says whether the clipboard holds it."""
        if self._copier and self._copier.poll() is None:
            _kill(self._copier.pid)  # Or it might finish last.
        try:
            copier = _start_copier(text)
        except OSError:
            return lambda: False
        self._copier = copier
        return lambda: copier.wait() == 0


def _start_copier(text: str) -> subprocess.Popen[bytes]:
    import tempfile  # Kept out of the launch.

    with tempfile.TemporaryFile() as file:  # A pipe would hold up the app until a long text was read.
        file.write(text.encode())
        file.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=file,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def _kill(copier: int) -> None:
    """End a copier, and the programs that it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(copier, signal.SIGTERM)
        else:
            os.killpg(copier, signal.SIGKILL)


def _copy_standard_input() -> bool:
    import pyperclip

    deadline = threading.Timer(PATIENCE_SECONDS, _kill, [os.getpid()])
    deadline.daemon = True
    deadline.start()
    text = sys.stdin.buffer.read().decode()
    pyperclip.copy(text)
    return pyperclip.paste().splitlines() == text.splitlines()


if __name__ == "__main__":
    sys.exit(0 if _copy_standard_input() else 1)
