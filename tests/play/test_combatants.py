import pytest

from sheetkeeper.play import encounter
from sheetkeeper.play.combatants import is_monster


@pytest.mark.parametrize(
    ("file", "expected"),
    [("bandit.toml", True), ("mire-hound.toml", True), ("wren.toml", False), ("vesper.toml", False), ("x.toml", False)],
)
def test_who_is_a_monster(session, file, expected):
    assert is_monster(session.campaign, file) == expected


def test_health_that_is_set_by_hand_makes_no_monster_of_somebodys_character(run, session):
    run("set", "wren", "override.health=17")
    run("set", "bandit", "player=jo")
    assert not is_monster(session.campaign, "wren.toml")
    assert not is_monster(session.campaign, "bandit.toml")


def test_a_sheet_that_has_had_copies_is_a_monster(session):
    encounter.join(session, "odo.toml", 1)
    assert is_monster(session.campaign, "odo.toml")
