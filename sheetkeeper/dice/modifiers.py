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
        # Between two matching ends, only the point's own number can fail to match.
        inner = min(max(int(self.number), faces.bottom), faces.top)
        return all(map(self.matches, (faces.bottom, inner, faces.top)))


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
        return Point("=", faces.bottom if self.word in ("r", "ro", "cf") else faces.top)

    def endless(self) -> DiceError:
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
        return bool(self.keep_high or self.keep_low or self.drop_low or self.drop_high)

    def kept(self, size: int) -> range:
        """The ranks, from 0 for the lowest, that survive in a pool of this size."""
        start = max(self.drop_low, size - (self.keep_high or size))
        stop = min(size - self.drop_high, self.keep_low or size)
        return range(start, stop) if start < stop else range(0)

    def without_count(self) -> "Modifiers":
        twin = Modifiers()
        vars(twin).update(vars(self), success=None, failure=None)
        return twin

    def clamp(self, value: Number) -> Number:
        if self.minimum is not None:
            value = max(value, self.minimum)
        return value if self.maximum is None else min(value, self.maximum)

    def score(self, value: Number) -> Number:
        """What a kept die or part adds to the total."""
        if self.success is None:
            return value
        if self.success.matches(value):
            return 1
        return -1 if self.failure and self.failure.matches(value) else 0

    def check_can_end(self, count: int, faces: Faces) -> None:
        """Refuse dice that would be drawn for ever. The limit on draws stops those that only may be."""
        for trigger in (self.explode, self.reroll, self.unique):
            if trigger is None:
                continue
            word, point = trigger.word, trigger.point_on(faces)
            if faces.distinct == 1:
                raise DiceError(f"'{word}' needs a die with two sides or more; remove it", trigger.position)
            if trigger.once or not point.covers(faces):
                continue
            if trigger is not self.unique:
                if point.matches(self.clamp(faces.bottom)) and point.matches(self.clamp(faces.top)):
                    raise trigger.endless()
            elif count > faces.distinct and self._shows_only_faces():
                problem = f"{count} dice cannot all differ on {faces.distinct} faces, so the roll can never end"
                raise DiceError(f"{problem}; roll fewer dice or use 'uo'", trigger.position)

    def _shows_only_faces(self) -> bool:
        return self.minimum is None and self.maximum is None and not (self.explode and self.explode.compounds)
