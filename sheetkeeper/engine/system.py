"""A game, as its system file defines it. `definition` builds these; docs/systems.md explains each part."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields import STATS, Field
from sheetkeeper.engine.formulas.formula import Formula, Template

FACES = "faces"  # What outcomes call the dice as they fell.


class PartRule(NamedTuple):
    label: Template
    value: Formula
    when: Formula | None = None
    otherwise: str = ""
    entries: str = ""  # The list that it is worked out for, entry by entry.
    best: bool = False  # Whether only the best entry counts.


class DerivedRule(NamedTuple):
    field: Field  # Its name and bounds, which an override keeps too.
    parts: tuple[PartRule, ...]
    pool: str  # "full" or "empty" for how a pool starts, or "".


class Remark(NamedTuple):
    """A notice or a refusal."""

    when: Formula
    say: Template


class Call(NamedTuple):
    """An action that a check leads to, with its options as dice."""

    action: str
    options: Mapping[str, str]
    on_self: bool


class Outcome(NamedTuple):
    name: str
    when: Formula | None
    success: bool
    then: Call | None


class CheckRule(NamedTuple):
    """The game's plain check, or a named one that presets its options and may roll differently."""

    name: str
    options: Mapping[str, Field]
    preset: Mapping[str, Any]
    let: Mapping[str, Formula]  # In an order in which each needs only earlier ones.
    roll: str
    outcomes: tuple[Outcome, ...]
    notices: tuple[Remark, ...]
    refuse: tuple[Remark, ...]
    reroll: Call | None
    names: frozenset[str] = frozenset()  # Everything that its formulas and dice can use.


class Change(NamedTuple):
    path: KeyPath
    amount: Formula
    adds: bool
    option: str = ""  # The option that picks the stat, or the list entry whose field `path` names.


class ActionRule(NamedTuple):
    name: str
    label: str
    help: str
    options: Mapping[str, Field]
    let: Mapping[str, Formula]
    refuse: tuple[Remark, ...]
    changes: tuple[Change, ...]
    say: Template | None
    report: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class System:
    name: str
    title: str
    credit: str
    help: Template
    tagline: Template
    sheet: Field
    rules: Field
    derived: Mapping[str, DerivedRule]
    let: Mapping[str, Formula]
    states: Mapping[str, Formula]
    order: tuple[str, ...]  # Derived values, lets and states, each after those that it needs.
    names: frozenset[str]  # Everything that a formula about a character can use.
    checks: Mapping[str, CheckRule]  # The plain check is under "".
    actions: Mapping[str, ActionRule]
    columns: tuple[str, ...]
    out: tuple[str, ...]  # The states in which a character takes no turns.
    entry_steps: Mapping[str, int]  # The work that its formulas take for each entry of each list.

    @cached_property
    def stat_groups(self) -> list[Field]:
        return [field for field in self.sheet.fields.values() if field.kind in STATS]

    @cached_property
    def stats(self) -> dict[str, KeyPath]:
        """Where on a sheet each stat is."""
        return {key: (group.key, key) for group in self.stat_groups for key in group.fields}

    @cached_property
    def lists(self) -> list[Field]:
        return [field for field in self.sheet.fields.values() if field.kind == "list"]

    @cached_property
    def pickable(self) -> list[Field]:
        """The groups and lists that a catalogue can offer entries for."""
        fields = self.sheet.fields.values()
        return [field for field in fields if field.kind in ("group", "list") and "name" in field.fields]

    def field_at(self, path: KeyPath) -> Field | None:
        """The field at a path in standard spelling, or None for one of the user's own keys."""
        field: Field | None = self.sheet
        for step in path:
            if field and isinstance(step, str):
                field = None if field.kind == "free" else field.fields.get(step)
        return field
