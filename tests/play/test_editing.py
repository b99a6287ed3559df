"""Edits as the app makes them: to a sheet as it was seen, and with undo."""

import pytest

from sheetkeeper.engine.edits import Conflict
from sheetkeeper.errors import Refusal
from sheetkeeper.play import acting, editing, restoring, roster
from sheetkeeper.play.rolls import RollOptions

BODY = ("attributes", "body")


def test_an_edit_made_elsewhere_to_the_same_field_is_not_overwritten(session, sheet, retype):
    seen = sheet("wren")
    retype("wren.toml", "body = 3", "body = 1")
    with pytest.raises(Conflict):
        editing.step(session, seen, BODY, 1)
    assert editing.step(session, seen, ("attributes", "senses"), 1) == "Senses 2 → 3"
    assert sheet("wren").character.summary == "B1 A4 S3 I1 C2"


def test_an_edit_follows_an_entry_that_was_moved(session, sheet, retype):
    seen = sheet("wren")
    retype("wren.toml", "[[items]]", '[[items]]\nname = "Rope"\n\n[[items]]')
    editing.type_in(session, seen, ("items", 0, "quantity"), "2")
    assert [item["quantity"] for item in sheet("wren").character.entries("items")] == [1, 2, 1]


def test_an_editors_save_in_the_middle_of_ours_wins(party, session, sheet, retype):
    seen = sheet("wren")
    with pytest.raises(Conflict), session.step() as step:
        step.change(seen, editing.typed_edits(seen.character, BODY, "5"))
        retype("wren.toml", "cunning = 2", "cunning = 4")
    assert sheet("wren").character.summary == "B3 A4 S2 I1 C4"
    assert not list(party.glob(".*"))


def test_undo_restores_the_exact_value(run, session, sheet, pools):
    run("set", "wren", "current.health=2")
    acting.act(session, [sheet("wren")], "hurt", ["5"], RollOptions())
    assert session.undo() == "Wren Ashdown: Hurt 5"
    assert pools("wren")[0] == 2
    assert [entry["kind"] for entry in run("log", "--json").lines] == ["action", "undo"]


def test_a_step_that_cannot_be_undone_does_not_block_those_before_it(session, sheet, retype):
    editing.type_in(session, sheet("wren"), ("attributes", "cunning"), "5")
    editing.step(session, sheet("wren"), BODY, 1)
    retype("wren.toml", "body = 4", "body = 0")
    with pytest.raises(Refusal, match="changed elsewhere"):
        session.undo()
    session.undo()
    assert sheet("wren").character.summary == "B0 A4 S2 I1 C2"


def test_undo_does_not_add_a_key_that_was_typed_again_in_another_case(session, sheet, retype):
    editing.remove(session, sheet("wren"), BODY)
    retype("wren.toml", "agility", "Body = 1\nagility")
    with pytest.raises(Refusal, match="changed elsewhere"):
        session.undo()
    assert sheet("wren").sound().character.summary == "B1 A4 S2 I1 C2"


def test_undo_waits_while_the_file_is_broken(session, sheet, retype):
    editing.step(session, sheet("wren"), BODY, 1)
    retype("wren.toml", '"Wren Ashdown"', "“Wren”")
    with pytest.raises(Refusal, match="curly"):
        session.undo()
    retype("wren.toml", "“Wren”", '"Wren"')
    session.undo()
    assert (sheet("wren").name, sheet("wren").character.summary) == ("Wren", "B3 A4 S2 I1 C2")


@pytest.mark.parametrize(
    ("who", "stat", "by", "expected"),
    [("vesper", "grit", 1, "M3 G2 S1"), ("vesper", "muscle", 1, "M3 G1 S2"), ("lark", "savvy", -1, "M1 G3 S2")],
)
def test_stepping_a_rank_swaps_it(session, sheet, who, stat, by, expected):
    editing.step(session, sheet(who), ("stats", stat), by)
    assert sheet(who).character.summary == expected


@pytest.mark.parametrize(
    "stats", ["", "stats = ''", "stats = 'M3 G3'", "stats = 'x'", "stats = [3, 1, 2]", "[stats]\nmuscle = 9\ngrti = 1"]
)
def test_stepping_an_empty_or_invalid_ranking_gives_a_valid_one(party, session, sheet, stats):
    (party / "a.toml").write_text(f"system = 'mgs'\n{stats}\n")
    editing.step(session, sheet("a"), ("stats", "grit"), 1)
    assert sorted(sheet("a").character.fields["stats"].values()) == [1, 2, 3]
    assert not sheet("a").error


def test_creating_duplicating_and_deleting_are_undone(party, session):
    before = {path: path.read_bytes() for path in party.iterdir()}
    roster.create(session, "mgs", "New")
    twin = roster.duplicate(session, "wren.toml")
    restoring.delete(session, "odo.toml")
    assert (party / twin.file).read_bytes() == before[party / "wren.toml"].replace(b"Ashdown", b"Ashdown copy")
    assert [session.undo() for _ in range(3)] == ["deleting odo.toml", "duplicating Wren Ashdown", "creating New"]
    assert {path: path.read_bytes() for path in party.iterdir()} == before


def test_undo_does_not_delete_a_new_sheet_that_someone_has_written_in(party, session, retype):
    roster.create(session, "mgs", "New")
    retype("new.toml", 'history = ""', 'history = "Years of it."')
    with pytest.raises(Refusal, match="changed elsewhere"):
        session.undo()
    assert "Years of it." in (party / "new.toml").read_text()


def test_a_house_rule_changes_one_line_or_starts_the_file(party, session):
    path, basic = party / "campaign.toml", session.campaign.system("basic")
    before = path.read_text()
    editing.set_rule(session, basic, "damage_r", "up")
    assert path.read_text() == before.replace('rounding = "down"', 'rounding = "up"')
    path.unlink()
    editing.set_rule(session, basic, "target", "8")
    assert path.read_text() == "[rules.basic]\ntarget = 8\n"
    session.undo()
    assert not path.exists()


def test_the_samples_go_over_no_file(run, party, session):
    (party / "odo.toml").unlink()
    (party / "wren.toml").write_text("system = 'mgs'")
    roster.add_samples(session)
    assert (party / "wren.toml").read_text() == "system = 'mgs'"
    assert run("validate", party / "odo.toml").status == 0
