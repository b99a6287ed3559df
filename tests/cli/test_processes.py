"""What only a process of its own can show."""

import os
import signal
import subprocess
import sys

import pytest

SHEETKEEPER = [sys.executable, "-m", "sheetkeeper"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs signals, locales and terminals")


def imported_by(*commands):
    code = f"""
import sys
from sheetkeeper.cli import main
for command in {commands!r}:
    assert main(command.split()) == 0
print(*sys.modules)
"""
    out = subprocess.run([sys.executable, "-X", "utf8", "-c", code], capture_output=True, check=True).stdout
    return set(out.splitlines()[-1].decode().split())


def test_plain_commands_never_import_the_app(party):
    commands = ["new mgs A", "list", "validate", "odds d6", "log", "export wren", "restore a", "systems", "schema mgs"]
    assert not imported_by(*commands, "check wren body", "reroll wren") & {"textual", "sheetkeeper.tui"}


def test_the_commands_of_play_import_nothing_heavy(party):
    modules = imported_by("show wren", "check wren longbow bandit", "set wren body=4", "do wren hurt 1")
    assert not modules & {"textual", "rich", "jinja2", "typst", "asyncio"}


def test_commands_that_only_look_import_none_of_the_code_that_saves(party):
    assert "sheetkeeper.play.transaction" not in imported_by("show wren", "encounter", "recap", "list")


def test_a_plain_roll_imports_neither_toml_nor_the_rules(folder):
    assert not imported_by("roll 3d6kl2+3") & {"textual", "rich", "tomli", "sheetkeeper.engine"}


@posix
def test_an_ascii_locale(folder):
    ascii_only = os.environ | {
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONIOENCODING": "ascii",
    }
    for words in [
        "new basic 李雷",
        "list",
        "show 李",
        "check 李雷 body",
        "do 李雷 hurt 1",
        "log --who 李",
        "show 李雷雷",
    ]:
        ran = subprocess.run([*SHEETKEEPER, *words.encode().split()], env=ascii_only, capture_output=True)
        assert ran.returncode == words.endswith("雷雷")
        assert "李雷" in (ran.stdout + ran.stderr).decode()


def test_a_pipe_gets_utf8_whatever_the_code_page(folder):
    western = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run([*SHEETKEEPER, "new", "mgs", "Zoë 李雷"], env=western, capture_output=True, check=True)
    assert ran.stdout.decode("utf-8").strip() == str(folder / "zoë-李雷.toml")


@pytest.mark.parametrize("words", ["show wren", "check wren body"])
def test_output_can_be_thrown_away(party, words):
    ran = subprocess.run([*SHEETKEEPER, *words.split()], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert (ran.returncode, ran.stderr) == (0, b"")


@pytest.mark.parametrize("words", ["--help", "show wren", "log"])
def test_a_closed_pipe_ends_it_quietly(party, words):
    (party / "rolls.jsonl").write_text('{"note": "again"}\n' * 5000)
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run([*SHEETKEEPER, *words.split()], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (0, b"")


@posix
def test_ctrl_c_ends_it_quietly(folder):
    (folder / "rolls.jsonl").write_text('{"note": "again"}\n' * 20000)  # More than a pipe holds, so it is still going.
    listening = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}  # A background job ignores it.
    with subprocess.Popen(
        [*SHEETKEEPER, "log"], stdout=subprocess.PIPE, stderr=subprocess.PIPE, **listening
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


@posix
@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_only_on_a_terminal_that_wants_it(party, run, no_color, coloured):
    screen, terminal = os.openpty()
    words = ["check", "wren", "body"]
    subprocess.run([*SHEETKEEPER, *words], stdout=terminal, env=os.environ | {"NO_COLOR": no_color}, check=True)
    assert (b"\x1b[" in os.read(screen, 1000)) == coloured
    assert "\x1b" not in run(*words).out
    os.close(screen)
    os.close(terminal)
