"""The real app in a pseudo-terminal: bytes and signals in, screen and files out. Not for Windows."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import time
import tomllib
from contextlib import suppress
from pathlib import Path

import pyte

PATIENCE_SECONDS = 60
ROOT = Path(__file__).parents[2]
MODES = (b"1049", b"1000", b"1003", b"1006", b"1004", b"2004")  # The other screen, the mouse, focus and pasting.
_HIDDEN = {"COLUMNS", "LINES", "DISPLAY", "WAYLAND_DISPLAY"}


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def click(x, y):
    return f"\x1b[<0;{x + 1};{y + 1}M\x1b[<0;{x + 1};{y + 1}m"


class Terminal:
    def __init__(self, folder, file="wren.toml", prelude="", **environment):
        """`prelude` is Python that runs in the app's process before it starts."""
        self.folder = folder
        self.raw = bytearray()
        self._screen = pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self._screen)
        self._shown_to = 0
        self._ours, self.theirs = os.openpty()
        os.set_blocking(self._ours, False)
        self.resize(80, 24)
        self._modes = termios.tcgetattr(self.theirs)
        inherited = {name: value for name, value in os.environ.items() if name not in _HIDDEN}
        program = (
            "import fcntl, sys, termios\nfcntl.ioctl(0, termios.TIOCSCTTY, 0)\n"
            f"{prelude}\nfrom sheetkeeper.cli import main\nsys.exit(main())"
        )
        self.process = subprocess.Popen(
            [sys.executable, "-c", program, file],
            stdin=self.theirs,
            stdout=self.theirs,
            stderr=self.theirs,
            cwd=folder,
            # With no programs on the path, nothing reaches the developer's clipboard.
            env={**inherited, "TERM": "xterm-256color", "PYTHONPATH": str(ROOT), "PATH": str(folder), **environment},
            start_new_session=True,
        )

    def __enter__(self):
        try:
            self.wait_for("Quit")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.is_running:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.close()
        os.close(self.theirs)

    @property
    def is_running(self):
        return self.process.poll() is None

    @property
    def screen(self):
        self._stream.feed(bytes(self.raw[self._shown_to :]))
        self._shown_to = len(self.raw)
        rows = (self._screen.buffer[y] for y in range(self._screen.lines))
        return "\n".join("".join(row[x].data for x in range(self._screen.columns)) for row in rows)

    @property
    def is_restored(self):
        are_off = all(self.raw.rfind(b"\x1b[?%sl" % mode) > self.raw.rfind(b"\x1b[?%sh" % mode) for mode in MODES)
        has_cursor = self.raw.rfind(b"\x1b[?25h") > self.raw.rfind(b"\x1b[?25l")
        # macOS takes the terminal away once its session has ended.
        has_modes = sys.platform == "darwin" or termios.tcgetattr(self.theirs) == self._modes
        return are_off and has_cursor and has_modes

    def data(self, file="wren.toml"):
        return tomllib.loads((self.folder / file).read_text(encoding="utf-8"))

    def send(self, data):
        data = data.encode() if isinstance(data, str) else data
        while data and self.is_running:
            try:
                data = data[os.write(self._ours, data) :]
            except BlockingIOError:
                self.listen(0.002)

    def resize(self, columns, rows):
        fcntl.ioctl(self._ours, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def close(self):
        if self._ours is not None:
            os.close(self._ours)
            self._ours = None

    def listen(self, seconds=0.02):
        """Take in output, until there is none for that long."""
        if self._ours is None:
            time.sleep(seconds)
            return
        with suppress(OSError):
            while select.select([self._ours], [], [], seconds)[0] and (output := os.read(self._ours, 1 << 16)):
                self.raw += output

    def wait_until(self, is_so):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            was_running = self.is_running
            self.listen()
            if is_so():
                return
            assert was_running, self.raw[-6000:].decode(errors="replace")
            assert time.monotonic() < deadline, self.screen

    def wait_for(self, text):
        self.wait_until(lambda: text in self.screen)

    def click_on(self, text):
        """The bytes of a click on the last line that shows some text."""
        self.wait_for(text)
        lines = self.screen.splitlines()
        y = max(y for y, line in enumerate(lines) if text in line)
        return click(lines[y].index(text), y)

    def status(self):
        """The exit status, once the app has ended."""
        self.wait_until(lambda: not self.is_running)
        self.listen()
        return self.process.returncode
