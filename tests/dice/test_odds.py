"""Odds too large for brute force, against icepool, and what is said about cut-offs and estimates."""

from fractions import Fraction

import icepool
import pytest
from icepool import Pool, d

from sheetkeeper.dice import DiceError, odds

ICEPOOL = {
    "100d6": lambda: 100 @ d(6),
    "3d100": lambda: 3 @ d(100),
    "20d6-15d8+4": lambda: 20 @ d(6) - 15 @ d(8) + 4,
    "40dF.1": lambda: 40 @ icepool.Die([-1, 0, 0, 0, 0, 1]),
    "10d10kh3": lambda: d(10).highest(10, 3),
    "20d20kh10": lambda: d(20).highest(20, 10),
    "12d8kl5": lambda: d(8).lowest(12, 5),
    "9d100kl1": lambda: d(100).lowest(9, 1),
    "15d6dl2": lambda: d(6).highest(15, 13),
    "11d12dl4dh2": lambda: d(12).pool(11)[4:-2].sum(),
    "50d10>=8": lambda: 50 @ (d(10) >= 8),
    "30d10>=8f=1": lambda: 30 @ d(10).map(lambda face: (face >= 8) - (face == 1)),
    "9d10kh4>=8": lambda: d(10).pool(9).highest(4).keep_outcomes([8, 9, 10]).size(),
    "12d6min2max5": lambda: 12 @ d(6).clip(2, 5),
    "8d6r<3kh5": lambda: d(6).reroll([1, 2], depth="inf").highest(8, 5),
    "8d6ro<3": lambda: 8 @ d(6).reroll([1, 2], depth=1),
    "5d10u": lambda: icepool.Deck(range(1, 11)).deal(5).sum(),
    "{4d6+4d10+2}kh3": lambda: Pool([d(6)] * 4 + [d(10)] * 4).highest(3).sum() + 2,
    "{3d6,2d10,1d20,4d4}kl2": lambda: icepool.lowest(3 @ d(6), 2 @ d(10), d(20), 4 @ d(4), keep=2),
    "floor(8d6/1d4)*1d3": lambda: (8 @ d(6)) // d(4) * d(3),
    "max(3d6,1d20,10)": lambda: icepool.highest(3 @ d(6), d(20), 10),
    "(2d4)d6": lambda: (2 @ d(4)) @ d(6),
}


def chances_of(die):
    return [(total, Fraction(weight, die.denominator())) for total, weight in die.items() if weight]


@pytest.mark.parametrize("notation", ICEPOOL)
def test_odds_equal_those_of_icepool(notation):
    result = odds(notation)
    expected = ICEPOOL[notation]()
    assert result.items() == chances_of(expected)
    assert (result.mean, result.lowest, result.highest) == (
        expected.mean(),
        expected.min_outcome(),
        expected.max_outcome(),
    )
    assert (result.exact, result.margin, result.samples, result.depth, result.left_out) == (True, 0, 0, None, 0)


@pytest.mark.parametrize("depth", [0, 1, 9])
@pytest.mark.parametrize(("notation", "count", "keep"), [("8d6!", 8, 8), ("8d6!!", 8, 8), ("5d6!!kh2", 5, 2)])
def test_explosions_are_followed_to_the_depth(notation, count, keep, depth):
    # icepool keeps the chain whose last die would explode again, which is the one that we leave out.
    ended = d(6).explode(depth=depth).reroll([6 * (depth + 1)], depth="inf")
    followed = (1 - Fraction(1, 6) ** (depth + 1)) ** count
    expected = ended.highest(count, keep)
    result = odds(notation, depth=depth)
    assert result.items() == [(total, chance * followed) for total, chance in chances_of(expected)]
    assert (result.exact, result.depth, result.left_out, result.mean) == (True, depth, 1 - followed, expected.mean())


def test_dice_that_cannot_explode_leave_nothing_out():
    assert odds("2d6max5!").depth is None


def test_at_least():
    result = odds("3d6kl2+3")
    assert [result.at_least(total) for total in (5, 8, 7.5, 16)] == [1, Fraction(139, 216), Fraction(139, 216), 0]


def test_totals_are_rounded_as_in_a_roll():
    result = odds("1d3/3")
    assert [total for total, _ in result.items()] == [0.33, 0.67, 1]
    assert result.at_least(0.67) == result.at_least(Fraction(67, 100)) == Fraction(2, 3)


def test_too_much_work_gives_a_labelled_estimate():
    result = odds("1d1000000000", seconds=0.1)
    assert not result.exact
    assert result.margin == pytest.approx(0.98 / result.samples**0.5)
    assert (result.depth, result.left_out, sum(chance for _, chance in result.items())) == (None, 0, 1)
    for share in (0.1, 0.5, 0.9):
        assert abs(result.at_least(share * 10**9) - (1 - share)) < 2 * result.margin


def test_a_smaller_budget_gives_up_sooner():
    assert odds("20d20kh10").exact
    assert not odds("20d20kh10", seconds=0.0001).exact


def test_odds_are_estimated_when_the_depth_leaves_out_everything():
    result = odds("1d6min6!", depth=0, seconds=0.02)
    assert (result.exact, result.lowest) == (False, 7)


@pytest.mark.parametrize(
    ("notation", "words"),
    [
        ("1d6/(1d20-1)", "divide by zero"),
        ("sqrt(1dF)", "no real result"),
        ("1d100^1d100", "100 digits"),
        ("9" * 100 + "+1d6", "100 digits"),
        ("3d3!u", "never end"),
        ("1d(1d4)!", "two sides"),
    ],
    ids=lambda text: text[:14],
)
def test_odds_are_refused_if_any_roll_would_be(notation, words):
    with pytest.raises(DiceError, match=words):
        odds(notation)


def test_a_negative_depth_is_refused():
    with pytest.raises(DiceError, match="depth"):
        odds("1d6!", depth=-1)
