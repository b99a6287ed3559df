"""What checks and actions both have: options, values of their own under `let`, and remarks."""

from collections.abc import Collection, Mapping

from sheetkeeper.engine.fields import Field
from sheetkeeper.engine.formulas.formula import Formula
from sheetkeeper.engine.loader.derived import needs_of
from sheetkeeper.engine.loader.fields import Offered, define_fields
from sheetkeeper.engine.loader.known_names import Names
from sheetkeeper.engine.loader.table_reader import TableReader
from sheetkeeper.engine.system import Remark

OPTIONS = ("number", "flag", "choice", "dice", "stat", "text", "entry")
AMOUNTS = ("number", "dice")


def define_options(
    parent: TableReader, kinds: Collection[str], offered: Offered, taken: Collection[str]
) -> dict[str, Field]:
    spec = parent.table("options")
    _require_free(spec, taken)
    return define_fields(spec, kinds, offered, options=True)


def with_options(names: Names, options: Mapping[str, Field]) -> Names:
    """Each option, and what lies behind one that picks an entry or a character."""
    result = names.with_fields(options)
    for key, option in options.items():
        fields = names.fields if option.kind == "character" else names.lists.get(option.source, {})
        values = names.values if option.kind == "character" else fields
        result = result.with_fields({f"{key}.{name}": field for name, field in fields.items()})
        result = result.plus(*(f"{key}.{name}" for name in values))
    return result


def define_let(parent: TableReader, names: Names, inherited: Mapping[str, Formula]) -> dict[str, Formula]:
    """In an order in which each needs only earlier ones."""
    spec = parent.table("let")
    _require_free(spec, names.values)
    names = names.plus(*inherited, *spec.data)
    let = {**inherited, **{key: spec.needed_formula(key, names) for key in spec.names()}}
    needs = {key: needs_of(formula, names) for key, formula in let.items()}
    return {key: let[key] for key in spec.in_order(needs, {key: (*spec.path, key) for key in let})}


def define_remarks(spec: TableReader, key: str, names: Names) -> tuple[Remark, ...]:
    remarks = []
    for entry in spec.tables(key):
        entry.get("say", str, needed=True)
        remarks.append(Remark(entry.needed_formula("when", names), entry.template("say", names)))
    return tuple(remarks)


def _require_free(spec: TableReader, taken: Collection[str]) -> None:
    for key in spec.data:
        if key in taken:
            spec.problem(key, f"the name {key} is taken; choose another")
