"""The sum that is left after keep and drop."""

from collections.abc import Iterable
from math import comb
from typing import cast

from ..arithmetic import Number, checked
from ..modifiers import Modifiers
from .budget import product_cost
from .distribution import Distribution
from .sums import Numbers, by_outcome, is_dense, repeat, slot_width, unpack

Hand = tuple[Number, ...]
Hands = Distribution[Hand]
# What is sure to be kept, already summed, and the values whose fate is still open, from low to high.
_Standing = tuple[Number, Hand]

_STEP_COST = 0.5
_MERGE_COST = 1.5
_MERGE_COST_PER_VALUE = 0.1


def scored(values: Numbers, modifiers: Modifiers) -> Numbers:
    return values.map(modifiers.score, values.cost_each() * 2) if modifiers.success else values


def singly(numbers: Numbers) -> Hands:
    return numbers.map(lambda value: (value,), numbers.cost_each())


def kept_of_alike(one: Numbers, count: int, modifiers: Modifiers) -> Numbers:
    """For `count` dice that each have the distribution `one`."""
    kept = modifiers.kept(count)
    if len(kept) == count:
        return repeat(scored(one, modifiers), count)
    one.budget.spend(len(one.weights) * one.cost_each() * 2)
    # Dice are dealt from the end that is nearer to the kept ones, since those beyond them need no telling apart.
    from_top = count - kept.start < kept.stop
    values = sorted(one.weights, reverse=from_top)
    places = range(count - kept.stop, count - kept.start) if from_top else kept
    if places == range(1):
        return scored(_first_of(one, values, count), modifiers)
    scores = list(map(modifiers.score, values))
    if not is_dense(scores):
        return kept_of_any([singly(one)] * count, modifiers)
    return _deal(one, [one.weights[value] for value in values], cast("list[int]", scores), count, places)


def _first_of(one: Numbers, values: list[Number], count: int) -> Numbers:
    """The best or worst die alone. It shows a value when all dice show that or a later one, but not all a later one."""
    bits = one.out_of.bit_length() * count
    one.budget.spend(len(values) * (_STEP_COST + product_cost(bits, bits)))
    weights, later, all_later = {}, 0, 0
    for value in reversed(values):
        later += one.weights[value]
        all_from_here = later**count
        weights[value], all_later = all_from_here - all_later, all_from_here
    return Distribution(weights, one.out_of**count, one.budget)


def _deal(one: Numbers, weights: list[int], scores: list[int], count: int, places: range) -> Numbers:
    """Go through the values in order, choosing how many of the remaining dice show each.

    `dealt[n]` is the packed polynomial (see `sums`) of the kept sum when the first n places are taken.
    """
    lowest, end = min(scores), places.stop
    if not places:
        return Distribution({0: sum(weights) ** count}, one.out_of**count, one.budget)
    bits, slots = one.out_of.bit_length() * count, (max(scores) - lowest) * len(places) + 1
    steps = len(weights) * end * (end + 3) / 2
    one.budget.spend(slots + steps * (_STEP_COST + product_cost(slots * bits / 3, bits / 4) + product_cost(bits, bits)))
    out_of = one.out_of**count
    width = slot_width(out_of)
    kept_among = [max(0, taken - places.start) for taken in range(end + 1)]
    dealt, done, later = [1] + [0] * (end - 1), 0, sum(weights)
    for weight, score in zip(weights, scores, strict=True):
        shift = (score - lowest) * width * 8
        later -= weight
        for taken in reversed(range(end)):
            if not (sums := dealt[taken]):
                continue
            free = count - taken
            # Take away the ways that leave a kept place empty, and what remains are those that fill them all.
            filling = (weight + later) ** free - later**free
            for more in range(1, end - taken):
                ways = comb(free, more) * weight**more
                filling -= ways * later ** (free - more)
                dealt[taken + more] += sums * ways << shift * (kept_among[taken + more] - kept_among[taken])
            done += sums * filling << shift * (kept_among[end] - kept_among[taken])
    return Distribution(by_outcome(unpack(done, width), lowest * len(places)), out_of, one.budget)


def kept_of_any(sources: list[Hands], modifiers: Modifiers) -> Numbers:
    """For unlike sources, each of which adds one value or more to the pool."""
    standings: Distribution[_Standing] = sources[0].certain((0, ()))

    def merge(standing: _Standing, hand: Hand) -> _Standing:
        return _trim(standing[0], sorted(standing[1] + hand), modifiers)

    for source in sources:
        cost = _merge_cost((values for _, values in standings.weights), source)
        standings = standings.combine(source, merge, cost)
    return standings.map(lambda standing: checked(standing[0] + kept_sum(standing[1], modifiers)), 5)


def kept_sum(ascending: Hand, modifiers: Modifiers) -> Number:
    return checked(sum(modifiers.score(ascending[rank]) for rank in modifiers.kept(len(ascending))))


def _merge_cost(held: Iterable[Hand], source: Hands) -> float:
    values = max(map(len, held), default=0) + max(map(len, source.weights), default=0)
    whole = all(isinstance(value, int) for hand in source.weights for value in hand)
    return (_MERGE_COST + values * _MERGE_COST_PER_VALUE) * (1 if whole else 8)


def _trim(banked: Number, values: list[Number], modifiers: Modifiers) -> _Standing:
    """Forget what later values cannot change, so that many pools come to the same standing."""
    high, low = modifiers.keep_high, modifiers.keep_low
    if high and not low and not modifiers.drop_low:
        values = values[-high:]
    elif low and not high and not modifiers.drop_high:
        values = values[:low]
    elif not high and not low:
        safe = slice(modifiers.drop_low, max(0, len(values) - modifiers.drop_high))
        banked += sum(map(modifiers.score, values[safe]))
        del values[safe]
    return banked, tuple(values)
