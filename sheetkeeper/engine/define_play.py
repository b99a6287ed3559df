"""The checks and actions of a system file."""

from collections.abc import Collection, Mapping
from typing import Any

from sheetkeeper.engine.define_fields import Offered, define_fields
from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields import Field
from sheetkeeper.engine.formula import Formula
from sheetkeeper.engine.spec import Names, Spec
from sheetkeeper.engine.system import ActionRule, Call, Change, CheckRule, Outcome, Remark
from sheetkeeper.errors import Refusal
from sheetkeeper.words import label_of, suggestion

MAX_OUTCOMES = 12
_OPTIONS = ("number", "flag", "choice", "dice", "stat", "text", "entry")


def define_actions(spec: Spec, names: Names, offered: Offered, numbers: Mapping[str, KeyPath]) -> dict[str, ActionRule]:
    """`numbers` are the pools and fields that an action can change."""
    return {key: _action(spec.table(key), key, names, offered, numbers) for key in spec.names()}


def define_checks(
    spec: Spec, names: Names, offered: Offered, actions: Mapping[str, ActionRule]
) -> dict[str, CheckRule]:
    if not spec.data:
        return {}
    options = define_fields(spec.table("options"), (*_OPTIONS, "character"), offered, options=True)
    if sum(option.kind == "character" for option in options.values()) > 1:
        spec.problem("options", "a check can have one option of kind character at most")
    names = _with_options(names, options).plus("check")
    blank = CheckRule("", options, {}, {}, "", (), (), (), None)
    plain = _check(spec, blank, names, actions)
    checks = {"": plain}
    table = spec.table("named")
    for key in table.names():
        own = table.table(key)
        checks[key] = _check(own, plain._replace(name=key, preset=_preset(own, options)), names, actions)
    return checks


def _check(spec: Spec, base: CheckRule, names: Names, actions: Mapping[str, ActionRule]) -> CheckRule:
    """`base`, with whatever `spec` gives in its place."""
    let = _let(spec, names, base.let)
    names = names.plus(*let)
    return base._replace(
        let=let,
        roll=spec.dice("roll", names, needed=not base.name) or base.roll,
        outcomes=_outcomes(spec, names, actions, needed=not base.name) or base.outcomes,
        notices=base.notices + _remarks(spec, "notices", names),
        refuse=base.refuse + _remarks(spec, "refuse", names),
        reroll=_call(spec, "reroll", names, actions) or base.reroll,
    )


def _preset(spec: Spec, options: Mapping[str, Field]) -> dict[str, Any]:
    preset = {}
    for key, option in options.items():
        if (value := spec.raw(key)) is not None:
            try:
                preset[key] = option.read(value)
            except Refusal as error:
                spec.problem(key, str(error))
    return preset


def _outcomes(spec: Spec, names: Names, actions: Mapping[str, ActionRule], *, needed: bool) -> tuple[Outcome, ...]:
    entries = spec.tables("outcomes", needed=needed)
    if len(entries) > MAX_OUTCOMES:
        spec.problem("outcomes", f"a check can have {MAX_OUTCOMES} outcomes at most")
    names = names.plus("total")
    outcomes = []
    for entry in entries:
        last = entry is entries[-1]
        # It is tried on every possible total, so it may not go through lists.
        when = entry.formula("when", names._replace(lists={}), needed=not last)
        if last and when:
            entry.problem("when", "the last outcome is what is left, so it has no when; remove it or add one more")
        name = entry.get("name", str, needed=True) or ""
        outcomes.append(Outcome(name, when, entry.flag("success", not last), _call(entry, "then", names, actions)))
    return tuple(outcomes)


def _call(parent: Spec, key: str, names: Names, actions: Mapping[str, ActionRule]) -> Call | None:
    spec = parent.table(key)
    if not spec.data or not (name := spec.word("do", actions, needed=True)):
        spec.skip_rest()
        return None
    amounts = [option for option in actions[name].options.values() if option.kind in ("number", "dice")]
    options = {option.key: spec.dice(option.key, names, needed=option.default is None) for option in amounts}
    on_self = key == "reroll" or spec.word("on", ("self", "target")) == "self"
    return Call(name, {option: notation for option, notation in options.items() if notation}, on_self)


def _action(spec: Spec, name: str, names: Names, offered: Offered, numbers: Mapping[str, KeyPath]) -> ActionRule:
    options = define_fields(spec.table("options"), _OPTIONS, offered, options=True)
    names = _with_options(names, options)
    let = _let(spec, names, {})
    names = names.plus(*let)
    changes = []
    for verb in ("set", "change"):
        table = spec.table(verb)
        for key in table.data:
            amount = table.needed_formula(key, names)
            if key in numbers:
                changes.append(Change(numbers[key], amount, adds=verb == "change"))
            else:
                table.problem(key, f"{key} is not a pool or a number on the sheet{suggestion(key, numbers)}")
    say = spec.template("say", names) if spec.raw("say") else None
    amounts = [key for key, option in options.items() if option.kind in ("number", "dice")]
    report = tuple(spec.words("report", [*amounts, *let]) or amounts)
    label, refuse = spec.text("label", label_of(name)), _remarks(spec, "refuse", names)
    return ActionRule(name, label, spec.text("help"), options, let, refuse, tuple(changes), say, report)


def _with_options(names: Names, options: Mapping[str, Field]) -> Names:
    more = list(options)
    for key, option in options.items():
        inner: Collection[str] = names.values if option.kind == "character" else names.lists.get(option.source, ())
        more += [f"{key}.{name}" for name in inner]
    return names.plus(*more)


def _let(parent: Spec, names: Names, inherited: Mapping[str, Formula]) -> dict[str, Formula]:
    spec = parent.table("let")
    for key in spec.data.keys() & names.values:
        spec.problem(key, f"the name {key} is taken; choose another")
    names = names.plus(*inherited, *spec.data)
    let = {**inherited, **{key: spec.needed_formula(key, names) for key in spec.names()}}
    needs = {key: [name for name, _ in formula.names] for key, formula in let.items()}
    return {key: let[key] for key in spec.in_order(needs, {key: (*spec.path, key) for key in let})}


def _remarks(spec: Spec, key: str, names: Names) -> tuple[Remark, ...]:
    remarks = []
    for entry in spec.tables(key):
        entry.get("say", str, needed=True)
        remarks.append(Remark(entry.needed_formula("when", names), entry.template("say", names)))
    return tuple(remarks)
