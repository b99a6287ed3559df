"""A number or some dice, such as a weapon's damage."""

from collections.abc import Collection
from functools import lru_cache

from sheetkeeper import dice
from sheetkeeper.engine.fields.base import ANY_OPTION, ON_ANY_SHEET, Schema, Understood
from sheetkeeper.engine.fields.definition import Definition
from sheetkeeper.engine.fields.number import WHOLE, Amount, has_sign, looks_like_amount
from sheetkeeper.engine.formulas.values import Value
from sheetkeeper.errors import Refusal
from sheetkeeper.typed_dice import plain_roll, read_roll
from sheetkeeper.words import quoted, suggestion

dice_names_in = lru_cache(maxsize=4096)(dice.names)  # A sheet is read again after every edit.


class Dice(Amount):
    kind = "dice"
    uses = (*ON_ANY_SHEET, *ANY_OPTION)
    min = 0

    def read(self, value: object) -> int | str:
        if isinstance(value, bool) or not isinstance(value, int | str):
            raise Refusal(f'{self.label} must be a number or dice, like "1d6 + 1", not {quoted(value)}')
        notation = plain_roll(str(value)).strip()
        if not WHOLE.fullmatch(notation):
            self._names_in(notation)
            return notation
        if notation.startswith("-"):
            raise Refusal(f"{self.label} cannot be negative")
        return self.read_whole(notation)

    def read_among(self, value: object, names: Collection[str]) -> int | str:
        notation = self._as_meant(self.read(value))
        for name in sorted(self._names_in(str(notation))):
            if name not in names:
                raise Refusal(f"{self.label}: unknown name @{name}{suggestion(name, sorted(names))}")
        return notation

    def read_typed(self, text: str, now: Understood = None) -> int | str:
        signed = plain_roll(text).strip()
        if isinstance(now, str) and now and has_sign(signed):
            raise Refusal(f"{signed} would replace {now}; to add to it, type {now} {signed}")
        if isinstance(now, int) and has_sign(signed) and WHOLE.fullmatch(signed):
            return self.read_whole(now + (self.change_in(signed) or 0))
        return self._as_meant(self.read(text))

    def given_in(self, definition: Definition, key: str, otherwise: Understood = None) -> Understood:
        notation = super().given_in(definition, key)
        if notation is None:
            return otherwise
        if notation:
            definition.check_dice_later(key, str(notation))
        return notation

    def schema(self) -> Schema:
        return {"anyOf": [{"type": "integer", "minimum": 0}, {"type": "string"}]}

    def claim(self, word: str) -> int:
        """Ahead of a number for `1d6`, and behind it for `3`."""
        return 2 if looks_like_amount(word) else 0

    def in_label(self, given: Understood, seen: Value) -> str:
        return ""  # The roll shows them.

    def _as_meant(self, value: int | str) -> int | str:
        """Dice that a person wrote, unless they plainly do not say what was meant. A system file's are not judged."""
        try:
            return read_roll(value) if value and isinstance(value, str) else value
        except dice.DiceError as error:
            raise Refusal(f"{self.label}: {error}") from None

    def _names_in(self, notation: str) -> Collection[str]:
        try:
            return dice_names_in(notation) if notation else ()
        except dice.DiceError as error:
            raise Refusal(f"{self.label}: {error}") from None
