"""The odds of one dice term, following the same steps as the roller."""

import operator
from collections import Counter
from collections.abc import Callable
from functools import partial

from ..arithmetic import Number
from ..modifiers import Trigger
from ..tree import Dice
from .budget import Budget
from .distribution import A, Distribution
from .keep_drop import Hand, Hands, kept_of_alike, kept_of_any, kept_sum, scored, singly
from .sums import Numbers, add, repeat

_HAND_COST = 2.0


class Term:
    def __init__(self, dice: Dice, depth: int, budget: Budget) -> None:
        self._dice = dice
        self._modifiers = dice.modifiers
        self._depth = depth
        sides = dice.faces.sides
        budget.spend(10 + len(sides) * 0.2)
        weights: dict[Number, int] = dict.fromkeys(sides, 1)
        if len(weights) < len(sides):
            weights = dict(Counter(sides).items())
        self._fresh = Distribution(weights, len(sides), budget)

    def total(self) -> Numbers:
        count, modifiers = self._dice.count, self._modifiers
        if not count:
            return self._fresh.certain(0)
        if modifiers.unique:
            return self.pools().map(lambda pool: kept_sum(pool, modifiers), 3 + count * 0.3)
        if not self._adds_dice():
            return kept_of_alike(self._one_value(), count, modifiers)
        if modifiers.ranks:
            return kept_of_any([self.one_hand()] * count, modifiers)
        return repeat(self._exploded(self._scores, add), count)

    def one_hand(self) -> Hands:
        """The values, left to right, that one starting die leaves before the unique step."""
        if not self._adds_dice():
            return singly(self._one_value())
        return self._exploded(lambda values: singly(self._rerolled(values)), _join_hands)

    def pools(self) -> Hands:
        """Every pool that can be left once nothing more is drawn, from low to high."""
        one, unique = self.one_hand(), self._modifiers.unique
        pools: Hands = one.certain(())
        for size in range(self._dice.count):
            if unique:
                pairs = pools.combine(one, lambda pool, hand: (pool, hand), 1)
                pools = pairs.then(lambda pair: self._add_unique(*pair, unique))
            else:
                pools = pools.combine(one, _merged, _HAND_COST + size * 0.1)
        return pools

    def _adds_dice(self) -> bool:
        return self._modifiers.explode is not None and not self._modifiers.explode.compounds

    def _clamped(self) -> Numbers:
        if self._modifiers.minimum is None and self._modifiers.maximum is None:
            return self._fresh
        return self._fresh.map(self._modifiers.clamp, 2)

    def _one_value(self) -> Numbers:
        """One starting die, when it stays one die."""
        return self._rerolled(
            self._exploded(lambda values: values, add) if self._modifiers.explode else self._clamped()
        )

    def _scores(self, values: Numbers) -> Numbers:
        return scored(self._rerolled(values), self._modifiers)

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
            stops, goes_on = faces.where(lambda face: not point.matches(face)), faces.where(point.matches)
            return finish(stops.map(lambda face: face - penalty)), finish(goes_on.map(lambda face: face - penalty))

        first_stops, first_goes_on = split(self._clamped(), 0)
        if not self._depth or not first_goes_on.weights:
            return first_stops
        stops, goes_on = split(self._fresh, trigger.penalty)
        rest = stops
        for _ in range(self._depth - 1 if goes_on.weights else 0):
            rest = stops.either(join(goes_on, rest))
        return first_stops.either(join(first_goes_on, rest))

    def _rerolled(self, values: Numbers) -> Numbers:
        trigger = self._modifiers.reroll
        if trigger is None:
            return values
        matches = trigger.point_on(self._dice.faces).matches
        redrawn = sum(values.where(matches).weights.values())
        if not redrawn:
            return values
        fresh = self._redrawn(matches, trigger)
        weights = {face: weight * redrawn for face, weight in fresh.weights.items()}
        replaced = Distribution(weights, values.out_of * fresh.out_of, values.budget)
        return values.where(lambda value: not matches(value)).either(replaced)

    def _redrawn(self, unwanted: Callable[[Number], bool], trigger: Trigger) -> Numbers:
        """The face that replaces an unwanted value. Drawing until one is wanted needs no depth: they share it all."""
        if trigger.once:
            return self._fresh
        wanted = self._fresh.where(lambda face: not unwanted(face))
        if not wanted.weights:
            raise trigger.endless()
        return Distribution(wanted.weights, sum(wanted.weights.values()), wanted.budget)

    def _add_unique(self, pool: Hand, hand: Hand, trigger: Trigger) -> Hands:
        point = trigger.point_on(self._dice.faces)

        def add_one(pool: Hand, value: Number) -> Hands:
            if value not in pool or not point.matches(value):
                return self._fresh.certain(_merged(pool, (value,)))
            fresh = self._redrawn(lambda face: face in pool and point.matches(face), trigger)
            return fresh.map(lambda face: _merged(pool, (face,)), _HAND_COST)

        pools = add_one(pool, hand[0])
        for value in hand[1:]:
            pools = pools.then(partial(add_one, value=value))
        return pools


def _merged(pool: Hand, hand: Hand) -> Hand:
    return tuple(sorted(pool + hand))


def _join_hands(first: Hands, rest: Hands) -> Hands:
    return first.combine(rest, operator.add, _HAND_COST + max(map(len, rest.weights), default=0) * 0.05)
