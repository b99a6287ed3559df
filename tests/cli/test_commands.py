import re
import shlex
import shutil
from pathlib import Path

import pytest

from sheetkeeper import __version__
from sheetkeeper.cli.arguments import COMMANDS

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("command", COMMANDS)
def test_the_example_in_each_help_works_and_has_a_json_form(run, party, monkeypatch, command):
    monkeypatch.chdir(party.parent)
    monkeypatch.setenv("SHEETKEEPER_DIR", str(party.rename("sheets")))
    example = shlex.split(run(command, "--help").out.splitlines()[-1].partition(" > ")[0])
    assert example[:2] == ["sheetkeeper", command]
    for more in ([], ["--json"]):
        run("check", "vesper", "grit", "--note", "Pier Nine")
        run("check", "wren", "body")
        run("do", "wren", "hurt", "1")
        if command == "apply":
            run("check", "wren", "longbow", "--faces", "6,6,1")
        if command == "merge":
            shutil.copy("sheets/tam.toml", "sheets/tam (conflicted copy 2027-01-02).toml")
        Path("ren.bbcode").write_text("[b]Name:[/b] Ren\n[b]Stats:[/b] M3 G1 S2")
        ran = run(*example[1:], *more)
        assert (ran.status, ran.err, bool(ran.out)) == (0, "", True)
    assert all(isinstance(line, dict) for line in ran.lines)


def test_the_manual_has_every_command_and_option(run):
    manual = (DOCS / "commands.md").read_text("utf-8")
    for command in COMMANDS:
        assert f"`{command}" in manual
        assert all(option in manual for option in re.findall(r"--[a-z-]+", run(command, "--help").out))


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ("check wren body --faces 1,1", 0),
        ("--json roll -1d4", 0),
        ("roll 2dF --faces -1,0", 0),
        ("log --last 0", 0),
        ("show nobody", 1),
        ("show wren nobody", 1),
        ("validate nowhere.toml", 1),
        ("roll 2d6+", 1),
        ("roll @body", 1),
        ("roll 1000d6", 1),
        ("roll " + "(" * 33 + "1" + ")" * 33, 1),
        ("odds " + "1+" * 500 + "1", 1),
        ("roll 2d6 --faces 1,x", 1),
        ("roll d6 --faces 1 --seed x", 1),
        ("set wren body", 1),
        ("set wren system=mgs", 1),
        ("set wren health=3", 1),
        ("set wren attributes.bdoy=3", 1),
        ("set wren override.defense=6", 1),
        ("set wren name-=1", 1),
        ("export wren -o wren.toml", 1),
        ("show", 2),
        ("shwo wren", 2),
        ("roll d6 --format pdf", 2),
        ("roll d6 --nonsense", 2),
        ("roll d6 --note --", 2),
        ("log --last -1", 2),
    ],
    ids=lambda value: str(value)[:40],
)
def test_exit_status(run, party, monkeypatch, words, status):
    monkeypatch.chdir(party)
    ran = run(*words.split())
    assert (ran.status, bool(ran.err)) == (status, bool(status))


def test_version(run):
    assert run("--version") == (0, f"sheetkeeper {__version__}\n", "")


def test_show_as_json(run, party):
    wren, vesper = run("show", "wren", "vesper", "--json").lines
    assert (wren["path"], wren["system"], wren["summary"]) == (str(party / "wren.toml"), "basic", "B3 A4 S2 I1 C2")
    assert (wren["current"], vesper["fields"]["bio"]["age"]) == ({"health": 7, "focus": 5}, 34)
    assert {"label": "Brigandine (hard)", "value": 2} in wren["derived"]["defense"]["parts"]
    assert all(sum(part["value"] for part in each["parts"]) == each["value"] for each in wren["derived"].values())


def test_values_that_json_lacks_come_as_text(run, folder):
    (folder / "a.toml").write_text("system = 'mgs'\nbio = { luck = nan, born = 1979-05-27 }")
    assert run("show", "a", "--json").json["fields"]["bio"] == {"luck": "nan", "born": "1979-05-27"}


def test_set_is_all_or_nothing(run, party):
    before = (party / "wren.toml").read_text()
    assert run("set", "wren", "name=Wren", "attributes.body=6").status == 1
    assert (party / "wren.toml").read_text() == before
    assert "Health 10 → 11" in run("set", "wren", "name=Wren", "attributes.body=4").out
    assert (party / "wren.toml").read_text() == before.replace(" Ashdown", "").replace("body = 3", "body = 4")


def test_roll_odds_and_log(run, party):
    assert run("roll", "1d6 + @body", "--as", "wren", "--faces", "4", "--json").json["total"] == 7
    assert run("roll", "3d6kl2+3", "--faces", "2,5,4").out.startswith("3d6kl2+3: [2, 5d, 4]+3 = 9")
    assert run("roll", "d1", "--no-log").status == 0
    assert run("odds", "3d6kl2+3", "--at-least", "8", "--json").json["chance"] == "139/216"

    def totals(*words):
        return [entry["total"] for entry in run("log", "--json", *words).lines]

    assert [totals(), totals("--last", 1), totals("--who", "wren"), totals("--search", "KL2")] == [
        [7, 9],
        [9],
        [7],
        [9],
    ]
    assert run("log", "--who", "wren", "--format", "bbcode").out.startswith("[b]Wren Ashdown[/b]")


def test_a_printed_system_works_under_a_new_name(run, folder):
    (folder / "systems").mkdir()
    (folder / "systems" / "ours.toml").write_text(run("systems", "basic").out, "utf-8")
    assert [each["name"] for each in run("systems", "--json").lines][:4] == ["basic", "mgs", "ours", "blades"]
    assert run("new", "ours", "A", "body=5", "--json").json["derived"]["defense"]["value"] == 3


def test_the_transcripts_in_the_manual(run, party):
    transcripts = re.findall(r"^\$ sheetkeeper (.*)\n(.*\n)", (DOCS / "commands.md").read_text("utf-8"), re.MULTILINE)
    assert transcripts
    for command, output in transcripts:
        assert run(*shlex.split(command)).out == output


def test_the_files_in_the_manual_are_valid(run, folder):
    examples = re.findall(r"```toml\n(.*?)```", (DOCS / "files.md").read_text("utf-8"), re.DOTALL)
    examples[1:3] = ["\n".join(examples[1:3])]  # The effects go on the sheet above them.
    files = dict(zip(["juno", "marit", "campaign", "encounter", "encounters/weir"], examples, strict=True))
    files |= dict.fromkeys(["eel", "monsters/eel", "npcs/ferryman"], 'system = "basic"\noverride.health = 4\n')
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / f"{name}.toml").write_text(text, "utf-8")
    assert run("validate").out == "No problems in 8 files.\n"
    assert "Defense 3 → 4" in run("set", "marit", "items+=Tarred jack").out


def test_set_tells_of_a_track_that_its_maximum_pushes_down(folder, run):
    run("new", "ironsworn", "Kaya", "momentum=10")
    assert "Momentum 10 → 9" in run("set", "kaya", "debilities=wounded").out
    assert "Momentum 9" not in run("set", "kaya", "debilities=").out
