"""The odds of one dice term, applying its modifiers in the same order as the roller."""

import operator
from collections import Counter
from collections.abc import Callable
from functools import partial

from ..arithmetic import Number
from ..modifiers import Trigger
from ..tree import Dice
from .budget import Budget
from .distribution import A, Distribution
from .keep_drop import Hand, Hands, kept_of_alike, kept_of_any, kept_sum, longest, scored, singly
from .sums import Numbers, add, repeat

_TERM_COST = 10
_TERM_COST_PER_SIDE = 0.2
_CLAMP_COST = 2
_PAIR_COST = 1
_HAND_COST = 2.0
_MERGE_COST_PER_DIE = 0.1
_JOIN_COST_PER_DIE = 0.05
_POOL_SUM_COST = 3
_POOL_SUM_COST_PER_DIE = 0.3


class DiceTerm:
    """The distributions of one dice term. `_fresh` is that of a die just drawn, before any modifier."""

    def __init__(self, dice: Dice, depth: int, budget: Budget) -> None:
        self._dice = dice
        self._modifiers = dice.modifiers
        self._depth = depth
        sides = dice.faces.sides
        budget.spend(_TERM_COST + len(sides) * _TERM_COST_PER_SIDE)
        weights: dict[Number, int] = dict.fromkeys(sides, 1)
        has_repeated_faces = len(weights) < len(sides)
        if has_repeated_faces:
            weights = dict(Counter(sides).items())
        self._fresh = Distribution(weights, len(sides), budget)

    def total(self) -> Numbers:
        """What the whole term adds up to."""
        count = self._dice.count
        modifiers = self._modifiers
        if not count:
            return self._fresh.certain(0)
        if modifiers.unique:
            cost = _POOL_SUM_COST + count * _POOL_SUM_COST_PER_DIE
            return self.pools().map(lambda pool: kept_sum(pool, modifiers), cost)
        if not self._adds_dice():
            return kept_of_alike(self._one_value(), count, modifiers)
        if modifiers.ranks:
            hands = [self.one_hand()] * count
            return kept_of_any(hands, modifiers)
        one_chain = self._exploded(self._scores, add)
        return repeat(one_chain, count)

    def one_hand(self) -> Hands:
        """The values, left to right, that one starting die leaves before they are made unique."""
        if not self._adds_dice():
            return singly(self._one_value())
        return self._exploded(self._hands, _join_hands)

    def pools(self) -> Hands:
        """Every pool that can be left once nothing more is drawn, from low to high."""
        one = self.one_hand()
        unique = self._modifiers.unique
        pools: Hands = one.certain(())
        for size in range(self._dice.count):
            if unique:
                pairs = pools.combine(one, _paired, _PAIR_COST)
                pools = pairs.then(lambda pair: self._add_unique(*pair, unique))
            else:
                cost = _HAND_COST + size * _MERGE_COST_PER_DIE
                pools = pools.combine(one, _merged, cost)
        return pools

    def _adds_dice(self) -> bool:
        """Whether explosions put more dice in the pool, rather than adding to the die that exploded."""
        explode = self._modifiers.explode
        return explode is not None and not explode.compounds

    def _clamped(self) -> Numbers:
        if self._modifiers.minimum is None and self._modifiers.maximum is None:
            return self._fresh
        return self._fresh.map(self._modifiers.clamp, _CLAMP_COST)

    def _one_value(self) -> Numbers:
        """One starting die, when it stays one die."""
        if not self._modifiers.explode:
            return self._rerolled(self._clamped())
        compounded = self._exploded(lambda values: values, add)
        return self._rerolled(compounded)

    def _scores(self, values: Numbers) -> Numbers:
        return scored(self._rerolled(values), self._modifiers)

    def _hands(self, values: Numbers) -> Hands:
        return singly(self._rerolled(values))

    def _exploded(
        self,
        finish: Callable[[Numbers], Distribution[A]],
        join: Callable[[Distribution[A], Distribution[A]], Distribution[A]],
    ) -> Distribution[A]:
        """A whole chain of explosions, built from its far end. `finish` gives each die's share, `join` sums them."""
        trigger = self._modifiers.explode
        assert trigger is not None
        point = trigger.point_on(self._dice.faces)

        def split(faces: Numbers, penalty: int) -> tuple[Distribution[A], Distribution[A]]:
            """The shares of the faces that stop the chain, and of those that carry it on."""
            stopping = faces.where(lambda face: not point.matches(face))
            exploding = faces.where(point.matches)
            stops = finish(_reduced(stopping, penalty))
            goes_on = finish(_reduced(exploding, penalty))
            return stops, goes_on

        first_stops, first_goes_on = split(self._clamped(), 0)
        if not self._depth or not first_goes_on.weights:
            return first_stops
        stops, goes_on = split(self._fresh, trigger.penalty)
        rest = stops
        if goes_on.weights:
            for _ in range(self._depth - 1):
                longer = join(goes_on, rest)
                rest = stops.either(longer)
        exploded = join(first_goes_on, rest)
        return first_stops.either(exploded)

    def _rerolled(self, values: Numbers) -> Numbers:
        trigger = self._modifiers.reroll
        if trigger is None:
            return values
        matches = trigger.point_on(self._dice.faces).matches
        matching = values.where(matches)
        matching_weight = sum(matching.weights.values())
        if not matching_weight:
            return values
        redrawn = self._redrawn(matches, trigger)
        weights = {face: weight * matching_weight for face, weight in redrawn.weights.items()}
        replaced = Distribution(weights, values.out_of * redrawn.out_of, values.budget)
        untouched = values.where(lambda value: not matches(value))
        return untouched.either(replaced)

    def _redrawn(self, unwanted: Callable[[Number], bool], trigger: Trigger) -> Numbers:
        """The face that replaces an unwanted value. Drawing until one is wanted needs no depth: they share it all."""
        if trigger.once:
            return self._fresh
        wanted = self._fresh.where(lambda face: not unwanted(face))
        if not wanted.weights:
            raise trigger.endless()
        out_of = sum(wanted.weights.values())
        return Distribution(wanted.weights, out_of, wanted.budget)

    def _add_unique(self, pool: Hand, hand: Hand, trigger: Trigger) -> Hands:
        """The pools that come of adding `hand` to `pool`, with each value that repeats drawn again."""
        point = trigger.point_on(self._dice.faces)

        def add_one(pool: Hand, value: Number) -> Hands:
            if value not in pool or not point.matches(value):
                return self._fresh.certain(_merged(pool, (value,)))
            redrawn = self._redrawn(lambda face: face in pool and point.matches(face), trigger)
            return redrawn.map(lambda face: _merged(pool, (face,)), _HAND_COST)

        pools = add_one(pool, hand[0])
        for value in hand[1:]:
            pools = pools.then(partial(add_one, value=value))
        return pools


def _reduced(faces: Numbers, penalty: int) -> Numbers:
    return faces.map(lambda face: face - penalty)


def _paired(pool: Hand, hand: Hand) -> tuple[Hand, Hand]:
    return pool, hand


def _merged(pool: Hand, hand: Hand) -> Hand:
    return tuple(sorted(pool + hand))


def _join_hands(first: Hands, rest: Hands) -> Hands:
    cost = _HAND_COST + longest(rest.weights) * _JOIN_COST_PER_DIE
    return first.combine(rest, operator.add, cost)
