from fractions import Fraction
from itertools import permutations, product

import pytest

from sheetkeeper import dice
from sheetkeeper.errors import Refusal
from tests.engine.games import character, check

STATS = ("muscle", "grit", "savvy")
PUBLISHED = {
    "hard": ("3d6kl2", ["23/72", "103/216", "139/216"]),
    "normal": ("2d6", ["7/12", "13/18", "5/6"]),
    "easy": ("3d6kh2", ["29/36", "193/216", "205/216"]),
}


@pytest.mark.parametrize("rigor", PUBLISHED)
@pytest.mark.parametrize("rank", [1, 2, 3])
def test_every_roll_of_every_check(rigor, rank):
    prepared = check(character("mgs", stats="M1 G2 S3"), f"{STATS[rank - 1]} {rigor}")
    notation, chances = PUBLISHED[rigor]
    wins = []
    for faces in product(range(1, 7), repeat=2 if rigor == "normal" else 3):
        kept = sorted(faces)[:2] if rigor == "hard" else sorted(faces)[-2:]
        wins.append(sum(kept) + rank >= 8)
        assert prepared.outcome(dice.roll(prepared.notation, faces=faces).total).success == wins[-1]
    assert prepared.notation == f"{notation}+{rank}"
    assert prepared.chance == Fraction(sum(wins), len(wins)) == Fraction(chances[rank - 1])
    assert prepared.exact


def test_rigor_is_normal_unless_told_and_there_are_no_modifiers():
    who = character("mgs", stats="M3 G1 S2")
    assert check(who, "mus").label == "Muscle (normal)"
    assert check(who, "MUSCLE rigor=Hard").notation == check(who, "muscle h").notation == "3d6kl2+3"
    for words in ("muscle +1", "muscle modifier=1", "muscle hard easy", "muscle rigor=brutal", "luck"):
        with pytest.raises(Refusal):
            check(who, words)


def test_only_rankings_are_valid_in_either_form():
    for ranks in product([None, 0, 1, 2, 3, 4], repeat=3):
        given = {stat: rank for stat, rank in zip(STATS, ranks, strict=True) if rank is not None}
        short = " ".join(f"{stat[0]}{rank}" for stat, rank in given.items())
        for stats in (given, short):
            who = character("mgs", stats=stats)
            assert (not who.problems) == (not given or ranks in permutations([1, 2, 3])), stats
            if who.problems or not given:
                with pytest.raises(Refusal, match="mended first" if given else "no stats yet"):
                    check(who, "muscle")


@pytest.mark.parametrize("typed", ["M3 G1 S2", "s2 m3 g1", "M3G1S2", "Muscle: 3, Grit: 1, Savvy: 2", "M 3 / G 1 / S 2"])
def test_the_short_form_is_read_loosely_and_written_one_way(typed):
    assert character("mgs", stats=typed).summary == "M3 G1 S2"


@pytest.mark.parametrize("typed", ["M3 M1 S2", "M3 G1 X2", "3 1", "M3 G1 S2 extra", "M3.5 G1 S2"])
def test_a_bad_short_form_gets_an_example(typed):
    (problem,) = character("mgs", stats=typed).problems
    assert '"M3 G2 S1"' in problem.message


def test_a_shared_rank_names_both_stats():
    (problem,) = character("mgs", stats={"muscle": 3, "grit": 3, "savvy": 1}).problems
    assert problem.path == ("stats", "grit")
    assert problem.message.startswith("Muscle and Grit are both 3")


def test_bare_numbers_go_in_the_order_of_the_short_form():
    assert character("mgs", stats="3, 1 2").summary == "M3 G1 S2"
