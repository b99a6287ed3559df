import pytest

from sheetkeeper.errors import Refusal
from sheetkeeper.play import acting, fight
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.store.campaign import Campaign


@pytest.fixture
def seats(session, party):
    """Wren, three Bandits and a Mire Hound, as a process that has just started finds them."""
    fight.join(session, "wren.toml")
    fight.join(session, "bandit.toml", 3)
    fight.join(session, "mire-hound.toml", 1)
    return lambda: {seat.name: seat for seat in fight.seats(Campaign(party))}


def health(seats):
    return [seat.number("health") for seat in seats().values()]


def test_copies_start_full_and_leave_the_monsters_file_alone(run, party, session, seats):
    run("set", "bandit", "current.health=1")
    before = (party / "bandit.toml").read_bytes()
    run("do", "Bandit 2", "damage", "raw=7")
    run("check", "wren", "longbow", "target=bandit 3", "--faces", "6,6,1", "--apply")
    run("check", "bandit 1", "body")
    assert run("reroll", "Bandit 1").status == 0
    assert health(seats) == [7, 6, 3, 4, 8]
    assert [seat.number("focus") for seat in seats().values()] == [5, 0, 1, 1, 0]
    assert "copy" in run("set", "bandit 1", "body=5").err
    assert (party / "bandit.toml").read_bytes() == before


def test_a_label_is_never_used_twice(session, seats):
    fight.leave(session, [seats()["Bandit 1"], seats()["Bandit 3"]])
    fight.join(session, "bandit.toml", 1)
    assert list(seats()) == ["Wren Ashdown", "Bandit 2", "Mire Hound 1", "Bandit 4"]


@pytest.mark.parametrize(
    ("file", "copies"), [("wren.toml", 0), ("bandit.toml", 100), ("bandit.toml", -1), ("x.toml", 1)]
)
def test_who_cannot_join(session, seats, file, copies):
    with pytest.raises(Refusal):
        fight.join(session, file, copies)
    assert len(seats()) == 5


def test_a_monster_with_copies_is_ambiguous_as_a_target(run, seats):
    for command in ["check wren longbow target=bandit", "do bandit hurt 1", "do band hurt 1"]:
        assert "Bandit 1, Bandit 2, Bandit 3" in run(*command.split()).err
    assert run("check", "wren", "search", "b2", "--json").json["target"] == "Bandit 2"
    assert run("do", "bandit.toml", "hurt", "1", "--json").json["character"] == "Bandit"
    assert run("show", "bandit", "--json").json["name"] == "Bandit"


def test_a_hit_on_several_is_one_step_with_each_ones_defense(party, session, seats):
    before = {path: path.read_bytes() for path in party.iterdir()}
    acting.act(session, [seat.sheet for seat in seats().values()], "damage", ["7"], RollOptions())
    assert health(seats) == [6, 3, 3, 3, 5]
    assert "Damage 7" in session.undo()
    assert all(path.read_bytes() == content for path, content in before.items())
    assert len(list(session.campaign.log.newest_first())) == 5 + 1
    session.redo()
    assert health(seats) == [6, 3, 3, 3, 5]


def test_an_action_that_one_refuses_is_done_to_none(run, session, seats):
    run("do", "bandit 3", "hurt", "6")
    with pytest.raises(Refusal, match="Bandit 3 is down"):
        acting.act(session, [seat.sheet for seat in seats().values()], "heal", ["1"], RollOptions())
    assert health(seats) == [7, 6, 6, 0, 8]


def test_undo_finds_a_copy_that_was_moved_and_hurts_no_other(run, session, seats, retype):
    acting.act(session, [seats()["Bandit 2"].sheet], "hurt", ["2"], RollOptions())
    run("do", "bandit 3", "hurt", "1")
    retype("encounter.toml", "[[combatants]]", '[[combatants]]\nsheet = "odo.toml"\n[[combatants]]')
    session.undo()
    assert health(seats) == [14, 7, 6, 6, 5, 8]


def test_order_turns_and_notes_are_kept_in_the_file(party, session, seats):
    fight.sort(session, "mobility", "Mobility")
    fight.move(session, seats()["Bandit 1"], -1)
    assert list(seats()) == ["Mire Hound 1", "Bandit 1", "Wren Ashdown", "Bandit 2", "Bandit 3"]
    assert fight.move(session, seats()["Bandit 3"], 1) == ""
    fight.set_acted(session, seats()["Bandit 1"], True)
    fight.set_note(session, seats()["Bandit 1"], "prone")
    assert [(s.combatant.acted, s.combatant.note) for s in seats().values()][:2] == [(False, ""), (True, "prone")]
    fight.next_round(session)
    assert (Campaign(party).encounter().round, seats()["Bandit 1"].combatant.acted) == (2, False)
    session.undo()
    assert (Campaign(party).encounter().round, seats()["Bandit 1"].combatant.acted) == (1, True)


def test_a_missing_or_broken_file_marks_only_its_own_seats(run, party, session, seats, retype):
    (party / "bandit.toml").unlink()
    retype("mire-hound.toml", '"Mire Hound"', "Mire Hound")
    assert [seat.problem.split(":")[0] for seat in seats().values()] == ["", *["missing"] * 3, "mire-hound.toml"]
    assert "missing" in run("do", "bandit 1", "hurt", "1").err
    fight.sort(session, "health", "Health")
    fight.leave(session, [seats()["Bandit 2"]])
    assert health(seats) == [7, None, None, None]


def test_wounds_outlast_the_fight(run, session, seats, pools):
    run("do", "wren", "hurt", "2")
    fight.end(session)
    assert (seats(), pools("wren")[0]) == ({}, 5)
    session.undo()
    assert len(seats()) == 5


@pytest.mark.parametrize(
    ("entry", "line"),
    [
        ('sheet = "../wren.toml"', 1),
        ('sheet = "bandit.toml"\nname = "B"\ncopy = true\ncurrent.health = "x"', 5),
        ("“", 2),
    ],
)
def test_a_bad_encounter_is_reported_and_leaves_the_sheets_in_reach(run, party, entry, line):
    (party / "encounter.toml").write_text(f"[[combatants]]\n{entry}\n", "utf-8")
    assert run("validate").err.startswith(f"{party / 'encounter.toml'}:{line}: ")
    assert run("show", "wren ash").status == 0
    assert "no character" in run("show", "nobody").err
