"""Formulas, and text with formulas in braces.

Only the few constructs below are given a meaning. Nothing is passed to `eval`, and there are no powers, loops or
growing texts, so a system file from a stranger can do nothing but small sums.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from sheetkeeper.engine.formulas.operations import (
    ARITHMETIC,
    COMPARISONS,
    FUNCTIONS,
    OVER_LISTS,
    Lookup,
    bounded,
    look_up,
    single,
    spread,
)
from sheetkeeper.engine.formulas.syntax import MAX_DEPTH, MAX_LENGTH, chain, dotted, parse
from sheetkeeper.engine.formulas.values import FormulaError, Number, Scope, Value, as_number, as_text, layered, worth
from sheetkeeper.words import suggestion

MAX_TEXT = 10_000
CALL_STEPS = 10  # For a function or `in`, which may go through many values.

Compiled: TypeAlias = Callable[[Scope], Value]
Lookups: TypeAlias = Mapping[str, Lookup]


class UnknownFunction(FormulaError):
    def __init__(self, name: str, lookups: Lookups) -> None:
        super().__init__(f"unknown function {name}{suggestion(name, [*FUNCTIONS, *OVER_LISTS, *lookups])}")
        self.name = name


class Formula:
    """One line of arithmetic and logic over a character's values."""

    def __init__(self, source: str, lookups: Lookups | None = None) -> None:
        self._lookups = lookups or {}
        self._list = ""
        # Each name that it uses, with the list whose entries are looked in first, or "".
        self.names: set[tuple[str, str]] = set()
        # The same, with each text in quotes that the name is compared with.
        self.compared: set[tuple[str, str, str]] = set()
        self.calls: set[str] = set()
        # The work that it takes: once under "", and for each entry under the name of a list.
        self.steps: Counter[str] = Counter()
        self.value = self._compile(parse(source), 0)

    @property
    def lists(self) -> set[str]:
        return self.steps.keys() - {""}

    def number(self, scope: Scope) -> Number:
        return as_number(self.value(scope))

    def holds(self, scope: Scope) -> bool:
        return bool(worth(self.value(scope)))

    def _compile(self, node: ast.expr, depth: int) -> Compiled:
        if depth > MAX_DEPTH:
            raise FormulaError(f"a formula can nest {MAX_DEPTH} levels at most")
        self.steps[self._list] += CALL_STEPS if _goes_through_values(node) else 1

        def inner(*nodes: ast.expr) -> list[Compiled]:
            return [self._compile(each, depth + 1) for each in nodes]

        match node:
            case ast.Constant(value=str() | int() | float() as literal):
                constant = _constant(literal)
                return lambda scope: constant
            case ast.Name(id="true" | "false" as word):
                return lambda scope: word == "true"
            case ast.Name() | ast.Attribute():
                name = dotted(node)
                self.names.add((name, self._list))
                return lambda scope: scope(name)
            case ast.UnaryOp(op=ast.Not()):
                (operand,) = inner(node.operand)
                return lambda scope: not worth(operand(scope))
            case ast.UnaryOp(op=ast.USub() | ast.UAdd()):
                (operand,), sign = inner(node.operand), -1 if isinstance(node.op, ast.USub) else 1
                return lambda scope: sign * as_number(operand(scope))
            case ast.BinOp():
                operators, terms = chain(node)
                if not ARITHMETIC.keys() >= set(operators):
                    raise FormulaError("a formula has no powers or bit operators; use + - * / // %, and, or")
                self.steps[self._list] += len(operators) - 1
                return _arithmetic([ARITHMETIC[each] for each in operators], inner(*terms))
            case ast.BoolOp():
                return _logic(isinstance(node.op, ast.Or), inner(*node.values))
            case ast.Compare() if all(type(op) in COMPARISONS for op in node.ops):
                self._note_texts(node.left, node.comparators[0])
                return _comparison([COMPARISONS[type(op)] for op in node.ops], inner(node.left, *node.comparators))
            case ast.IfExp():
                test, yes, no = inner(node.test, node.body, node.orelse)
                return lambda scope: yes(scope) if worth(test(scope)) else no(scope)
            case ast.Tuple(elts=elements) | ast.List(elts=elements) if elements:
                members = inner(*elements)
                return lambda scope: tuple(single(member(scope)) for member in members)
            case ast.Call(func=ast.Name(id=function), keywords=[]) if function in OVER_LISTS:
                return self._over_list(function, node.args, depth)
            case ast.Call(func=ast.Name(), keywords=[]):
                return self._call(dotted(node.func), inner(*node.args))
        raise FormulaError("a formula can hold only numbers, names, + - * / // %, comparisons, if and functions")

    def _note_texts(self, left: ast.expr, right: ast.expr) -> None:
        for other in right.elts if isinstance(right, ast.Tuple | ast.List) else [right]:
            match left, other:
                case ast.Name() | ast.Attribute(), ast.Constant(value=str(text)):
                    self.compared.add((dotted(left), self._list, text))

    def _call(self, name: str, arguments: list[Compiled]) -> Compiled:
        function: Callable[..., Value]
        self.calls.add(name)
        if name in self._lookups:
            count, function = 1, partial(look_up, self._lookups[name])
        elif name in FUNCTIONS:
            count, function = FUNCTIONS[name]
        else:
            raise UnknownFunction(name, self._lookups)
        if not arguments or count not in (0, len(arguments)):
            raise FormulaError(f"{name}() takes {count or 'at least 1'} value{'s' * (count > 1)}")

        def call(scope: Scope) -> Value:
            values = [argument(scope) for argument in arguments]
            return function(*map(as_number, values if count else spread(values)))

        return call

    def _over_list(self, function: str, arguments: list[ast.expr], depth: int) -> Compiled:
        if self._list:
            raise FormulaError(f"{function}() cannot stand inside another function over a list; name it under [let]")
        if len(arguments) not in (1, 2) or (len(arguments) == 1 and function != "count"):
            raise FormulaError(f"{function}() takes a list and a formula for each of its entries")
        self._list = name = dotted(arguments[0])
        each = self._compile(arguments[1] if len(arguments) == 2 else ast.Constant(1), depth + 1)
        self._list = ""
        return lambda scope: OVER_LISTS[function]([each(entry) for entry in entry_scopes(scope, name)])


class Template:
    """Text with formulas in braces: `Body {body}`. Doubled braces stand for themselves."""

    def __init__(self, source: str, lookups: Lookups | None = None) -> None:
        if len(source) > MAX_TEXT:
            raise FormulaError(f"a text can be {MAX_TEXT:,} characters at most")
        self._pieces: list[str | Formula] = []
        words = ""
        for piece in re.split(r"(\{\{|\}\}|\{[^{}]*\}|[{}])", source):
            if piece in ("{", "}"):
                raise FormulaError(f"a {piece} has no partner; write {piece * 2} for the sign itself")
            if piece in ("{{", "}}"):
                words += piece[0]
            elif piece.startswith("{"):
                self._pieces += [words, Formula(piece[1:-1], lookups)]
                words = ""
            else:
                words += piece
        self._pieces.append(words)
        self.formulas = [piece for piece in self._pieces if isinstance(piece, Formula)]

    def text(self, scope: Scope) -> str:
        """A value that cannot be had reads as `?`: words about a sheet never fail."""
        pieces = [piece if isinstance(piece, str) else _shown(piece, scope) for piece in self._pieces]
        return "".join(pieces).strip()[:MAX_TEXT]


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


def _goes_through_values(node: ast.expr) -> bool:
    tests = node.ops if isinstance(node, ast.Compare) else []
    return isinstance(node, ast.Call) or any(isinstance(test, ast.In | ast.NotIn) for test in tests)


def _constant(literal: str | float) -> Value:
    if isinstance(literal, str):
        return literal
    return bounded(literal if isinstance(literal, int) else Fraction(str(min(literal, 1e101))))


def _arithmetic(operators: list[Callable[[Number, Number], Number]], terms: list[Compiled]) -> Compiled:
    first, rest = terms[0], list(zip(operators, terms[1:], strict=True))

    def calculate(scope: Scope) -> Value:
        result = as_number(first(scope))
        try:
            for operate, term in rest:
                result = bounded(operate(result, as_number(term(scope))))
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
