"""The sum that is left after keep and drop."""

from collections.abc import Iterable
from math import comb
from typing import cast

from ..arithmetic import Number, checked
from ..modifiers import Modifiers
from .budget import product_cost
from .distribution import Distribution
from .sums import BITS_IN_BYTE, Numbers, by_outcome, is_dense, repeat, slot_width, unpack

# The values of some dice, or of some parts of a group.
Hand = tuple[Number, ...]
Hands = Distribution[Hand]
# What is sure to be kept, already summed, and the values whose fate is still open, from low to high.
_Standing = tuple[Number, Hand]

_ROUND_COST = 0.5
_MERGE_COST = 1.5
_MERGE_COST_PER_VALUE = 0.1
_FRACTION_SLOWDOWN = 8
_SETTLE_COST = 5


def scored(values: Numbers, modifiers: Modifiers) -> Numbers:
    """What each value adds to the total."""
    if not modifiers.success:
        return values
    return values.map(modifiers.score, values.cost_each() * 2)


def singly(numbers: Numbers) -> Hands:
    """Each number as a hand of one."""
    return numbers.map(lambda value: (value,), numbers.cost_each())


def kept_of_alike(one: Numbers, count: int, modifiers: Modifiers) -> Numbers:
    """The kept sum of `count` dice that each have the distribution `one`."""
    kept = modifiers.kept(count)
    if len(kept) == count:
        return repeat(scored(one, modifiers), count)
    one.budget.spend(len(one.weights) * one.cost_each() * 2)
    # Dice are dealt from the end that is nearer to the kept ones, since those beyond them need no telling apart.
    from_top = count - kept.start < kept.stop
    values = sorted(one.weights, reverse=from_top)
    if from_top:
        kept = range(count - kept.stop, count - kept.start)
    if kept == range(1):
        first = _first_of(one, values, count)
        return scored(first, modifiers)
    scores = list(map(modifiers.score, values))
    if not is_dense(scores):
        return kept_of_any([singly(one)] * count, modifiers)
    weights = [one.weights[value] for value in values]
    whole_scores = cast("list[int]", scores)
    return _deal(one, weights, whole_scores, count, kept)


def _first_of(one: Numbers, values: list[Number], count: int) -> Numbers:
    """The best or worst die alone. It shows a value when all dice show that or a later one, but not all a later one."""
    bits = one.out_of.bit_length() * count
    value_cost = _ROUND_COST + product_cost(bits, bits)
    one.budget.spend(len(values) * value_cost)
    weights = {}
    from_here = 0
    all_later = 0
    for value in reversed(values):
        from_here += one.weights[value]
        all_from_here = from_here**count
        weights[value] = all_from_here - all_later
        all_later = all_from_here
    return Distribution(weights, one.out_of**count, one.budget)


def _deal(one: Numbers, weights: list[int], scores: list[int], count: int, kept: range) -> Numbers:
    """The sum of the `kept` ranks. `weights` and `scores` are those of the values of `one`, in the order of rank."""
    if not kept:
        followed = sum(weights) ** count
        return Distribution({0: followed}, one.out_of**count, one.budget)
    lowest = min(scores)
    offsets = [score - lowest for score in scores]
    bits = one.out_of.bit_length() * count
    one.budget.spend(_deal_cost(offsets, bits, kept))
    out_of = one.out_of**count
    width = slot_width(out_of)
    packed = _packed_kept_sums(weights, offsets, count, kept, width)
    sum_weights = unpack(packed, width)
    lowest_sum = lowest * len(kept)
    return Distribution(by_outcome(sum_weights, lowest_sum), out_of, one.budget)


def _deal_cost(offsets: list[int], bits: int, kept: range) -> float:
    slots = max(offsets) * len(kept) + 1
    rounds = len(offsets) * kept.stop * (kept.stop + 3) / 2
    # Both factors grow as the deal goes on, so each is charged a share of its final length.
    polynomial_cost = product_cost(slots * bits / 3, bits / 4)
    round_cost = _ROUND_COST + polynomial_cost + product_cost(bits, bits)
    return slots + rounds * round_cost


def _packed_kept_sums(weights: list[int], offsets: list[int], count: int, kept: range, width: int) -> int:
    """Go through the values in order, choosing how many of the remaining dice show each.

    `offsets` say how far each value scores above the lowest. `dealt[n]` is the packed polynomial (see `sums`) of the
    kept sum when the first n ranks are taken, and `done` is that of the deals that have taken every kept rank.
    """
    end = kept.stop
    slot_bits = width * BITS_IN_BYTE
    kept_among = [max(0, taken - kept.start) for taken in range(end + 1)]
    dealt = [0] * end
    dealt[0] = 1
    done = 0
    later = sum(weights)
    for weight, offset in zip(weights, offsets, strict=True):
        shift_per_die = offset * slot_bits
        later -= weight
        for taken in reversed(range(end)):
            sums = dealt[taken]
            if not sums:
                continue
            free = count - taken
            kept_before = kept_among[taken]
            # Take away the ways that leave a kept rank empty, and what remains are those that fill them all.
            filling_ways = (weight + later) ** free - later**free
            for more in range(1, end - taken):
                ways = comb(free, more) * weight**more
                filling_ways -= ways * later ** (free - more)
                now_taken = taken + more
                newly_kept = kept_among[now_taken] - kept_before
                dealt[now_taken] += (sums * ways) << (shift_per_die * newly_kept)
            newly_kept = kept_among[end] - kept_before
            done += (sums * filling_ways) << (shift_per_die * newly_kept)
    return done


def kept_of_any(sources: list[Hands], modifiers: Modifiers) -> Numbers:
    """The kept sum of unlike sources, each of which adds one value or more to the pool."""

    def merge(standing: _Standing, hand: Hand) -> _Standing:
        banked, undecided = standing
        return _trim(banked, sorted(undecided + hand), modifiers)

    def settle(standing: _Standing) -> Number:
        banked, undecided = standing
        return checked(banked + kept_sum(undecided, modifiers))

    nothing_yet: _Standing = (0, ())
    standings = sources[0].certain(nothing_yet)
    for source in sources:
        held = (undecided for _, undecided in standings.weights)
        cost = _merge_cost(held, source)
        standings = standings.combine(source, merge, cost)
    return standings.map(settle, _SETTLE_COST)


def kept_sum(ascending: Hand, modifiers: Modifiers) -> Number:
    """The total of one pool after keep and drop."""
    kept = modifiers.kept(len(ascending))
    kept_values = ascending[kept.start : kept.stop]
    scores = map(modifiers.score, kept_values)
    return checked(sum(scores))


def longest(hands: Iterable[Hand]) -> int:
    """The most values in any of these hands."""
    return max(map(len, hands), default=0)


def _merge_cost(held: Iterable[Hand], source: Hands) -> float:
    values = longest(held) + longest(source.weights)
    cost = _MERGE_COST + values * _MERGE_COST_PER_VALUE
    if _all_whole(source.weights):
        return cost
    return cost * _FRACTION_SLOWDOWN


def _all_whole(hands: Iterable[Hand]) -> bool:
    for hand in hands:
        for value in hand:
            if not isinstance(value, int):
                return False
    return True


def _trim(banked: Number, values: list[Number], modifiers: Modifiers) -> _Standing:
    """Forget what later values cannot change, so that many pools come to the same standing."""
    high = modifiers.keep_high
    low = modifiers.keep_low
    if high and not low and not modifiers.drop_low:
        values = values[-high:]
    elif low and not high and not modifiers.drop_high:
        values = values[:low]
    elif not high and not low:
        safe_end = max(0, len(values) - modifiers.drop_high)
        safe = slice(modifiers.drop_low, safe_end)
        banked += sum(map(modifiers.score, values[safe]))
        del values[safe]
    return banked, tuple(values)
