"""A frozen campaign with all that format 1 has gained keeps opening, with the results that its rules give."""

import json
import re
import shutil
from pathlib import Path

import pytest
import tomli

from sheetkeeper.engine.fields.kinds import KINDS
from sheetkeeper.engine.loader.system import define
from sheetkeeper.engine.loader.table_reader import TableReader
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.log_entry import LogEntry, PoolChange
from sheetkeeper.store.user_folders import state_root

FROZEN = Path(__file__).parents[1] / "fixtures" / "format-1-extended"
FILES_PAGE = Path(__file__).parents[2] / "docs" / "files.md"
LOG_LINES = [json.loads(line) for line in (FROZEN / "campaign" / "rolls.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture(autouse=True)
def frozen(folder):
    shutil.copytree(FROZEN / "campaign", folder, dirs_exist_ok=True)
    shutil.copytree(FROZEN / "state", state_root())


def numbers(shown):
    return {key: each["value"] for key, each in shown["derived"].items()}


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def documented(heading):
    """The words in the first column of the table of files.md that has this heading."""
    table = FILES_PAGE.read_text("utf-8").partition(heading)[2].partition("\n\n")[0]
    first_cells = [row.split("|")[1] for row in table.strip().splitlines()]
    return set(re.findall(r"`(\w+)`", " ".join(first_cells)))


def test_it_opens_whole_and_unchanged(run, folder):
    assert run("validate").out == "No problems in 14 files.\n"
    listed = run("list", "--json").lines
    assert {each["name"] for each in listed if each["party"]} == {"Ada", "Bo", "Juno Pell", "Marit Oss"}
    assert {each["folder"] for each in listed} == {"", "party", "monsters", "npcs", "retired"}
    for each in listed:
        assert run("export", each["path"], "--private", "--format", "html").status == 0
    assert "nothing" in run("merge").out.lower()
    assert contents(folder) == contents(FROZEN / "campaign")


def test_a_sheet_with_bonuses_and_an_effect(run):
    marit = run("show", "marit", "--json").json
    # Health is People 3, Way 4, Body 3 and Hardy 1. The ring adds to Mobility, and Stoneskin to Defense.
    assert numbers(marit) == {"health": 11, "focus": 5, "mobility": 7, "evasion": 1, "defense": 3}
    assert marit["current"] == {"health": 9, "focus": 3}
    assert [(effect["name"], effect["rounds"]) for effect in marit["effects"]] == [("Stoneskin", 1)]
    healed = run("do", "marit", "use", "mend", "--json").lines[-1]
    assert (healed["what"], healed["current"]) == ("Calm", {"health": 11, "focus": 2})
    assert run("show", "wick", "--json").json["fields"]["former_player"] == "Eve"


def test_prose_private_text_and_portraits(run):
    post = run("export", "juno", "--format", "bbcode").out
    assert "Drove the [b]plough[/b]." in post
    assert "https://example.com/juno.png" in post
    assert "Sank the ferry" not in post
    assert "Sank the ferry" in run("export", "juno", "--private").out
    assert "Runs the *night* ferry." in run("export", "rook", "--format", "markdown").out
    assert "data:image/png" in run("export", "marit", "--format", "html").out
    assert run("export", "juno", "--layout", "Weir").out == "[b]Juno Pell[/b] of the Weir\nEyes: grey\nKnows Rook\n"


def test_the_system(run):
    ada = run("show", "ada", "--json").json
    # Might is 2 and 1 for the pole, Lore 5 and 1 for Bright, and a Scribe of rank 2 has 3 spells.
    assert numbers(ada) == {"reach": 4, "heft": 3, "load": 4, "dread": 6, "mana": 6}
    assert ada["current"] == {"vigour": 9, "tallow": 2, "strain": 0, "luck": 3, "dread": 0, "mana": 3}
    assert (ada["states"], ada["fields"]["wounds"], ada["fields"]["clocks"][0]["filled"]) == (["laden"], [1, 3], 6)
    # The house rule asks for 9. With Might 3 and Dazed, Bo needs 7 on 2d6.
    assert run("check", "bo", "might", "--json").json["chance"] == "7/12"
    assert run("do", "bo", "train", "vigour", "--json").status == 0
    assert run("new", "wardens", "Cy", "--random", "--json").json["current"]["luck"] == 4


def test_the_tables(run):
    drawn = run("draw", "weather", "--faces", "2,5", "--json").lines
    assert [entry["outcome"] for entry in drawn] == ["Rain", "The weir holds"]
    assert run("draw", "omen", "--faces", "41", "--json").json["outcome"] == "Yes, by 9"


def test_the_encounter_and_its_copies(run):
    def standing():
        return {each["name"]: each for each in run("encounter", "--json").json["combatants"]}

    now = standing()
    assert list(now) == ["Ada", "Bo", "Juno Pell", "Marit Oss", "Eel 1", "Eel 2", "Ferryman"]
    assert [name for name, each in now.items() if each["side"] != "party"] == ["Eel 1", "Eel 2"]
    assert (now["Ada"]["acted"], now["Ferryman"]["note"]) == (True, "mending nets")
    eel = run("show", "eel 2", "--json").json["fields"]
    assert (eel["attributes"]["body"], eel["items"], eel["bio"]) == (4, [], {"mark": "scarred"})
    assert run("encounter", "round", "--json").json["round"] == 3
    now = standing()
    assert (now["Eel 1"]["current"]["health"], now["Marit Oss"]["derived"]["defense"]) == (3, 2)


def test_the_prepared_encounters_and_the_stash(run):
    assert [each["name"] for each in run("encounter", "list", "--json").lines] == ["Eel Weir", "Old Mother"]
    run("encounter", "end")
    started = run("encounter", "start", "old", "--json").json["combatants"]
    assert [(each["name"], each["side"], each["current"]["health"]) for each in started] == [
        ("Marit Oss", "party", 9),
        ("Old Mother", "other", 20),
        ("Ferryman", "party", 7),
    ]
    assert run("give", "stash", "marit", "tooth", "--json").json["things"] == ["Tooth ×2"]


def test_the_log(run):
    log = run("log", "--json").lines
    assert [entry["id"] for entry in log] == [
        line["id"] for line in LOG_LINES if line["kind"] not in ("rename", "note", "count")
    ]
    juno, rook = [entry for entry in log if entry.get("what") == "Grit (hard)"]
    assert (juno["total"], juno["note"], rook["total"], rook["group"]) == (9, "Pier Nine", 3, juno["group"])
    assert run("log", "--who", "ferryman", "--json").lines[0]["total"] == 4
    bargains = run("log", "--search", "bargain", "--json").lines
    assert [(entry["outcome"], entry["beside"]) for entry in bargains] == [
        ("no deal", ["rival [9, 9]"]),
        ("fair", ["rival [9, 9]"]),
    ]
    recap = run("recap", "--since", "2027-01-01").out
    assert all(words in recap for words in ("Pier Nine", "Eel Weir", "Tooth", "The weir breaks"))


def test_checks_from_the_log_are_amended_and_applied(run):
    # Ada's 6 was a graze. Bo's Reach is 4, so a hit needs 10, and each point of Luck adds 2.
    hit = run("amend", "ada", "boost", "2", "--faces", "2", "--json").json
    assert (hit["total"], hit["outcome"], hit["pools"]["luck"]["after"]) == (10, "hit", 1)
    assert run("apply", "ada", "--json").json["current"]["vigour"] == 1
    sparked = run("apply", "marit", "--json").lines[-1]
    assert (sparked["character"], sparked["current"]) == ("Eel 2", {"health": 7, "focus": 1})


def test_the_state_folder_follows_the_campaign(run, folder):
    campaign = CampaignFolder(folder)
    assert campaign.forum_choices.of("juno-pell.toml") == "Weir.phpbb"
    assert campaign.drafts.texts == {"juno-pell.toml › notes": "Owes Rook and Ada"}
    assert run("restore", "rook", "1").status == 0
    assert run("show", "rook", "--json").json["fields"]["bio"]["age"] == 30


def test_the_log_has_every_key_and_kind():
    keys = {*LogEntry._fields, *documented("| Key | Holds |\n")} - {"report"}
    kinds = documented("| Kind | Is logged for | `what` · `text` |\n")
    assert len(kinds) > 10
    assert keys - {key for line in LOG_LINES for key in line} == set()
    assert kinds - {line["kind"] for line in LOG_LINES} == set()
    changes = [change for line in LOG_LINES for key in ("pools", "counts") for change in line.get(key, {}).values()]
    assert {key for change in changes for key in change} == set(PoolChange._fields)
    replay_keys = {"label", "check", "own", "given", "target", "then", "does", "causes", "dice", "seen", "further"}
    assert {key for line in LOG_LINES for key in line.get("replay", ())} == {*replay_keys, "amended", "same_dice"}


def test_the_system_has_every_key_and_kind(monkeypatch):
    asked = set()
    given = set()
    kinds = set()
    raw = TableReader.raw

    def noting(self, key):
        (given if key in self.data else asked).add(key)
        kinds.add(str(self.data.get("kind")))
        return raw(self, key)

    monkeypatch.setattr(TableReader, "raw", noting)
    define("wardens", tomli.loads((FROZEN / "campaign" / "systems" / "wardens.toml").read_text("utf-8")))
    assert len(asked) > 50
    assert asked - given == set()
    assert {kind.kind for kind in KINDS} - kinds == set()
