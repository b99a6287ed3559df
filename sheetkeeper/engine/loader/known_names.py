"""What a formula may use at some place in a system file."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sheetkeeper.engine.fields import CHOICES, Field
from sheetkeeper.engine.formulas.formula import Formula
from sheetkeeper.engine.formulas.syntax import DICE_HINT
from sheetkeeper.words import closest, fold, quoted, suggestion


class Names(NamedTuple):
    values: frozenset[str] = frozenset()
    lists: Mapping[str, Mapping[str, Field]] = {}  # The lists that it may go through, with their entries' fields.
    fields: Mapping[str, Field] = {}  # The field behind each value that has one.
    within: str = ""  # The list for each of whose entries it is worked out.

    def plus(self, *more: str) -> "Names":
        return self._replace(values=self.values.union(more))

    def with_fields(self, fields: Mapping[str, Field]) -> "Names":
        return self.plus(*fields)._replace(fields={**self.fields, **fields})

    def faults(self, formula: Formula) -> Iterator[tuple[str, str]]:
        """Each name in a formula that means nothing here, with a message."""
        for name in sorted(formula.lists - self.lists.keys()):
            hint = suggestion(name, self.lists) or "; work this out under [let], and use its name here"
            yield name, f"{name} is not a list that can be gone through here{hint}"
        for name, within in sorted(formula.names):
            fields = self.lists.get(within, {})
            if name not in self.values and name not in fields and (not within or within in self.lists):
                yield name, f"unknown name {name}{self.hint(name, *fields)}"
        for name, within, text in sorted(formula.compared):
            field = self.lists.get(within, {}).get(name) or self.fields.get(name)
            if field and field.kind in CHOICES and field.choices and fold(text) not in ("", *map(fold, field.choices)):
                yield text, f"{name} is never {quoted(text)}{suggestion(text, field.choices)}"

    def hint(self, name: str, *more: str) -> str:
        """The end of a message about an unknown name."""
        if re.fullmatch(r"d\d+", name):
            return f"; {DICE_HINT}"
        if name.startswith("current.") and name.removeprefix("current.") in self.values:
            return '; only a derived value with pool = "full" or "empty" has a current amount'
        known = [*more, *sorted(self.values)]
        if longer := [each for each in known if each.endswith(f".{name}")]:
            return f"; did you mean {longer[0]}?"
        if holder := next((key for key, fields in self.lists.items() if name in fields), None):
            return f"; it is a field of each entry of {holder}, so use something like sum_of({holder}, {name})"
        if any(name in field.choices for field in self.fields.values()) and not closest(name, known):
            return f"; a choice goes in quotes, like '{name}'"
        if "total" in self.values and not closest(name, known):
            return "; what the dice come to is called total"
        return suggestion(name, known) or "; no names can be used here"
