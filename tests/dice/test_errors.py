"""Notations that are refused, and the limits."""

import pytest

from sheetkeeper.dice import DiceError, roll


@pytest.mark.parametrize(
    ("notation", "position", "words"),
    [
        ("2d6+", 4, "a number or dice"),
        ("1+(2d6", 2, "never closed"),
        ("flor(2d6)", 0, "did you mean floor"),
        ("2d6+body", 4, "@body"),
        ("2d6+@body", 4, "needs a character"),
        ("4d6r=1r=2", 6, "repeats"),
        ("4d6kh1k3", 6, "repeats"),
        ("2d6>3>5", 5, "repeats"),
        ("2d6!!!", 5, "repeats"),
        ("1d6!>0", 3, "never end"),
        ("1d6min2!<>9", 7, "never end"),
        ("1d6r<7", 3, "never end"),
        ("3d2u", 3, "never end"),
        ("4dFu", 3, "never end"),
        ("1d6/0", 3, "divide by zero"),
        ("7%0", 1, "divide by zero"),
        ("0^-1", 1, "divide by zero"),
        ("(0/0)d6", 2, "divide by zero"),
        ("(1-1)d6", 0, "1 to 999"),
        ("log(0)", 0, "no real result"),
        ("sqrt(-4)", 0, "no real result"),
        ("(-8)^0.5", 4, "no real result"),
        ("1d6 + 1d4 >= 5", 10, "two meanings"),
        ("5d10! >= 8", 6, "two meanings"),
        ("5d10 != 8", 5, "'<>'"),
        ("2d6 d6", 4, "lone 'd'"),
        ("2d6[fire]>=8", 9, "description last"),
        ("(2d6+4)//2", 7, "floor"),
        ("(2d6+3>=8)*5", 6, "braces"),
        ("2d6+3>=8+1", 8, "one number"),
        ("4d6kh(1d4)", 5, "cannot take dice"),
        ("{{1d4,1d8}+1d6}kh1", 0, "inner group"),
    ],
)
def test_refusals_say_what_and_where(notation, position, words):
    with pytest.raises(DiceError) as caught:
        roll(notation)
    assert caught.value.position == position
    assert words in str(caught.value)


@pytest.mark.parametrize(
    ("within", "past", "limit"),
    [
        ("1+" * 499 + "11", "1+" * 500 + "1", "1,000 characters"),
        ("(" * 32 + "1d6" + ")" * 32, "(" * 33 + "1d6" + ")" * 33, "32 levels"),
        ("{1+2*" * 31 + "1d6" + "^1}" * 31, "{" * 33 + "1d6" + "}" * 33, "32 levels"),
        ("1^" * 32 + "1", "-" * 33 + "1", "32 levels"),
        ("999d6", "1000d6", "999"),
        ("999d6+" * 10 + "10d6", "999d6+" * 10 + "11d6", "10,000 draws"),
        ("999d6r<6", "999d100r<100", "10,000 draws"),
        ("9" * 100, "9" * 101, "100 digits"),
        ("10^99", "10^100", "100 digits"),
        ("9^9^2", "9^9^9^9", "100 digits"),
        ("exp(230)", "exp(999)", "100 digits"),
    ],
    ids=lambda text: text[:12],
)
def test_each_limit_is_named(within, past, limit):
    assert str(roll(within, seed="limits")).startswith(within)
    with pytest.raises(DiceError, match=limit):
        roll(past, seed="limits")


def test_a_roll_that_gets_stuck_stops_at_the_limit_on_draws():
    with pytest.raises(DiceError, match="may never end"):
        roll("2d2min2!u")
