"""Thousands of random keys, clicks and resizes crash nothing, and leave every sheet readable."""

import random
import shutil

import pytest

from sheetkeeper.tui.commands.all_commands import COMMANDS
from tests.conftest import FIXTURES

# Quitting would end the test, and an export could be told to write outside the folder.
LEFT_OUT = {"q", "ctrl+q", "ctrl+c", "e"}
BOUND = [key for action in COMMANDS for key in action.keys.split() if key not in LEFT_OUT]
KEYS = [" " if key == "space" else key if len(key) == 1 else f"<{key}>" for key in BOUND]
KEYS += ["<enter>"] * 22 + ["<escape>"] * 14 + ["<down>"] * 12 + ["<backspace>", "<ctrl+s>", "<ctrl+d>", "<ctrl+x>"]
KEYS += ["1", "3", "7", "0", "-1", "[/]", "李", "b2", "2d6", "6,1", "#", "@body", "=", "bandit 2", "9" * 120]
SIZES = [(80, 24), (120, 40), (20, 5), (45, 11), (3, 2)]


@pytest.mark.parametrize("seed", range(4))
async def test_random_keys(party, launch, run, monkeypatch, seed):
    monkeypatch.chdir(party)
    for name in ("brackets.toml", "windows.toml", "commented.toml", "loose.toml"):
        shutil.copy(FIXTURES / "sheets" / name, party)
    chance = random.Random(seed)
    async with launch(["wren.toml", "brackets.toml"][seed % 2]) as app:
        if seed % 4 > 1:
            await app.press("t", "n", "wren", "<enter>", "lark", "<enter>", "bandit 3", "<enter>", "<escape>")
        for _ in range(100):
            await app.press(*chance.choices(KEYS, k=8))
            if app.app.return_code is not None:  # Through the palette.
                break
            width, height = app.app.size
            match chance.randrange(10):
                case 0:
                    await app.pilot.resize_terminal(*chance.choice(SIZES))
                case 1:
                    await app.pilot.click(offset=(chance.randrange(width), chance.randrange(height - 1)))
                case 2:
                    await app.paste(chance.choice(["M1 G2 S3", "two\nlines", "\x1b[2J", ""]))
    assert not app.app.return_code
    assert run("validate", party).err == ""
