"""Sums of independent outcomes.

A distribution of whole numbers is a polynomial, with a weight for each coefficient, and adding two is multiplying
them. Packed into one big integer with a slot for each coefficient, that is a single multiplication.
"""

from operator import mul
from typing import cast

from ..arithmetic import Number, calculate
from .budget import Budget, product_cost
from .distribution import Distribution

Numbers = Distribution[Number]
# The lowest outcome, and the weights from there up.
_Polynomial = tuple[int, list[int]]

_SLOT_COST = 0.4
_TERM_COST = 0.12
_PAIR_COST = 0.6
# Beyond this many slots for each outcome, a polynomial is mostly zeros.
_MAX_SPARSENESS = 16
BITS_IN_BYTE = 8


def add(left: Numbers, right: Numbers) -> Numbers:
    """The sum of an outcome of each."""
    if len(right.weights) == 1 and right.is_whole() and left.is_whole():
        return _add_constant(left, right)
    left_polynomial = _polynomial(left)
    right_polynomial = _polynomial(right)
    if left_polynomial is None or right_polynomial is None:
        return _add_each_pair(left, right)
    left_lowest, left_weights = left_polynomial
    right_lowest, right_weights = right_polynomial
    out_of = left.out_of * right.out_of
    weights = _multiply(left_weights, right_weights, slot_width(out_of), left.budget)
    return Distribution(by_outcome(weights, left_lowest + right_lowest), out_of, left.budget)


def _add_constant(numbers: Numbers, constant: Numbers) -> Numbers:
    [(shift, scale)] = constant.weights.items()
    outcome_cost = _SLOT_COST + product_cost(numbers.out_of.bit_length(), scale.bit_length())
    numbers.budget.spend(len(numbers.weights) * outcome_cost)
    shifted = {outcome + shift: weight * scale for outcome, weight in numbers.weights.items()}
    return Distribution(shifted, numbers.out_of * constant.out_of, numbers.budget)


def _add_each_pair(left: Numbers, right: Numbers) -> Numbers:
    cost = _PAIR_COST + max(left.cost_each(), right.cost_each())
    return left.combine(right, _plus, cost)


def _plus(left: Number, right: Number) -> Number:
    return calculate("+", None, left, right)


def _multiply(left: list[int], right: list[int], width: int, budget: Budget) -> list[int]:
    """The coefficients of the product of two polynomials, each of which must fit in `width` bytes."""
    slots = len(left) + len(right) - 1
    slot_bits = width * BITS_IN_BYTE
    packing_cost = 2 * slots * _SLOT_COST
    multiplying_cost = product_cost(len(left) * slot_bits, len(right) * slot_bits)
    budget.spend(packing_cost + multiplying_cost)
    product = _pack(left, width) * _pack(right, width)
    return unpack(product, width)


def repeat(one: Numbers, times: int) -> Numbers:
    """The sum of `times` independent copies."""
    if times == 0:
        return one.certain(0)
    if times == 1:
        return one
    polynomial = _polynomial(one)
    if polynomial is None:
        return _repeat_by_adding(one, times)
    return _repeat_by_power(one, polynomial, times)


def _repeat_by_adding(one: Numbers, times: int) -> Numbers:
    result = one
    for _ in range(times - 1):
        result = add(result, one)
    return result


def _repeat_by_power(one: Numbers, polynomial: _Polynomial, times: int) -> Numbers:
    """Raise the polynomial of `one` to a power, in whichever of two ways costs less."""
    lowest, coefficients = polynomial
    bits_of_one = one.out_of.bit_length()
    bits = bits_of_one * times
    slots = (len(coefficients) - 1) * times + 1
    half_packed_bits = slots * bits / 2
    packed_cost = product_cost(half_packed_bits, half_packed_bits)
    term_cost = _TERM_COST + product_cost(bits, bits_of_one)
    recurrence_cost = slots * (1 + len(coefficients) * term_cost)
    one.budget.spend(slots * _SLOT_COST + min(packed_cost, recurrence_cost))
    out_of = one.out_of**times
    if packed_cost < recurrence_cost:
        width = slot_width(out_of)
        power = _pack(coefficients, width) ** times
        weights = unpack(power, width)
    else:
        weights = _power_by_recurrence(coefficients, times)
    return Distribution(by_outcome(weights, lowest * times), out_of, one.budget)


def slot_width(out_of: int) -> int:
    """The bytes that hold any weight up to `out_of`."""
    return out_of.bit_length() // BITS_IN_BYTE + 1


def unpack(packed: int, width: int) -> list[int]:
    """The coefficients of a polynomial that is packed in slots of `width` bytes."""
    length = packed.bit_length() // BITS_IN_BYTE + 1
    data = packed.to_bytes(length, "little")
    starts = range(0, length, width)
    return [int.from_bytes(data[start : start + width], "little") for start in starts]


def by_outcome(weights: list[int], lowest: int) -> dict[Number, int]:
    """The weights of the outcomes from `lowest` up, without those that cannot happen."""
    return {outcome: weight for outcome, weight in enumerate(weights, lowest) if weight}


def is_dense(outcomes: list[Number]) -> bool:
    """Whether these are whole numbers that lie close enough together to be worth a polynomial."""
    types = set(map(type, outcomes))
    if types != {int}:
        return False
    spread = max(outcomes) - min(outcomes)
    return spread < _MAX_SPARSENESS * len(outcomes)


def _polynomial(numbers: Numbers) -> _Polynomial | None:
    """The distribution as a polynomial, if it is dense enough to be worth one."""
    if not is_dense(list(numbers.weights)):
        return None
    weights = cast("dict[int, int]", numbers.weights)
    lowest = min(weights)
    highest = max(weights)
    coefficients = [weights.get(outcome, 0) for outcome in range(lowest, highest + 1)]
    return lowest, coefficients


def _pack(coefficients: list[int], width: int) -> int:
    slots = [weight.to_bytes(width, "little") for weight in coefficients]
    return int.from_bytes(b"".join(slots), "little")


def _power_by_recurrence(base: list[int], exponent: int) -> list[int]:
    """Each coefficient from the few before it, which beats packing for many small dice.

    If q = p^n then p q' = n p' q, and comparing coefficients gives k p[0] q[k] = sum of ((n+1)j - k) p[j] q[k-j].
    """
    first = base[0]
    rest = base[1:]
    stride = exponent + 1
    end = stride * len(base)
    degree = len(rest) * exponent
    power = [first**exponent]
    for k in range(1, degree + 1):
        multipliers = range(stride - k, end - k, stride)  # (n+1)j - k, for j from 1 up
        factors = map(mul, multipliers, rest)
        terms = map(mul, factors, reversed(power))
        power.append(sum(terms) // (k * first))
    return power
