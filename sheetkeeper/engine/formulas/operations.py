"""What the operators and functions of a formula do."""

import ast
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from sheetkeeper.engine.formulas.values import (
    MAX_DIGITS,
    TOO_BIG,
    FormulaError,
    Number,
    Value,
    as_number,
    as_text,
    worth,
)
from sheetkeeper.words import fold

MAX_VALUES = 100

# Rising thresholds, each with the value that holds from there on.
Lookup: TypeAlias = Sequence[tuple[int, int | str]]

ARITHMETIC: dict[type, Callable[[Number, Number], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
COMPARISONS: dict[type, Callable[[Value, Value], bool]] = {
    ast.Eq: lambda a, b: _equal(a, b),
    ast.NotEq: lambda a, b: not _equal(a, b),
    ast.In: lambda a, b: _among(a, spread([b])),
    ast.NotIn: lambda a, b: not _among(a, spread([b])),
    ast.Lt: lambda a, b: as_number(a) < as_number(b),
    ast.LtE: lambda a, b: as_number(a) <= as_number(b),
    ast.Gt: lambda a, b: as_number(a) > as_number(b),
    ast.GtE: lambda a, b: as_number(a) >= as_number(b),
}
# Each with the count of numbers that it takes, or 0 for any.
FUNCTIONS: dict[str, tuple[int, Callable[..., Number]]] = {
    "min": (0, lambda *numbers: min(numbers, default=0)),
    "max": (0, lambda *numbers: max(numbers, default=0)),
    "sum": (0, lambda *numbers: _total(numbers)),
    "tally": (0, lambda wanted=0, *numbers: numbers.count(wanted)),
    "alike": (0, lambda *numbers: max(Counter(numbers).values(), default=0)),
    "nth": (0, lambda place=0, *numbers: numbers[math.floor(place) - 1] if 1 <= place <= len(numbers) else 0),
    "abs": (1, abs),
    "floor": (1, math.floor),
    "ceil": (1, math.ceil),
    "round": (1, lambda number: math.floor(number + Fraction(1, 2))),
    "clamp": (3, lambda number, low, high: max(low, min(high, number))),
}
OVER_LISTS: dict[str, Callable[[list[Value]], Number]] = {
    "count": lambda values: sum(bool(worth(value)) for value in values),
    "sum_of": lambda values: _total(map(as_number, values)),
    "best_of": lambda values: max(map(as_number, values), default=0),
}

_folded = lru_cache(maxsize=1024)(fold)  # A long text may be compared many times.


def look_up(table: Lookup, key: Number) -> int | str:
    return next((value for start, value in reversed(table) if key >= start), table[0][1])


def bounded(number: Number) -> Number:
    if abs(number.numerator) >= TOO_BIG or number.denominator >= TOO_BIG:
        raise FormulaError(f"a number can have {MAX_DIGITS} digits at most")
    return number.numerator if number.denominator == 1 else number


def single(value: Value) -> Value:
    if type(value) in (list, tuple):
        raise FormulaError("one value is needed here, not a list")
    return value


def spread(values: Iterable[Any]) -> list[Value]:
    """With the members of each group in its place."""
    members = [each for value in values for each in (value if type(value) is tuple else [value])]
    if len(members) > MAX_VALUES:
        raise FormulaError(f"a function or `in` can take {MAX_VALUES} values at most")
    return members


def _total(numbers: Iterable[Number]) -> Number:
    total: Number = 0
    for number in numbers:
        total = bounded(total + number)  # At each step, for denominators multiply.
    return total


def _among(value: Value, members: list[Value]) -> bool:
    if isinstance(value, str):
        return _folded(value) in map(_folded, map(as_text, members))
    return any(_equal(value, member) for member in members)


def _equal(a: Value, b: Value) -> bool:
    if type(a) is type(b) is int:
        return a == b
    if isinstance(a, str) or isinstance(b, str):
        return _folded(as_text(a)) == _folded(as_text(b))
    return worth(single(a)) == worth(single(b))
