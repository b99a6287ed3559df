"""Formulas, and text with formulas in braces.

Python's parser reads them, but only the few constructs below are given a meaning. Nothing is passed to `eval`, and
there are no powers, loops or growing texts, so a system file from a stranger can do nothing but small sums.
"""

import ast
import keyword
import math
import operator
import re
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

from sheetkeeper.engine.values import (
    MAX_DIGITS,
    TOO_BIG,
    FormulaError,
    Named,
    Number,
    Scope,
    Value,
    as_number,
    as_text,
    layered,
    worth,
)
from sheetkeeper.words import fold, quoted, suggestion

MAX_LENGTH = 1000
MAX_DEPTH = 32

Compiled: TypeAlias = Callable[[Scope], Value]
Lookups: TypeAlias = Mapping[str, Sequence[int]]

GRAMMAR = frozenset({"and", "or", "not", "in", "if", "else", "true", "false"})
_WORD_OR_TEXT = re.compile(r"""'[^']*'|"[^"]*"|[^\W\d]\w*""")
_ESCAPE = "KEYWORD_"  # Lets a game call a field `class` or `def`.

_ARITHMETIC: dict[type, Callable[[Number, Number], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: Fraction,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: lambda a, b: _equal(a, b),
    ast.NotEq: lambda a, b: not _equal(a, b),
    ast.In: lambda a, b: any(_equal(a, each) for each in _spread([b])),
    ast.NotIn: lambda a, b: not any(_equal(a, each) for each in _spread([b])),
    ast.Lt: lambda a, b: as_number(a) < as_number(b),
    ast.LtE: lambda a, b: as_number(a) <= as_number(b),
    ast.Gt: lambda a, b: as_number(a) > as_number(b),
    ast.GtE: lambda a, b: as_number(a) >= as_number(b),
}
# Each with the count of numbers that it takes, or 0 for any.
_FUNCTIONS: dict[str, tuple[int, Callable[..., Number]]] = {
    "min": (0, lambda *numbers: min(numbers)),
    "max": (0, lambda *numbers: max(numbers)),
    "sum": (0, lambda *numbers: sum(numbers)),
    "abs": (1, abs),
    "floor": (1, math.floor),
    "ceil": (1, math.ceil),
    "round": (1, lambda number: math.floor(number + Fraction(1, 2))),
    "clamp": (3, lambda number, low, high: max(low, min(high, number))),
}
_OVER_LISTS: dict[str, Callable[[list[Value]], Number]] = {
    "count": lambda values: sum(bool(worth(value)) for value in values),
    "sum_of": lambda values: sum(map(as_number, values)),
    "best_of": lambda values: max(map(as_number, values), default=0),
}


class Formula:
    """One line of arithmetic and logic over a character's values."""

    def __init__(self, source: str, lookups: Lookups | None = None) -> None:
        self._lookups = lookups or {}
        # Each name that it uses, with the list whose entries are looked in first, if any.
        self.names: set[tuple[str, str | None]] = set()
        self.lists: set[str] = set()
        self._list: str | None = None
        self.value = self._compile(_parse(source), 0)

    def number(self, scope: Scope) -> Number:
        return as_number(self.value(scope))

    def holds(self, scope: Scope) -> bool:
        return bool(worth(self.value(scope)))

    def _compile(self, node: ast.expr, depth: int) -> Compiled:
        if depth > MAX_DEPTH:
            raise FormulaError(f"a formula can nest {MAX_DEPTH} levels at most")

        def inner(*nodes: ast.expr) -> list[Compiled]:
            return [self._compile(each, depth + 1) for each in nodes]

        match node:
            case ast.Constant(value=str() | int() | float() as literal):
                constant = _constant(literal)
                return lambda scope: constant
            case ast.Name(id="true" | "false" as word):
                return lambda scope: word == "true"
            case ast.Name() | ast.Attribute():
                name = _dotted(node)
                self.names.add((name, self._list))
                return lambda scope: scope(name)
            case ast.UnaryOp(op=ast.Not()):
                (operand,) = inner(node.operand)
                return lambda scope: not worth(operand(scope))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                (operand,), sign = inner(node.operand), -1 if isinstance(node.op, ast.USub) else 1
                return lambda scope: sign * as_number(operand(scope))
            case ast.BinOp():
                operators, terms = _chain(node)
                return _arithmetic(operators, inner(*terms))
            case ast.BoolOp():
                return _logic(isinstance(node.op, ast.Or), inner(*node.values))
            case ast.Compare() if all(type(op) in _COMPARISONS for op in node.ops):
                return _comparison([_COMPARISONS[type(op)] for op in node.ops], inner(node.left, *node.comparators))
            case ast.IfExp():
                test, yes, no = inner(node.test, node.body, node.orelse)
                return lambda scope: yes(scope) if worth(test(scope)) else no(scope)
            case ast.Tuple(elts=elements) | ast.List(elts=elements) if elements:
                members = inner(*elements)
                return lambda scope: tuple(_single(member(scope)) for member in members)
            case ast.Call(func=ast.Name(id=function), keywords=[]) if function in _OVER_LISTS:
                return self._over_list(function, node.args, depth)
            case ast.Call(func=ast.Name(id=function), keywords=[]):
                return self._call(function.removeprefix(_ESCAPE), inner(*node.args))
        raise FormulaError("a formula can hold only numbers, names, + - * / // %, comparisons, if and functions")

    def _call(self, name: str, arguments: list[Compiled]) -> Compiled:
        function: Callable[..., Number]
        if name in self._lookups:
            count, function = 1, partial(_look_up, self._lookups[name])
        elif name in _FUNCTIONS:
            count, function = _FUNCTIONS[name]
        else:
            raise FormulaError(
                f"unknown function {name}{suggestion(name, [*_FUNCTIONS, *_OVER_LISTS, *self._lookups])}"
            )
        if not arguments or count not in (0, len(arguments)):
            raise FormulaError(f"{name}() takes {count or 'at least 1'} value{'s' * (count > 1)}")

        def call(scope: Scope) -> Value:
            values = [argument(scope) for argument in arguments]
            return _bounded(function(*map(as_number, values if count else _spread(values))))

        return call

    def _over_list(self, function: str, arguments: list[ast.expr], depth: int) -> Compiled:
        if self._list:
            raise FormulaError(f"{function}() cannot stand inside another function over a list; name it under [let]")
        if len(arguments) not in (1, 2) or (len(arguments) == 1 and function != "count"):
            raise FormulaError(f"{function}() takes a list and a formula for each of its entries")
        self._list = name = _dotted(arguments[0])
        self.lists.add(name)
        each = self._compile(arguments[1] if len(arguments) == 2 else ast.Constant(1), depth + 1)
        self._list = None
        return lambda scope: _bounded(_OVER_LISTS[function]([each(entry) for entry in entry_scopes(scope, name)]))


class Template:
    """Text with formulas in braces: `Body {body}`. Doubled braces stand for themselves."""

    def __init__(self, source: str, lookups: Lookups | None = None) -> None:
        pieces = re.split(r"(\{\{|\}\}|\{[^{}]*\})", source)
        self._pieces = [
            piece if at % 2 == 0 else piece[0] if piece in ("{{", "}}") else Formula(piece[1:-1], lookups)
            for at, piece in enumerate(pieces)
        ]
        self.formulas = [piece for piece in self._pieces if isinstance(piece, Formula)]

    def text(self, scope: Scope) -> str:
        """A value that cannot be had reads as `?`: words about a sheet never fail."""
        return "".join(piece if isinstance(piece, str) else _shown(piece, scope) for piece in self._pieces).strip()


def entry_scopes(scope: Scope, name: str) -> list[Scope]:
    entries = scope(name)
    if not isinstance(entries, list):
        raise FormulaError(f"{name} is not a list")
    return [layered(entry, scope) for entry in entries]


def _shown(formula: Formula, scope: Scope) -> str:
    try:
        return as_text(formula.value(scope))[:MAX_LENGTH]
    except FormulaError:
        return "?"


def _parse(source: str) -> ast.expr:
    if len(source) > MAX_LENGTH:
        raise FormulaError(f"a formula can be {MAX_LENGTH:,} characters at most")

    def respell(found: re.Match[str]) -> str:
        word = found[0] if found[0][0] in "'\"" else found[0].lower()
        return _ESCAPE + word if keyword.iskeyword(word) and word not in GRAMMAR else word

    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(_WORD_OR_TEXT.sub(respell, source.replace("\n", " ").strip()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise FormulaError(f"cannot read the formula {quoted(source)}{_likely_cause(source)}") from None


def _likely_cause(source: str) -> str:
    for pattern, cause in [
        (r"\b\d+[dD][\d%F]", "dice belong in a roll, not in a formula"),
        (r"@", "@ belongs in dice; in a formula write the bare name"),
        (r"(?<![=<>!])=(?!=)", "compare with ==, <= or >="),
        (r"\bif\b(?!.*\belse\b)", "write: this if condition else that"),
        (r"[“”‘’]", "use straight quotes"),
        (rf"\({{{MAX_DEPTH}}}", f"it can nest {MAX_DEPTH} levels at most"),
    ]:
        if re.search(pattern, source):
            return f"; {cause}"
    return "; look for a missing bracket or operator"


def _dotted(node: ast.expr) -> str:
    words = []
    while isinstance(node, ast.Attribute):
        words.append(node.attr)
        node = node.value
    if not isinstance(node, ast.Name):
        raise FormulaError("a name is needed here")
    return ".".join(word.removeprefix(_ESCAPE) for word in [node.id, *reversed(words)])


def _constant(literal: str | float) -> Value:
    if isinstance(literal, str):
        return literal
    return _bounded(literal if isinstance(literal, int) else Fraction(str(min(literal, 1e101))))


def _look_up(table: Sequence[int], index: Number) -> int:
    return table[max(0, min(len(table) - 1, math.floor(index)))]


def _bounded(number: Number) -> Number:
    if abs(number.numerator) >= TOO_BIG or number.denominator >= TOO_BIG:
        raise FormulaError(f"a number can have {MAX_DIGITS} digits at most")
    return number.numerator if number.denominator == 1 else number


def _chain(node: ast.expr) -> tuple[list[type], list[ast.expr]]:
    """Flatten `a + b + c`, which is long rather than deep."""
    operators, terms = [], []
    while isinstance(node, ast.BinOp):
        if type(node.op) not in _ARITHMETIC:
            raise FormulaError("a formula has no powers or bit operators; use + - * / // %, and, or")
        operators.append(type(node.op))
        terms.append(node.right)
        node = node.left
    return [*reversed(operators)], [node, *reversed(terms)]


def _arithmetic(operators: list[type], terms: list[Compiled]) -> Compiled:
    def calculate(scope: Scope) -> Value:
        result = as_number(terms[0](scope))
        try:
            for kind, term in zip(operators, terms[1:], strict=True):
                result = _bounded(_ARITHMETIC[kind](result, as_number(term(scope))))
        except ZeroDivisionError:
            raise FormulaError("division by zero") from None
        return result

    return calculate


def _logic(stop_at: bool, terms: list[Compiled]) -> Compiled:
    def decide(scope: Scope) -> Value:
        for term in terms:
            if bool(worth(value := term(scope))) == stop_at:
                break
        return value

    return decide


def _comparison(tests: list[Callable[[Value, Value], bool]], terms: list[Compiled]) -> Compiled:
    def compare(scope: Scope) -> Value:
        values = [term(scope) for term in terms]
        return all(test(a, b) for test, a, b in zip(tests, values, values[1:], strict=False))

    return compare


def _equal(a: Value, b: Value) -> bool:
    if isinstance(a, str) or isinstance(b, str):
        return fold(as_text(a)) == fold(as_text(b))
    return worth(_single(a)) == worth(_single(b))


def _single(value: Value) -> Value:
    if isinstance(value, list | tuple) and not isinstance(value, Named):
        raise FormulaError("one value is needed here, not a list")
    return value


def _spread(values: Iterable[Any]) -> list[Value]:
    return [each for value in values for each in (value if type(value) is tuple else [value])]
