"""What a system file says about play: checks, actions, random tables, and their consequences."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

from sheetkeeper.deed import DO
from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields.base import Understood, ValueField
from sheetkeeper.engine.fields.number import Amount
from sheetkeeper.engine.fields.reference_options import CharacterOption
from sheetkeeper.engine.formulas.formula import Formula, Template
from sheetkeeper.record import Record

# What formulas call the result of a roll, beside its faces. But for the total, a game may have taken these names.
TOTAL = "total"
ROLL = "roll"
OUTCOME = "outcome"
SUCCESS = "success"
AMENDED = "amended"
# In an amendment's choice of dice, the place of one from either end.
LOWEST = "lowest"
HIGHEST = "highest"

HIGHER = "higher"
LOWER = "lower"

# On whom a consequence falls.
SELF = "self"
TARGET = "target"
TARGET_OR_SELF = "target or self"

Options: TypeAlias = Mapping[str, ValueField]
Needs: TypeAlias = frozenset[str]  # The names that some formulas and dice use.


class PartRule(Record):
    label: Template
    value: Formula
    when: Formula | None = None
    otherwise: str = ""
    entries: str | None = None  # The list that it is worked out for, entry by entry.
    best: bool = False  # Whether only the best entry counts.

    @cached_property
    def names(self) -> set[str]:
        """Those that its formulas use."""
        return {name for formula in filter(None, [self.value, self.when]) for name, _ in formula.names}


class Remark(Record):
    """A notice or a refusal."""

    when: Formula
    say: Template
    needs: Needs


# ---- Consequences ----


class FixedField(Record):
    """A pool, a field or a list that is always the one to change."""

    path: KeyPath


class PickedStat(Record):
    """The stat that an option picks."""

    option: str
    maximum: bool = False  # Of one that is a pool, in place of what is left.


class PickedEntry(Record):
    """The entry that an option picks, or one field of it."""

    option: str
    entries: str
    key: str = ""


Changed: TypeAlias = FixedField | PickedStat | PickedEntry


class Change(Record):
    verb: str
    what: Changed
    amount: Formula | None = None  # To set, or to change by.
    entry: Mapping[str, object] = {}  # To add, or just the name of what to remove. Its texts are `Template`s.
    sees_entries: bool = False  # Whether `amount` is worked out for each entry of the list that it changes.


class Call(Record):
    """An action, a check or a table that something leads to."""

    verb: str
    name: str
    options: Options
    amounts: Mapping[str, str]  # The dice for its numbers.
    passed: Mapping[str, str]  # For other options, the name of the value that is handed on.
    fixed: Mapping[str, Understood]


class Consequence(Record):
    when: Formula | None = None
    dice: Mapping[str, str] = {}  # Rolled for its own formulas.
    let: Mapping[str, Formula] = {}  # They see those dice.
    say: Template | None = None
    changes: tuple[Change, ...] = ()
    effect: Template | None = None
    call: Call | None = None
    on: str = SELF
    sheet: Template | None = None  # The name of whoever it falls on, if that is neither.
    needs: Needs = frozenset()

    @property
    def action(self) -> Call | None:
        return self.call if self.call and self.call.verb == DO else None


Consequences: TypeAlias = tuple[Consequence, ...]


# ---- Checks ----


class Outcome(Record):
    name: str = ""
    when: Formula | None = None
    success: bool = False
    say: Template | None = None
    then: Consequences = ()
    needs: Needs = frozenset()


class Amendment(Record):
    """A way to change a check once it is rolled."""

    name: str
    label: str
    help: str = ""
    options: Mapping[str, ValueField] = {}
    let: Mapping[str, Formula] = {}
    replaces: Mapping[str, Formula] = {}  # New values for the check's own lets and options.
    when: Formula | None = None
    refuse: tuple[Remark, ...] = ()
    price: Consequences = ()
    add: str = ""
    reroll: Mapping[str, Formula] = {}  # Which dice, by their name or, under FACES, among all.
    then: Consequences = ()
    repeats: bool = False
    keeps: str = ""  # HIGHER or LOWER, if the total stands where the new one is not so.
    names: frozenset[str] = frozenset()  # Everything that its formulas and dice can use.
    needs: Needs = frozenset()


class CheckRule(Record):
    """The game's plain check, or a named one that presets its options and may roll differently."""

    name: str = ""  # Blank for the plain check, as formulas and the log have it.
    label: str = "Check"
    help: str = ""
    options: Mapping[str, ValueField] = {}
    preset: Mapping[str, Understood] = {}
    let: Mapping[str, Formula] = {}  # In an order in which each needs only earlier ones.
    dice: Mapping[str, str] = {}  # In the order in which they are drawn.
    total: Formula | None = None
    outcomes: tuple[Outcome, ...] = (Outcome(),)
    notices: tuple[Remark, ...] = ()
    refuse: tuple[Remark, ...] = ()
    modifiers: tuple[PartRule, ...] = ()
    takes_bonuses: bool = True  # Those to all checks.
    price: Consequences = ()  # Paid for rolling it, but not for amending it.
    then: Consequences = ()
    on_apply: Consequences = ()  # After those of the outcome.
    amendments: Mapping[str, Amendment] = {}

    # What follows from the above.
    names: frozenset[str] = frozenset()  # Everything that its formulas and dice can use.
    late: frozenset[str] = frozenset()  # The names that have a value only once the dice have fallen.
    late_order: tuple[str, ...] = ()  # The total and the lets among those, each after the ones that it needs.
    deciding: Needs = frozenset()  # All that its dice, total and outcome rest on.
    counted: tuple[str, ...] = ()  # The dice that its total rests on.
    inherited: frozenset[str] = frozenset()  # The options that it has from the plain check.
    idle: frozenset[str] = frozenset()  # Those of them that it does not use.
    modifier_key: str = ""  # The option that modifiers add to. Without one, they add to the total.

    @cached_property
    def target_option(self) -> CharacterOption | None:
        return next((option for option in self.options.values() if isinstance(option, CharacterOption)), None)

    @property
    def has_verdict(self) -> bool:
        return len(self.outcomes) > 1

    @cached_property
    def tests(self) -> list[Formula]:
        return [outcome.when for outcome in self.outcomes if outcome.when]

    @cached_property
    def deciding_order(self) -> tuple[str, ...]:
        """The total, and the lets that see the dice and bear on the outcome."""
        return tuple(key for key in self.late_order if key in self.deciding or key == TOTAL)

    @cached_property
    def judging(self) -> list[Formula]:
        """The formulas that lead from the dice to the outcome."""
        return list(filter(None, [self.total, *map(self.let.get, self.deciding_order), *self.tests]))

    @cached_property
    def judged_early(self) -> list[str]:
        """The names and lists in those that have their values before the dice fall."""
        names = {name for formula in self.judging for name, _ in formula.names}
        lists = {name for formula in self.judging for name in formula.lists}
        return sorted((names | lists) - self.late)

    def early_behind(self, names: Iterable[str]) -> set[str]:
        """What some names rest on that has its value before the dice fall."""
        found = set(names)
        for key in reversed(self.late_order):
            if key in found and key in self.let:
                found |= {name for name, _ in self.let[key].names}
        return found - self.late

    @cached_property
    def follow_ups(self) -> list[Consequence]:
        """All that its outcomes can lead to."""
        return [*(consequence for outcome in self.outcomes for consequence in outcome.then), *self.on_apply]


# ---- Actions and tables ----


class ActionRule(Record):
    name: str
    label: str
    help: str
    options: Options
    let: Mapping[str, Formula]
    refuse: tuple[Remark, ...]
    price: Consequences
    consequences: Consequences  # The first is what the action itself says.
    report: tuple[str, ...]
    names: frozenset[str]  # Everything that its formulas and dice can use.
    uses: str = ""  # The option that picks an entry, whose own action and effect follow.

    @cached_property
    def amounts(self) -> dict[str, Amount]:
        """The options that are numbers or dice."""
        return {key: option for key, option in self.options.items() if isinstance(option, Amount)}


class TableRow(Record):
    say: Template
    then: Consequences = ()
    when: Formula | None = None
    highest: int | None = None  # The last total that it is for.
    own: Consequence = Consequence()  # Just the dice and the lets that its text and its consequences see.


class RandomTable(Record):
    name: str
    label: str
    help: str
    options: Options
    let: Mapping[str, Formula]
    after_roll: frozenset[str]  # The lets that rest on the roll.
    roll: str
    rows: tuple[TableRow, ...]
    names: frozenset[str]  # Everything that its formulas and dice can use.
    needs_character: bool  # To find its row and say it.
    for_new: KeyPath | None  # Where a random character keeps its row, or () for nowhere.


class Checks(Record):
    plain: CheckRule | None = None  # None for a game with only named checks, or none.
    named: Mapping[str, CheckRule] = {}


class Play(Record):
    """The parts of a game that only play needs."""

    actions: Mapping[str, ActionRule] = {}
    checks: Callable[[], Checks] = Checks
    tables: Mapping[str, RandomTable] = {}
