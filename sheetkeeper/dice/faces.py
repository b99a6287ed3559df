"""The kinds of dice."""

import math
from collections.abc import Sequence

from .arithmetic import Number
from .errors import MAX_SIDES, DiceError


class Faces:
    """A kind of die: what follows the `d`, and its equally likely sides from bottom to top."""

    __slots__ = ("bottom", "name", "sides", "top")

    def __init__(self, name: str, sides: Sequence[int]) -> None:
        self.name = name
        self.sides = sides
        self.bottom = sides[0]
        self.top = sides[-1]

    @property
    def distinct(self) -> int:
        """How many different faces the die has."""
        return self.top - self.bottom + 1


def numbered(sides: Number, position: int) -> Faces:
    """An ordinary die. A fractional number of sides is cut down."""
    top = math.floor(sides)
    if not 1 <= top <= MAX_SIDES:
        raise DiceError(f"a die cannot have {top:,} sides; give it 1 to {MAX_SIDES:,}", position)
    return Faces(str(top), range(1, top + 1))


# By their spelling in lower case.
SPECIAL = {
    "f.1": Faces("F.1", (-1, 0, 0, 0, 0, 1)),
    "f.2": Faces("F.2", (-1, 0, 1)),
    "f": Faces("F", (-1, 0, 1)),
    "%": Faces("%", range(1, 101)),
}
