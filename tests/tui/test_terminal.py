"""Whatever a terminal sends, the real process goes on or ends cleanly."""

import os
import re
import signal
import sys

import pytest

pytest.importorskip("termios")

from sheetkeeper.store.campaign import CampaignFolder
from tests.tui.terminal import Terminal, pasted

HOME = "\x1b[H"
END = "\x1b[F"
UP = "\x1b[A"
CTRL_C = "\x03"
CTRL_Q = "\x11"
CTRL_Z = "\x1a"
EDIT_NAME = HOME + "\r"
EDIT_NOTES = END + UP * 3 + "\r"
EXPORT = "etext file\r\r"
SLOW_EXPORT = """
import time
from sheetkeeper.export import output_file
write = output_file.write_export
output_file.write_export = lambda *arguments: time.sleep(0.3) or write(*arguments)
"""
POLL_AFTER_QUITTING = """
from sheetkeeper.tui.app import Sheetkeeper
polls = []
leave = Sheetkeeper.exit
Sheetkeeper.set_interval = lambda app, seconds, poll: polls.append(poll)
Sheetkeeper.exit = lambda app: polls[0]() or leave(app)
"""


def drafts(folder):
    return list(CampaignFolder(folder).drafts.texts.values())


def script(folder, name, body):
    path = folder / name
    path.write_text(f"#!{sys.executable}\nimport os, signal, sys, time\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_bad_bytes_alt_keys_reports_and_an_input_method_leave_typing_alone(party):
    with Terminal(party) as terminal:
        terminal.send("+" + EDIT_NAME)
        terminal.send(b"Ren\xe9 \x1bu\x1b]11;rgb:00/00/00\x07\x1b[?62;4c\x1b[48;0;0;0;0t")
        terminal.send("\x1b[0;;20320:22909:19990:30028:21834u\rq")
        assert terminal.status() == 0
        assert terminal.data()["name"] == "Ren\ufffd 你好世界啊"
        assert terminal.data()["attributes"]["body"] == 4
        assert b"\x1b[>" not in terminal.raw  # The kitty keyboard protocol is not asked for.
        assert terminal.is_restored


def test_escape_and_a_key_after_it_are_two_keys(party):
    with Terminal(party) as terminal:
        terminal.send("d")
        terminal.wait_for("Cancel")
        terminal.send("\x1b")
        terminal.wait_for("Undo")
        terminal.send("x8\rq")
        assert terminal.status() == 0
        assert terminal.data()["current"]["health"] == 5


def test_a_paste_is_text_and_nothing_follows_a_quit(party):
    with Terminal(party) as terminal:
        expected = terminal.data() | {"name": "Damage -- done"}
        styled = pasted("\x1b[1mDamage -- done\x1b[0m")
        terminal.send(styled + pasted("a\x1b[201~DD") + EDIT_NAME + styled + "\rqD")
        assert terminal.status() == 0
        assert terminal.data() == expected


def test_a_long_paste_is_undone_and_redone(party):
    lines = "\n".join(f"line {number}" for number in range(30))
    with Terminal(party) as terminal:
        terminal.send(EDIT_NOTES + pasted(lines))
        terminal.wait_for("line 29")
        terminal.send(CTRL_Z)
        terminal.wait_until(lambda: "line" not in terminal.screen)
        terminal.send("\x19" + CTRL_Q)
        assert terminal.status() == 0
        assert terminal.data()["notes"] == "Owes the ferryman." + lines


def test_a_megabyte_is_too_much_for_a_line(party):
    with Terminal(party) as terminal:
        terminal.send("d" + pasted("qD" * 500_000))
        terminal.wait_for("1,000,000 characters")


def test_a_burst_of_clicks_does_not_reach_what_lay_beneath(party):
    with Terminal(party) as terminal:
        terminal.send("+x")
        terminal.send(terminal.click_on("Cancel") * 9 + "+q")
        assert terminal.status() == 0
        assert terminal.data()["attributes"]["body"] == 5
        assert not (party / "rolls.jsonl").exists()


def test_clicks_and_keys_are_taken_in_turn(party):
    with Terminal(party) as terminal:
        terminal.send(terminal.click_on("Senses") + "+q")
        assert terminal.status() == 0
        assert terminal.data()["attributes"]["senses"] == 3


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"])
def test_a_signal_keeps_the_draft_and_restores_the_terminal(party, name):
    number = getattr(signal, name)
    with Terminal(party, prelude="from sheetkeeper.tui import app; app.POLL_SECONDS = 999") as terminal:
        terminal.send(EDIT_NAME + "Half typ")
        terminal.wait_for("Half typ")
        terminal.process.send_signal(number)
        assert terminal.status() == 128 + number
        assert terminal.is_restored
    assert drafts(party) == ["Half typ"]


def test_a_closed_terminal_keeps_the_draft(party):
    with Terminal(party) as terminal:
        terminal.send(EDIT_NAME + "Half typ")
        terminal.wait_for("Half typ")
        terminal.close()
        assert terminal.status() == 128 + signal.SIGHUP
    assert drafts(party) == ["Half typ"]


def test_stopping_gives_the_terminal_back_and_continuing_takes_it_again(party):
    with Terminal(party) as terminal:
        terminal.process.send_signal(signal.SIGTSTP)
        terminal.wait_until(lambda: os.waitpid(terminal.process.pid, os.WUNTRACED | os.WNOHANG)[0])
        terminal.wait_until(lambda: terminal.is_restored)
        for times in (2, 3):  # The second has no stop before it.
            terminal.process.send_signal(signal.SIGCONT)
            terminal.wait_until(lambda times=times: terminal.raw.count(b"\x1b[?2004h") == times)
        terminal.send("+q")
        assert terminal.status() == 0
        assert terminal.data()["attributes"]["body"] == 4
        assert terminal.is_restored


def test_a_crash_in_saving_fails_and_keeps_the_draft(party):
    with Terminal(party, prelude="from sheetkeeper.play import editing; editing.set_typed = None") as terminal:
        terminal.send(EDIT_NAME + "Half typ\rq")
        assert terminal.status() == 1
        assert terminal.is_restored
    assert drafts(party) == ["Half typ"]


def test_a_crash_in_the_background_fails(party):
    with Terminal(party, prelude="from sheetkeeper.export import odds_chart; odds_chart.skyline = None") as terminal:
        terminal.send("d2d6")
        assert terminal.status() == 1
        assert terminal.is_restored


def test_text_that_can_be_kept_nowhere_is_printed(party):
    full_disk = "import os\ndef full(*_, **__): raise OSError(28, 'No space left on device')\nos.fsync = full"
    with Terminal(party, prelude=full_disk) as terminal:
        terminal.send(EDIT_NAME + "Half typ" + CTRL_Q)
        assert terminal.status() == 1
        assert b"Half typ" in terminal.raw.rpartition(b"\x1b[?1049l")[2]


def test_ctrl_c_is_for_the_editor_which_may_leave_the_terminal_in_any_state(party):
    body = "import termios\nmodes = termios.tcgetattr(0)\nmodes[3] &= ~termios.ECHO\nmodes[3] |= termios.ISIG\n"
    editor = script(party, "editor", body + "termios.tcsetattr(0, 0, modes)\nprint('editing now')\ntime.sleep(60)")
    with Terminal(party, EDITOR=editor) as terminal:
        terminal.send("E")
        terminal.wait_for("editing now")
        terminal.send(CTRL_C)
        terminal.wait_for("The editor was interrupted")
        terminal.send("q")
        assert terminal.status() == 0
        assert terminal.is_restored


def test_sigterm_ends_the_editor_and_then_the_app(party):
    with Terminal(party, EDITOR=script(party, "editor", "print('editing now')\ntime.sleep(600)")) as terminal:
        terminal.send("E")
        terminal.wait_for("editing now")
        terminal.process.terminate()
        assert terminal.status() == 128 + signal.SIGTERM
        assert terminal.is_restored


def with_clipboard_program(folder, body):
    script(folder, "wl-copy", body)
    script(folder, "wl-paste", "print(open('copied').read(), end='')")
    return Terminal(folder, WAYLAND_DISPLAY="none")


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="stands in for wl-copy")


@on_linux
@pytest.mark.parametrize("ending", ["sys.exit(1)", "time.sleep(600)"])
def test_a_clipboard_program_that_prints_and_then_fails_or_hangs(party, ending):
    with with_clipboard_program(party, f"os.write(1, b'stray'); os.write(2, b'stray'); {ending}") as terminal:
        terminal.send("Y")
        terminal.wait_for("No clipboard answered")
        terminal.send("qYq")
        assert terminal.status() == 0
        assert b"stray" not in terminal.raw


@on_linux
def test_a_working_clipboard_program(party):
    with with_clipboard_program(party, "open('copied', 'w').write(sys.stdin.read())") as terminal:
        terminal.send("Y")
        terminal.wait_for("Copied B3 A4 S2 I1 C2")


def test_quitting_waits_for_every_export(party):
    with Terminal(party, prelude=SLOW_EXPORT) as terminal:
        terminal.send(EXPORT + "clark\r" + EXPORT + "q")
        assert terminal.status() == 0
    assert "WREN" in (party / "wren.txt").read_text().upper()
    assert "LARK" in (party / "lark.txt").read_text().upper()


def test_an_export_that_fails_after_quitting_says_so(party):
    (party / "wren.txt").mkdir()
    with Terminal(party, prelude=SLOW_EXPORT) as terminal:
        terminal.send(EXPORT + "q")
        assert terminal.status() == 1
        assert b"wren.txt" in terminal.raw.rpartition(b"\x1b[?1049l")[2]


def test_a_prompt_that_comes_and_goes_paints_nothing_above_it(party):
    with Terminal(party) as terminal:
        terminal.resize(120, 40)
        terminal.send("x")
        terminal.wait_for("Cancel")
        terminal.send("\x1b")
        terminal.wait_for("Undo")
        terminal.listen(0.2)
        painted = len(terminal.raw)
        terminal.send("x")
        terminal.wait_for("Cancel")
        terminal.send("\x1b")
        terminal.wait_for("Undo")
        terminal.listen(0.2)
        assert b"Cancel" in terminal.raw[painted:]
        assert b"Agility" not in terminal.raw[painted:]


def test_no_color_leaves_only_shades_of_grey(party):
    with Terminal(party, NO_COLOR="1", COLORTERM="truecolor") as terminal:
        terminal.wait_for("Undo")
        colours = re.findall(rb"[34]8;2;(\d+);(\d+);(\d+)", terminal.raw)
        assert colours
        assert all(red == green == blue for red, green, blue in colours)


def test_a_poll_that_falls_due_just_after_a_quit_is_dropped(party):
    with Terminal(party, prelude=POLL_AFTER_QUITTING) as terminal:
        terminal.send("q")
        assert terminal.status() == 0
