"""What the modifiers of a dice term or group ask for."""

import operator
from collections.abc import Callable

from .arithmetic import Exact, Number
from .errors import MAX_DIGITS, DiceError
from .faces import Faces

COMPARISONS: dict[str, Callable[[Number, Number], bool]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<>": operator.ne,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


class Point:
    """A compare point, such as `>=5`."""

    __slots__ = ("compare", "number")

    def __init__(self, symbol: str, number: Exact) -> None:
        self.compare = COMPARISONS[symbol]
        self.number = number

    def matches(self, value: Number) -> bool:
        return self.compare(value, self.number)

    def covers(self, faces: Faces) -> bool:
        """Whether every face of such a die matches."""
        if not (self.matches(faces.bottom) and self.matches(faces.top)):
            return False
        # Between two matching ends, only the point's own number can fail to match.
        own_face = int(self.number)
        if faces.bottom < own_face < faces.top:
            return self.matches(own_face)
        return True


# No value is this large, so every value differs from it.
_ANY_VALUE = Point("!=", 10 ** (MAX_DIGITS + 1))


class Trigger:
    """A modifier that acts on dice that match: explode, reroll, unique or critical. `word` is how it is written."""

    __slots__ = ("point", "position", "word")

    def __init__(self, word: str, point: Point | None, position: int) -> None:
        self.word = word
        self.point = point
        self.position = position

    @property
    def once(self) -> bool:
        return self.word in ("ro", "uo")

    @property
    def compounds(self) -> bool:
        return self.word.startswith("!!")

    @property
    def penalty(self) -> int:
        """What each added die loses."""
        return 1 if self.word.endswith("p") else 0

    def point_on(self, faces: Faces) -> Point:
        """The written compare point, or else this modifier's default for such a die."""
        if self.point:
            return self.point
        if self.word in ("u", "uo"):
            return _ANY_VALUE
        if self.word in ("r", "ro", "cf"):
            return Point("=", faces.bottom)
        return Point("=", faces.top)

    def endless(self) -> DiceError:
        """The error for a trigger that nothing can stop."""
        problem = f"no face is left that would stop '{self.word}', so the roll can never end"
        return DiceError(f"{problem}; give it a compare point that fewer faces match", self.position)


class Modifiers:
    """At most one modifier of each kind. The defaults below stand for those that are not written."""

    minimum: Exact | None = None
    maximum: Exact | None = None
    explode: Trigger | None = None
    reroll: Trigger | None = None
    unique: Trigger | None = None
    keep_high = 0
    keep_low = 0
    drop_low = 0
    drop_high = 0
    success: Point | None = None
    failure: Point | None = None
    critical_success: Trigger | None = None
    critical_failure: Trigger | None = None
    sort = ""

    @property
    def ranks(self) -> bool:
        """Whether anything is kept or dropped."""
        return bool(self.keep_high or self.keep_low or self.drop_low or self.drop_high)

    def kept(self, size: int) -> range:
        """The ranks, from 0 for the lowest, that survive in a pool of this size."""
        highest_kept = self.keep_high or size
        lowest_kept = self.keep_low or size
        start = max(self.drop_low, size - highest_kept)
        stop = min(size - self.drop_high, lowest_kept)
        if start >= stop:
            return range(0)
        return range(start, stop)

    def without_count(self) -> "Modifiers":
        """A copy that adds values up instead of counting successes and failures."""
        twin = Modifiers()
        vars(twin).update(vars(self), success=None, failure=None)
        return twin

    def clamp(self, value: Number) -> Number:
        if self.minimum is not None:
            value = max(value, self.minimum)
        if self.maximum is not None:
            value = min(value, self.maximum)
        return value

    def score(self, value: Number) -> Number:
        """What a kept die or part adds to the total."""
        if self.success is None:
            return value
        if self.success.matches(value):
            return 1
        if self.failure and self.failure.matches(value):
            return -1
        return 0

    def check_can_end(self, count: int, faces: Faces) -> None:
        """Refuse dice that would be drawn for ever. The limit on draws stops those that only may be."""
        for trigger in (self.explode, self.reroll, self.unique):
            if trigger is None:
                continue
            if faces.distinct == 1:
                raise DiceError(f"'{trigger.word}' needs a die with two sides or more; remove it", trigger.position)
            if trigger.once:
                continue
            point = trigger.point_on(faces)
            if not point.covers(faces):
                continue
            if trigger is self.unique:
                self._check_can_differ(count, faces, trigger)
            elif self._matches_once_clamped(point, faces):
                raise trigger.endless()

    def _matches_once_clamped(self, point: Point, faces: Faces) -> bool:
        lowest = self.clamp(faces.bottom)
        highest = self.clamp(faces.top)
        return point.matches(lowest) and point.matches(highest)

    def _check_can_differ(self, count: int, faces: Faces, unique: Trigger) -> None:
        if count > faces.distinct and self._shows_only_faces():
            problem = f"{count} dice cannot all differ on {faces.distinct} faces, so the roll can never end"
            raise DiceError(f"{problem}; roll fewer dice or use 'uo'", unique.position)

    def _shows_only_faces(self) -> bool:
        clamps = self.minimum is not None or self.maximum is not None
        compounds = self.explode is not None and self.explode.compounds
        return not clamps and not compounds
