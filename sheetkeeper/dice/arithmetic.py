"""The notation's operators and functions. Numbers stay exact until a root, logarithm or angle forces a float."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction

from .errors import MAX_DIGITS, DiceError

Exact = int | Fraction
Number = int | Fraction | float

_TOO_LARGE = 10**MAX_DIGITS
_FLOAT_SLACK = 1e-13
_FLOAT_WHOLE_LIMIT = 2**53
_HUNDREDTHS_IN_ONE = 100


def calculate(symbol: str, position: int | None, *operands: Number) -> Number:
    """Apply an operator or function, or say why it has no result."""
    try:
        result = _OPERATIONS[symbol](*operands)
        return _simplest(result)
    except ZeroDivisionError:
        problem = "this can divide by zero; use a divisor that is never 0"
    except OverflowError:
        problem = f"the result passes the limit of {MAX_DIGITS} digits; use smaller numbers"
    except ValueError:
        shown = " and ".join(f"{float(operand):g}" for operand in operands)
        problem = f"'{symbol}' has no real result for {shown}; keep its input above 0"
    raise DiceError(problem, position)


def checked(number: Number, position: int | None = None) -> Number:
    """Hold a number that did not come from `calculate` to the same limit."""
    return calculate("+", position, number, 0)


def exact(number: Number) -> Exact:
    """A float as the decimal that it prints as, and a whole number as an int."""
    if isinstance(number, float):
        number = Fraction(repr(number))
    if number.denominator == 1:
        return number.numerator
    return number


def plain(number: Number) -> int | float:
    """A number as callers and JSON want it."""
    if isinstance(number, int | float):
        return number
    if number.denominator == 1:
        return number.numerator
    return float(number)


def as_total(number: Number) -> Exact:
    """Round to the two decimals of a final total."""
    if isinstance(number, int):
        return number
    hundredths = _round(exact(number) * _HUNDREDTHS_IN_ONE)
    return exact(Fraction(hundredths, _HUNDREDTHS_IN_ONE))


def number_text(number: Number) -> str:
    """The shortest decimal that is exactly this number, or `a/b` if there is none."""
    if isinstance(number, int):
        return str(number)
    number = exact(number)
    # A decimal that ends at all has no more digits than its denominator has bits.
    digits = number.denominator.bit_length()
    scale = 10**digits
    scaled = abs(number) * scale
    if scaled.denominator != 1:
        return str(number)
    whole, decimals = divmod(scaled.numerator, scale)
    sign = "-" if number < 0 else ""
    padded = f"{sign}{whole}.{decimals:0{digits}}"
    return padded.rstrip("0").rstrip(".")


def _simplest(number: Number) -> Number:
    """The number as the simplest type that holds it. Raises OverflowError past the limit on digits."""
    if not -_TOO_LARGE < number < _TOO_LARGE:
        raise OverflowError
    if isinstance(number, int):
        return number
    if isinstance(number, float):
        if number.is_integer() and abs(number) < _FLOAT_WHOLE_LIMIT:
            return int(number)
        return number
    # 1.01^100 is a small number with a very long fraction.
    if number.denominator >= _TOO_LARGE:
        return float(number)
    return exact(number)


def _divide(left: Number, right: Number) -> Number:
    if isinstance(left, int) and isinstance(right, int):
        return Fraction(left, right)
    return left / right


def _power(base: Number, exponent: Number) -> Number:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    if isinstance(exponent, int) and not isinstance(base, float):
        largest = max(abs(base.numerator), base.denominator)
        digits = abs(exponent) * math.log10(largest)
        if digits <= MAX_DIGITS:
            return Fraction(base) ** exponent
    return math.pow(base, exponent)


def _forgiven(number: Number) -> Number:
    """Snap a float that only just misses a whole or a half, so that `floor(64^(1/3))` is 4."""
    if isinstance(number, float):
        nearest = round(number * 2) / 2
        slack = _FLOAT_SLACK * max(1, abs(nearest))
        if abs(number - nearest) <= slack:
            return nearest
    return number


def _sign(number: Number) -> int:
    if number > 0:
        return 1
    if number < 0:
        return -1
    return 0


def _round(number: Number) -> int:
    """The nearest whole number. Halves go away from zero, unlike Python's."""
    sign = _sign(number)
    size = sign * _forgiven(number)
    halves = math.floor(size * 2)
    rounded_size = (halves + 1) // 2
    return sign * rounded_size


def _ceil(number: Number) -> int:
    return math.ceil(_forgiven(number))


def _floor(number: Number) -> int:
    return math.floor(_forgiven(number))


ONE_ARGUMENT: dict[str, Callable[..., Number]] = {
    "abs": abs,
    "ceil": _ceil,
    "cos": math.cos,
    "exp": math.exp,
    "floor": _floor,
    "log": math.log,
    "round": _round,
    "sign": _sign,
    "sin": math.sin,
    "sqrt": math.sqrt,
    "tan": math.tan,
}
FUNCTIONS: dict[str, Callable[..., Number]] = {**ONE_ARGUMENT, "max": max, "min": min, "pow": _power}
_OPERATIONS: dict[str, Callable[..., Number]] = {
    **FUNCTIONS,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": operator.mod,
    "^": _power,
    "negate": operator.neg,
}
