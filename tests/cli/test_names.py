"""Which character and which folder a command means, and text that must stay text."""

import re
import shutil
from pathlib import Path

import pytest

from sheetkeeper.store.user_folders import data_folder

AWKWARD = ['Jo "Wire" K/7: Mk?', "../x", "CON", "李雷", "campaign", "Encounter", "🎲", "a\nb\x1b[2J", "-", "𠀀" * 300]


@pytest.mark.parametrize("name", AWKWARD, ids=lambda name: ascii(name[:9]))
def test_any_name_twice_gives_two_files_inside_the_folder(run, folder, name):
    paths = [Path(run("new", "mgs", name).out.removesuffix("\n")) for _ in range(2)]
    assert sorted(paths) == sorted(folder.iterdir())
    for path in paths:
        assert re.fullmatch(r"[\w-]+\.toml", path.name)
        assert path.stem not in ("con", "campaign", "encounter")
        assert run("show", path, "--json").json["name"] == name
        assert run("set", path.stem, "stats=M3 G1 S2").status == 0
    assert [each["name"] for each in run("list", "--json").lines] == [name, name]


def test_a_new_sheet_never_replaces_a_file_of_any_case(run, folder):
    (folder / "WREN.TOML").write_text("mine = 1")
    assert run("new", "mgs", "Wren").out == f"{folder / 'wren-2.toml'}\n"


@pytest.mark.parametrize("words", [["mgs", " "], ["mgs", "A", "stats=M3 G3 S1"], ["chess", "A"], ["mgs", "\udcff"]])
def test_a_refused_new_writes_nothing(run, folder, words):
    assert run("new", *words).status == 1
    assert not list(folder.iterdir())


def test_no_control_character_reaches_the_terminal(run, as_typed):
    bad = "\x1b]0;x\x07\x9b\r\u202e"
    commands = [
        ["new", "basic", f"Q{bad}", f"items+={bad}", "items.1.check=melee", f"notes={bad}", f"abilities+={bad}"],
        ["set", "q", f"bio.{bad}={bad}", f"people.name={bad}"],
        ["check", "q", "items.1", f"target=Q{bad}", "--note", bad, "--seed", bad],
        ["do", "q", "use", "ability=1"],
        ["roll", f"d6 # {bad[:7]}", "--as", "q"],
        ["odds", "d6", "--as", "q"],
        *(["export", "q", "brackets", "--format", format] for format in ("markdown", "bbcode", "text", "html")),
        *(["log", "--format", format] for format in ("markdown", "bbcode", "text")),
        *(words.split() for words in ["list", "show q brackets", "show q --json", "restore q", "log --json"]),
    ]
    (as_typed / "odd.toml").write_text('system = "mgs"\n[stats]\n"\\u001b[2J" = 1\n')
    refused = [["validate"], [bad, "x"], ["list", f"--x={bad}"], ["set", "q", f"body={bad}"], ["list", "--last", bad]]
    refused += [[command, bad] for command in ("show", "roll", "odds", "validate", "restore", "systems", "schema")]
    for words in commands + refused:
        ran = run(*words)
        assert (ran.status == 0) == (words in commands), (words, ran.err)
        assert not set(ran.out + ran.err) & set("\x1b\x07\x9b\r\u202e"), words
    shown = run("show", "brackets").out
    assert "Kit [/] R&D <spare> *v2*" in shown
    assert "[b]Wire[/b] | [Fire] :fire: [@click=app.quit]x[/] [url=x" in shown


def test_other_toml_is_ignored_and_a_broken_file_is_listed(run, folder):
    (folder / "pyproject.toml").write_text("[project]\nsystem = 1")
    (folder / "broken.toml").write_text("system = mgs")
    (folder / "nameless.toml").write_text("system = 'mgs'")
    broken, nameless = run("list", "--json").lines
    assert (broken["problems"][0]["line"], nameless["name"]) == (1, "nameless")
    assert [each["valid"] for each in run("validate", folder, "--json").lines] == [False, True]


def test_a_sheet_given_by_path_belongs_to_its_own_folder(run, party, tmp_path, monkeypatch):
    (away := tmp_path / "systems").mkdir()
    shutil.copy(party / "wren.toml", away / "wren.txt")
    (away / "campaign.toml").write_text("rules.basic.target = 8")
    monkeypatch.chdir(away)
    assert run("check", "wren.txt", "body", "--dir", party, "--json").json["chance"] == "5/9"
    assert ((away / "rolls.jsonl").exists(), (party / "rolls.jsonl").exists()) == (True, False)
    assert run("validate", "wren.txt", ".").status == 0


def test_a_path_in_another_letter_case_means_the_same_character(run, party):
    shouted = party / "WREN.TOML"
    if not shouted.exists():
        pytest.skip("needs a file system that ignores letter case")
    assert run("check", shouted, "body", "--json").json["sheet"] == "wren.toml"
    assert run("reroll", "wren").status == 0
    assert run("restore", shouted, 1).status == 0
    assert "wren.toml" in [path.name for path in party.iterdir()]


@pytest.mark.parametrize("entry", ["a.TOML", "campaign.toml", "encounter.toml", "rolls.jsonl", "systems/a.toml"])
def test_the_order_in_which_folders_are_tried(run, tmp_path, monkeypatch, entry):
    def chosen(*words):
        made = Path(run("new", "mgs", "X", *words).out.strip()).absolute()
        made.unlink()
        return made.parent

    def mark(folder):
        (folder / entry).parent.mkdir(parents=True, exist_ok=True)
        (folder / entry).write_text("System = 'mgs'" if entry == "a.TOML" else "")

    monkeypatch.chdir(tmp_path)
    (tmp_path / "sheets").mkdir()
    (tmp_path / "pyproject.toml").write_text("[build]\nsystem = 1\n")
    assert chosen() == data_folder()
    for folder in (tmp_path / "sheets", tmp_path):
        mark(folder)
        assert chosen() == folder
    monkeypatch.setenv("SHEETKEEPER_DIR", "set")
    assert chosen() == tmp_path / "set"
    assert chosen("--dir", "given") == tmp_path / "given"
    assert "not a campaign folder" in run("list", "--dir", "pyproject.toml").err
