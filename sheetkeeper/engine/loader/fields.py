"""The fields of a system file: what a sheet holds, house rules, and options."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from sheetkeeper.engine.fields import STATS, Field
from sheetkeeper.engine.loader.known_names import Names
from sheetkeeper.engine.loader.table_reader import TableReader
from sheetkeeper.errors import Refusal
from sheetkeeper.words import fold, label_of

PLAIN = ("text", "prose", "number", "flag", "choice", "dice", "stat", "check")
ON_A_SHEET = (*PLAIN, *STATS, "group", "list")
NAME = Field("name", "text", "Name", default="")
NO_NAMES = Names()
MAX_TABLE_STEPS = 200  # For `infer` and `show`, which run for every entry of a list.


class Offered(NamedTuple):
    """What the kinds `stat`, `check` and `entry` choose among."""

    stats: Mapping[str, Collection[str]]  # By group.
    checks: Collection[str]
    lists: Collection[str]


def define_fields(
    spec: TableReader, kinds: Collection[str], offered: Offered, *, options: bool = False
) -> dict[str, Field]:
    """The fields of one table. An option has no default unless it states one."""
    fields, tables = {}, {}
    for key in spec.names():
        inner = spec.table(key)
        if kind := inner.word("kind", kinds, needed=True):
            fields[key], tables[key] = _field(inner, key, kind, offered, options), inner
        else:
            inner.abandon()
            spec.file.mistakes.doubt(key)
            fields[key] = Field(key, "text", label_of(key), default="")
    if options:
        return fields
    plain = Field("", "group", "", fields=fields).plain_fields
    siblings, before = NO_NAMES.with_fields({"name": NAME, **plain}), spec.file.steps
    for key in [key for key in tables if key in plain]:
        fields[key] = _among_siblings(tables[key], fields[key], siblings)
    if spec.file.steps - before > MAX_TABLE_STEPS:
        spec.file.mistakes.add(spec.path, f"infer and show can take {MAX_TABLE_STEPS} steps at most in one table")
    _require_inferred_in_order(tables, fields)
    return fields


def named(spec: TableReader, key: str, kind: str) -> Field:
    """A field with what every kind has."""
    return Field(key, kind, spec.text("label", label_of(key)), spec.text("help"), tuple(spec.each("also", str)))


def bounded(spec: TableReader, field: Field) -> Field:
    low, high = spec.get("min", int), spec.get("max", int)
    if low is not None and high is not None and low > high:
        spec.problem("min", f"min is above max; swap {low} and {high}")
        return field
    return replace(field, min=low, max=high)


def _field(spec: TableReader, key: str, kind: str, offered: Offered, option: bool) -> Field:
    field = named(spec, key, kind)
    if kind in STATS:
        return _stats(spec, field)
    if kind in ("group", "list"):
        fields = define_fields(spec.table("fields", needed=kind == "group"), PLAIN, offered)
        if fields.get("name", NAME).kind != "text":
            spec.problem("fields", "a field called name must be of kind text")
        if kind == "group":
            return replace(field, fields=fields)
        return replace(field, fields={"name": NAME} | fields, one=spec.text("one", key.removesuffix("s")))
    default: Any = ""
    match kind:
        case "number":
            field = bounded(spec, field)
            field = replace(field, repeat=spec.flag("repeat")) if option else replace(field, by=spec.text("by"))
            default = field.clamp(0)
        case "dice" if option:
            field = replace(field, min=0)
        case "flag":
            default = False
        case "choice":
            field = replace(field, choices=_choices(spec))
            default = next(iter(field.choices), "")
        case "stat":
            group = spec.reference("from", offered.stats)
            stats = [stat for key, members in offered.stats.items() if group in ("", key) for stat in members]
            field = replace(field, choices={stat: stat for stat in stats})
        case "check":
            field = replace(field, choices={name: name for name in offered.checks})
        case "entry":
            field = replace(field, source=spec.reference("from", offered.lists, needed=True))
            if not field.source:
                spec.file.mistakes.doubt(key)
    if option and kind in ("number", "entry", "stat"):
        default = 0 if field.repeat else None
    field = replace(field, default=valid(spec, "default", field, default))
    if option:
        return field
    random = spec.dice("random", NO_NAMES) if kind == "number" else ""
    return replace(field, start=valid(spec, "start", field, None), random=random)


def _among_siblings(spec: TableReader, field: Field, siblings: Names) -> Field:
    """Add what a field says in terms of the fields beside it."""
    level = siblings.fields.get(field.by)
    if field.by and (not level or level.kind != "number" or level.by):
        spec.problem("by", f"by must name a plain number field beside {field.key}, such as a level", field.by)
    show = spec.template("show", siblings) if spec.raw("show") else None
    return replace(field, infer=spec.formula("infer", siblings), show=show)


def _require_inferred_in_order(tables: Mapping[str, TableReader], fields: Mapping[str, Field]) -> None:
    waiting = {key: field.infer for key, field in fields.items() if field.infer}
    for key, formula in list(waiting.items()):
        for name in sorted(waiting.keys() & {name for name, _ in formula.names}):
            tables[key].problem("infer", f"{name} is not inferred yet here; use only inferred fields from above")
        del waiting[key]


def valid(spec: TableReader, key: str, field: Field, otherwise: Any) -> Any:
    """A value that the system file gives for a field."""
    if (given := spec.raw(key)) is None or (field.kind == "choice" and not field.choices):
        return otherwise
    try:
        value = field.read(given)
    except Refusal as error:
        rolled = "; dice go under random" if key == "start" and re.search(r"d\d", str(given)) else ""
        spec.problem(key, f"{key}: {error}{rolled}", str(given) if field.kind in ("stat", "check") else "")
        return otherwise
    if field.kind == "dice" and value:
        spec.file.loose_dice.append((spec, key, str(value)))
    return value


def _choices(spec: TableReader) -> Mapping[str, int | str]:
    given = spec.raw("values")
    if isinstance(given, list) and given and all(type(value) is int for value in given):
        return {str(number): number for number in spec.each("values", int)}
    if not isinstance(given, dict):
        return {name: name for name in spec.each("values", str, needed=True)}
    values = spec.table("values")
    for name in values.data:
        if type(values.raw(name)) is not int and (notation := values.get(name, str)) is not None:
            spec.file.loose_dice.append((values, name, notation))
    if not given:
        spec.problem("values", "values needs at least one choice")
    return values.data


def _stats(spec: TableReader, group: Field) -> Field:
    table = spec.table("stats", needed=True)
    keys = list(table.names())
    if spec.data.get("stats") == {}:
        spec.problem("stats", 'stats needs at least one stat, like stats.might = "What it stands for"')
    spec.flag("reasons")
    pattern = Field("", "number", group.label)
    if group.kind == "ranking":
        ranks = tuple(spec.each("values", int, needed=True))
        if ranks and table.data and len(ranks) != len(table.data):
            spec.problem("values", f"values needs one number for each of the {len(table.data)} stats")
        group = replace(group, ranks=ranks)
        pattern = replace(pattern, min=min(ranks, default=0), max=max(ranks, default=0))
    else:
        pattern = _on_rungs(spec, pattern) if "values" in spec.data else bounded(spec, pattern)
        default, start = valid(spec, "default", pattern, pattern.clamp(0)), valid(spec, "start", pattern, None)
        pattern = replace(pattern, default=default, start=start, random=spec.dice("random", NO_NAMES))
    stats: dict[str, Field] = {}
    for key in keys:
        # A stat is its help text, or a table that also gives its label or short name.
        own = (
            table.table(key)
            if isinstance(table.data[key], dict)
            else TableReader({"help": table.text(key)}, file=spec.file)
        )
        stat = named(own, key, "number")
        short = own.text("short", _initials(key, keys))
        if "short" in own.data and (not short.isalpha() or fold(short) in (fold(s.short) for s in stats.values())):
            own.problem("short", "short must be letters only, and unlike that of any other stat")
        stats[key] = replace(pattern, key=key, label=stat.label, help=stat.help, also=stat.also, short=short)
    return replace(group, fields=stats, closed=True)


def _on_rungs(spec: TableReader, pattern: Field) -> Field:
    """Stats that take only some numbers: `[0, 2, 5]`, or die sizes such as `["d4", "d6"]`."""
    found = [re.fullmatch(r"(d?)(-?[0-9]{1,9})", str(value)) for value in spec.get("values", list) or ()]
    rungs = tuple(sorted({int(each[2]) for each in found if each}))
    if not rungs or not all(found):
        spec.problem("values", 'values must be numbers like [0, 2, 5], or die sizes like ["d4", "d6"]')
        return pattern
    return replace(pattern, min=rungs[0], max=rungs[-1], rungs=rungs, prefix=found[0][1] if found[0] else "")


def _initials(key: str, keys: list[str]) -> str:
    """One letter each where that tells all the stats apart, otherwise three or the whole name."""
    length = next((n for n in (1, 3) if len({other[:n] for other in keys}) == len(keys)), None)
    return key[:length].upper()
