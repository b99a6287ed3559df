"""Something that is on or off."""

from collections.abc import Mapping

from sheetkeeper.engine.fields.base import ANY_OPTION, HOUSE_RULE, ON_ANY_SHEET, Schema, ValueField
from sheetkeeper.engine.formulas.values import Value, worth
from sheetkeeper.errors import Refusal
from sheetkeeper.words import fold, quoted, yes_or_no

_ON = ("true", "yes", "y", "on", "1")
_OFF = ("false", "no", "n", "off", "0")


class Flag(ValueField):
    kind = "flag"
    uses = (*ON_ANY_SHEET, *ANY_OPTION, HOUSE_RULE)
    default = False
    is_switch = True

    def read(self, value: object) -> bool:
        if isinstance(value, bool):
            return value
        word = fold(str(value))
        if word not in (*_ON, *_OFF):
            raise Refusal(f"{self.label} must be true or false, not {quoted(value)}")
        return word in _ON

    def shown(self, value: bool) -> str:
        return yes_or_no(value)

    def stepped(self, value: bool, by: int) -> bool:
        return by > 0

    def stepped_from_wrong(self, written: object, by: int) -> bool:
        return by > 0

    def trait(self, value: bool) -> str:
        return self.noun if value else f"not {self.noun}"

    def schema(self) -> Schema:
        return {"type": "boolean"}

    def take(self, result: Value) -> bool:
        return bool(worth(result))

    @property
    def keywords(self) -> Mapping[str, str]:
        return {self.key: "yes"}

    def in_label(self, given: bool | None, seen: Value) -> str:
        return self.noun if given else ""
