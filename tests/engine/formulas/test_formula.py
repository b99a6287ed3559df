import math
import operator
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sheetkeeper.engine.formulas.formula import Formula, Template
from sheetkeeper.engine.formulas.values import FormulaError, Named, layered

SCOPE = layered(
    {
        "a": 7,
        "b": -2,
        "class": 3,
        "blank": "",
        "size": Named("large", 3),
        "stats": (1, 4, 4),
        "way.level": 2,
        "kit": [{"a": 1, "on": True}, {"a": 5, "on": False}],
    }
)
LOOKUPS = {"band": [(0, 1), (10, 2), (20, "1d6")]}


def value(source):
    return Formula(source, LOOKUPS).value(SCOPE)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a / 2 + 0.1", Fraction(18, 5)),
        ("A // B", -4),
        ("class + way.level + true + blank", 6),
        ("1 < a <= 7 != 8", True),
        ("size == 'LARGE' and size * 2", 6),
        ("size in ('small', 'large') and a not in (1, 2) and 4 in stats", True),
        ("blank or 'none'", "none"),
        ("max(stats) + min(stats, b) + sum(stats)", 11),
        ("(round(2.5), round(-2.5), floor(-0.5), ceil(0.5), abs(b), clamp(a, 0, 5))", (3, -2, -1, 1, 2, 5)),
        ("(tally(4, stats), alike(stats), nth(1, stats), nth(4, stats))", (2, 2, 1, 0)),
        ("(count(kit), count(kit, on), sum_of(kit, a * b), best_of(kit, a))", (2, 1, -12, 5)),
        ("(band(-5), band(9.5), band(10), band(999))", (1, 1, 2, "1d6")),
        ("1 if a else 1 / 0", 1),
        ("+".join("1" * 500), 500),
    ],
)
def test_values(source, expected):
    assert value(source) == expected


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("1d6 + a", "dice belong"),
        ("@a", "bare name"),
        ("a = 1", "compare with"),
        ("1 if a", "else"),
        ("a && b", "and, or, not"),
        ("flor(a)", "did you mean floor?"),
        ("clamp(a)", "takes 3"),
        ("9 ** 9 ** 9", "no powers"),
        ("1 << 99", "no powers"),
        ("'x' * 9", "not a number"),
        ("a % 0", "division by zero"),
        ("1e60 * 1e60", "100 digits"),
        ("1e999", "100 digits"),
        ("1" + " " * 1000, "1,000 characters"),
        ("-" * 33 + "1", "32 levels"),
        ("count(kit, count(kit))", "inside another"),
        ("max(" + "stats, " * 40 + ")", "100 values"),
    ],
)
def test_refusals(source, message):
    with pytest.raises(FormulaError) as error:
        value(source)
    assert message in str(error.value)


@pytest.mark.parametrize(
    "source",
    [
        *("__import__('os')", "open('x')", "a.__class__", "().__class__", "eval('1')", "a.bit_length()", "kit[0]"),
        *("lambda: 1", "[a for a in kit]", "f'{a}'", "(a := 1)", "{1: 2}", "max(*stats)", "max(a, key=b)", "1j"),
    ],
)
def test_python_has_no_meaning(source):
    with pytest.raises(FormulaError):
        value(source)


PIECES = (
    "a b size stats kit blank way.level 0 1 2.5 1e99 'x' ( ) ( ) , , [ ] + - * / // % ** == < in not and or if else"
)
PIECES += " max( min( nth( alike( tally( count( sum_of( band( round( . : \\ \0 ' \" # lambda"


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=9).map(" ".join) | st.text(max_size=30))
def test_any_text_is_a_value_or_a_one_line_refusal(source):
    try:
        assert isinstance(value(source), int | Fraction | str | tuple | list)
        assert isinstance(Template(f"{{{source}}}", LOOKUPS).text(SCOPE), str)
    except FormulaError as error:
        assert "\n" not in str(error)


MEANINGS = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "({} / {})": lambda a, b: Fraction(a) / b,
    "({} // {})": lambda a, b: math.floor(Fraction(a) / b),
    "({} % {})": lambda a, b: a - b * math.floor(Fraction(a) / b),
    "({} < {})": operator.lt,
    "({} == {})": operator.eq,
    "max({}, {})": max,
}


def joined(form, left, right):
    """A formula with its value, which is None after a division by zero."""
    try:
        expected = None if None in (left[1], right[1]) else MEANINGS[form](left[1], right[1])
    except ZeroDivisionError:
        expected = None
    return form.format(left[0], right[0]), expected


LEAVES = st.integers(-9, 9).map(lambda number: (str(number), number)) | st.just(("a", 7))


@settings(max_examples=300)
@given(
    st.recursive(LEAVES, lambda inner: st.builds(joined, st.sampled_from(list(MEANINGS)), inner, inner), max_leaves=12)
)
def test_arithmetic_is_exact(case):
    source, expected = case
    if expected is None:
        with pytest.raises(FormulaError, match="division by zero"):
            value(source)
    else:
        assert value(source) == expected


def test_text():
    assert Template("{size} {a / 3} {a > 1} {1 / 0} {{a}} {-0.001}").text(SCOPE) == "large 2.33 yes ? {a} 0"
    with pytest.raises(FormulaError, match="no partner"):
        Template("Body {body")
