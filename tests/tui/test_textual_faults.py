"""Textual's own faults. When one of these fails, its way round in `textual_faults.py` can go."""

import signal
import sys

import pytest
from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.widgets import TextArea

WITH_TEXTUALS_DRIVER = "from sheetkeeper.tui import textual_faults as it; it.MendedDriver = it.LinuxDriver"
posix = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def parsed(sent):
    return list(XTermParser().feed(sent))


@pytest.fixture
def unmended(party):
    from tests.tui.terminal import Terminal

    with Terminal(party, prelude=WITH_TEXTUALS_DRIVER) as terminal:
        yield terminal


def test_the_parser_breaks_up_a_paste_that_holds_a_sequence():
    sent = "\x1b[200~\x1b[1mDamage -- done \x1b[0m\x1b[201~"
    assert any(isinstance(event, events.Key) for event in parsed(sent))


def test_the_parser_types_out_what_an_input_method_commits():
    assert "[" in [event.character for event in parsed("\x1b[0;;20320:22909:19990:30028:21834u")]


def test_the_parser_trips_on_a_key_that_cannot_be():
    with pytest.raises(ValueError):
        parsed("\x1b[9999999u")


@posix
def test_the_driver_ends_the_app_at_a_bad_byte(unmended):
    """Textual's issue 6456."""
    unmended.send(b"\xe9 ")
    assert unmended.status() == 1


@posix
def test_the_driver_asks_for_kitty_keys_without_those_of_the_base_layout(unmended):
    assert b"\x1b[>25u" in unmended.raw


@posix
def test_the_driver_starts_again_on_sigcont_and_forgets_the_first_modes(unmended):
    unmended.process.send_signal(signal.SIGCONT)
    unmended.wait_until(lambda: unmended.raw.count(b"\x1b[?1049h") == 2)
    assert b"\x1b[?1049l" not in unmended.raw


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_the_writer_dies_with_its_terminal():
    from textual.drivers._writer_thread import WriterThread

    class Closed:
        def write(self, text):
            raise OSError

        flush = write

    writer = WriterThread(Closed())
    writer.start()
    writer.write("frame")
    writer.join(timeout=10)
    assert not writer.is_alive()


async def test_undoing_a_long_paste_crashes_a_text_area():
    """Textual's issue 6686."""

    class Editor(App):
        def compose(self):
            yield TextArea("short")

    with pytest.raises(ValueError):
        async with Editor().run_test(size=(80, 24)) as pilot:
            pilot.app.post_message(events.Paste("line\n" * 30))
            await pilot.pause()
            await pilot.press("ctrl+z")
