"""A copy can hold any difference from its sheet. A Bandit is B2 A3 S2, with 6 Health and a Cudgel of 1d6 + Body.

Set SHEETKEEPER_EXAMPLES for a longer run of the random edits.
"""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheetkeeper.engine.edits import ABSENT
from sheetkeeper.errors import Refusal
from sheetkeeper.play import acting, editing, encounter
from sheetkeeper.play.assignments import assign, read_assignments
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef
from tests.conftest import FIXTURES

SECOND = CharacterRef("bandit.toml", "Bandit 2")
EXAMPLES = int(os.environ.get("SHEETKEEPER_EXAMPLES", "60"))


@pytest.fixture
def bandits(party, session, retype):
    """Three copies of a Bandit that has a bio. Whatever a test does to them must leave that file alone."""
    retype("bandit.toml", "[[items]]", '[bio]\nage = 30\neyes = "grey"\n\n[[items]]')
    encounter.join(session, "bandit.toml", 3)
    before = (party / "bandit.toml").read_bytes()
    yield
    assert (party / "bandit.toml").read_bytes() == before


@pytest.fixture
def fields(run):
    return lambda name: run("show", name, "--json").json["fields"]


def item_names(fields):
    return [item["name"] for item in fields["items"]]


def test_a_stat_changes_for_that_copy_alone(run, bandits, fields):
    assert run("set", "bandit 2", "body=5").status == 0
    assert [fields(name)["attributes"]["body"] for name in ("bandit 1", "bandit 2", "bandit.toml")] == [2, 5, 2]
    assert run("check", "bandit 2", "cudgel", "--faces", "6,6,1", "--json").json["raw_damage"] == 1 + 5
    assert run("validate").status == 0


def test_a_copy_drops_its_only_item_and_picks_up_others(run, bandits, fields):
    run("set", "bandit 2", "items-=Cudgel")
    assert item_names(fields("bandit 2")) == []
    run("set", "bandit 2", "items+=Rope")
    run("set", "bandit 1", "items+=Lamp")
    assert [item_names(fields(f"bandit {number}")) for number in (1, 2, 3)] == [
        ["Cudgel", "Lamp"],
        ["Rope"],
        ["Cudgel"],
    ]
    run("set", "bandit 2", "items-=Rope")
    assert item_names(fields("bandit 2")) == []


def test_bio_keys_are_added_changed_and_removed(run, bandits, fields):
    run("set", "bandit 2", "bio.scar=chin")
    run("set", "bandit 2", "bio.eyes=one")
    run("set", "bandit 2", "bio-=age")
    assert fields("bandit 2")["bio"] == {"eyes": "one", "scar": "chin"}
    assert fields("bandit 1")["bio"] == {"age": 30, "eyes": "grey"}


def test_a_named_copy_goes_by_its_name_and_by_its_label(run, bandits, fields):
    run("check", "bandit 2", "body")
    run("set", "bandit 2", "name=One-Eyed Jack")
    assert fields("one-eyed")["name"] == fields("b2")["name"] == "One-Eyed Jack"
    assert run("do", "jack", "hurt", "2", "--json").json["current"]["health"] == 4
    assert [entry["character"] for entry in run("log", "--who", "jack", "--json").lines] == [
        "Bandit 2",
        "One-Eyed Jack",
    ]


def test_several_changes_are_made_and_undone_as_one(party, session, bandits, fields):
    before = (party / "encounter.toml").read_bytes()
    words = ["body=5", "agility=0", "items+=Rope", "items.rope.quantity=2", "bio-=age", "current.health=1"]
    assign(session, SECOND, read_assignments(words))
    changed = fields("bandit 2")
    assert session.sheet(SECOND).character.summary == "B5 A0 S2 I0 C0"
    assert [(item["name"], item["quantity"]) for item in changed["items"]] == [("Cudgel", 1), ("Rope", 2)]
    assert (changed["bio"], changed["current"]["health"]) == ({"eyes": "grey"}, 1)
    session.undo()
    assert (party / "encounter.toml").read_bytes() == before
    session.redo()
    assert fields("bandit 2") == changed


def test_one_bad_change_refuses_them_all(run, party, bandits):
    before = (party / "encounter.toml").read_bytes()
    assert "0 to 5" in run("set", "bandit 2", "items+=Rope", "body=6").err
    assert (party / "encounter.toml").read_bytes() == before


def test_undo_keeps_what_was_changed_elsewhere_since(run, session, bandits):
    editing.step(session, session.sheet(SECOND), ("attributes", "body"), 1)
    run("set", "bandit 2", "agility=1")
    session.undo()
    assert session.sheet(SECOND).character.summary == "B2 A1 S2 I0 C0"


def test_later_edits_to_the_sheet_show_through(run, session, fields):
    encounter.join(session, "bandit.toml", 2)
    run("set", "bandit 2", "body=5", "senses=4")
    run("set", "bandit 2", "senses=2")  # The sheet's own value again.
    run("set", "bandit.toml", "body=1", "agility=4", "senses=0", "items+=Net")
    assert session.sheet(SECOND).character.summary == "B5 A4 S0 I0 C0"
    assert item_names(fields("bandit 2")) == ["Cudgel", "Net"]


def test_a_wrong_value_in_an_overlay_is_reported_at_its_line(run, party, bandits, retype):
    run("set", "bandit 2", "body=5")
    retype("encounter.toml", "body = 5", "body = 9")
    text = (party / "encounter.toml").read_text()
    line = text.count("\n", 0, text.index("body = 9")) + 1
    assert run("validate").err == f"{party / 'encounter.toml'}:{line}: Body must be 0 to 5, not 9\n"
    assert run("show", "bandit 1").status == 0


# ---- Any edits, against a real sheet ----

WORDS = [
    *("body=5", "body=2", "body=", "senses=0", "cunning=3", "attributes=B1 A1"),
    *("items+=Rope", "items+=Brigandine", "items-=1", "items-=2", "items.1.worn=yes", "items.1.name=Club"),
    *("items.1.mine.x=1", "abilities+=Zap", "abilities-=1", "way=Tinker", "way.level=3", "people.health=1"),
    *("bio.age=31", "bio.age=30", "bio.eyes=", "bio.scar=a\nb", "bio-=age", "bio-=eyes", "bio-=scar"),
    *("bio.kin.aunt=Ida", "bio.kin-=aunt", "bio-=kin", "debts.miller=3", "debts-=miller", "mood=sour"),
    *("name=Jack", "notes=Limps.", "notes=", "override.health=9", "override.health=", "override.defense="),
    *("current.health=2", "current.health=", "current.focus=0", "current-=health"),
]
BIO_PATHS = st.sampled_from([("bio", "age"), ("bio", "eyes"), ("bio", "scar")])
CHANGES = st.one_of(
    st.tuples(st.just("set"), st.lists(st.sampled_from(WORDS), min_size=1, max_size=3)),
    st.tuples(st.just("set"), st.lists(st.sampled_from(WORDS), min_size=1, max_size=1)),
    st.tuples(st.just("move"), BIO_PATHS | st.just(("items", 0)), st.sampled_from([1, -1])),
    st.tuples(st.just("rename"), BIO_PATHS, st.sampled_from(["Age", "scar", "looks"])),
    st.tuples(st.sampled_from(["hurt", "undo", "undo", "redo"])),
)
SHEETS = [
    'name = "Bandit 1"\nattributes = { body = 2 }\n[bio]\nage = 30\neyes = "grey"\n[[items]]\nname = "Cudgel"\n',
    'Name = "Bandit 1"\nAttributes = "B2 A3"\nBio = { age = 30 }\nItems = [{ Name = "Cudgel" }]\nOverride.health = 6\n',
    'name = "Bandit 1"\n',
]


def changed(session, ref, change):
    """Make a change, and say whether it was refused."""
    seen = session.sheet(ref)
    try:
        match change:
            case "set", words:
                assign(session, ref, read_assignments(words))
            case "move", path, by if has(seen, path):
                editing.move(session, seen, path, by)
            case "rename", path, name if has(seen, path):
                editing.rename(session, seen, path, name)
            case ("hurt",):
                acting.act(session, "hurt", {ref: {"amount": 1}}, RollOptions())
            case ("undo",):
                session.undo()
            case ("redo",):
                session.redo()
    except Refusal as refusal:
        return str(refusal)
    return ""


def has(sheet, path):
    return sheet.character.value(path) is not ABSENT


def without_empty_tables(value):
    """In TOML, these come and go with their last key."""
    if not isinstance(value, dict):
        return value
    members = {key: without_empty_tables(inner) for key, inner in value.items()}
    return {key: inner for key, inner in members.items() if inner != {}}


def as_read_afresh(session, ref):
    character = CampaignFolder(session.campaign.folder).sheet(ref).sound().character
    understood = without_empty_tables(character.understood)
    derived = {key: each.value for key, each in character.derived.items()}
    return understood, list(understood.get("bio", {})), derived, character.current


def session_in(folder, sheet):
    folder.mkdir()
    shutil.copy(FIXTURES / "campaign" / "campaign.toml", folder)
    (folder / "bandit.toml").write_text(f'system = "basic"\n{sheet}')
    return Session(CampaignFolder(folder))


@settings(max_examples=EXAMPLES)
@given(st.sampled_from(SHEETS), st.lists(CHANGES, min_size=4, max_size=12))
def test_any_edits_give_the_same_character_on_a_copy_as_on_a_sheet(tmp_path, sheet, changes):
    scratch = Path(tempfile.mkdtemp(dir=tmp_path))
    real = CharacterRef("bandit.toml")
    copy = CharacterRef("bandit.toml", "Bandit 1")
    on_sheet = session_in(scratch / "real", sheet)
    on_copy = session_in(scratch / "copied", sheet)
    (scratch / "copied" / "encounter.toml").write_text(
        '[[combatants]]\nname = "Bandit 1"\nsheet = "bandit.toml"\ncopy = true\n'
    )
    for change in changes:
        refusal = changed(on_sheet, real, change)
        if "cannot change places" in refusal:
            continue  # That comes of the sheet's layout, which a copy does not share.
        assert changed(on_copy, copy, change) == refusal
        assert as_read_afresh(on_copy, copy) == as_read_afresh(on_sheet, real)
    assert (scratch / "copied" / "bandit.toml").read_text() == f'system = "basic"\n{sheet}'
