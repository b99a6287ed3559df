"""What a terminal sends is cut into the same pieces, however it arrives."""

import pytest

from sheetkeeper.tui.terminal_input import STALL_SECONDS, InputSplitter, Pasted, plain_text
from sheetkeeper.tui.textual_faults import WholeSequenceParser

WHOLE = ["a", "李", "\x1b[A", "\x1bOP", "\x1b[[A", "\x1b[3$", "\x1b[<0;10;5M", "\x1b[M qD", "\x1b[?2026;2$y"]
WHOLE += ["\x1b]11;rgb:dd/dd/dd\x07", "\x1b]11;?\x1b\\", "\x1b[" + "1;" * 40 + "D"]


class Line:
    """A splitter whose clock moves only when it is told to."""

    def __init__(self):
        self.now = 0
        self.splitter = InputSplitter(lambda: self.now)
        self.feed = self.splitter.feed

    def pause(self, seconds=STALL_SECONDS):
        self.now += seconds
        return self.splitter.overdue()


def test_the_pieces_do_not_depend_on_where_the_reads_end():
    sent = "".join(WHOLE) + "\x1b[200~\x1b[1mqD\x1b\x1b[201~z"
    for cut in range(len(sent)):
        line = Line()
        assert line.feed(sent[:cut]) + line.feed(sent[cut:]) == [*WHOLE, Pasted("\x1b[1mqD\x1b"), "z"], cut


def test_alt_comes_in_one_read_and_escape_and_a_quick_key_in_two():
    line = Line()
    assert line.feed("\x1bu") == ["\x1bu"]
    assert line.feed("\x1b") + line.feed("u") == ["\x1b", "u"]
    assert line.feed("\x1b") + line.pause() == ["\x1b"]


def test_a_sequence_waits_for_a_slow_line():
    line = Line()
    assert line.feed("\x1b[1;2") + line.pause(STALL_SECONDS / 2) + line.feed("D") == ["\x1b[1;2D"]


def test_the_rest_of_a_paste_that_stalled_is_still_text():
    line = Line()
    assert line.feed("\x1b[200~one ") + line.pause() == [Pasted("one ")]
    assert line.feed("Done") + line.feed("\x1b[201~q") == [Pasted("Done"), "q"]


def test_a_paste_that_never_ends_does_not_swallow_the_keyboard():
    line = Line()
    assert line.feed("\x1b[200~one") + line.pause() + line.feed("q") == [Pasted("one"), "q"]


@pytest.mark.parametrize(
    ("sent", "keys"),
    [
        ("\x1b[1;2A\x1bOP\x7f", ["shift+up", "f1", "backspace"]),
        ("\x1bu\x1bU\x1b+", ["alt+u", "alt+shift+u", "alt++"]),
        ("\x1b\x1b[D", ["left"]),
        ("\x1b[112;5u", ["ctrl+p"]),
        ("\x1b[1m\x1b[9999999u\x1b[97;1:3u\x1b[48;0;0;0;0t", []),
    ],
)
def test_the_keys_that_sequences_stand_for(sent, keys):
    assert [event.key for event in WholeSequenceParser().feed(sent)] == keys


def test_pasted_text_loses_only_what_is_not_text():
    assert plain_text("\x1b[1;31ma\x1b[0m\tb\r\nc\rd\ve\0\x07\u200d\ud800") == "a\tb\nc\nd\ne\u200d\ufffd"
