"""The checks of a system file."""

from collections.abc import Mapping
from typing import NamedTuple

from sheetkeeper.engine.fields import Field
from sheetkeeper.engine.loader.fields import Offered, valid
from sheetkeeper.engine.loader.known_names import Names
from sheetkeeper.engine.loader.options import AMOUNTS, OPTIONS, define_let, define_options, define_remarks, with_options
from sheetkeeper.engine.loader.table_reader import TableReader
from sheetkeeper.engine.system import FACES, ActionRule, Call, CheckRule, Outcome

MAX_OUTCOMES = 12
_KEYS = ("options", "let", "roll", "outcomes", "notices", "refuse", "reroll")


class _Game(NamedTuple):
    """What the rest of the file offers to a check."""

    names: Names
    offered: Offered
    actions: Mapping[str, ActionRule]


def define_checks(
    spec: TableReader, names: Names, offered: Offered, actions: Mapping[str, ActionRule]
) -> dict[str, CheckRule]:
    if not spec.data:
        return {}
    game = _Game(names, offered, actions)
    checks = {"": _check(spec, CheckRule("", {}, {}, {}, "", (), (), (), None), game)}
    table = spec.table("named")
    for key in table.names():
        own = table.table(key)
        own.holds_options = True
        rule = _check(own, checks[""]._replace(name=key), game)
        preset = {name: valid(own, name, option, None) for name, option in rule.options.items() if name not in _KEYS}
        checks[key] = rule._replace(preset={name: value for name, value in preset.items() if value is not None})
    return checks


def _check(spec: TableReader, base: CheckRule, game: _Game) -> CheckRule:
    """`base`, with whatever `spec` adds or gives in its place."""
    own = define_options(spec, (*OPTIONS, "character"), game.offered, taken=("check", "total", *base.let))
    options = {**base.options, **own}
    if own and sum(option.kind == "character" for option in options.values()) > 1:
        spec.problem("options", "a check can have one option of kind character at most")
    which = Field("check", "check", "Check", choices={name: name for name in game.offered.checks})
    before = with_options(game.names, options).with_fields({"check": which})
    let = define_let(spec, before, base.let)
    if "total" in let:
        spec.problem("let", "the name total is built in; choose another")
    before = before.plus(*let)
    after = before.plus("total")
    return base._replace(
        options=options,
        let=let,
        roll=spec.dice("roll", before, needed=not base.name) or base.roll,
        outcomes=_outcomes(spec, after, game, needed=not base.name) or base.outcomes,
        notices=base.notices + define_remarks(spec, "notices", before),
        refuse=base.refuse + define_remarks(spec, "refuse", before),
        reroll=_call(spec, "reroll", before, game) or base.reroll,
        names=after.values,
    )


def _outcomes(spec: TableReader, names: Names, game: _Game, *, needed: bool) -> tuple[Outcome, ...]:
    entries = spec.tables("outcomes", needed=needed)
    if len(entries) > MAX_OUTCOMES:
        spec.problem("outcomes", f"a check can have {MAX_OUTCOMES} outcomes at most")
    outcomes = []
    for entry in entries:
        last = entry is entries[-1]
        # It is tried on every possible total, so it may not go through lists.
        when = entry.formula("when", names.plus(FACES)._replace(lists={}), needed=not last)
        if last and when:
            entry.problem("when", "the last outcome is what is left, so it has no when; remove it or add one more")
        name, then = entry.get("name", str, needed=True) or "", _call(entry, "then", names, game)
        outcomes.append(Outcome(name, when, entry.flag("success", not last), then))
    return tuple(outcomes)


def _call(parent: TableReader, key: str, names: Names, game: _Game) -> Call | None:
    spec = parent.table(key)
    if key not in parent.data or not (name := spec.reference("do", game.actions, needed=True)):
        for other in spec.data:
            spec.raw(other)  # Without an action, there is no telling which keys are right.
        return None
    spec.holds_options = True
    options = {}
    for option in game.actions[name].options.values():
        if option.kind in AMOUNTS:
            # Default dice are rolled with the check too, so that what is applied is what was shown.
            usual = str(option.default) if option.kind == "dice" else ""
            options[option.key] = spec.dice(option.key, names, needed=option.default is None) or usual
        elif option.default is None:
            spec.problem("do", f"a check can give {name} only numbers and dice; give {option.key} a default")
    on_self = key == "reroll" or spec.word("on", ("self", "target")) == "self"
    return Call(name, {option: notation for option, notation in options.items() if notation}, on_self)
