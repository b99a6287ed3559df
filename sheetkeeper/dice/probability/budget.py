"""Decides when exact odds are too much work.

Each calculation declares its cost before it runs, in rough microseconds, so the same notation gets the same answer on
an idle machine and a busy one. The clock is only a backstop for a machine far slower than the costs assume.
"""

from time import monotonic

_MICROSECONDS_IN_SECOND = 1e6
_CLOCK_SLACK = 1.3
# Short budgets are mostly scheduling noise, which should not turn small exact odds into an estimate.
_CLOCK_GRACE_SECONDS = 0.05
_DIGIT_BITS = 30
_DIGIT_PRODUCT_COST = 0.001
# Python multiplies digit by digit up to this many digits, and by Karatsuba's method beyond.
_KARATSUBA_DIGITS = 70
# Karatsuba's method takes n^1.585 products of digits, so n^0.585 for each digit.
_KARATSUBA_EXPONENT = 0.585
_FRACTION_COST = 2
_FRACTION_COST_PER_DIGIT = 0.25


class TooMuchWork(Exception):
    """The budget has run out."""


class Budget:
    """The cost that may still be spent."""

    def __init__(self, seconds: float) -> None:
        self.whole = seconds * _MICROSECONDS_IN_SECOND
        self._left = self.whole
        self._deadline = monotonic() + seconds * _CLOCK_SLACK + _CLOCK_GRACE_SECONDS

    @property
    def spent(self) -> float:
        """All that has been declared, with the last piece even if that was refused."""
        return self.whole - self._left

    def spend(self, cost: float) -> None:
        self._left -= cost
        if self._left < 0 or monotonic() > self._deadline:
            raise TooMuchWork


def product_cost(bits: float, other_bits: float) -> float:
    """The cost of multiplying integers of these lengths."""
    if bits > other_bits:
        short = other_bits / _DIGIT_BITS + 1
        long = bits / _DIGIT_BITS + 1
    else:
        short = bits / _DIGIT_BITS + 1
        long = other_bits / _DIGIT_BITS + 1
    if short > _KARATSUBA_DIGITS:
        short = _KARATSUBA_DIGITS * (short / _KARATSUBA_DIGITS) ** _KARATSUBA_EXPONENT
    return (short + 1) * long * _DIGIT_PRODUCT_COST


def fraction_cost(denominator: int) -> float:
    """The cost of reducing a fraction with this denominator."""
    digits = denominator.bit_length() / _DIGIT_BITS
    division_cost = digits**2 * _DIGIT_PRODUCT_COST * 2
    return _FRACTION_COST + digits * _FRACTION_COST_PER_DIGIT + division_cost
