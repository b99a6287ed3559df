"""A game, as its system file defines it. `loader` builds these; docs/systems.md explains each part."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields.base import Field, ValueField
from sheetkeeper.engine.fields.effects import Bonus, Effects
from sheetkeeper.engine.fields.number import Number, counter
from sheetkeeper.engine.fields.stats import Stats
from sheetkeeper.engine.fields.tables import Container, Current, EntryList, Group
from sheetkeeper.engine.fields.track import Pool, Track
from sheetkeeper.engine.formulas.formula import Formula, Template
from sheetkeeper.engine.play_rules import ActionRule, CheckRule, PartRule, Play, RandomTable
from sheetkeeper.engine.problem import Problem
from sheetkeeper.errors import Refusal
from sheetkeeper.record import Record
from sheetkeeper.words import label_of

FORMAT = counter("format", least=1)
BASE = "base"  # The label of a value before anything is added to it.


class DerivedRule(Record):
    field: Number  # Its name and bounds, which an override keeps too.
    parts: tuple[PartRule, ...]
    pool: Pool | None = None  # What it is the maximum of.


class System(Record):
    name: str
    title: str
    credit: str
    help: Template
    tagline: Template
    sheet: Group
    stats: Mapping[str, KeyPath]  # Where on a sheet each stat is.
    rules: Group
    derived: Mapping[str, DerivedRule]
    let: Mapping[str, Formula]
    states: Mapping[str, Formula]
    order: tuple[str, ...]  # Derived values, pools, tracks, lets and states, each after those that it needs.
    names: frozenset[str]  # Everything that a formula about a character can use.
    play: Callable[[], Play]
    columns: tuple[str, ...]
    out: tuple[str, ...]  # The states in which a character takes no turns.
    entry_costs: Mapping[str, int]  # The work that its formulas take for each entry of each list.
    slips: Callable[[], Iterable[Problem]]  # Mistakes that spoil only some rolls, and so do not keep the game shut.
    is_for_stash: bool = False  # Whether its numbers and rules have been left out.

    @property
    def plain_check(self) -> CheckRule | None:
        return self.play().checks().plain

    @property
    def named_checks(self) -> Mapping[str, CheckRule]:
        return self.play().checks().named

    @property
    def actions(self) -> Mapping[str, ActionRule]:
        return self.play().actions

    @property
    def tables(self) -> Mapping[str, RandomTable]:
        return self.play().tables

    @cached_property
    def checks(self) -> list[CheckRule]:
        """The plain one first, if there is one."""
        return list(filter(None, [self.plain_check, *self.named_checks.values()]))

    @cached_property
    def listed_checks(self) -> list[CheckRule]:
        """The named checks that have rows on a sheet: all, unless each is just a bare name for a plain check."""
        named = list(self.named_checks.values())
        is_bare = [rule.preset and not rule.help and rule.label == label_of(rule.name) for rule in named]
        return [] if self.plain_check and all(is_bare) else named

    @cached_property
    def pools(self) -> Mapping[str, Track]:
        """All that is kept under `[current]`: the pools of derived values and of fields, and the sheet's own tracks."""
        current = self.sheet.fields["current"]
        assert isinstance(current, Current)
        return {} if self.is_for_stash else current.amounts

    def maximum_path(self, pool: str) -> KeyPath | None:
        """Where a sheet sets a pool's maximum. A track has no such place."""
        if pool in self.derived:
            return "override", pool
        return self.stats.get(pool, (pool,)) if isinstance(self.pools[pool], Pool) else None

    def plain_maximum(self, pool: str) -> ValueField | None:
        """The number field that is nothing but the maximum of a pool, and needs no showing beside that."""
        field = self.sheet.value_fields.get(pool) if pool in self.pools else None
        return field if field and field.is_single else None

    @cached_property
    def stat_groups(self) -> list[Stats]:
        return [field for field in self.sheet.fields.values() if isinstance(field, Stats)]

    @cached_property
    def lists(self) -> dict[str, EntryList]:
        return {key: field for key, field in self.sheet.fields.items() if isinstance(field, EntryList)}

    @cached_property
    def game_lists(self) -> dict[str, EntryList]:
        """The lists that a character is made of, which effects are not."""
        return {key: field for key, field in self.lists.items() if not isinstance(field, Effects)}

    @cached_property
    def lists_of_things(self) -> dict[str, EntryList]:
        """The lists whose entries can be given: those that count them or, if none does, all."""
        counting = {key: entries for key, entries in self.game_lists.items() if entries.counter}
        return counting or self.game_lists

    @cached_property
    def shown_fields(self) -> Mapping[str, Field]:
        """All of a character's sheet, and of the stash's only what is not about somebody."""
        if not self.is_for_stash:
            return self.sheet.fields
        kept = {"system", "format", "name", "markup", "notes", *self.lists_of_things}
        return {key: field for key, field in self.sheet.fields.items() if key in kept}

    @cached_property
    def effects(self) -> Effects | None:
        """None for a game that has a field of its own by that name."""
        field = self.sheet.fields.get("effects")
        return field if isinstance(field, Effects) else None

    @cached_property
    def bonus_fields(self) -> list[tuple[Container, Bonus]]:
        """Each with the list or the group that it is in."""
        tables = [field for field in self.sheet.fields.values() if isinstance(field, Group | EntryList)]
        return [(table, field) for table in tables for field in table.of_kind(Bonus)]

    @cached_property
    def pickable(self) -> list[Container]:
        """The groups and lists that a catalogue can offer entries for."""
        fields = self.sheet.fields.values()
        return [field for field in fields if isinstance(field, Group | EntryList) and "name" in field.fields]

    def check_called(self, name: str) -> CheckRule:
        """The check that a sheet or the log names. Blank is the plain one."""
        rule = self.named_checks.get(name) if name else self.plain_check
        if rule is None:
            raise Refusal(f"{self.title} has no check {name}".strip())
        return rule

    def field_at(self, path: KeyPath) -> Field | None:
        """The field at a path in standard spelling, or None for one of the user's own keys. An entry's is its list."""
        field: Field | None = self.sheet
        for key in path:
            if isinstance(key, str):
                field = field.member(key) if isinstance(field, Container) else None
        return field

    def value_field_at(self, path: KeyPath) -> ValueField | None:
        field = self.field_at(path)
        return field if isinstance(field, ValueField) else None

    def container_at(self, path: KeyPath) -> Container | None:
        field = self.field_at(path)
        return field if isinstance(field, Container) else None
