"""From the data of a system file to a `System`, or to every mistake in it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from sheetkeeper.engine.edits import ABSENT, KeyPath, value_at
from sheetkeeper.engine.fields import FULL, STATS, Field
from sheetkeeper.engine.formulas.syntax import MAX_LENGTH
from sheetkeeper.engine.loader.actions import define_actions
from sheetkeeper.engine.loader.checks import define_checks
from sheetkeeper.engine.loader.derived import define_derived, define_lookups, needs_of, needs_of_parts
from sheetkeeper.engine.loader.fields import NAME, ON_A_SHEET, PLAIN, Offered, define_fields
from sheetkeeper.engine.loader.known_names import Names
from sheetkeeper.engine.loader.mistakes import BadSystem
from sheetkeeper.engine.loader.table_reader import MAX_MEMBERS, TableReader
from sheetkeeper.engine.system import DerivedRule, System
from sheetkeeper.words import label_of

__all__ = ["FORMAT", "BadSystem", "define"]

FORMAT = Field("format", "number", "format", default=1, min=1)
_FIRST = [Field("system", "text", "System", default=""), FORMAT, NAME, Field("player", "text", "Player", default="")]
_NOTES = Field("notes", "prose", "Notes", default="")
_RESERVED = {"system", "format", "name", "player", "notes", "bio", "reasons", "current", "override", "rules"}
_RESERVED |= {"check", "total"}


def define(name: str, data: Mapping[str, Any]) -> System:
    spec = TableReader(data)
    spec.get("format", int)
    spec.file.lookups = define_lookups(spec.table("lookups"))

    offered = _offered(data)
    fields = define_fields(spec.table("fields"), ON_A_SHEET, offered)
    rules = define_fields(spec.table("rules"), ("number", "flag", "choice"), offered)
    tables = {key: spec.table(key) for key in ("derived", "let", "states")}
    places = _places(spec, fields, tables.values())
    pools = [key for key in tables["derived"].data if value_at(data, ("derived", key, "pool")) is not ABSENT]
    house = Names().with_fields({f"rules.{key}": field for key, field in rules.items()})
    names = _with_sheet(house.plus(*places, *(f"current.{key}" for key in pools)), fields)

    derived = {key: define_derived(tables["derived"], key, names) for key in tables["derived"].names()}
    let, states = ({key: t.needed_formula(key, names) for key in t.names()} for t in (tables["let"], tables["states"]))
    _require_current(tables["states"], pools)
    needs = {key: needs_of_parts(rule, names) for key, rule in derived.items()}
    needs |= {key: needs_of(formula, names) for key, formula in (let | states).items()}

    sheet = _sheet(spec, fields, derived)
    changeable = {key: path for key, (path, _) in _values(fields, ("stats", "group")).items()}
    actions = define_actions(spec.table("actions"), names, offered, changeable | {k: ("current", k) for k in pools})
    brief = [key for key, (_, field) in _values(fields, (*STATS, "group")).items() if field.kind != "prose"]
    stats = [stat for members in offered.stats.values() for stat in members]
    system = System(
        name=name,
        title=spec.text("title", label_of(name)),
        credit=spec.text("credit"),
        help=spec.template("help", house),
        tagline=spec.template("tagline", names),
        sheet=sheet,
        rules=Field("rules", "group", "house rules", fields=rules, closed=True),
        derived=derived,
        let=let,
        states=states,
        order=tuple(spec.in_order(needs, places)),
        names=names.values,
        checks=define_checks(spec.table("check"), names, offered, actions),
        actions=actions,
        out=tuple(spec.references("out", states)),
        columns=tuple(spec.references("columns", [*derived, *brief]) or [*derived, *stats][: max(5, len(derived))]),
        entry_steps=spec.file.entry_steps,
    )
    spec.finish(names)
    return system


def _require_current(states: TableReader, pools: Iterable[str]) -> None:
    """A pool's bare name is its maximum, so a state that waits for that to run out would never show."""
    for key, formula in states.data.items():
        for pool in pools:
            if re.search(rf"(?<![\w.]){re.escape(pool)}\s*(==\s*0|<=\s*0|<\s*1)(?![\d.])", str(formula)[:MAX_LENGTH]):
                states.problem(key, f"{pool} is the maximum; what is left of it is current.{pool}")


def _offered(data: Mapping[str, Any]) -> Offered:
    """Looked up ahead, because fields refer to stats and checks that the file defines later."""

    def keys(*path: str) -> list[str]:
        table = value_at(data, path)
        return list(table)[:MAX_MEMBERS] if isinstance(table, dict) else []

    stats = {key: members for key in keys("fields") if (members := keys("fields", key, "stats"))}
    lists = [key for key in keys("fields") if value_at(data, ("fields", key, "kind")) == "list"]
    return Offered(stats, keys("check", "named"), lists)


def _places(spec: TableReader, fields: Mapping[str, Field], tables: Iterable[TableReader]) -> dict[str, KeyPath]:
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
            spec.file.mistakes.add(path, f"the name {name} {holder}; choose another")
        places[name] = path
    return places


def _with_sheet(names: Names, fields: Mapping[str, Field]) -> Names:
    inner = {f"{key}.{k}": each for key, field in fields.items() if field.is_table for k, each in field.fields.items()}
    groups = {key for key, field in fields.items() if field.kind == "group"}
    lists = {key: field.fields for key, field in fields.items() if field.kind == "list"}
    names = names.plus("name", "player").with_fields({**fields, **inner})
    return names._replace(values=names.values - groups, lists=lists)


def _values(fields: Mapping[str, Field], tables: Iterable[str]) -> dict[str, tuple[KeyPath, Field]]:
    """The single values at the top of a sheet and in tables of these kinds, by the names that formulas use."""
    found: dict[str, tuple[KeyPath, Field]] = {}
    for key, field in fields.items():
        if field.kind in PLAIN:
            found[key] = (key,), field
        for name, inner in field.fields.items() if field.kind in tables else ():
            found[name if field.kind in STATS else f"{key}.{name}"] = (key, name), inner
    return {name: (path, field) for name, (path, field) in found.items() if not field.by}


def _sheet(spec: TableReader, fields: Mapping[str, Field], derived: Mapping[str, DerivedRule]) -> Field:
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
