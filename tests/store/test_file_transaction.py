"""Real processes that are killed, run out of disk, or save at the same time."""

import json
import os
import random
import subprocess
import sys
import time
import tomllib

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals, links, modes and resource limits")

COMMAND = "import sys; from sheetkeeper.cli import main\n"
SPENDER = 'system = "basic"\n# kept\nnotes = "{}"\n[override]\nfocus = 100000\n[current]\nfocus = 100000\n'


def start(code, *words):
    return subprocess.Popen([sys.executable, "-c", COMMAND + code, *words], stdout=-1, stderr=-1, text=True)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def spent(folder):
    return 100000 - tomllib.loads((folder / "a.toml").read_text())["current"]["focus"]


def rerolls(run):
    return sum("reroll_of" in entry for entry in run("log", "--json").lines)


REROLLING = """
while main(["check", "a", "body", "--json"]) == 0 and main(["reroll", "a", "--json"]) == 0:
    pass
"""


def test_a_kill_at_any_moment_loses_nothing_and_pays_for_each_reroll(run, folder):
    (folder / "a.toml").write_text(SPENDER.format("prose " * 20000))
    moments = random.Random(1)
    for _ in range(10):
        paid, rolled = spent(folder), rerolls(run)
        with start(REROLLING) as process:
            told = [process.stdout.readline() for _ in range(2)]
            time.sleep(moments.uniform(0, 0.04))
            process.kill()
            told += process.stdout.readlines()
        confirmed = sum("reroll_of" in line for line in told)
        assert 1 <= confirmed <= rerolls(run) - rolled == spent(folder) - paid <= confirmed + 1
    assert run("set", "a", "name=A").status == 0
    assert sorted(contents(folder)) == ["a.toml", "rolls.jsonl"]


def test_writers_at_once_lose_no_change(run, folder, tmp_path):
    (folder / "a.toml").write_text(SPENDER.format(""))
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (elsewhere / "a.toml").symlink_to(folder / "a.toml")
    work = """
import os
os.environ["XDG_STATE_HOME"] += sys.argv[2]  # Each is another user.
for turn in range(20):
    for words in (["do", sys.argv[1], "spend"], ["set", sys.argv[1], f"bio.{sys.argv[2]}{turn}=x"], ["roll", "d6"]):
        assert main(words) == 0
assert main(["new", "mgs", "Twin"]) == 0
"""
    writers = [
        start(work, str(place / "a.toml"), name) for place, name in zip([folder, folder, elsewhere], "xyz", strict=True)
    ]
    assert [writer.communicate()[1] for writer in writers] == [""] * 3
    assert spent(folder) == len(run("show", "a", "--json").json["fields"]["bio"]) == 60
    assert len([json.loads(line) for line in (folder / "rolls.jsonl").read_text().splitlines()]) == 100
    assert sorted(contents(folder)) == ["a.toml", "rolls.jsonl", "twin-2.toml", "twin-3.toml", "twin.toml"]


@pytest.mark.parametrize("full_at", ["backup", "sheet", "log"])
def test_a_full_disk_changes_nothing_and_says_so(run, folder, full_at):
    (folder / "a.toml").write_text(SPENDER.format("x" * 3000))
    if full_at != "backup":
        run("set", "a", "name=A")
    run("check", "a", "body", "--note", "n" * 5000 * (full_at == "log"))
    run("roll", "d6", "--note", "n" * 5000 * (full_at == "log"))
    room = (folder / "rolls.jsonl").stat().st_size + 40
    limited = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))\n"
    before = contents(folder)
    process = start(limited + 'sys.exit(main(["reroll", "a"]))')
    out, err = process.communicate()
    assert (process.returncode, out) == (1, "")
    assert "File too large" in err
    assert ("rolls.jsonl" if full_at == "log" else "a.toml") in err
    assert contents(folder) == before
    assert run("reroll", "a").status == 0
    assert (spent(folder), rerolls(run), len(run("log", "--json").lines)) == (1, 1, 3)


@pytest.mark.parametrize("locked", ["wren.toml", "rolls.jsonl", "."])
def test_what_is_read_only_is_left_alone(run, party, locked):
    run("check", "wren", "body")
    before = contents(party)
    (party / locked).chmod(0o555)
    ran = run("reroll", "wren")
    (party / locked).chmod(0o755)
    assert (ran.status, ran.out) == (1, "")
    assert "read-only" in ran.err
    assert contents(party) == before


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_save_keeps_the_link_and_the_mode(run, party, tmp_path, mode):
    real = (party / "wren.toml").rename(tmp_path / "real.toml")
    real.chmod(mode)
    (party / "wren.toml").symlink_to(real)
    assert run("set", "wren", "body=5").status == 0
    assert (party / "wren.toml").is_symlink()
    assert "body = 5" in real.read_text()
    assert real.stat().st_mode & 0o777 == mode


def test_a_log_that_is_a_link_to_another_kind_of_file_is_not_written(run, folder, tmp_path):
    (other := tmp_path / "diary.txt").write_text("mine")
    (folder / "rolls.jsonl").symlink_to(other)
    assert run("roll", "d6").status == 1
    assert other.read_text() == "mine"
