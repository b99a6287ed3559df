"""`@name` values."""

from fractions import Fraction

import pytest

from sheetkeeper.dice import DiceError, fill, names, odds, roll

VALUES = {
    "zero": 0,
    "two": 2,
    "three": 3,
    "minus": -1,
    "half": Fraction(1, 2),
    "third": Fraction(1, 3),
    "rigor": "3d6kl2",
    "sum": "1d4 + @two",
    "penalty": "-1d4+1",
    "noted": "1d6 # fire",
    "way.level": 4,
}


@pytest.mark.parametrize(
    ("notation", "filled"),
    [
        ("@rigor + @three", "3d6kl2+3"),
        ("2d6kh1 + @two + @minus", "2d6kh1+2-1"),
        ("2d6kh1 + @two + @zero", "2d6kh1+2"),
        ("2d6 - @zero - @minus + 0", "2d6+1+0"),
        ("2d6 + @zero * 2", "2d6+0*2"),
        ("@zero + 1d6", "0+1d6"),
        ("-@minus", "1"),
        ("1D6 + @Way.Level", "1d6+4"),
        ("1d6 * @half * @third", "1d6*0.5*(1/3)"),
        ("1 + @sum", "1+1d4+2"),
        ("1 - @sum", "1-(1d4+2)"),
        ("@sum * 2", "(1d4+2)*2"),
        ("1d20 + @penalty", "1d20-1d4+1"),
        ("@minus^2", "(-1)^2"),
        ("7 % @minus", "7%(-1)"),
        ("max(@sum, @two)", "max(1d4+2,2)"),
        ("(@three)d6>=@two", "3d6>=2"),
        ("(@three + @zero - 1)d6", "2d6"),
        ("(@three / 2)d(@two * 3)", "1d6"),
        ("(@sum)d6", "(1d4+2)d6"),
        ("1d@three", "1d3"),
        ("1d(@three)!", "1d3!"),
        ("4d6kh@two", "4d6kh2"),
        ("4d6min(@two)kl(@two + 1)", "4d6min2kl3"),
        ("4d6>=@three f<=@two", "4d6>=3f<=2"),
        ("4dF>@minus!", "4dF>-1!"),
        ("4d6>@third", "4d6>(1/3)"),
        ("2d20kh + @minus", "2d20kh1-1"),
        ("(@zero)d6>=5", "0"),
        ("(@minus)d6kh1 + 2", "0+2"),
        ("2d6 + @zero >= 8", "{2d6}>=8"),
        ("@rigor + @two != @three", "{3d6kl2+2}<>3"),
        ("@noted + @two", "1d6 # fire\n+2"),
        ("1d6 [by @jo, Fire] + @two", "1d6[by @jo, Fire]+2"),
        (" 2D6 + 0 ", " 2D6 + 0 "),
        ("2d6 + 0 # ask @jo", "2d6 + 0 # ask @jo"),
    ],
)
def test_fill(notation, filled):
    assert fill(notation, VALUES) == filled
    assert roll(notation, values=VALUES).notation == filled


def test_an_empty_pool_draws_nothing_and_is_worth_nothing():
    assert roll("(@zero)d6>=5", values=VALUES, faces=[]).total == 0
    assert odds("(@minus)d6>=5", values=VALUES).items() == [(0, 1)]


def test_values_are_only_indexed():
    class Lazy:
        def __getitem__(self, name):
            return len(name)

    assert fill("1d6 + @body", Lazy()) == "1d6+4"


@pytest.mark.parametrize(
    ("notation", "values", "position", "words"),
    [
        ("1d6+@bdy", {"body": 1}, 4, "did you mean @body"),
        ("1d6+@xyz", {"body": 1}, 4, "not a known value"),
        ("1d6+@", {}, 4, "needs a name"),
        ("1d6+@a", {"a": None}, 4, "not a number or dice"),
        ("1d6+@a", {"a": 10**100}, 4, "100 digits"),
        ("1d6+@a", {"a": "@b", "b": "2d"}, 4, "in '2d', column 3"),
        ("1d6+@a", {"a": "@b", "b": "1+@a"}, 4, "defined by itself"),
        ("4d6kh@a", {"a": "1d4"}, 5, "cannot take dice"),
        ("4d6kh@a", {"a": 0}, None, "in '4d6kh0', column 6"),
        ("1d6/@a", {"a": 0}, None, "divide by zero"),
        ("@a+@a", {"a": "1+" * 300 + "1"}, None, "1,000 characters"),
        ("@n0", {f"n{level}": f"@n{level + 1}" for level in range(99)}, 0, "32 levels"),
        ("@n0", {f"n{level}": f"@n{level + 1}+@n{level + 1}" for level in range(30)} | {"n30": 0}, 0, "characters"),
    ],
)
def test_faults_in_values(notation, values, position, words):
    with pytest.raises(DiceError) as caught:
        roll(notation, values=values)
    assert caught.value.position == position
    assert words in str(caught.value)


def test_names_are_found_everywhere_but_in_descriptions():
    assert names("{(@A)d(@b)kh(@c+1)r<@d, 1/@e}>@f.g [@no]") == {"a", "b", "c", "d", "e", "f.g"}
    assert names("2d6") == set()


@pytest.mark.parametrize("notation", ["1d6!>@a", "(@a-5)d6", "(@a)d2u", "1d6/(@a-1)", "4d6kh(@a-1)", "1d(@a)r"])
def test_names_passes_what_some_value_makes_valid(notation):
    assert names(notation) == {"a"}


@pytest.mark.parametrize("notation", ["@a+", "@a @b", "1000d@a", "(@a)d0", "(@a)d6!>0", "@a/0", "@a+log(0)", "@a d6"])
def test_names_refuses_what_no_value_makes_valid(notation):
    with pytest.raises(DiceError):
        names(notation)
