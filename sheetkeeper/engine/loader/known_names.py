"""What a formula may use where it stands in a system file."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sheetkeeper.engine.fields.base import Field, ValueField
from sheetkeeper.engine.formulas.formula import Formula
from sheetkeeper.engine.formulas.syntax import DICE_HINT
from sheetkeeper.words import closest, fold, quoted, suggestion


class UnknownName(NamedTuple):
    name: str
    message: str


class Names(NamedTuple):
    values: frozenset[str] = frozenset()
    lists: Mapping[str, Mapping[str, Field]] = {}  # The lists that it may go through, with their entries' fields.
    fields: Mapping[str, Field] = {}  # The field behind each value that has one.
    within: str | None = None  # The list for each of whose entries it is worked out.

    def plus(self, *more: str) -> "Names":
        return self._replace(values=self.values.union(more))

    def with_fields(self, fields: Mapping[str, Field]) -> "Names":
        return self.plus(*fields)._replace(fields={**self.fields, **fields})

    def inside(self, entries: str) -> "Names":
        """For a formula that is worked out for each entry of a list."""
        return self.with_fields(self.lists[entries])._replace(lists={}, within=entries)

    def needed_by(self, formula: Formula, entries: str | None = None) -> set[str]:
        """The names that must be worked out before a formula, which may be one for each of some `entries`."""
        needed = set()
        for name, within in formula.names:
            if not self._is_entry_field(name, within or entries):
                needed.add(name.removeprefix("current."))
        return needed

    def unknown_in(self, formula: Formula) -> Iterator[UnknownName]:
        """Each name in a formula that means nothing here."""
        for name in sorted(formula.lists - self.lists.keys()):
            hint = suggestion(name, self.lists) or "; work this out under [let], and use its name here"
            yield UnknownName(name, f"{name} is not a list that can be gone through here{hint}")
        for name, within in sorted(formula.names):
            if name not in self.values and not self._is_entry_field(name, within):
                hint = self.hint(name, *self.lists.get(within, {}))
                yield UnknownName(name, f"unknown name {name}{hint}")
        for name, within, text in sorted(formula.compared):
            field = self.lists.get(within, {}).get(name) or self.fields.get(name)
            choices = _choices_of(field)
            if choices and fold(text) not in ("", *map(fold, choices)):
                yield UnknownName(text, f"{name} is never {quoted(text)}{suggestion(text, choices)}")

    def hint(self, name: str, *more: str) -> str:
        """The end of a message about an unknown name."""
        if re.fullmatch(r"d\d+", name):
            return f"; {DICE_HINT}"
        if name.startswith("current.") and name.removeprefix("current.") in self.values:
            return '; only a derived value with pool = "full" or "empty" has a current amount'
        known = [*more, *sorted(self.values)]
        for each in known:
            if each.endswith(f".{name}"):
                return f"; did you mean {each}?"
        for key, fields in self.lists.items():
            if name in fields:
                return f"; it is a field of each entry of {key}, so use something like sum_of({key}, {name})"
        if not closest(name, known):
            if any(name in _choices_of(field) for field in self.fields.values()):
                return f"; a choice goes in quotes, like '{name}'"
            if "total" in self.values:
                return "; what the dice come to is called total"
        return suggestion(name, known) or "; no names can be used here"

    def _is_entry_field(self, name: str, entries: str | None) -> bool:
        """Whether the entries of that list have such a field. Those of a list that is not known may have any."""
        if not entries:
            return False
        return entries not in self.lists or name in self.lists[entries]


def _choices_of(field: Field | None) -> Mapping[str, object]:
    return field.choices if isinstance(field, ValueField) else {}
