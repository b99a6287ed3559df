"""Sums of independent outcomes.

A distribution of whole numbers is a polynomial, with a weight for each coefficient, and adding two is multiplying
them. Packed into one big integer with a slot for each coefficient, that is a single multiplication.
"""

from operator import mul
from typing import cast

from ..arithmetic import Number, calculate
from .budget import product_cost
from .distribution import Distribution

Numbers = Distribution[Number]

_SLOT_COST = 0.4
_TERM_COST = 0.12
# Beyond this many slots for each outcome, a polynomial is mostly zeros.
_MAX_SPARSENESS = 16


def add(left: Numbers, right: Numbers) -> Numbers:
    if len(right.weights) == 1 and right.is_whole() and left.is_whole():
        [(shift, scale)] = right.weights.items()
        left.budget.spend(len(left.weights) * (_SLOT_COST + product_cost(left.out_of.bit_length(), scale.bit_length())))
        shifted = {outcome + shift: weight * scale for outcome, weight in left.weights.items()}
        return Distribution(shifted, left.out_of * right.out_of, left.budget)
    first, second = _polynomial(left), _polynomial(right)
    if first is None or second is None:
        cost = 0.6 + max(left.cost_each(), right.cost_each())
        return left.combine(right, lambda a, b: calculate("+", None, a, b), cost)
    out_of = left.out_of * right.out_of
    width, slots = slot_width(out_of), len(first[1]) + len(second[1]) - 1
    left.budget.spend(2 * slots * _SLOT_COST + product_cost(len(first[1]) * width * 8, len(second[1]) * width * 8))
    weights = unpack(_pack(first[1], width) * _pack(second[1], width), width)
    return Distribution(by_outcome(weights, first[0] + second[0]), out_of, left.budget)


def repeat(one: Numbers, times: int) -> Numbers:
    """The sum of `times` independent copies."""
    if times <= 1:
        return one if times else one.certain(0)
    polynomial = _polynomial(one)
    if polynomial is None:
        result = one
        for _ in range(times - 1):
            result = add(result, one)
        return result
    lowest, coefficients = polynomial
    bits, slots = one.out_of.bit_length() * times, (len(coefficients) - 1) * times + 1
    packed_cost = product_cost(slots * bits / 2, slots * bits / 2)
    recurrence_cost = slots * (1 + len(coefficients) * (_TERM_COST + product_cost(bits, bits / times)))
    one.budget.spend(slots * _SLOT_COST + min(packed_cost, recurrence_cost))
    out_of = one.out_of**times
    if packed_cost < recurrence_cost:
        width = slot_width(out_of)
        weights = unpack(_pack(coefficients, width) ** times, width)
    else:
        weights = _power_by_recurrence(coefficients, times)
    return Distribution(by_outcome(weights, lowest * times), out_of, one.budget)


def slot_width(out_of: int) -> int:
    """The bytes that hold any weight up to `out_of`."""
    return out_of.bit_length() // 8 + 1


def unpack(packed: int, width: int) -> list[int]:
    data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    return [int.from_bytes(data[start : start + width], "little") for start in range(0, len(data), width)]


def by_outcome(weights: list[int], lowest: int) -> dict[Number, int]:
    return {outcome: weight for outcome, weight in enumerate(weights, lowest) if weight}


def is_dense(outcomes: list[Number]) -> bool:
    """Whether these are whole numbers that lie close enough together to be worth a polynomial."""
    return set(map(type, outcomes)) == {int} and max(outcomes) - min(outcomes) < _MAX_SPARSENESS * len(outcomes)


def _polynomial(numbers: Numbers) -> tuple[int, list[int]] | None:
    """The lowest outcome, and the weights from there up."""
    if not is_dense(list(numbers.weights)):
        return None
    weights = cast("dict[int, int]", numbers.weights)
    lowest = min(weights)
    return lowest, [weights.get(outcome, 0) for outcome in range(lowest, max(weights) + 1)]


def _pack(coefficients: list[int], width: int) -> int:
    return int.from_bytes(b"".join([weight.to_bytes(width, "little") for weight in coefficients]), "little")


def _power_by_recurrence(base: list[int], exponent: int) -> list[int]:
    """Each coefficient from the few before it, which beats packing for many small dice.

    If q = p^n then p q' = n p' q, and comparing coefficients gives k p[0] q[k] = sum of ((n+1)j - k) p[j] q[k-j].
    """
    first, rest, step = base[0], base[1:], exponent + 1
    power = [first**exponent]
    for k in range(1, len(rest) * exponent + 1):
        factors = map(mul, range(step - k, step * len(base) - k, step), rest)
        power.append(sum(map(mul, factors, reversed(power))) // (k * first))
    return power
