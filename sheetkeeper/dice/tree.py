"""A notation as a tree. Rolling swaps its dice and groups for their results, and the rest can then be worked out."""

import math
from collections.abc import Iterator, Sequence

from .arithmetic import Exact, Number, calculate, number_text
from .errors import MAX_DICE, DiceError
from .faces import Faces, numbered
from .modifiers import Modifiers

# How tightly a node holds together, loosest first.
SUM, PRODUCT, SIGN, POWER, ATOM = range(5)
_PRECEDENCE = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "%": PRODUCT, "^": POWER}


class Node:
    parts: Sequence["Node"] = ()
    precedence = ATOM

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node.parts)

    def is_constant(self) -> bool:
        return all(isinstance(node, Constant | Operation) for node in self.walk())

    def value(self) -> Number:
        raise TypeError(f"{type(self).__name__} has no value until it is filled in and rolled")


class Constant(Node):
    def __init__(self, number: Exact) -> None:
        self.number = number

    def value(self) -> Number:
        return self.number

    def __str__(self) -> str:
        return number_text(self.number)


class Name(Node):
    """An `@name`. `nesting` is how deep it lies, which its value's own brackets add to."""

    def __init__(self, name: str, position: int, nesting: int) -> None:
        self.name = name
        self.position = position
        self.nesting = nesting


class Operation(Node):
    """Arithmetic on the values of its parts."""

    def with_parts(self, parts: Sequence[Node]) -> "Operation":
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, parts=parts)
        return twin


class Brackets(Operation):
    def __init__(self, inner: Node) -> None:
        self.parts = [inner]

    def value(self) -> Number:
        return self.parts[0].value()

    def __str__(self) -> str:
        return f"({self.parts[0]})"


class Described(Brackets):
    """A term and its descriptions. Only `fill` needs them, so other trees leave them out."""

    def __init__(self, inner: Node, descriptions: str) -> None:
        super().__init__(inner)
        self.descriptions = descriptions

    def __str__(self) -> str:
        return f"{self.parts[0]}{self.descriptions}"


class Unary(Operation):
    """A function of one argument."""

    def __init__(self, function: str, argument: Node, position: int) -> None:
        self.function = function
        self.parts = [argument]
        self.position = position

    def value(self) -> Number:
        return calculate(self.function, self.position, self.parts[0].value())

    def __str__(self) -> str:
        return f"{self.function}({self.parts[0]})"


class Negation(Unary):
    precedence = SIGN

    def __init__(self, operand: Node, position: int) -> None:
        super().__init__("negate", operand, position)

    def __str__(self) -> str:
        operand = str(self.parts[0])
        return operand if operand == "0" else f"-{operand}"


class Chain(Operation):
    """Parts joined left to right by `links`, each an operator and its position. Flat, so that a long sum is shallow."""

    def __init__(self, parts: Sequence[Node], links: Sequence[tuple[str, int]]) -> None:
        self.parts = parts
        self.links = links
        self.precedence = _PRECEDENCE.get(links[0][0], ATOM)

    def steps(self) -> Iterator[tuple[tuple[str, int], Node]]:
        """Each link, with the part after it."""
        return zip(self.links, self.parts[1:], strict=True)

    def value(self) -> Number:
        result = self.parts[0].value()
        for (symbol, position), part in self.steps():
            result = calculate(symbol, position, result, part.value())
        return result

    def __str__(self) -> str:
        return str(self.parts[0]) + "".join([f"{symbol}{part}" for (symbol, _), part in self.steps()])


class Call(Chain):
    """`min`, `max` or `pow`: a chain whose every link is that function."""

    def __str__(self) -> str:
        return f"{self.links[0][0]}({','.join(map(str, self.parts))})"


class WrittenModifiers(Modifiers):
    """Modifiers together with how the notation spells them, so that they can be written out again."""

    # In written order, which decides how they read back. Each amount is a node, since it may hold an @name.
    written: Sequence[str | Node] = ()
    # An amount that waits for an @name is held as 1, so nothing can be concluded from it.
    has_names = False


NO_MODIFIERS = WrittenModifiers()


class Dice(Node):
    def __init__(self, count: int, faces: Faces, modifiers: WrittenModifiers, position: int) -> None:
        self.count = count
        self.faces = faces
        self.modifiers = modifiers
        self.position = position


class OpenDice(Node):
    """Dice whose count or sides wait for a roll or an `@name`. Its parts are the count, then the sides if open."""

    def __init__(self, count: Node, sides: Node | Faces, modifiers: WrittenModifiers, position: int) -> None:
        self.parts = [count, sides] if isinstance(sides, Node) else [count]
        self.faces = sides if isinstance(sides, Faces) else None
        self.modifiers = modifiers
        self.position = position

    def sized(self, sizes: Sequence[Number]) -> Dice:
        """The dice to roll once the parts have these values. A count of 0 or less rolls none."""
        count = dice_count(sizes[0], self.position) if sizes[0] >= 1 else 0
        faces = self.faces or numbered(sizes[1], self.position)
        self.modifiers.check_can_end(count, faces)
        return Dice(count, faces, self.modifiers, self.position)


class Group(Node):
    def __init__(self, parts: Sequence[Node], modifiers: WrittenModifiers) -> None:
        self.parts = parts
        self.modifiers = modifiers

    @property
    def ranks_dice(self) -> bool:
        """With one part, keep and drop choose among its dice rather than among parts."""
        return len(self.parts) == 1 and self.modifiers.ranks

    @property
    def is_test(self) -> bool:
        """Whether it compares one sum with a number, to give 1 or 0."""
        return len(self.parts) == 1 and self.modifiers.success is not None and self.modifiers.failure is None


def dice_count(number: Number, position: int) -> int:
    """A fractional count is cut down."""
    count = math.floor(number)
    if not 1 <= count <= MAX_DICE:
        raise DiceError(f"cannot roll {count:,} dice in one term; the limit is 1 to {MAX_DICE}", position)
    return count
