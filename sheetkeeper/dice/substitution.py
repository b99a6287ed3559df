"""Replaces each `@name` with its value. It works on the tree, so that a value can never change how the rest reads."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

from .arithmetic import calculate, checked, number_text
from .errors import MAX_LENGTH, DiceError
from .modifier_reader import amount_of
from .parser import parse_template
from .scanner import check_length, suggestion
from .tree import (
    ATOM,
    POWER,
    PRODUCT,
    SIGN,
    SUM,
    Brackets,
    Chain,
    Constant,
    Described,
    Dice,
    Group,
    Name,
    Negation,
    Node,
    OpenDice,
    Operation,
    WrittenModifiers,
)

Values = Mapping[str, int | Fraction | str]

# Names that stand for other names can multiply without adding to the result, so what is read is bounded too.
_MAX_READ = 10 * MAX_LENGTH
_OPPOSITE = {"+": "-", "-": "+"}
# The loosest node that can follow each operator bare. RPG Dice Roller misreads a minus sign after `%`.
_LOOSEST_AFTER = {"+": SUM, "-": PRODUCT, "*": SIGN, "/": SIGN, "%": POWER, "^": SIGN}


def fill(notation: str, values: Values | None) -> str:
    """The notation, tidied, with values in place of its names. Without names it comes back as it is."""
    if "@" not in notation:
        return notation
    tree = parse_template(notation)
    if not any(isinstance(node, Name) for node in _every_node(tree)):
        return notation
    filled = str(_Filler(values).fill(tree)).rstrip()
    check_length(len(filled))
    return filled


def names(notation: str) -> set[str]:
    """The names that a notation uses, in lower case. Refuses a notation that no values could make valid."""
    nodes = list(_every_node(parse_template(notation)))
    for node in nodes:
        if node.is_constant():
            node.value()
        elif isinstance(node, Chain) and node.precedence == PRODUCT:
            for (symbol, position), part in node.steps():
                if part.is_constant():
                    calculate(symbol, position, 0, part.value())
    return {node.name for node in nodes if isinstance(node, Name)}


def _every_node(tree: Node) -> Iterator[Node]:
    """Like `walk`, but into the amounts of modifiers too."""
    for node in tree.walk():
        yield node
        if isinstance(node, Dice | OpenDice | Group):
            for piece in node.modifiers.written:
                if isinstance(piece, Node):
                    yield from _every_node(piece)


class _Written(Node):
    """Dice or a group, filled in and written out."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __str__(self) -> str:
        return self.text


class _Filler:
    def __init__(self, values: Values | None) -> None:
        self._values = values
        self._open_names: list[str] = []
        self._read = 0

    def fill(self, node: Node) -> Node:
        if isinstance(node, Name):
            return self._value_of(node)
        if isinstance(node, Dice):
            return _Written(f"{node.count}d{node.faces.name}{self._modifiers(node.modifiers)}")
        if isinstance(node, OpenDice):
            return self._open_dice(node)
        parts = [self.fill(part) for part in node.parts]
        if isinstance(node, Group):
            return _Written("{" + ",".join(map(str, parts)) + "}" + self._modifiers(node.modifiers))
        if isinstance(node, Chain) and node.precedence != ATOM:
            return _tidy_sum(node, parts) if node.precedence == SUM else _bracket_parts(node, parts)
        if isinstance(node, Negation):
            operand = parts[0]
            return operand.parts[0] if isinstance(operand, Negation) else node.with_parts([_tight(operand, SIGN)])
        if isinstance(node, Described):
            described = node.with_parts(parts)
            described.precedence = parts[0].precedence
            return described
        if isinstance(node, Brackets) and isinstance(node.parts[0], Name):
            return parts[0]
        return node.with_parts(parts) if isinstance(node, Operation) else node

    def _value_of(self, name: Name) -> Node:
        text = self._look_up(name)
        self._read += len(text)
        if self._read > _MAX_READ:
            raise DiceError(f"the values pass the limit of {_MAX_READ:,} characters in all; use fewer", name.position)
        if name.name in self._open_names:
            raise DiceError(f"@{name.name} is defined by itself; give it a value that does not use it", name.position)
        self._open_names.append(name.name)
        try:
            return self.fill(parse_template(text, name.nesting + 1))
        except DiceError as error:
            # Only the outermost name is in the typed notation, and only the innermost text holds the fault.
            raise error.within(text, name.position if len(self._open_names) == 1 else None) from None
        finally:
            self._open_names.pop()

    def _look_up(self, name: Name) -> str:
        if self._values is None:
            raise DiceError(f"@{name.name} needs a character; choose one, or write a number", name.position)
        try:
            value = self._values[name.name]
        except KeyError:
            mend = suggestion(name.name, self._values, "@") or "check its spelling, or write a number"
            raise DiceError(f"@{name.name} is not a known value; {mend}", name.position) from None
        if isinstance(value, str):
            return value
        if not isinstance(value, int | Fraction):
            raise DiceError(f"@{name.name} is not a number or dice; use a value that is", name.position)
        return number_text(checked(value, name.position))

    def _open_dice(self, dice: OpenDice) -> Node:
        sizes = [self.fill(part) for part in dice.parts]
        modifiers = self._modifiers(dice.modifiers)
        if sizes[0].is_constant() and sizes[0].value() < 1:
            return Constant(0)
        count, *sides = map(_size_text, sizes)
        return _Written(f"{count}d{dice.faces.name if dice.faces else sides[0]}{modifiers}")

    def _modifiers(self, modifiers: WrittenModifiers) -> str:
        return "".join(piece if isinstance(piece, str) else self._amount(piece) for piece in modifiers.written)

    def _amount(self, node: Node) -> str:
        position = next((inner.position for inner in node.walk() if isinstance(inner, Name)), None)
        text = number_text(amount_of(self.fill(node), position))
        return f"({text})" if "/" in text else text


def _size_text(size: Node) -> str:
    if size.is_constant():
        return str(math.floor(size.value()))
    return str(size if type(size) is Brackets else Brackets(size))


def _tight(node: Node, precedence: int) -> Node:
    return node if node.precedence >= precedence else Brackets(node)


def _bracket_parts(chain: Chain, parts: list[Node]) -> Node:
    first = _tight(parts[0], ATOM if chain.precedence == POWER else chain.precedence)
    rest = [_tight(part, _LOOSEST_AFTER[symbol]) for (symbol, _), part in zip(chain.links, parts[1:], strict=True)]
    return chain.with_parts([first, *rest])


def _tidy_sum(chain: Chain, filled: list[Node]) -> Node:
    """Leave out names worth 0, and fold each sign into the operator before it."""
    parts, links = filled[:1], []
    for ((symbol, position), written), part in zip(chain.steps(), filled[1:], strict=True):
        if isinstance(part, Constant) and part.number == 0 and not isinstance(written, Constant):
            continue
        steps = [((symbol, position), part)]
        if symbol == "+" and isinstance(part, Chain) and part.precedence == SUM:
            steps = [((symbol, position), part.parts[0]), *part.steps()]
        for (sign, _), term in steps:
            if isinstance(term, Negation):
                sign, term = _OPPOSITE[sign], term.parts[0]
            links.append((sign, position))
            parts.append(_tight(term, _LOOSEST_AFTER[sign]))
    return Chain(parts, links) if links else parts[0]
