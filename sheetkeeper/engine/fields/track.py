"""Amounts between bounds that change in play: tracks, and pools, which are tracks from 0 to a value of the sheet."""

import math
import re
from fractions import Fraction

from sheetkeeper.engine.fields.base import ON_ANY_SHEET, Schema, Understood
from sheetkeeper.engine.fields.definition import Definition
from sheetkeeper.engine.fields.number import FULL, WHOLE, Number, span_between
from sheetkeeper.engine.formulas.formula import Formula
from sheetkeeper.engine.formulas.values import FormulaError, Scope, Unusable, Value, as_number, attempt
from sheetkeeper.errors import Refusal
from sheetkeeper.record import Record
from sheetkeeper.words import fold

START = "start"  # In place of a number, for a track that begins at a formula's result.
POOL_STARTS = (FULL, "empty")
_FRACTIONS = {Fraction(top, 12): sign for top, sign in {3: "¼", 4: "⅓", 6: "½", 8: "⅔", 9: "¾"}.items()}
_IN_BOXES = r"(-?)([0-9]{0,100})(.*)"
_MOST_TICKS = 100
_OR_FULL = f'a whole number or "{FULL}"'


class Bounds(Record):
    """A track's bounds on one sheet."""

    low: int
    high: int | None
    start: int = 0  # What START stands for.
    cap: int | None = None  # What a pool is held down to, while that is less than its maximum.

    @property
    def span(self) -> str:
        return span_between(self.low, self.high)

    def clamp(self, number: int) -> int:
        if self.cap is not None:
            number = min(number, self.cap)
        if self.high is not None:
            number = min(number, self.high)
        return max(number, self.low)

    def amount(self, value: int | str) -> int:
        """What a track's value counts as."""
        if isinstance(value, int):
            return self.clamp(value)
        if value == START:
            return self.clamp(self.start)
        assert self.high is not None  # Only a track with a maximum can be full.
        return self.clamp(self.high)


class Track(Number):
    """Its `min` and `max` are the bounds that are plain numbers, which a file must keep to."""

    kind = "track"
    uses = ON_ANY_SHEET

    low: Formula | None = None
    high: Formula | None = None
    step: Formula | None = None
    first: Formula | None = None  # Its amount until that is changed, if its default is START.
    ticks = 1  # To a box.
    has_maximum = False

    def define(self, definition: Definition) -> None:
        """All but its formulas, which may use names that are not known yet."""
        low = definition.raw("min")
        high = definition.raw("max")
        self.has_maximum = high is not None
        if self.has_maximum:
            self.expected = _OR_FULL
        if low is None:
            low = 0
        self.min = low if type(low) is int else None
        self.max = high if type(high) is int else None
        if self.min is not None and self.max is not None and self.min > self.max:
            definition.problem("max", f"max is below min, which is {self.min}")
            self.max = None
        ticks = definition.get("ticks", int)
        if ticks is not None and ticks < 1:
            definition.problem("ticks", "ticks must be 1 or more: how many fill one box")
        self.ticks = max(1, ticks or 1)
        start = definition.raw("start")
        is_formula = isinstance(start, str) and start != FULL and not WHOLE.fullmatch(start)
        self.default = START if is_formula else self.given_in(definition, "start", self.clamp(0))

    def report(self, definition: Definition, key: str, refusal: Refusal) -> None:
        hint = "; only a track with a max can be full" if definition.data[key] == FULL else ""
        definition.problem(key, f"{key}: {refusal}{hint}")

    @property
    def rests_on(self) -> list[Formula]:
        return list(filter(None, [self.low, self.high, self.first]))

    @property
    def starts_full(self) -> bool:
        return bool(self.default == FULL)

    def bounds(self, scope: Scope) -> Bounds:
        """Raises a FormulaError if one cannot be worked out. A maximum is never below the minimum."""
        low = math.floor(self.low.number(scope)) if self.low else self.min or 0
        high = math.floor(self.high.number(scope)) if self.high else self.max
        start = math.floor(self.first.number(scope)) if self.first else 0
        return Bounds(low, None if high is None else max(low, high), start)

    def amount(self, value: int | str | Unusable, scope: Scope) -> Value:
        """What a value counts as within the bounds that hold now, or why that is not known."""
        if isinstance(value, Unusable):
            return value
        return attempt(self.key, lambda scope: self.bounds(scope).amount(value), scope)

    def stride(self, scope: Scope) -> int:
        """What one key adds."""
        try:
            return math.floor(self.step.number(scope)) if self.step else 1
        except FormulaError as error:
            raise FormulaError(f"the step of {self.label} cannot be worked out: {error}") from None

    def stored(self, amount: int, bounds: Bounds) -> int | str:
        """What a file is to hold. One that refills is written as "full", so that it follows its maximum again."""
        amount = bounds.clamp(amount)
        return FULL if self.starts_full and amount == bounds.high else self.read_whole(amount)

    @property
    def advice(self) -> str:
        number = f"a number of ticks, {self.ticks} to a box" if self.ticks > 1 else "a number"
        if self.has_maximum:
            number += f', or "{FULL}"'
        return " · ".join(filter(None, [self.help, number]))

    def read(self, value: object) -> int | str:
        if self.has_maximum and fold(str(value)) == FULL:
            return FULL
        return START if value == START == self.default else self.read_whole(value)

    def shown(self, value: Understood) -> str:
        return str(value)

    def in_boxes(self, amount: int, *, signed: bool = False) -> str:
        """An amount as a player says it, where several ticks fill a box: `1½`."""
        boxes, ticks = divmod(abs(amount), self.ticks)
        whole = str(boxes) if boxes or not ticks else ""
        rest = _part_of_box(Fraction(ticks, self.ticks)) if ticks else ""
        sign = "+" if signed else ""
        return ("-" if amount < 0 else sign) + whole + rest

    def from_boxes(self, text: str) -> int | None:
        """The reverse of `in_boxes`."""
        found = re.fullmatch(_IN_BOXES, text)
        if not found or not text.strip("-"):
            return None
        sign, whole, part = found.groups()
        parts = {self.in_boxes(ticks): ticks for ticks in range(1, min(self.ticks, _MOST_TICKS))}
        if part and part not in parts:
            return None
        amount = int(whole or 0) * self.ticks + parts.get(part, 0)
        return -amount if sign else amount

    def schema(self) -> Schema:
        return {"anyOf": [super().schema(), {"enum": [FULL]}]} if self.has_maximum else super().schema()


class Pool(Track):
    """What is left of a derived value, a stat or a number field, which is its maximum and has the same key."""

    min = 0
    has_maximum = True
    expected = _OR_FULL
    cap: Formula | None = None

    def __init__(self, maximum: Number, *, starts_full: bool) -> None:
        super().__init__(maximum.key, maximum.label, maximum.help)
        self.also = maximum.also
        self.default = FULL if starts_full else 0

    def bounds(self, scope: Scope) -> Bounds:
        high = max(0, int(as_number(scope(self.key))))
        cap = math.floor(self.cap.number(scope)) if self.cap else high
        return Bounds(0, high, cap=max(0, cap) if cap < high else None)


def _part_of_box(part: Fraction) -> str:
    return _FRACTIONS.get(part, f"({part})")
