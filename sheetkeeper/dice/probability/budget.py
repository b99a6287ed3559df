"""Decides when exact odds are too much work.

Each step declares its cost before it runs, in rough microseconds, so the same notation gets the same answer on an idle
machine and a busy one. The clock is only a backstop for a machine far slower than the costs assume.
"""

from time import monotonic

_CLOCK_SLACK = 1.3
# Short budgets are mostly scheduling noise, which should not turn small exact odds into an estimate.
_CLOCK_GRACE_SECONDS = 0.05
_DIGIT_BITS = 30
_DIGIT_PRODUCT_COST = 0.001
# Python multiplies digit by digit up to this many digits, and by Karatsuba's method beyond.
_KARATSUBA_DIGITS = 70


class TooMuchWork(Exception):
    pass


class Budget:
    def __init__(self, seconds: float) -> None:
        self._left = seconds * 1e6
        self._deadline = monotonic() + seconds * _CLOCK_SLACK + _CLOCK_GRACE_SECONDS

    def spend(self, cost: float) -> None:
        self._left -= cost
        if self._left < 0 or monotonic() > self._deadline:
            raise TooMuchWork


def product_cost(bits: float, other_bits: float) -> float:
    """The cost of multiplying integers of these lengths."""
    short, long = min(bits, other_bits) / _DIGIT_BITS + 1, max(bits, other_bits) / _DIGIT_BITS + 1
    if short > _KARATSUBA_DIGITS:
        short = _KARATSUBA_DIGITS * (short / _KARATSUBA_DIGITS) ** 0.585
    return (short + 1) * long * _DIGIT_PRODUCT_COST


def fraction_cost(denominator: int) -> float:
    """The cost of reducing a fraction with this denominator."""
    digits = denominator.bit_length() / _DIGIT_BITS
    return 2 + digits * 0.25 + digits**2 * _DIGIT_PRODUCT_COST * 2
