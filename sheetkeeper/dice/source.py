"""Where faces come from: the system's randomness, a seed, or a person who rolled real dice."""

from collections.abc import Callable, Iterable
from itertools import count

from .errors import MAX_DIGITS, DiceError, quoted
from .faces import Faces


class Source:
    """A stream of faces, which several rolls may share. `kind` is "fair", "seeded" or "entered"."""

    def __init__(self, faces: Iterable[int] | None = None, seed: str | None = None) -> None:
        if faces is not None and seed is not None:
            raise DiceError("a roll cannot have both entered faces and a seed; give only one")
        self.kind = "entered" if faces is not None else "fair" if seed is None else "seeded"
        self._entered = [] if faces is None else list(faces)
        self._used = 0
        if faces is None:
            self._below = _fair() if seed is None else _seeded(str(seed))

    def draw(self, die: Faces) -> int:
        if self.kind == "entered":
            return self._next_entered(die)
        return die.sides[self._below(len(die.sides))]

    def finish(self) -> None:
        """Refuse entered faces that no roll has used."""
        if self._used < len(self._entered):
            counts = f"{len(self._entered)} given, but the roll takes {self._used}"
            raise DiceError(f"too many faces: {counts}; remove the last {len(self._entered) - self._used}")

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


def _fair() -> Callable[[int], int]:
    from random import SystemRandom

    return SystemRandom().randrange


def _seeded(seed: str) -> Callable[[int], int]:
    """Hash the seed with a counter, because Python does not promise that `random` stays the same across versions.

    Logged seeds must keep giving their rolls, so this recipe can never change. A 256-bit number modulo at most 2^53
    sides has no bias that could ever be seen.
    """
    from hashlib import sha256

    key = seed.encode("utf-8", "surrogatepass")
    draws = count()
    return lambda sides: int.from_bytes(sha256(b"%b:%d" % (key, next(draws))).digest(), "big") % sides
