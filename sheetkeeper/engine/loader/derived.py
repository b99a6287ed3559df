"""What a system file works out from a sheet: lookups and derived values."""

import re
from dataclasses import replace

from sheetkeeper.engine.fields import FULL, Field
from sheetkeeper.engine.formulas.formula import Formula, Template
from sheetkeeper.engine.formulas.operations import Lookup
from sheetkeeper.engine.formulas.syntax import MAX_LENGTH
from sheetkeeper.engine.loader.fields import bounded, named
from sheetkeeper.engine.loader.known_names import Names
from sheetkeeper.engine.loader.table_reader import TableReader
from sheetkeeper.engine.system import DerivedRule, PartRule
from sheetkeeper.words import closest, label_of


def define_lookups(spec: TableReader) -> dict[str, Lookup]:
    return {key: _lookup(spec, key) for key in spec.names()}


def define_derived(table: TableReader, key: str, names: Names) -> DerivedRule:
    """A table, or just a formula."""
    if not isinstance(table.data[key], dict):
        return DerivedRule(Field(key, "number", label_of(key)), (_only_part(table, key, names),), "")
    spec = table.table(key)
    field, pool = bounded(spec, named(spec, key, "number")), spec.word("pool", (FULL, "empty"))
    if pool:
        field = replace(field, min=max(0, field.min or 0), max=field.max and max(0, field.max))
    parts = [_part(entry, names) for entry in spec.tables("parts")]
    if spec.raw("value") is not None or not ("parts" in spec.data or closest("parts", spec.data)):
        parts.insert(0, _only_part(spec, "value", names))
    return DerivedRule(field, tuple(parts), pool)


def needs_of(formula: Formula, names: Names, entries: str = "") -> set[str]:
    """The names that must be worked out before a formula."""
    return {
        name.removeprefix("current.")
        for name, within in formula.names
        # Within a list that is not known, any name may be a field of its entries.
        if not (among := within or entries) or name not in names.lists.get(among, [name])
    }


def needs_of_parts(rule: DerivedRule, names: Names) -> set[str]:
    return {
        name
        for part in rule.parts
        for formula in filter(None, [part.value, part.when, *part.label.formulas])
        for name in needs_of(formula, names, part.entries)
    }


def _lookup(spec: TableReader, key: str) -> Lookup:
    """A list counts from 0; a table says where each value starts."""
    given = spec.data[key]
    members = spec.get(key, dict) if isinstance(given, dict) else spec.get(key, list)
    pairs = list(members.items() if isinstance(members, dict) else enumerate(members or []))
    if pairs and all(re.fullmatch(r"-?[0-9]{1,100}", str(at)) and type(value) in (int, str) for at, value in pairs):
        return sorted(((int(at), value) for at, value in pairs), key=lambda pair: pair[0])
    if members is not None:
        spec.problem(key, f"{key} must be like [0, 1, 1, 2], or like {{ 0 = 1, 100 = 2 }} to say where each starts")
    return [(0, 0)]


def _only_part(spec: TableReader, key: str, names: Names) -> PartRule:
    value = spec.needed_formula(key, names)
    return PartRule(Template(_as_label(spec, key) if value.names or value.lists else "base"), value)


def _part(spec: TableReader, names: Names) -> PartRule:
    best, each = spec.reference("best_of", names.lists), spec.reference("sum_of", names.lists)
    if best and each:
        spec.problem("sum_of", "a part has best_of or sum_of, not both")
    if entries := best or each:
        names = names.with_fields(names.lists[entries])._replace(lists={}, within=entries)
    elif spec.data.keys() - {"label", "value", "when", "otherwise"}:
        # The list is misnamed, which is reported; its fields are not mistakes too.
        names, entries = names.plus(*(field for fields in names.lists.values() for field in fields)), "?"
    label = spec.template("label", names, "{name}" if names.within else _as_label(spec, "value"))
    value, when = spec.needed_formula("value", names), spec.formula("when", names)
    return PartRule(label, value, when, spec.text("otherwise"), entries, bool(best))


def _as_label(spec: TableReader, key: str) -> str:
    """A formula's own text, to stand for it."""
    return re.sub(r"[{}]", "", str(spec.raw(key, "")))[:MAX_LENGTH]
