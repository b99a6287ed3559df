"""The fields of a system file: what a sheet holds, house rules, and options."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from sheetkeeper.engine.fields import STATS, Field
from sheetkeeper.engine.spec import Names, Spec
from sheetkeeper.errors import Refusal
from sheetkeeper.words import label_of

PLAIN = ("text", "prose", "number", "flag", "choice", "dice", "stat", "check")
ON_A_SHEET = (*PLAIN, *STATS, "group", "list")
NAME = Field("name", "text", "Name", default="")
NO_NAMES = Names(frozenset(), {})


class Offered(NamedTuple):
    """What the kinds `stat`, `check` and `entry` choose among."""

    stats: Collection[str]
    checks: Collection[str]
    lists: Collection[str]


def define_fields(spec: Spec, kinds: Collection[str], offered: Offered, *, options: bool = False) -> dict[str, Field]:
    """The fields of one table. An option has no default unless it states one."""
    siblings = Names(frozenset([*spec.data, "name"]), {})
    fields = {}
    for key in spec.names():
        inner = spec.table(key)
        if kind := inner.word("kind", kinds, needed=True):
            fields[key] = _field(inner, key, kind, offered, siblings, options)
        else:
            inner.skip_rest()
            fields[key] = Field(key, "text", label_of(key), default="")
    for key, field in fields.items():
        level = fields.get(field.by)
        if field.by and (not level or level.kind != "number" or level.by):
            spec.problem(key, f"by must name a plain number field beside {key}, such as a level")
    return fields


def named(spec: Spec, key: str, kind: str) -> Field:
    """A field with what every kind has."""
    return Field(key, kind, spec.text("label", label_of(key)), spec.text("help"), tuple(spec.each("also", str)))


def bounded(spec: Spec, field: Field) -> Field:
    low, high = spec.get("min", int), spec.get("max", int)
    if low is not None and high is not None and low > high:
        spec.problem("min", f"min is above max; swap {low} and {high}")
        return field
    return replace(field, min=low, max=high)


def _field(spec: Spec, key: str, kind: str, offered: Offered, siblings: Names, option: bool) -> Field:
    field = named(spec, key, kind)
    if kind in STATS:
        return _stats(spec, field)
    if kind in ("group", "list"):
        fields = define_fields(spec.table("fields", needed=kind == "group"), PLAIN, offered)
        if kind == "group":
            return replace(field, fields=fields)
        return replace(field, fields={"name": NAME} | fields, one=spec.text("one", key.removesuffix("s")))
    default: Any = ""
    match kind:
        case "number":
            field = bounded(spec, field)
            field = replace(field, repeat=spec.flag("repeat")) if option else replace(field, by=spec.text("by"))
            default = field.clamp(0)
        case "flag":
            default = False
        case "choice":
            field = replace(field, choices=_choices(spec))
            default = next(iter(field.choices), "")
        case "stat" | "check":
            field = replace(
                field, choices={name: name for name in (offered.stats if kind == "stat" else offered.checks)}
            )
        case "entry":
            field = replace(field, source=spec.word("from", offered.lists, needed=True))
    if option and (kind in ("number", "entry") or (kind == "stat" and not field.repeat)):
        default = 0 if field.repeat else None
    field = replace(field, default=_valid(spec, "default", field, default))
    if option:
        return field
    show = spec.template("show", siblings) if spec.raw("show") else None
    start, random = _valid(spec, "start", field, None), spec.dice("random", NO_NAMES) if kind == "number" else ""
    return replace(field, infer=spec.formula("infer", siblings), show=show, start=start, random=random)


def _valid(spec: Spec, key: str, field: Field, otherwise: Any) -> Any:
    if (value := spec.raw(key)) is None:
        return otherwise
    try:
        return field.read(value)
    except Refusal as error:
        spec.problem(key, f"{key}: {error}")
        return otherwise


def _choices(spec: Spec) -> Mapping[str, int | str]:
    if not isinstance(spec.raw("values"), dict):
        return {name: name for name in spec.each("values", str, needed=True)}
    values = spec.table("values")
    values.skip_rest()
    for name, worth in values.data.items():
        if type(worth) is not int:
            values.dice(name, NO_NAMES)
    if not values.data:
        spec.problem("values", "values needs at least one choice")
    return values.data


def _stats(spec: Spec, group: Field) -> Field:
    table = spec.table("stats", needed=True)
    keys = list(table.names())
    if not keys:
        spec.problem("stats", 'stats needs at least one stat, like stats.might = "What it stands for"')
    spec.flag("reasons")
    pattern = Field("", "number", group.label)
    if group.kind == "ranking":
        ranks = tuple(spec.each("values", int, needed=True))
        if ranks and len(ranks) != len(keys):
            spec.problem("values", f"values needs one number for each of the {len(keys)} stats")
        group = replace(group, ranks=ranks)
        pattern = replace(pattern, min=min(ranks, default=0), max=max(ranks, default=0))
    else:
        pattern = bounded(spec, pattern)
        default, start = _valid(spec, "default", pattern, pattern.clamp(0)), _valid(spec, "start", pattern, None)
        pattern = replace(pattern, default=default, start=start, random=spec.dice("random", NO_NAMES))
    stats = {}
    for key in keys:
        # A stat is its help text, or a table that also gives its label or short name.
        own = table.table(key) if isinstance(table.data[key], dict) else Spec({"help": table.text(key)}, root=spec.root)
        stat = named(own, key, "number")
        short = own.text("short", _initials(key, keys))
        stats[key] = replace(pattern, key=key, label=stat.label, help=stat.help, also=stat.also, short=short)
    return replace(group, fields=stats, closed=True)


def _initials(key: str, keys: list[str]) -> str:
    """One letter each where that tells all the stats apart, otherwise three or the whole name."""
    length = next((n for n in (1, 3) if len({other[:n] for other in keys}) == len(keys)), None)
    return key[:length].upper()
