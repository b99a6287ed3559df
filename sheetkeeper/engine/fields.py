"""Fields, and how one loosely typed value is understood."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from sheetkeeper import dice
from sheetkeeper.engine.formulas.formula import Formula, Template
from sheetkeeper.engine.formulas.values import MAX_DIGITS, TOO_BIG, Value, as_number, as_text, worth
from sheetkeeper.errors import Refusal
from sheetkeeper.words import closest, fold, listed, quoted, suggestion

FULL = "full"
CHOICES = ("choice", "stat", "check")
STATS = ("stats", "ranking")

_FLAGS = {"true": True, "yes": True, "y": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "n": False, "off": False, "0": False}
_WHOLE = re.compile(r"([+-]?[0-9]+)(?:\.0+)?")
dice_names_in = lru_cache(maxsize=4096)(dice.names)  # A sheet is read again after every edit.


@dataclass(frozen=True, eq=False)
class Field:
    """One key of a sheet, a house rule, or an option of a check or action. docs/systems.md explains each part."""

    key: str
    kind: str
    label: str
    help: str = ""
    also: tuple[str, ...] = ()
    default: Any = None
    start: Any = None
    random: str = ""
    infer: Formula | None = None
    show: Template | None = None
    min: int | None = None
    max: int | None = None
    by: str = ""
    repeat: bool = False
    choices: Mapping[str, int | str] = field(default_factory=dict)
    ranks: tuple[int, ...] = ()
    rungs: tuple[int, ...] = ()  # The only numbers that are allowed, in rising order, if there are gaps.
    prefix: str = ""  # Written before each, as for die sizes.
    short: str = ""
    fields: Mapping[str, "Field"] = field(default_factory=dict)
    # Whether an unknown key in this table is an error, or the user's own.
    closed: bool = False
    one: str = ""
    source: str = ""

    @cached_property
    def spellings(self) -> dict[str, "Field"]:
        """The fields of this table by each of their accepted names."""
        return {fold(name): inner for inner in self.fields.values() for name in (inner.key, *inner.also)}

    @cached_property
    def plain_fields(self) -> dict[str, "Field"]:
        """The fields of this table that hold one value each."""
        return {key: inner for key, inner in self.fields.items() if not inner.is_table and inner.kind != "list"}

    @cached_property
    def is_table(self) -> bool:
        return self.kind in ("group", "free", *STATS)

    @property
    def noun(self) -> str:
        """The label within a sentence, where `XP` keeps its capitals."""
        return self.label if self.label.isupper() else self.label.lower()

    @property
    def span(self) -> str:
        """The numbers that are allowed, in words."""
        if self.rungs:
            return listed(map(self.shown, self.rungs))
        if self.min is not None and self.max is not None:
            return f"{self.min} to {self.max}"
        return f"{self.min} or more" if self.min is not None else f"{self.max} or less" if self.max is not None else ""

    def clamp(self, number: int) -> int:
        if self.rungs:
            return max((rung for rung in self.rungs if rung <= number), default=self.rungs[0])
        number = number if self.min is None else max(self.min, number)
        return number if self.max is None else min(self.max, number)

    def next_to(self, number: int, by: int) -> int:
        """One step up or down, if there is one."""
        further = [rung for rung in self.rungs if (rung - number) * by > 0]
        return min(further, key=lambda rung: abs(rung - number), default=self.clamp(number + by * (not self.rungs)))

    def shown(self, value: Any) -> str:
        """An understood value as people read it."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list):
            return ", ".join(map(str, value))
        if isinstance(value, int) and self.prefix:
            return f"{self.prefix}{value}"
        if isinstance(value, int) and self.kind == "number" and (self.min or 0) < 0 and value:
            return f"{value:+}"
        return "" if value is None else str(value)

    def read(self, value: Any, dice_names: Collection[str] | None = None) -> Any:
        """What a value in a file or typed by hand means. Raises a Refusal that says how to mend it."""
        match self.kind:
            case "number" if self.by:
                return self._by_level(value)
            case "number":
                return self._number(value)
            case "pool":
                return FULL if fold(str(value)) == FULL else self._number(value, f' or "{FULL}"')
            case "flag" if isinstance(value, bool):
                return value
            case "flag":
                if (flag := _FLAGS.get(fold(str(value)))) is None:
                    raise Refusal(f"{self.label} must be true or false, not {quoted(value)}")
                return flag
            case "choice" | "stat" | "check":
                return self._choice(value)
            case "dice":
                return self._dice(value, dice_names)
        if isinstance(value, dict | list):
            raise Refusal(f"{self.label} must be text in quotes, not a list or table")
        return self.shown(value)

    def take(self, result: Value) -> Any:
        """A formula's result as a value of this field. A number is rounded down, and kept within bounds."""
        if self.kind in ("number", "pool"):
            return self._number(self.clamp(math.floor(as_number(result))))
        return bool(worth(result)) if self.kind == "flag" else self.read(as_text(result))

    def _number(self, value: Any, alternative: str = "") -> int:
        if type(value) is int and abs(value) < TOO_BIG and self.clamp(value) == value:
            return value
        whole = _WHOLE.fullmatch(fold(str(value)).replace("−", "-").removeprefix(self.prefix))
        if not whole:
            raise Refusal(f"{self.label} must be a whole number{alternative}, not {quoted(value)}")
        if len(whole[1]) > MAX_DIGITS + 1 or abs(number := int(whole[1])) >= TOO_BIG:
            raise Refusal(f"{self.label} can have {MAX_DIGITS} digits at most")
        if self.clamp(number) != number:
            raise Refusal(f"{self.label} must be {self.span}, not {number}")
        return number

    def _by_level(self, value: Any) -> int | list[int]:
        if isinstance(value, str) and re.search(r"\[|\d[,\s]+\d", value):
            value = value.strip(" []").replace(",", " ").split()
        if value == []:
            raise Refusal(f"{self.label} needs at least one number")
        return [self._number(each) for each in value] if isinstance(value, list) else self._number(value)

    def _choice(self, value: Any) -> str:
        if isinstance(value, str) and value in self.choices:
            return value
        typed = fold(str(value))
        for name in self.choices:
            if fold(name) == typed:
                return name
        if not typed and not self.default:
            return ""
        if not self.choices:
            raise Refusal(f"{self.label} must be left out, for this game has no {self.kind}s to choose from")
        near = closest(typed, self.choices)
        hint = f"; did you mean {near}?" if near else ""
        raise Refusal(f"{self.label} must be {listed(self.choices)}, not {quoted(value)}{hint}")

    def _dice(self, value: Any, known: Collection[str] | None) -> int | str:
        if isinstance(value, bool) or not isinstance(value, int | str):
            raise Refusal(f'{self.label} must be a number or dice, like "1d6 + 1", not {quoted(value)}')
        notation = str(value).strip()
        if _WHOLE.fullmatch(notation):
            if notation.startswith("-"):
                raise Refusal(f"{self.label} cannot be negative")
            return self._number(notation)
        try:
            used = dice_names_in(notation) if notation else set()
        except dice.DiceError as error:
            raise Refusal(f"{self.label}: {error}") from None
        for name in sorted(used):
            if known is not None and name not in known:
                raise Refusal(f"{self.label}: unknown name @{name}{suggestion(name, sorted(known))}")
        return notation


def short_form(group: Field, values: Mapping[str, Any]) -> str:
    """A group of stats on one line: `M3 G1 S2`."""
    given = [(stat.short, values.get(key)) for key, stat in group.fields.items()]
    return " ".join(f"{short}{value}" for short, value in given if isinstance(value, int))


def read_short_form(group: Field, text: str) -> dict[str, int]:
    """The stats in a short form, however it is ordered, cased or punctuated. Bare numbers go in the game's order."""
    bare = text.replace(",", " ").split()
    if len(bare) == len(group.fields) and all(re.fullmatch(r"[+-]?[0-9]{1,100}", word) for word in bare):
        return dict(zip(group.fields, map(int, bare), strict=True))
    pair = re.compile(r"([^\W\d_][^\W\d]{0,40})[ :=*]{0,4}([+-]?[0-9]{1,100})(?![0-9]|\.[0-9])")
    names = {fold(stat.short): stat for stat in group.fields.values()} | group.spellings
    found = [(names.get(name), int(number)) for name, number in pair.findall(fold(text))]
    stats = {stat.key: number for stat, number in found if stat}
    if len(stats) < len(found) or re.search(r"[^\W_]", pair.sub("", fold(text))):
        example = short_form(
            group,
            dict(zip(group.fields, group.ranks or [stat.clamp(1) for stat in group.fields.values()], strict=True)),
        )
        raise Refusal(f'{group.label} must name each stat once, like "{example}", not {quoted(text)}')
    return stats
