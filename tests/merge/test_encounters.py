"""Each of two people runs an encounter of their own. Their bandits are called alike, and are not the same."""

import re
from datetime import datetime, timedelta
from itertools import count

import pytest

from sheetkeeper.play.rolls import ClockAndDice
from tests.merge.test_things import held

FIGHT = "encounter add bandit 1"


@pytest.mark.parametrize(("receiver", "expected"), [("wren", {"wren": 2}), ("odo", {"wren": 1, "odo": 1})])
def test_each_bandit_has_a_cudgel_to_give(apart, receiver, expected):
    evenings = [[FIGHT, ("give", "Bandit 1", who, "cudgel"), "encounter end"] for who in ("wren", receiver)]
    ann = apart([], *evenings)
    ann.does("merge", "validate")
    assert held(ann, "Cudgel") == expected


def test_each_bandit_is_given_a_candle_of_its_own(apart):
    evening = [FIGHT, ("give", "tam", "Bandit 1", "candle", "1"), "encounter end"]
    ann = apart([], evening, evening)
    ann.does("merge", "validate")
    assert held(ann) == {"tam": 4}


def test_a_party_that_waits_in_the_encounter_can_meet_different_bandits(apart):
    evening = [FIGHT, ("give", "Bandit 1", "wren", "cudgel"), "encounter end"]
    ann = apart(["encounter add wren"], evening, evening)
    ann.does("merge", "validate")
    assert held(ann, "Cudgel") == {"wren": 2}


def test_a_bandit_does_not_take_the_wounds_of_one_that_has_gone(apart):
    hurt = ("do", "Bandit 1", "hurt", "1")
    ann = apart([], [FIGHT, hurt], [FIGHT, hurt, "encounter end"])
    health = ann.pools("Bandit 1")["health"]
    ann.does("merge", "validate")
    assert ann.pools("Bandit 1")["health"] == health == ann.pools("bandit.toml")["health"] - 1


def test_a_bandit_does_not_make_up_for_what_the_last_one_gave_twice(apart):
    def evening(who):
        return [("give", "Bandit 1", who, "cudgel"), "encounter end"]

    ann = apart([FIGHT], [*evening("wren"), FIGHT], evening("odo"))
    ann.does("merge --keep ours", "validate")
    assert held(ann, "Cudgel") == {"wren": 1}
    ann.does(("give", "Bandit 1", "odo", "cudgel"), "merge", "validate")
    assert held(ann, "Cudgel") == {"wren": 1, "odo": 1}


def test_two_encounters_that_are_both_under_way_become_one(apart):
    ann = apart([], [FIGHT], [FIGHT, "encounter add wren"])
    ann.does("merge", "validate")
    names = [each["name"] for each in ann.run("encounter", "--json").json["combatants"]]
    assert sorted(names) == ["Bandit 1", "Wren Ashdown"]


def test_the_wounds_of_a_bandit_that_both_know_add_up(apart):
    hurt = ("do", "Bandit 1", "hurt", "1")
    ann = apart([FIGHT], [hurt], [hurt])
    ann.does("merge", "validate")
    assert ann.pools("Bandit 1")["health"] == ann.pools("bandit.toml")["health"] - 2


def test_the_recap_tells_two_encounters_at_the_same_time_one_after_the_other(clones, monkeypatch):
    minutes = count()
    start = datetime.now().astimezone() - timedelta(hours=2)
    monkeypatch.setattr(ClockAndDice, "now", lambda self: start + timedelta(minutes=next(minutes)))
    ann, bo = clones()
    ann.does("encounter add wren", FIGHT)
    bo.does("encounter add odo", "encounter add bandit 2")
    ann.does("do wren hurt 1")
    bo.does("check odo body --faces 6,6", "do wren hurt 3")
    ann.does("encounter end")
    bo.does("do odo hurt 2", "encounter end")
    ann.pull(bo)
    ann.does("merge")

    recap = ann.run("recap").out
    _, anns, bos, _ = recap.split("\n## ")
    assert re.findall(r"\*\*(\w+)[^*]*\*\*(?: loses (\d))?", anns) == [("Wren", "1")]
    assert re.findall(r"\*\*(\w+)[^*]*\*\*(?: loses (\d))?", bos) == [("Odo", ""), ("Wren", "3"), ("Odo", "2")]
    assert "2 encounters, in 2 rounds." in recap
