"""Files that were frozen in format 1 keep opening, with the same results."""

import shutil
from pathlib import Path

import pytest

from sheetkeeper.play import encounter
from sheetkeeper.play.combatants import combatants
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import CampaignFolder


@pytest.fixture(autouse=True)
def frozen(folder):
    shutil.copytree(Path(__file__).parents[1] / "fixtures" / "format-1", folder, dirs_exist_ok=True)


def numbers(shown):
    return [each["value"] for each in shown["derived"].values()]


def test_the_sheets(run):
    assert run("validate").out == "No problems in 8 files.\n"
    marit, eel, juno, rook = run("show", "marit", "eel", "juno", "rook", "--json").lines
    assert (numbers(marit), marit["current"]) == ([10, 5, 6, 2, 4], {"health": 7, "focus": 4})
    assert (marit["fields"]["debts"], numbers(eel)) == ({"miller": 12}, [6, 1, 5, 1, 2])
    assert (juno["summary"], rook["summary"]) == ("M1 G3 S2", "M3 G1 S2")
    assert juno["fields"]["bio"] == {"age": 41, "history": "Drove the plough.\nKept driving."}


def test_the_house_rules_and_the_catalogue(run):
    assert run("check", "marit", "instinct", "+3", "+3", "--json").json["chance"] == "3/4"
    assert run("do", "marit", "damage", "5", "--json").json["sustained_damage"] == 2
    picks = ["people=Fenborn", "way=Poler", "items+=Tarred jack", "abilities+=Duck"]
    assert numbers(run("new", "basic", "New", *picks, "--json").json) == [6, 1, 5, 1, 2]


def test_the_system(run):
    assert numbers(run("show", "wick", "--json").json) == [7]
    assert run("check", "wick", "craft", "--json").json["chance"] == "7/12"
    burnt = run("do", "wick", "burn", "amount=5", "--json").json
    assert (burnt["current"], burnt["states"]) == ({"oil": 0}, ["dark"])


def test_the_log(run):
    log = run("log", "--json").lines
    assert [(entry["kind"], entry.get("character"), entry.get("total"), entry.get("success")) for entry in log] == [
        ("roll", None, 9, None),
        ("roll", "Marit Oss", 1, None),
        ("check", "Juno Pell", 8, True),
        ("check", "Marit Oss", 3, False),
        ("check", "Marit Oss", 7, False),
        ("check", "Marit Oss", 8, True),
        ("action", "Eel 1", None, None),
        ("action", "Marit Oss", None, None),
        ("undo", "Marit Oss", None, None),
        ("redo", "Marit Oss", None, None),
        ("check", "Marit Oss", 5, False),
    ]
    assert (log[0]["note"], log[0]["faces"], log[1]["seed"], log[2]["chance"]) == (
        "Ice Road",
        [2, 5, 4],
        "ford",
        "139/216",
    )
    assert (log[4]["reroll_of"], log[6]["applies"], log[8]["steps"]) == (log[3]["id"], log[5]["id"], [log[7]["id"]])
    assert (log[5]["raw_damage"], log[5]["sustained_damage"]) == (7, 4)
    hit = run("reroll", "marit", "--faces", "6,1,2", "--apply", "--json").json
    assert (hit["total"], hit["target"], hit["sustained_damage"]) == (9, "Eel 2", 3)


def test_the_encounter(folder):
    session = Session(CampaignFolder(folder))
    encounter.join(session, "eel.toml", 1)
    assert session.campaign.encounter().round == 2
    assert [(s.name, s.number("health"), s.record.acted, s.record.note) for s in combatants(session.campaign)] == [
        ("Marit Oss", 7, True, ""),
        ("Eel 1", 2, False, ""),
        ("Eel 2", 6, False, "under the jetty"),
        ("Eel 4", 6, False, ""),
    ]
