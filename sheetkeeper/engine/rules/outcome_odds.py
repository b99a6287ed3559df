"""The ways in which a check's dice can fall. Odds are shown beside rows of the editor, so the work is bounded."""

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from sheetkeeper import dice
from sheetkeeper.dice.faces import Faces

SECONDS = 0.1
MAX_ROLLS = 1500
MAX_SAMPLED_WORK = 30_000  # In draws and characters of notation.


class Fall(NamedTuple):
    total: int | float
    faces: tuple[int, ...]
    chance: Fraction


class Falls(NamedTuple):
    each: list[Fall]
    exact: bool


@lru_cache(maxsize=256)
def by_total(notation: str, most: int) -> Falls:
    odds = dice.odds(notation, seconds=SECONDS)
    return _at_most(most, [Fall(total, (), chance) for total, chance in odds.items()], odds.exact and not odds.left_out)


@lru_cache(maxsize=256)
def by_faces(notation: str, most: int, *, ordered: bool) -> Falls:
    """Told apart by their faces too, and by the order of those if that matters."""
    try:
        rolls, exact = list(_every_roll(notation)), True
    except _TooMany:
        rolls, exact = _sampled_rolls(notation), False
    chances: dict[tuple[int | float, tuple[int, ...]], Fraction] = {}
    for (total, faces, ways), times in Counter(rolls).items():
        key = total, faces if ordered else tuple(sorted(faces))
        chances[key] = chances.get(key, 0) + Fraction(times, ways)
    return _at_most(most, [Fall(*key, chance) for key, chance in sorted(chances.items())], exact)


class _Rolled(NamedTuple):
    total: int | float
    faces: tuple[int, ...]
    one_in: int


class _TooMany(Exception):
    pass


class _Explorer(dice.Source):
    """Shows the sides that it is told to, and then first sides, leaving the others in `waiting` for later rolls."""

    def __init__(self, planned: tuple[int, ...], waiting: list[tuple[int, ...]]) -> None:
        super().__init__(faces=())
        self._planned, self._waiting = planned, waiting
        self._shown: list[int] = []
        self.one_in = 1
        self.draw = lambda die, count: [self._face(die) for _ in range(count)]

    def _face(self, die: Faces) -> int:
        self.one_in *= len(die.sides)
        if self.one_in > MAX_ROLLS or len(self._shown) > MAX_ROLLS.bit_length():
            raise _TooMany
        if len(self._shown) < len(self._planned):
            self._shown.append(self._planned[len(self._shown)])
        else:
            self._waiting += [(*self._shown, side) for side in range(1, len(die.sides))]
            self._shown.append(0)
        return die.sides[self._shown[-1]]


def _every_roll(notation: str) -> Iterator[_Rolled]:
    waiting: list[tuple[int, ...]] = [()]
    while waiting:
        source = _Explorer(waiting.pop(), waiting)
        roll = dice.roll(notation, source=source)
        yield _Rolled(roll.total, tuple(roll.faces), source.one_in)


def _sampled_rolls(notation: str) -> list[_Rolled]:
    source, work = dice.Source(seed=notation), 0  # Seeded, so that the odds keep still.
    rolls: list[dice.Roll] = []
    while len(rolls) < MAX_ROLLS and work < MAX_SAMPLED_WORK:
        rolls.append(dice.roll(notation, source=source))
        work += len(rolls[-1].faces) + len(notation)
    return [_Rolled(roll.total, tuple(roll.faces), len(rolls)) for roll in rolls]


def _at_most(most: int, falls: list[Fall], exact: bool) -> Falls:
    """Past `most`, the middle one of each run of neighbours stands for them all, which makes it an estimate."""
    if len(falls) <= most:
        return Falls(falls, exact)
    width = math.ceil(len(falls) / most)
    runs = [falls[at : at + width] for at in range(0, len(falls), width)]
    merged = [run[len(run) // 2]._replace(chance=sum((fall.chance for fall in run), Fraction(0))) for run in runs]
    return Falls(merged, exact=False)
