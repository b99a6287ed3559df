"""From the data of a system file to a `System`, or to every mistake in it."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from sheetkeeper.engine.define_fields import NAME, ON_A_SHEET, Offered, bounded, define_fields, named
from sheetkeeper.engine.define_play import define_actions, define_checks
from sheetkeeper.engine.edits import KeyPath, value_at
from sheetkeeper.engine.fields import FULL, STATS, Field
from sheetkeeper.engine.formula import Formula, Template
from sheetkeeper.engine.reading import Problem
from sheetkeeper.engine.spec import Names, Spec
from sheetkeeper.engine.system import DerivedRule, PartRule, System
from sheetkeeper.words import label_of

FORMAT = Field("format", "number", "format", default=1, min=1)
_FIRST = [Field("system", "text", "System", default=""), FORMAT, NAME, Field("player", "text", "Player", default="")]
_NOTES = Field("notes", "prose", "Notes", default="")
_RESERVED = {"system", "format", "name", "player", "notes", "bio", "reasons", "current", "override", "rules"}
_RESERVED |= {"check", "total"}


class BadSystem(Exception):
    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems


def define(name: str, data: Mapping[str, Any]) -> System:
    spec = Spec(data)
    spec.get("format", int)
    lookups = spec.table("lookups")
    spec.lookups = {key: lookups.each(key, int, needed=True) or [0] for key in lookups.names()}

    offered = _offered(data)
    fields = define_fields(spec.table("fields"), ON_A_SHEET, offered)
    rules = define_fields(spec.table("rules"), ("number", "flag", "choice"), offered)
    tables = {key: spec.table(key) for key in ("derived", "let", "states")}
    places = _places(spec, fields, tables.values())
    pools = [key for key in tables["derived"].data if isinstance(value_at(data, ("derived", key, "pool")), str)]
    names = _names(fields, [*places, *(f"rules.{key}" for key in rules), *(f"current.{key}" for key in pools)])

    derived = {key: _derived(tables["derived"].table(key), key, names) for key in tables["derived"].names()}
    let, states = ({key: t.needed_formula(key, names) for key in t.names()} for t in (tables["let"], tables["states"]))
    needs = {key: _needs(formula, names) for key, formula in (let | states).items()}
    needs |= {key: {n for part in rule.parts for n in _part_needs(part, names)} for key, rule in derived.items()}

    numbers = _numbers(fields)
    actions = define_actions(spec.table("actions"), names, offered, numbers | {key: ("current", key) for key in pools})
    system = System(
        name=name,
        title=spec.text("title", label_of(name)),
        credit=spec.text("credit"),
        help=spec.template("help", Names(frozenset(f"rules.{key}" for key in rules), {})),
        tagline=spec.template("tagline", names),
        sheet=_sheet(spec, fields, derived),
        rules=Field("rules", "group", "house rules", fields=rules, closed=True),
        derived=derived,
        let=let,
        states=states,
        order=tuple(spec.in_order(needs, places)),
        names=names.values,
        checks=define_checks(spec.table("check"), names, offered, actions),
        actions=actions,
        columns=tuple(
            spec.words("columns", [*derived, *numbers]) or [*derived, *offered.stats][: max(5, len(derived))]
        ),
    )
    if problems := spec.finish():
        raise BadSystem(problems)
    return system


def _offered(data: Mapping[str, Any]) -> Offered:
    """Looked up ahead, because fields refer to stats and checks that the file defines later."""

    def keys(*path: str) -> list[str]:
        table = value_at(data, path)
        return list(table) if isinstance(table, dict) else []

    stats = [stat for key in keys("fields") for stat in keys("fields", key, "stats")]
    lists = [key for key in keys("fields") if value_at(data, ("fields", key, "kind")) == "list"]
    return Offered(stats, keys("check", "named"), lists)


def _places(spec: Spec, fields: Mapping[str, Field], tables: Iterable[Spec]) -> dict[str, KeyPath]:
    """Where each bare name is defined. They share one namespace, so each may be used once."""
    defined: list[KeyPath] = [("fields", key) for key in fields]
    defined += [
        ("fields", key, "stats", s) for key, field in fields.items() if field.kind in STATS for s in field.fields
    ]
    defined += [(*table.path, key) for table in tables for key in table.data]
    places: dict[str, KeyPath] = {}
    for path in defined:
        name = str(path[-1])
        if name in _RESERVED or name in places:
            holder = "is built in" if name in _RESERVED else f"is taken by {'.'.join(map(str, places[name]))}"
            spec.problems.append(Problem(path, f"the name {name} {holder}; choose another"))
        places[name] = path
    return places


def _names(fields: Mapping[str, Field], more: Collection[str]) -> Names:
    inner = [f"{key}.{name}" for key, field in fields.items() if field.is_table for name in field.fields]
    groups = {key for key, field in fields.items() if field.kind == "group"}
    lists = {key: field.fields for key, field in fields.items() if field.kind == "list"}
    return Names(frozenset(["name", "player", *inner, *more]) - groups, lists)


def _numbers(fields: Mapping[str, Field]) -> dict[str, KeyPath]:
    """The plain numbers of a sheet, by the names that formulas know them by."""
    numbers: dict[str, KeyPath] = {}
    for key, field in fields.items():
        if field.kind == "number" and not field.by:
            numbers[key] = (key,)
        for name, inner in field.fields.items() if field.is_table else ():
            if inner.kind == "number" and not inner.by:
                numbers[name if field.kind in STATS else f"{key}.{name}"] = (key, name)
    return numbers


def _derived(spec: Spec, key: str, names: Names) -> DerivedRule:
    field, pool = bounded(spec, named(spec, key, "number")), spec.word("pool", (FULL, "empty"))
    if pool:
        field = replace(field, min=max(0, field.min or 0))
    parts = [_part(entry, names) for entry in spec.tables("parts")]
    if value := spec.formula("value", names, needed="parts" not in spec.data):
        source = str(spec.data["value"]).replace("{", "").replace("}", "")
        parts.insert(0, PartRule(Template(source if value.names or value.lists else "base"), value))
    return DerivedRule(field, tuple(parts), pool)


def _part(spec: Spec, names: Names) -> PartRule:
    best, each = spec.word("best_of", names.lists), spec.word("sum_of", names.lists)
    if best and each:
        spec.problem("sum_of", "a part has best_of or sum_of, not both")
    if entries := best or each:
        names = Names(names.values.union(names.lists[entries]), {})
    label = spec.template("label", names, "{name}" if entries else str(spec.raw("value", "")))
    value, when = spec.needed_formula("value", names), spec.formula("when", names)
    return PartRule(label, value, when, spec.text("otherwise"), entries, bool(best))


def _needs(formula: Formula, names: Names, entries: str = "") -> set[str]:
    used = [name for name, within in formula.names if name not in names.lists.get(within or entries, ())]
    return {name.removeprefix("current.") for name in used}


def _part_needs(part: PartRule, names: Names) -> set[str]:
    formulas = [part.value, *part.label.formulas, *([part.when] if part.when else [])]
    return {name for formula in formulas for name in _needs(formula, names, part.entries)}


def _sheet(spec: Spec, fields: Mapping[str, Field], derived: Mapping[str, DerivedRule]) -> Field:
    """The game's own fields among those that every sheet has, in the order in which they are shown."""

    def group(key: str, label: str, members: Iterable[Field], help: str = "", *, closed: bool = True) -> Field:
        return Field(key, "group", label, help, fields={member.key: member for member in members}, closed=closed)

    explained = [field for key, field in fields.items() if value_at(spec.data, ("fields", key, "reasons")) is True]
    reasons = [Field(key, "text", s.label, default="") for field in explained for key, s in field.fields.items()]
    bio = spec.table("bio")
    usual = {key: Field(key, bio.word(key, ("text", "prose")), label_of(key)) for key in bio.data}
    pools = [
        replace(rule.field, kind="pool", min=0, max=None, default=FULL if rule.pool == FULL else 0)
        for rule in derived.values()
        if rule.pool
    ]
    members = [
        *_FIRST,
        *fields.values(),
        *([group("reasons", "Reasons", reasons, "A line on each stat, if you like", closed=False)] if reasons else []),
        Field("bio", "free", "Bio", "Any fields you like, in your own order", fields=usual),
        _NOTES,
        group("current", "Current", pools, f'A number, or "{FULL}" to follow the maximum'),
        group("override", "Set by hand", [rule.field for rule in derived.values()], "Replaces a derived value"),
    ]
    return group("", "the sheet", members, closed=False)
