"""Where faces come from: the system's randomness, a seed, or a person who rolled real dice."""

import itertools
from collections.abc import Callable, Iterable
from functools import cache

from .errors import MAX_DIGITS, DiceError, quoted
from .faces import Faces

# Gives that many faces of such a die.
Draw = Callable[[Faces, int], list[int]]


class Source:
    """A stream of faces, which several rolls may share. `kind` is "fair", "seeded" or "entered"."""

    def __init__(self, faces: Iterable[int] | None = None, seed: str | None = None) -> None:
        if faces is not None and seed is not None:
            raise DiceError("a roll cannot have both entered faces and a seed; give only one")
        self._entered = [] if faces is None else list(faces)
        self._used = 0
        self.draw: Draw
        if faces is not None:
            self.kind, self.draw = "entered", self._draw_entered
        elif seed is not None:
            self.kind, self.draw = "seeded", _seeded(str(seed))
        else:
            self.kind, self.draw = "fair", _draw_fair

    def finish(self) -> None:
        """Refuse entered faces that no roll has used."""
        if self._used < len(self._entered):
            counts = f"{len(self._entered)} given, but the roll takes {self._used}"
            raise DiceError(f"too many faces: {counts}; remove the last {len(self._entered) - self._used}")

    def _draw_entered(self, die: Faces, count: int) -> list[int]:
        return [self._next_entered(die) for _ in range(count)]

    def _next_entered(self, die: Faces) -> int:
        if self._used == len(self._entered):
            raise DiceError(f"too few faces: {self._used} given, and a d{die.name} is still to roll; add its face")
        face = self._entered[self._used]
        self._used += 1
        if type(face) is not int or not die.bottom <= face <= die.top:
            possible = f"give {die.bottom} to {die.top}"
            raise DiceError(f"face {self._used} is {face!r}, which a d{die.name} cannot show; {possible}")
        return face


def read_faces(text: str) -> list[int]:
    """The faces that a person typed, with commas or spaces between them."""
    words = text.replace(",", " ").split()
    if not words:
        raise DiceError("no faces given; type what each die shows, as in 6,6,1")
    for word in words:
        digits = word[1:] if word[0] in "+-" else word
        if not digits.isdecimal() or len(digits) > MAX_DIGITS:
            raise DiceError(f"{quoted(word)} is not a face; type whole numbers, as in 6,6,1")
    return [int(word) for word in words]


@cache
def _system_random() -> Callable[[int], int]:
    from random import SystemRandom  # Like hashlib below, imported only by the rolls that need it.

    return SystemRandom().randrange


def _draw_fair(die: Faces, count: int) -> list[int]:
    """Asking the system is slow, so ask once for a number with a digit for each die."""
    sides, base = die.sides, len(die.sides)
    number = _system_random()(base**count)
    faces = []
    for _ in range(count):
        number, digit = divmod(number, base)
        faces.append(sides[digit])
    return faces


def _seeded(seed: str) -> Draw:
    """Hash the seed with a counter, because Python does not promise that `random` stays the same across versions.

    Logged seeds must keep giving their rolls, so this recipe can never change. A 256-bit number modulo at most 2^53
    sides has no bias that could ever be seen.
    """
    from hashlib import sha256

    key = seed.encode("utf-8", "surrogatepass")
    numbers = (int.from_bytes(sha256(b"%b:%d" % (key, index)).digest(), "big") for index in itertools.count())
    return lambda die, count: [die.sides[next(numbers) % len(die.sides)] for _ in range(count)]
