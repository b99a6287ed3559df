"""`odds` and what it gives back."""

import math
from collections.abc import Mapping
from fractions import Fraction

from .arithmetic import Exact, Number, plain
from .errors import DiceError
from .parser import parse
from .substitution import Values, fill

_STANDARD_ERRORS_FOR_95_PERCENT = 1.96


class Odds:
    """The chance of each total. The chances and `left_out` add up to 1.

    `depth` is how many times each die's explosions were followed, or None if nothing was cut off. An estimate
    (`exact` is False) counts `samples` rolls, and its `lowest` and `highest` are only those that came up.
    """

    def __init__(self, notation: str, weights: Mapping[Exact, int], out_of: int, depth: int, samples: int) -> None:
        self._weights = sorted(weights.items())
        self._out_of = out_of
        self._followed = sum(weights.values())
        self.notation = notation
        self.samples = samples
        self.exact = not samples
        self.depth = depth if self._followed < out_of else None
        self.lowest = plain(self._weights[0][0])
        self.highest = plain(self._weights[-1][0])

    @property
    def left_out(self) -> Fraction:
        return Fraction(self._out_of - self._followed, self._out_of)

    @property
    def margin(self) -> float:
        """How far any one estimated chance may be off, 19 times in 20. It is that of an even chance, the widest."""
        return 0.0 if self.exact else _STANDARD_ERRORS_FOR_95_PERCENT * 0.5 / math.sqrt(self.samples)

    @property
    def mean(self) -> Fraction:
        """The mean of the rolls that were followed."""
        return Fraction(sum(total * weight for total, weight in self._weights), self._followed)

    def at_least(self, number: Number) -> Fraction:
        least = plain(number)
        return Fraction(sum(weight for total, weight in self._weights if plain(total) >= least), self._out_of)

    def items(self) -> list[tuple[int | float, Fraction]]:
        """Each total with its chance, from the lowest up."""
        return [(plain(total), Fraction(weight, self._out_of)) for total, weight in self._weights]

    def __repr__(self) -> str:
        return f"<Odds of {self.notation}: {self.lowest} to {self.highest}, {'exact' if self.exact else 'estimated'}>"


def odds(notation: str, *, values: Values | None = None, depth: int = 9, seconds: float = 1.0) -> Odds:
    """Exact odds if they take at most about `seconds`, or else an estimate. Neither runs past about twice that."""
    from .probability import totals  # A plain roll should not pay to import this.

    if depth < 0:
        raise DiceError("explosions cannot be followed to a negative depth; give 0 or more")
    filled = fill(notation, values)
    try:
        weights, out_of, samples = totals(parse(filled), depth, seconds)
    except DiceError as error:
        raise (error if filled == notation else error.within(filled)) from None
    return Odds(filled, weights, out_of, depth, samples)
