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
    Link,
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
    """The notation, tidied, with values instead of its names. Without names it comes back as it is."""
    if "@" not in notation:
        return notation
    tree = parse_template(notation)
    if not any(isinstance(node, Name) for node in _every_node(tree)):
        return notation
    filled_tree = _Filler(values).fill(tree)
    filled = str(filled_tree).rstrip()
    check_length(len(filled))
    return filled


def names(notation: str) -> set[str]:
    """The names that a notation uses, in lower case. Refuses a notation that no values could make valid."""
    tree = parse_template(notation)
    found = set()
    for node in _every_node(tree):
        if isinstance(node, Name):
            found.add(node.name)
        elif node.is_constant():
            node.value()  # Raises if the arithmetic has no result.
        elif isinstance(node, Chain) and node.precedence == PRODUCT:
            _check_divisors(node)
    return found


def _check_divisors(product: Chain) -> None:
    """Refuse a division by a constant 0, which fails whatever is divided."""
    for (symbol, position), part in product.linked_parts():
        if part.is_constant():
            calculate(symbol, position, 0, part.value())


def _every_node(tree: Node) -> Iterator[Node]:
    """Like `walk`, but into the amounts of modifiers too."""
    for node in tree.walk():
        yield node
        if not isinstance(node, Dice | OpenDice | Group):
            continue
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
    """Fills in one notation. `_open_names` are those whose values it is in the middle of, outermost first."""

    def __init__(self, values: Values | None) -> None:
        self._values = values
        self._open_names: list[str] = []
        self._characters_read = 0

    def fill(self, node: Node) -> Node:
        """A tree without names, fit to be written out."""
        if isinstance(node, Name):
            return self._value_of(node)
        if isinstance(node, Dice):
            modifiers = self._modifiers(node.modifiers)
            return _Written(f"{node.count}d{node.faces.name}{modifiers}")
        if isinstance(node, OpenDice):
            return self._open_dice(node)
        if not node.parts:
            return node
        parts = [self.fill(part) for part in node.parts]
        if isinstance(node, Group):
            listed = ",".join(map(str, parts))
            return _Written("{" + listed + "}" + self._modifiers(node.modifiers))
        assert isinstance(node, Operation)
        return _tidy_operation(node, parts)

    def _value_of(self, name: Name) -> Node:
        text = self._look_up(name)
        self._characters_read += len(text)
        if self._characters_read > _MAX_READ:
            raise DiceError(f"the values pass the limit of {_MAX_READ:,} characters in all; use fewer", name.position)
        if name.name in self._open_names:
            raise DiceError(f"@{name.name} is defined by itself; give it a value that does not use it", name.position)
        self._open_names.append(name.name)
        try:
            tree = parse_template(text, name.nesting + 1)
            return self.fill(tree)
        except DiceError as error:
            # Only the outermost name is in the typed notation, and only the innermost text holds the fault.
            is_outermost = len(self._open_names) == 1
            position = name.position if is_outermost else None
            raise error.within(text, position) from None
        finally:
            self._open_names.pop()

    def _look_up(self, name: Name) -> str:
        """The value of a name, as notation."""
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
        count = sizes[0]
        if count.is_constant() and count.value() < 1:
            return Constant(0)
        count_text = _size_text(count)
        sides_text = dice.faces.name if dice.faces else _size_text(sizes[1])
        return _Written(f"{count_text}d{sides_text}{modifiers}")

    def _modifiers(self, modifiers: WrittenModifiers) -> str:
        text = ""
        for piece in modifiers.written:
            if isinstance(piece, str):
                text += piece
            else:
                text += self._amount(piece)
        return text

    def _amount(self, node: Node) -> str:
        amount = amount_of(self.fill(node), _position_of_first_name(node))
        text = number_text(amount)
        if "/" in text:
            return f"({text})"
        return text


def _position_of_first_name(tree: Node) -> int | None:
    for node in tree.walk():
        if isinstance(node, Name):
            return node.position
    return None


def _size_text(size: Node) -> str:
    """A count or number of sides: a whole number if it is known, or else in brackets."""
    if size.is_constant():
        return str(math.floor(size.value()))
    if type(size) is Brackets:  # Not its subclass Described, which writes no brackets.
        return str(size)
    return str(Brackets(size))


def _tidy_operation(operation: Operation, filled: list[Node]) -> Node:
    """The operation on its filled parts, with the brackets and signs that these call for."""
    if isinstance(operation, Chain) and operation.precedence == SUM:
        return _tidy_sum(operation, filled)
    if isinstance(operation, Chain) and operation.precedence != ATOM:
        return _bracket_parts(operation, filled)
    if isinstance(operation, Negation):
        return _tidy_negation(operation, filled[0])
    if isinstance(operation, Described):
        described = operation.with_parts(filled)
        described.precedence = filled[0].precedence
        return described
    if isinstance(operation, Brackets) and isinstance(operation.parts[0], Name):
        return filled[0]
    return operation.with_parts(filled)


def _tight(node: Node, precedence: int) -> Node:
    """The node, in brackets if it holds together more loosely than `precedence`."""
    if node.precedence >= precedence:
        return node
    return Brackets(node)


def _tidy_negation(negation: Negation, operand: Node) -> Node:
    """Let two minus signs cancel."""
    if isinstance(operand, Negation):
        return operand.parts[0]
    return negation.with_parts([_tight(operand, SIGN)])


def _bracket_parts(chain: Chain, filled: list[Node]) -> Node:
    """Bracket those parts of a product or power that would otherwise come apart."""
    loosest_first = ATOM if chain.precedence == POWER else chain.precedence
    parts = [_tight(filled[0], loosest_first)]
    for (symbol, _), part in zip(chain.links, filled[1:], strict=True):
        parts.append(_tight(part, _LOOSEST_AFTER[symbol]))
    return chain.with_parts(parts)


def _tidy_sum(chain: Chain, filled: list[Node]) -> Node:
    """Leave out names worth 0, and fold each sign into the operator before it."""
    parts = [filled[0]]
    links: list[Link] = []
    for (link, written), part in zip(chain.linked_parts(), filled[1:], strict=True):
        is_zero = isinstance(part, Constant) and part.number == 0
        if is_zero and not isinstance(written, Constant):
            continue
        _, position = link
        for (sign, _), term in _linked_terms(link, part):
            if isinstance(term, Negation):
                sign = _OPPOSITE[sign]
                term = term.parts[0]
            links.append((sign, position))
            parts.append(_tight(term, _LOOSEST_AFTER[sign]))
    if not links:
        return parts[0]
    return Chain(parts, links)


def _linked_terms(link: Link, part: Node) -> list[tuple[Link, Node]]:
    """The terms that `part` brings to a sum, each after its link. A sum that is added brings all of its own."""
    symbol, _ = link
    if symbol == "+" and isinstance(part, Chain) and part.precedence == SUM:
        return [(link, part.parts[0]), *part.linked_parts()]
    return [(link, part)]
