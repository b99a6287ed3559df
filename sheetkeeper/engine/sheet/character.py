"""A sheet's data under its game's rules: what it says, and all that follows from it."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sheetkeeper.engine.edits import Edit, KeyPath, applied, value_at
from sheetkeeper.engine.fields import FULL, STATS, Field, short_form
from sheetkeeper.engine.formulas.formula import entry_scopes
from sheetkeeper.engine.formulas.values import (
    MAX_DIGITS,
    TOO_BIG,
    DiceValues,
    FormulaError,
    Named,
    Scope,
    Unusable,
    Value,
    attempt,
    layered,
)
from sheetkeeper.engine.sheet.reading import Reading, formula_values, is_set
from sheetkeeper.engine.system import DerivedRule, PartRule, System

MAX_ENTRY_STEPS = 250_000  # For all the formulas of a system, over all the list entries of a sheet.
MAX_LABEL = 200


class Part(NamedTuple):
    label: str
    value: int
    ignored: str = ""  # Why it does not count, if it does not.


class Derived(NamedTuple):
    field: Field
    value: int | None  # None if it cannot be worked out; `error` says why.
    parts: tuple[Part, ...] = ()  # They add up to the value.
    ignored: tuple[Part, ...] = ()
    by_hand: bool = False
    error: str = ""


class Character:
    def __init__(self, system: System, data: Mapping[str, Any], rules: Mapping[str, Any], unnamed: str = "") -> None:
        """`rules` are the campaign's house rules, and `unnamed` is what to call a sheet that has no name."""
        self.system = system
        self.data = data
        self.rules = rules
        self._unnamed = unnamed
        self._after: tuple[Sequence[Edit], Character] | None = None
        self.reading = Reading(system.sheet, data, system.names)
        self.fields = self.reading.values
        self.problems = self.reading.problems
        name = self.fields["name"]
        self.name: str = name if isinstance(name, str) and name.strip() else unnamed

        self._entries: dict[str, list[dict[str, Value]]] = {}
        self._values = self._field_values()
        self.scope: Scope = layered(self._values)
        self._derived: dict[str, Derived] = {}
        self.current: dict[str, int] = {}
        for key in system.order:
            self._work_out(key)
        self.derived = {key: self._derived[key] for key in system.derived}

    def after(self, edits: Sequence[Edit]) -> "Character":
        """The last answer is kept, because a change is first described and then checked."""
        if not edits:
            return self
        if not self._after or len(edits) != len(self._after[0]) or any(map(operator.is_not, edits, self._after[0])):
            self._after = list(edits), Character(self.system, applied(self.data, edits), self.rules, self._unnamed)
        return self._after[1]

    @property
    def summary(self) -> str:
        """The short form, such as `M3 G1 S2`."""
        return " ".join(short_form(group, self.fields[group.key]) for group in self.system.stat_groups).strip()

    @property
    def tagline(self) -> str:
        return " ".join(self.system.tagline.text(self.scope).split())

    @property
    def states(self) -> list[str]:
        """The states that hold now, such as being down."""
        values = self._values
        return [key for key in self.system.states if values[key] and not isinstance(values[key], Unusable)]

    @property
    def is_out(self) -> bool:
        return any(state in self.system.out for state in self.states)

    @property
    def faults(self) -> dict[str, str]:
        """The states and lets that cannot be worked out, with the reason. A derived value carries its own."""
        values = {key: self._values[key] for key in (*self.system.states, *self.system.let)}
        return {key: value.why for key, value in values.items() if isinstance(value, Unusable)}

    @property
    def understood(self) -> dict[str, Any]:
        """The sheet in standard spelling and with its defaults, without what is unset or unusable."""
        known: dict[str, Any] = _plain(self.fields)
        return known | {"system": self.system.name, "name": self.name}

    @property
    def rules_summary(self) -> str:
        return self.system.help.text(self.scope)

    @cached_property
    def dice_values(self) -> DiceValues:
        return DiceValues(self.scope, self.system.names)

    def value(self, path: KeyPath) -> Any:
        """The understood value at a path in standard spelling."""
        return value_at(self.fields, path)

    def entries(self, key: str) -> list[dict[str, Any]]:
        entries = self.fields[key]
        return entries if isinstance(entries, list) else []

    def entry_name(self, key: str, index: int) -> str:
        name = self.entries(key)[index]["name"]
        return name if isinstance(name, str) and name.strip() else f"{self.system.sheet.fields[key].one} {index + 1}"

    def entry_values(self, key: str, index: int) -> dict[str, Value]:
        return self._entries[key][index]

    def traits(self, key: str, index: int) -> list[str]:
        """What sets a list entry apart, a few words each: `worn`, `hard armour`. Its name and prose are left out."""
        return entry_traits(self.system.sheet.fields[key], self.entries(key)[index])

    def own(self, table: KeyPath = ()) -> Iterator[tuple[KeyPath, Any]]:
        """The user's own keys in a table, with those of their own tables inside it."""
        field = self.system.field_at(table)
        for key, value in self.value(table).items():
            if field is None or field.kind == "free" or key not in field.fields:
                yield from _leaves((*table, key), value)

    def _field_values(self) -> dict[str, Value]:
        stats: dict[str, Value] = {}
        for group in self.system.stat_groups:
            fault = self._ranking_fault(group) if group.kind == "ranking" else None
            stats |= {key: fault or self.fields[group.key][key] for key in group.fields}
        values = formula_values(self.system.sheet, self.fields, stats) | stats | {"name": self.name}
        values |= {f"rules.{key}": value for key, value in formula_values(self.system.rules, self.rules, {}).items()}
        for key, field in self.system.sheet.fields.items():
            given = self.fields[key]
            if field.kind in STATS:
                values[key] = tuple(stats[name] for name in field.fields)
                values |= {f"{key}.{name}": stats[name] for name in field.fields}
            elif field.kind == "group":
                values |= {f"{key}.{name}": value for name, value in formula_values(field, given, stats).items()}
            elif field.kind == "list" and isinstance(given, list):
                values[key] = self._entries[key] = [
                    formula_values(field, entry, stats) | {"name": self.entry_name(key, index)}
                    for index, entry in enumerate(given)
                ]
            elif field.kind == "list":
                values[key] = given
        steps = {key: len(entries) * self.system.entry_steps.get(key, 0) for key, entries in self._entries.items()}
        while sum(steps.values()) > MAX_ENTRY_STEPS:
            del steps[longest := max(steps, key=steps.__getitem__)]
            values[longest] = Unusable(f"{longest} has too many entries for this game's formulas; remove some")
        return values

    def _ranking_fault(self, group: Field) -> Unusable | None:
        ranks = list(self.fields[group.key].values())
        if all(rank is None for rank in ranks):
            return Unusable(f"{self.name} has no {group.label.lower()} yet")
        if all(isinstance(rank, int) for rank in ranks) and sorted(ranks) == sorted(group.ranks):
            return None
        return Unusable(f"{group.label} must be mended first")

    def _work_out(self, key: str) -> None:
        if rule := self.system.derived.get(key):
            result = self._derived[key] = self._derive(rule)
            self._values[key] = Unusable(result.error) if result.value is None else result.value
            if rule.pool:
                self._values[f"current.{key}"] = self._pool(key, result)
        elif state := self.system.states.get(key):
            self._values[key] = attempt(key, state.holds, self.scope)
        else:
            self._values[key] = attempt(key, self.system.let[key].value, self.scope)

    def _pool(self, key: str, maximum: Derived) -> Value:
        written = self.fields["current"][key]
        if maximum.value is None or isinstance(written, Unusable):
            return written if isinstance(written, Unusable) else Unusable(maximum.error)
        self.current[key] = maximum.value if written == FULL else min(written, maximum.value)
        return self.current[key]

    def _derive(self, rule: DerivedRule) -> Derived:
        field, by_hand = rule.field, self.fields["override"][rule.field.key]
        if isinstance(by_hand, Unusable):
            return Derived(field, None, error=by_hand.why)
        if by_hand is not None:
            return Derived(field, by_hand, (Part("set by hand", by_hand),), by_hand=True)
        try:
            found = [part for each in rule.parts for part in _parts(each, self.scope)]
        except FormulaError as error:
            return Derived(field, None, error=str(error))
        parts = [part for part in found if not part.ignored]
        total = sum(part.value for part in parts)
        if (value := field.clamp(total)) != total:
            parts.append(Part(f"at {'most' if value < total else 'least'} {value}", value - total))
        if abs(value) >= TOO_BIG:
            return Derived(field, None, error=f"a number can have {MAX_DIGITS} digits at most")
        return Derived(field, value, tuple(parts), tuple(part for part in found if part.ignored))


def entry_traits(table: Field, entry: Mapping[str, Any]) -> list[str]:
    scope = layered(formula_values(table, entry, {}))
    traits = []
    for key, field in table.fields.items():
        value = entry[key]
        usual = value == field.default and not field.infer
        if key == "name" or field.kind == "prose" or usual or not is_set(value) or isinstance(value, Unusable):
            continue
        if field.show:
            # A number reads as it does elsewhere, such as +1, and still counts in sums.
            own = {key: Named(field.shown(value), 0 if field.by else value)} if field.kind == "number" else {}
            traits.append(field.show.text(layered(own, scope)))
        elif field.kind == "flag":
            traits.append(field.noun if value else f"not {field.noun}")
        else:
            traits.append(f"{field.noun} {field.shown(value)}")
    return [trait for trait in traits if trait]


def _parts(rule: PartRule, scope: Scope) -> list[Part]:
    parts = []
    for each in entry_scopes(scope, rule.entries) if rule.entries else [scope]:
        if rule.when is None or rule.when.holds(each):
            ignored = ""
        elif not (ignored := rule.otherwise):
            continue
        if value := math.floor(rule.value.number(each)):
            parts.append(Part(rule.label.text(each)[:MAX_LABEL], value, ignored))
    best = max((part for part in parts if not part.ignored), key=lambda part: part.value, default=None)
    if not rule.best or best is None:
        return parts
    return [
        part
        if part is best or part.ignored
        else part._replace(ignored=f"{best.label} {'is better' if best.value > part.value else 'already counts'}")
        for part in parts
    ]


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(inner) for key, inner in value.items() if not isinstance(inner, Unusable | None)}
    return [_plain(inner) for inner in value] if isinstance(value, list) else value


def _leaves(path: KeyPath, value: Any) -> Iterator[tuple[KeyPath, Any]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _leaves((*path, key), inner)
    elif isinstance(value, list) and value and all(isinstance(entry, dict) for entry in value):
        for index, entry in enumerate(value):
            yield from _leaves((*path, index), entry)
    else:
        yield path, value
