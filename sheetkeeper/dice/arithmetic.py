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


def calculate(symbol: str, position: int | None, *operands: Number) -> Number:
    """Apply an operator or function, or say why it has no result."""
    try:
        return _simplest(_OPERATIONS[symbol](*operands))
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
    return number.numerator if number.denominator == 1 else number


def plain(number: Number) -> int | float:
    """A number as callers and JSON want it."""
    if isinstance(number, int | float):
        return number
    return number.numerator if number.denominator == 1 else float(number)


def as_total(number: Number) -> Exact:
    """Round to the two decimals of a final total."""
    if isinstance(number, int):
        return number
    return exact(Fraction(_round(exact(number) * 100), 100))


def number_text(number: Number) -> str:
    """The shortest decimal that is exactly this number, or `a/b` if there is none."""
    if isinstance(number, int):
        return str(number)
    number = exact(number)
    places = number.denominator.bit_length()
    scaled = abs(number) * 10**places
    if scaled.denominator != 1:
        return str(number)
    whole, decimals = divmod(scaled.numerator, 10**places)
    return f"{'-' if number < 0 else ''}{whole}.{decimals:0{places}}".rstrip("0").rstrip(".")


def _simplest(number: Number) -> Number:
    if not -_TOO_LARGE < number < _TOO_LARGE:
        raise OverflowError
    if isinstance(number, int):
        return number
    if isinstance(number, float):
        return int(number) if number.is_integer() and abs(number) < _FLOAT_WHOLE_LIMIT else number
    # 1.01^100 is a small number with a very long fraction.
    return exact(number) if number.denominator < _TOO_LARGE else float(number)


def _divide(left: Number, right: Number) -> Number:
    return Fraction(left, right) if isinstance(left, int) and isinstance(right, int) else left / right


def _power(base: Number, exponent: Number) -> Number:
    if base == 0 and exponent < 0:
        raise ZeroDivisionError
    if isinstance(exponent, int) and not isinstance(base, float):
        digits = abs(exponent) * math.log10(max(abs(base.numerator), base.denominator))
        if digits <= MAX_DIGITS:
            return Fraction(base) ** exponent
    return math.pow(base, exponent)


def _forgiven(number: Number) -> Number:
    """Snap a float that only just misses a whole or a half, so that `floor(64^(1/3))` is 4."""
    if isinstance(number, float):
        nearest = round(number * 2) / 2
        if abs(number - nearest) <= _FLOAT_SLACK * max(1, abs(nearest)):
            return nearest
    return number


def _sign(number: Number) -> int:
    return (number > 0) - (number < 0)


def _round(number: Number) -> int:
    """Halves go away from zero, unlike Python's."""
    sign = _sign(number)
    return sign * ((math.floor(sign * _forgiven(number) * 2) + 1) // 2)


ONE_ARGUMENT: dict[str, Callable[..., Number]] = {
    "abs": abs,
    "ceil": lambda number: math.ceil(_forgiven(number)),
    "cos": math.cos,
    "exp": math.exp,
    "floor": lambda number: math.floor(_forgiven(number)),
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
