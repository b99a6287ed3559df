"""Ways round Textual's faults with input, and the only use of what it keeps private.

Each has a test in `test_textual_faults.py` that fails once Textual has mended the fault.
"""

import os
import select
import signal
import sys
from codecs import getincrementaldecoder
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from textual import events
from textual._xterm_parser import XTermParser
from textual.driver import Driver
from textual.message import Message
from textual.messages import InBandWindowResize

from sheetkeeper.tui.terminal_input import ESC, InputSplitter, Pasted, Piece

if TYPE_CHECKING:
    from textual.widgets import TextArea

_LONGEST_SEQUENCE = 32  # Textual types out a longer one.
_READ_SIZE = 1 << 16
_TICK_SECONDS = 0.05
_KITTY_KEYS_ON = "\x1b[>25u"
_STDOUT = 1


class WholeSequenceParser:
    """Stands in for Textual's parser, which breaks up pastes, and types out or trips on sequences it does not know."""

    def __init__(self, debug: bool = False) -> None:
        self._splitter = InputSplitter()

    def feed(self, data: str) -> list[Message]:
        return _messages(self._splitter.feed(data))

    def tick(self) -> list[Message]:
        return _messages(self._splitter.overdue())


def _messages(pieces: list[Piece]) -> list[Message]:
    return [message for piece in pieces for message in _meaning(piece)]


def _meaning(piece: Piece) -> list[Message]:
    if isinstance(piece, Pasted):
        return [events.Paste(piece.text)]
    if piece == ESC:
        return [events.Key("escape", ESC)]
    known = _known_to_textual(piece)
    if known or len(piece) != len(ESC) + 1:
        return known
    with_alt = piece[-1]
    if not with_alt.isprintable():
        return _known_to_textual(with_alt)
    name = f"shift+{with_alt.lower()}" if with_alt.isupper() else with_alt
    return [events.Key(f"alt+{name}", None)]


def _known_to_textual(piece: str) -> list[Message]:
    """What Textual makes of one key or report. Sizes are left to SIGWINCH, which cannot bring an absurd one."""
    if len(piece) <= _LONGEST_SEQUENCE:
        with suppress(ValueError, OverflowError):
            parsed = XTermParser().feed(piece)
            return [each for each in parsed if not isinstance(each, events.Resize | InBandWindowResize)]
    return []


class _Output:
    """The terminal. Once that has closed, Textual's writer would die and the app wait for it for ever."""

    def write(self, text: str) -> None:
        if text == _KITTY_KEYS_ON:  # With them, ctrl+p is another key on a Cyrillic layout.
            return
        data = text.encode(errors="replace")
        with suppress(OSError):
            while data:
                data = data[os.write(_STDOUT, data) :]

    def flush(self) -> None:
        pass


if sys.platform == "win32":
    from textual.drivers import win32
    from textual.drivers.windows_driver import WindowsDriver

    win32.XTermParser = WholeSequenceParser
    MendedDriver: type[Driver] = WindowsDriver
else:
    from textual.drivers.linux_driver import LinuxDriver

    class _PosixDriver(LinuxDriver):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            """Leave job control to the app. Textual takes any SIGCONT as a reason to start a second time."""
            handlers = {number: signal.getsignal(number) for number in (signal.SIGTSTP, signal.SIGCONT)}
            super().__init__(*arguments, **options)
            for number, handler in handlers.items():
                signal.signal(number, handler)
            self._file = _Output()  # type: ignore[assignment]

        def start_application_mode(self) -> None:
            """Remember the terminal's modes as they first were, and not as a killed editor has left them."""
            first = self.attrs_before
            super().start_application_mode()  # type: ignore[no-untyped-call]
            self.attrs_before = first or self.attrs_before

        def run_input_thread(self) -> None:
            """Read until told to stop. Textual's own ends the app at a byte that is not UTF-8."""
            parser = WholeSequenceParser()
            decode = getincrementaldecoder("utf-8")(errors="replace").decode
            while not self.exit_event.is_set():
                has_input, _, _ = select.select([self.fileno], [], [], _TICK_SECONDS)
                if not has_input:
                    messages = parser.tick()
                elif data := self._read():
                    messages = parser.feed(decode(data))
                else:
                    os.kill(os.getpid(), signal.SIGHUP)  # A terminal can close without sending it.
                    return
                for message in messages:
                    self.process_message(message)

        def _read(self) -> bytes:
            with suppress(OSError):
                return os.read(self.fileno, _READ_SIZE)
            return b""

    MendedDriver: type[Driver] = _PosixDriver


@contextmanager
def cursor_parked(area: "TextArea") -> Iterator[None]:
    """Put the cursor at the start during an undo or redo, in which Textual looks for it on lines that have gone."""
    selection = area.selection
    parked = selection.cursor(area.document.start)
    area.set_reactive(type(area).selection, parked)
    yield
    if area.selection is parked:  # There was nothing to undo.
        area.set_reactive(type(area).selection, selection)
