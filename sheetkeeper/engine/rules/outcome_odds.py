"""The results that a check's dice can give, and the odds of each.

Odds are shown beside rows of the editor, so the work is bounded.
"""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from sheetkeeper import dice
from sheetkeeper.dice.faces import Faces

MAX_SECONDS = 0.1
MAX_ROLLS = 1500
MAX_SAMPLED_WORK = 30_000  # In draws and characters of notation.

# Any more dice with two sides would pass MAX_ROLLS. This stops dice with one side too.
_MAX_DRAWS = MAX_ROLLS.bit_length()

_Sides: TypeAlias = tuple[int, ...]  # For each die that is drawn, the index of the side that it shows.


class DiceResult(NamedTuple):
    """One result of the dice, and its chance."""

    total: int | float
    faces: tuple[int, ...]
    chance: Fraction


class DiceResults(NamedTuple):
    """All the results of the dice, and whether their odds are exact or an estimate."""

    results: list[DiceResult]
    exact: bool


@lru_cache(maxsize=256)
def by_total(notation: str, most: int) -> DiceResults:
    """At most `most` results, told apart by their totals alone."""
    odds = dice.odds(notation, seconds=MAX_SECONDS)
    results = [DiceResult(total, (), chance) for total, chance in odds.items()]
    exact = odds.exact and not odds.left_out
    return _at_most(most, results, exact=exact)


@lru_cache(maxsize=256)
def by_faces(notation: str, most: int, *, ordered: bool) -> DiceResults:
    """At most `most` results, told apart by their faces too, and by the order of those if that matters."""
    try:
        rolls = list(_every_roll(notation))
        exact = True
    except _TooManyRolls:
        rolls = _sampled_rolls(notation)
        exact = False
    results = _results_of(rolls, ordered=ordered)
    return _at_most(most, results, exact=exact)


class _Rolled(NamedTuple):
    total: int | float
    faces: tuple[int, ...]
    one_in: int  # Its chance is one in this many.


class _TooManyRolls(Exception):
    """The dice can give too many rolls to go through them all."""


class _Explorer(dice.Source):
    """Shows the sides that it is told to, and then first sides, leaving the others in `waiting` for later rolls."""

    def __init__(self, planned: _Sides, waiting: list[_Sides]) -> None:
        super().__init__(faces=())
        self._planned = planned
        self._waiting = waiting
        self._shown: list[int] = []
        self.one_in = 1
        self.draw = self._next_faces

    def _next_faces(self, die: Faces, count: int) -> list[int]:
        return [self._next_face(die) for _ in range(count)]

    def _next_face(self, die: Faces) -> int:
        side_count = len(die.sides)
        drawn = len(self._shown)
        self.one_in *= side_count
        if self.one_in > MAX_ROLLS or drawn > _MAX_DRAWS:
            raise _TooManyRolls
        if drawn < len(self._planned):
            side = self._planned[drawn]
        else:
            side = 0
            self._waiting += [(*self._shown, other) for other in range(1, side_count)]
        self._shown.append(side)
        return die.sides[side]


def _every_roll(notation: str) -> Iterator[_Rolled]:
    waiting: list[_Sides] = [()]
    while waiting:
        planned = waiting.pop()
        source = _Explorer(planned, waiting)
        roll = dice.roll(notation, source=source)
        yield _Rolled(roll.total, tuple(roll.faces), source.one_in)


def _sampled_rolls(notation: str) -> list[_Rolled]:
    source = dice.Source(seed=notation)  # Seeded, so that the odds keep still.
    rolls: list[dice.Roll] = []
    work = 0
    while len(rolls) < MAX_ROLLS and work < MAX_SAMPLED_WORK:
        roll = dice.roll(notation, source=source)
        rolls.append(roll)
        work += len(roll.faces) + len(notation)
    return [_Rolled(roll.total, tuple(roll.faces), len(rolls)) for roll in rolls]


def _results_of(rolls: list[_Rolled], *, ordered: bool) -> list[DiceResult]:
    """The different results among the rolls, lowest first."""
    chances: dict[tuple[int | float, tuple[int, ...]], Fraction] = {}
    for roll, times in Counter(rolls).items():
        faces = roll.faces if ordered else tuple(sorted(roll.faces))
        key = (roll.total, faces)
        chances[key] = chances.get(key, 0) + Fraction(times, roll.one_in)
    return [DiceResult(total, faces, chance) for (total, faces), chance in sorted(chances.items())]


def _at_most(most: int, results: list[DiceResult], *, exact: bool) -> DiceResults:
    """The results, with runs of neighbours merged if there are more than `most`, which makes them an estimate."""
    if len(results) <= most:
        return DiceResults(results, exact)
    run_length = math.ceil(len(results) / most)
    starts = range(0, len(results), run_length)
    merged = [_merged(results[start : start + run_length]) for start in starts]
    return DiceResults(merged, exact=False)


def _merged(run: list[DiceResult]) -> DiceResult:
    """The middle result of a run, with the chance of them all."""
    middle = run[len(run) // 2]
    chance = sum((result.chance for result in run), Fraction(0))
    return middle._replace(chance=chance)
