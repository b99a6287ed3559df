"""Random bytes, pastes, undo in prose, clicks and resizes, sent to the real process.

For a long run: SHEETKEEPER_FUZZ_SEEDS=100 pytest -s tests/tui/test_random_bytes.py
"""

import os
import random

import pytest

pytest.importorskip("termios")

from tests.tui.terminal import Terminal, click, pasted

SEEDS = int(os.environ.get("SHEETKEEPER_FUZZ_SEEDS", 2))
BURSTS = 40
INPUTS_PER_BURST = 6
FINISHED = 77
# Nothing can quit, so every other ending is a fault. F12 ends the run, and no export goes where random keys say.
PRELUDE = f"""
from sheetkeeper.export import output_file
from sheetkeeper.tui.app import Sheetkeeper as App
output_file.write_export = lambda *_: None
leave, press = App.exit, App._press
App.exit = lambda *_, **__: None
async def press_or_leave(app, key):
    if key == "f12":
        leave(app, return_code={FINISHED})
    await press(app, key)
App._press = press_or_leave
"""
F12 = "\x1b[24~"
UNDO = "\x1a"
REDO = "\x19"
ESCAPES = "\x1b\x1b\x1b\x1b[I"  # The report of focus ends the last one at once.
TO_PROSE = ESCAPES + "\x10vesper kade\r\x1b[F\r\t"  # Her notes.
KEYS = [*"rdafFxho+- nDR[]>muUyY/ecXtBHT?\t\x7f\x10\x13\x0e\x17\x18\x16\x0b", *"\r" * 8, UNDO, REDO, "\x1b[18~"]
KEYS += [f"\x1b[{end}" for end in ("A", "B", "B", "C", "D", "H", "F", "3~", "5~", "6~", "1;2A", "1;2D", "1;5H")]
TEXTS = ["", "2d6", "B1 A2", "\x1b[1mD\x1b[0m", "\x1b", "\x1b[200~", "李雷", "e\u0301\u200d", "\0\x9b", "[/]", "\t"]
TEXTS += ["\r\n", "\u2028", "a line\n" * 30, "word " * 200]
SIZES = [(80, 24), (80, 24), (120, 40), (45, 11), (20, 5), (3, 2), (1, 1), (0, 0)]
NUMBERS = ["", "0", "1", "2", "13", "27", "48", "64", "97", "200", "201", "55296", "1114112", "1:3", "9" * 30]


def raw_bytes(chance):
    return chance.randbytes(chance.randrange(1, 6))


def sequence(chance):
    numbers = ";".join(chance.choices(NUMBERS, k=chance.randrange(6)))
    if numbers == "200":  # An endless paste would swallow the rest of the run.
        numbers = ""
    return chance.choice(["\x1b[", "\x1b[<", "\x1b[?", "\x1bO", "\x1b"]) + numbers + chance.choice("u~MmRtAIO\a")


def paste(chance):
    return pasted("".join(chance.choices(TEXTS, k=chance.randrange(4))))


def undo_in_prose(chance):
    lines = pasted("a line\n" * chance.randrange(60))
    undoing = "".join(chance.choices([UNDO, UNDO, UNDO, REDO, "x"], k=3))
    return [chance.choice([TO_PROSE, TO_PROSE, ""]), lines, undoing]


def clicks(chance):
    y = chance.choice([23, chance.randrange(30)])
    return click(chance.randrange(90), y) * chance.randrange(1, 4)


def mouse(chance):
    button = chance.choice([0, 2, 32, 35, 64, 65, 66])
    return f"\x1b[<{button};{chance.randrange(90)};{chance.randrange(30)}{chance.choice('Mm')}"


def key(chance):
    return chance.choice(KEYS)


def escape(chance):
    return ESCAPES


INPUTS = [raw_bytes, sequence, paste, undo_in_prose, clicks, mouse, escape, *[key] * 6]


def send(terminal, made):
    """The parts of a list are each drawn before the next is sent."""
    if not isinstance(made, list):
        terminal.send(made)
        return
    for part in made:
        terminal.send(part)
        terminal.listen(0.1)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_bytes(party, run, seed):
    chance = random.Random(seed)
    with Terminal(party, chance.choice(["wren.toml", "vesper.toml"]), PRELUDE) as terminal:
        for _ in range(BURSTS):
            for make in chance.choices(INPUTS, k=INPUTS_PER_BURST):
                send(terminal, make(chance))
            if chance.randrange(5) == 0:
                terminal.resize(*chance.choice(SIZES))
            terminal.listen(0.04)
        terminal.send(pasted("") + F12)  # The paste ends any sequence that is still open.
        assert terminal.status() == FINISHED, terminal.raw[-9000:].decode(errors="replace")
        assert terminal.is_restored
    assert run("validate", party).err == ""
