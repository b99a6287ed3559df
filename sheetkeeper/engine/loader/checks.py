"""The checks of a system file."""

from collections.abc import Mapping

from sheetkeeper.engine.fields.base import CHECK_OPTION
from sheetkeeper.engine.fields.choice import CheckName, StatName
from sheetkeeper.engine.fields.reference_options import CharacterOption
from sheetkeeper.engine.formulas.formula import FACES, Formula
from sheetkeeper.engine.loader.amendments import REROLL, define_amendments, plain_reroll
from sheetkeeper.engine.loader.check_needs import with_needs
from sheetkeeper.engine.loader.consequences import ConsequenceLoader
from sheetkeeper.engine.loader.derived import define_parts
from sheetkeeper.engine.loader.known_names import Names, names_in
from sheetkeeper.engine.loader.options import (
    Heading,
    define_options,
    define_remarks,
    in_order,
    require_free,
    resting_on,
    with_options,
)
from sheetkeeper.engine.loader.table_reader import TableReader
from sheetkeeper.engine.play_rules import (
    AMENDED,
    OUTCOME,
    ROLL,
    SUCCESS,
    TARGET,
    TOTAL,
    CheckRule,
    Checks,
    Options,
    Outcome,
)
from sheetkeeper.words import is_one_slip_from, label_of

MAX_OUTCOMES = 12
MAX_NAMED_DICE = 8
PLAIN = ""

_DROPPABLE = ("notices", "refuse", "modifiers", "price", "then", "on_apply", "amend")  # By `false`, in a named check.
_NEVER_PRESET = ("options", "let", ROLL, "outcomes", "notices", "refuse", REROLL)


def headings(table: TableReader, names: Names) -> dict[str, Heading]:
    """The plain check and then the named ones, each with the options that it defines itself."""
    if not table.data:
        return {}
    taken = ["check", TOTAL]
    found = {PLAIN: Heading(PLAIN, table, define_options(table, CHECK_OPTION, names, taken))}
    taken += _keys_of(table, "let")
    parent = table.table("named")
    for name in parent.names():
        own = parent.table(name)
        own.holds_options = True
        found[name] = Heading(name, own, define_options(own, CHECK_OPTION, names, taken, found[PLAIN].options))
    return found


def callable_checks(checks: Mapping[str, Heading]) -> dict[str, Options]:
    """The options of all that can be checked by a word: named checks, stats, and the plain check."""
    found: dict[str, Options] = {}
    for name, heading in checks.items():
        options = checks[PLAIN].options | heading.options
        for option in heading.options.values():
            for stat in option.choices if isinstance(option, StatName) else ():
                found.setdefault(stat, options)
        if name or not found:
            found[name or "check"] = options
    return found


def define(checks: Mapping[str, Heading], names: Names, consequences: ConsequenceLoader) -> Checks:
    """The plain check, if it has dice of its own, and the named ones."""
    if not checks:
        return Checks()
    plain, *named = checks.values()
    shared_dice = [] if _has_dice(plain.table) else [name for each in named for name in _dice_names(each.table)]
    base = _CheckLoader(plain, CheckRule(), names, consequences).rule(shared_dice)
    rules = {each.name: _CheckLoader(each, base, names, consequences).rule([]) for each in named}
    is_roll_misspelt = any(is_one_slip_from(key, ROLL) for key in plain.table.data.keys() - {REROLL, ROLL})
    is_named_unread = not isinstance(plain.table.data.get("named", {}), dict)
    for each in named if named and not is_roll_misspelt else [plain]:
        if not rules.get(each.name, base).dice and not is_named_unread:
            each.table.missing(ROLL, "add it, as text in quotes")
    return Checks(base if base.dice else None, rules)


class _CheckLoader:
    """Reads one check: its `base`, with whatever its own table adds or gives in place of that."""

    def __init__(self, heading: Heading, base: CheckRule, names: Names, consequences: ConsequenceLoader) -> None:
        self._heading = heading
        self._consequences = consequences.with_entry()
        self._amending = consequences
        self._options = {**base.options, **heading.options}
        self._presets = [key for key in self._options if heading.name and _is_preset(heading.table, key)]
        dropped = [key for key in _DROPPABLE if key not in self._presets and heading.table.drops_inherited(key)]
        self._base = _without(base, dropped)
        self._takes_bonuses = base.takes_bonuses and "modifiers" not in dropped
        self._table = _without_bare(heading.table, dropped).without(self._presets)

        which_check = CheckName("check")
        which_check.define(self._table)
        self._given = with_options(names, self._options).with_fields({"check": which_check})

    def rule(self, shared_dice: list[str]) -> CheckRule:
        """`shared_dice` are those that only the checks that build on this one will have."""
        table = self._table
        base = self._base
        self._require_one_target()
        has_own_dice = _has_dice(table)
        for key in (ROLL, "dice"):
            table.raw(key)  # So that a misspelling of either is known for one.
        keeps_dice = not has_own_dice or bool(base.total and table.data.keys().isdisjoint((ROLL, TOTAL)))
        kept_dice = base.dice if keeps_dice else {}
        dice_names = [*kept_dice, *_dice_names(table)] or shared_dice
        let_table = table.table("let")
        require_free(let_table, self._given.values)
        if TOTAL in let_table.data:
            table.problem("let", "the name total is built in; choose another")

        before_roll = self._given.plus(*base.let, *let_table.data)
        after_roll = before_roll.with_dice([name for name in (*dice_names, FACES) if name not in before_roll.values])
        after_roll = after_roll.plus(TOTAL)
        let = {**base.let, **let_table.formulas(after_roll)}
        total = table.formula(TOTAL, after_roll) or (base.total if keeps_dice else None)
        worked_out = in_order(let_table, let | {TOTAL: total or Formula("0")}, after_roll)
        late = resting_on(after_roll.values - before_roll.values, worked_out, after_roll)
        _require_no_lists(table, {key: worked_out[key] for key in late & worked_out.keys()}, after_roll)
        early = before_roll.until_rolled(late)

        outcomes = self._outcomes(after_roll) or base.outcomes
        judged = _with_outcome(after_roll, outcomes)
        rule = base._replace(
            name=self._heading.name,
            label=table.text("label", label_of(self._heading.name or "check")),
            help=table.text("help"),
            options=self._options,
            preset={key: self._options[key].given_in(self._heading.table, key) for key in self._presets},
            let={key: formula for key, formula in worked_out.items() if key != TOTAL},
            dice={**kept_dice, **self._dice(early, before_roll)} if has_own_dice else base.dice,
            total=total,
            outcomes=outcomes,
            notices=base.notices + define_remarks(table, "notices", judged),
            refuse=base.refuse + define_remarks(table, "refuse", early),
            modifiers=(*base.modifiers, *define_parts(table, "modifiers", early)),
            takes_bonuses=self._takes_bonuses,
            price=base.price + self._consequences.on_self(table, "price", early),
            then=base.then + self._consequences.aimed(table, "then", judged),
            on_apply=base.on_apply + self._consequences.aimed(table, "on_apply", judged, actions_on=TARGET),
            names=judged.values,
            late=frozenset(late | (judged.values - after_roll.values)),
            late_order=tuple(key for key in worked_out if key in late),
            inherited=frozenset(base.options.keys() - self._heading.options.keys()),
        )
        return with_needs(self._with_amendments(rule, judged), base, table, judged)

    def _require_one_target(self) -> None:
        targets = [option for option in self._options.values() if isinstance(option, CharacterOption)]
        if self._heading.options and len(targets) > 1:
            self._table.problem("options", "a check can have one option of kind character at most")

    def _dice(self, names: Names, taken: Names) -> dict[str, str]:
        table = self._table
        dice = {ROLL: table.dice(ROLL, names)} if ROLL in table.data else {}
        named = table.table("dice")
        require_free(named, taken.values | {ROLL, FACES, TOTAL, OUTCOME})
        if len(named.data) > MAX_NAMED_DICE:
            table.problem("dice", f"a check can have {MAX_NAMED_DICE} named dice at most")
        return dice | {name: named.dice(name, names) for name in named.names()}

    def _outcomes(self, names: Names) -> tuple[Outcome, ...]:
        if self._heading.name and isinstance(self._table.raw("outcomes"), dict):
            return self._extended_outcomes(self._table.table("outcomes"), names)
        tables = self._table.tables("outcomes", needed="outcomes" in self._table.data)
        if len(tables) > MAX_OUTCOMES:
            self._table.problem("outcomes", f"a check can have {MAX_OUTCOMES} outcomes at most")
        outcomes = []
        for table in tables:
            is_last = table is tables[-1]
            with table.noting_names() as needs:
                # A `when` is tried on every way that the dice can fall, so it may not go through lists.
                when = table.formula("when", names.without_lists(), needed=not is_last)
            if is_last and when:
                table.problem("when", "the last outcome is what is left, so it has no when; remove it or add one more")
            name = table.get("name", str, needed=len(tables) > 1) or ""
            outcome = Outcome(name, when, table.flag("success", not is_last), needs=frozenset(needs))
            outcomes.append(self._extended(outcome, table, names))
        return tuple(outcomes)

    def _extended_outcomes(self, by_name: TableReader, names: Names) -> tuple[Outcome, ...]:
        """The plain check's outcomes, with more to say and to do."""
        by_name.holds_options = True
        outcomes = list(self._base.outcomes)
        for position, outcome in enumerate(outcomes):
            if by_name.raw(outcome.name) is not None:
                outcomes[position] = self._extended(outcome, by_name.text_or_table(outcome.name, "say"), names)
        return tuple(outcomes)

    def _extended(self, outcome: Outcome, table: TableReader, names: Names) -> Outcome:
        if table.drops_inherited("then"):
            outcome = _without_then(outcome)
            table = _without_bare(table, ["then"])
        with table.noting_names() as needs:
            say = table.template("say", names) if table.raw("say") else outcome.say
            then = self._consequences.aimed(table, "then", names, actions_on=TARGET)
        return outcome._replace(say=say, then=outcome.then + then, needs=outcome.needs | needs)

    def _with_amendments(self, rule: CheckRule, names: Names) -> CheckRule:
        table = self._table
        if table.raw(REROLL) is not None:
            rule = rule._replace(amendments={**rule.amendments, REROLL: plain_reroll(table, names, self._amending)})
        return rule._replace(amendments=define_amendments(table.table("amend"), rule, names, self._amending))


def _without(rule: CheckRule, keys: list[str]) -> CheckRule:
    parts = ["amendments" if key == "amend" else key for key in keys]
    return rule._replace(**{part: CheckRule._field_defaults[part] for part in parts})


def _without_then(outcome: Outcome) -> Outcome:
    formulas = [outcome.when, *(outcome.say.formulas if outcome.say else ())]
    needs = [name for formula in filter(None, formulas) for name in names_in(formula)]
    return outcome._replace(then=(), needs=frozenset(needs))


def _without_bare(table: TableReader, dropped: list[str]) -> TableReader:
    """The table without those keys that put nothing in place of what they drop."""
    return table.without([key for key in dropped if table.data[key] is False])


def _is_preset(table: TableReader, option: str) -> bool:
    """An option may be called like a key of the format, such as `dice`. No preset is a table or a list."""
    return option in table.data and option not in _NEVER_PRESET and not isinstance(table.data[option], dict | list)


def _keys_of(table: TableReader, key: str) -> list[str]:
    inner = table.data.get(key)
    return list(inner) if isinstance(inner, dict) else []


def _dice_names(table: TableReader) -> list[str]:
    roll = [ROLL] if ROLL in table.data else []
    return roll + _keys_of(table, "dice")


def _has_dice(table: TableReader) -> bool:
    return bool(_dice_names(table))


def _with_outcome(names: Names, outcomes: tuple[Outcome, ...]) -> Names:
    field = CheckName(OUTCOME)
    field.choices = {outcome.name: outcome.name for outcome in outcomes if outcome.name}
    if OUTCOME not in names.values:
        names = names.with_fields({OUTCOME: field})
    return names.plus(SUCCESS, AMENDED)


def _require_no_lists(table: TableReader, late: Mapping[str, Formula], names: Names) -> None:
    long_lists = names.lists.keys() - names.without_lists().lists.keys()
    for key, formula in late.items():
        for entries in sorted(formula.lists & long_lists):
            message = f"{key} sees the dice, so it cannot go through {entries}; work that out in a let of its own"
            table.problem(TOTAL if key == TOTAL else "let", message)
