"""Understanding a file's data as people type it, with every problem found at once."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sheetkeeper.engine.edits import ABSENT, KeyPath, value_at
from sheetkeeper.engine.fields import STATS, Field, read_short_form
from sheetkeeper.engine.formulas.values import Named, Unusable, Value, layered
from sheetkeeper.errors import Refusal
from sheetkeeper.words import closest, fold, listed, one_slip, quoted, suggestion


class Problem(NamedTuple):
    path: KeyPath  # In the file's spelling.
    message: str
    meant: str = ""  # The key that an unknown key was probably meant to be.
    ranking: bool = False

    @property
    def gist(self) -> object:
        """Equal for the same problem before and after an edit, though entries move and advice changes."""
        keys = [step for step in self.path if isinstance(step, str)]
        return keys[0] if self.ranking else (*keys, self.message.partition(";")[0])


class Reading:
    """`data` understood as the table that `root` describes.

    `values` has every known key in its standard spelling, with defaults filled in and the user's own keys as found.
    A value that breaks a rule is an `Unusable` there.
    """

    def __init__(self, root: Field, data: Mapping[str, Any], dice_names: Collection[str] | None = None) -> None:
        self.data = data
        self.problems: list[Problem] = []
        self._dice_names = dice_names
        self._written: dict[KeyPath, KeyPath] = {}
        self.values = self._table(root, data, (), ())

    def spelled(self, path: KeyPath) -> KeyPath:
        """A path in standard spelling as this file spells it, as far as the file holds it."""
        for length in range(len(path), 0, -1):
            if written := self._written.get(path[:length]):
                return (*written, *path[length:])
        return path

    def written(self, path: KeyPath) -> Any:
        """The value as the file holds it, or ABSENT."""
        return value_at(self.data, self.spelled(path))

    def _fault(self, at: KeyPath, message: str, meant: str = "") -> Unusable:
        self.problems.append(Problem(at, message, meant))
        return Unusable(message)

    def _value(self, field: Field, value: Any, path: KeyPath, at: KeyPath) -> Any:
        self._written[path] = at
        try:
            if field.kind == "list":
                return self._entries(field, value, path, at)
            if not field.is_table:
                return field.read(value, self._dice_names)
            if field.kind in STATS and isinstance(value, str):
                value = read_short_form(field, value)
            if not isinstance(value, dict):
                raise Refusal(f"{field.label} must be a table: write [{field.key}], with its keys on the lines below")
        except Refusal as error:
            return _spoiled(field, self._fault(at, str(error)))
        if field.kind == "free":
            return value
        values = self._table(field, value, path, at)
        return self._ranked(field, values, path, at) if field.kind == "ranking" else values

    def _entries(self, field: Field, value: Any, path: KeyPath, at: KeyPath) -> list[dict[str, Any]]:
        if not isinstance(value, list) or not all(isinstance(entry, dict) for entry in value):
            raise Refusal(f"{field.label} must be a list: start each {field.one} with [[{'.'.join(map(str, path))}]]")
        return [self._table(field, entry, (*path, index), (*at, index)) for index, entry in enumerate(value)]

    def _table(self, table: Field, data: Mapping[str, Any], path: KeyPath, at: KeyPath) -> dict[str, Any]:
        given: dict[str, Any] = {}
        unknown = []
        for key, value in data.items():
            field = table.fields.get(key) or table.spellings.get(fold(key))
            if field is None:
                unknown.append(key)
            elif field.key in given:
                first = self._written[(*path, field.key)][-1]
                fault = self._fault((*at, key), f"{field.label} is given twice, as {first} and {key}; remove one")
                given[field.key] = _spoiled(field, fault)
            else:
                given[field.key] = self._value(field, value, (*path, field.key), (*at, key))
        absent = {name: field for name, field in table.spellings.items() if field.key not in given} if unknown else {}
        own = {key: data[key] for key in unknown if self._is_own(table, key, absent, given, at)}
        values = {key: given[key] if key in given else default_of(field) for key, field in table.fields.items()}
        if to_infer := [field for key, field in table.fields.items() if field.infer and key not in given]:
            _infer(to_infer, table, values)
        return values | own

    def _is_own(self, table: Field, key: str, absent: Mapping[str, Field], given: dict[str, Any], at: KeyPath) -> bool:
        """Otherwise it is a mistake, which also spoils the field that it was meant for."""
        typed = fold(key)
        meant = next((name for name in absent if one_slip(typed, name)), None)
        if not meant and not table.closed:
            return True
        meant = meant or closest(key, absent)
        if meant:
            field = absent[meant]
            fault = self._fault((*at, key), f"unknown key {quoted(key)}; did you mean {field.key}?", field.key)
            given[field.key] = _spoiled(field, fault)
        else:
            self._fault((*at, key), f"unknown key {quoted(key)} in {table.label}{suggestion(key, table.fields)}")
        return False

    def _ranked(self, group: Field, values: dict[str, Any], path: KeyPath, at: KeyPath) -> dict[str, Any]:
        ranks = {key: values[key] for key in group.fields if isinstance(values[key], int)}
        spoiled = any(isinstance(value, Unusable) for value in values.values())
        if not ranks or sorted(ranks.values()) == sorted(group.ranks):
            return values
        rule = f"use {listed(group.ranks, 'and')}, once each"
        for key, rank in ranks.items():
            holders = [group.fields[other].label for other in ranks if ranks[other] == rank]
            if len(holders) > group.ranks.count(rank) and group.fields[key].label == holders[-1]:
                verb = {1: "cannot be", 2: "are both"}.get(len(holders), "are all")
                message = f"{listed(holders, 'and')} {verb} {rank}; {rule}"
                self.problems.append(Problem(self.spelled((*path, key)), message, ranking=True))
        missing = [group.fields[key].label for key in group.fields if values[key] is None]
        if missing and not spoiled:
            self.problems.append(Problem(at, f"{group.label} has no {listed(missing)}; {rule}", ranking=True))
        return values


def default_of(field: Field) -> Any:
    if field.is_table:
        return {} if field.kind == "free" else {key: default_of(inner) for key, inner in field.fields.items()}
    return [] if field.kind == "list" else field.default


def formula_values(table: Field, values: Mapping[str, Any], stats: Mapping[str, Value]) -> dict[str, Value]:
    """The plain fields of a table as formulas see them."""
    seen: dict[str, Value] = {}
    for key, field in table.plain_fields.items():
        value = values[key]
        if field.by and isinstance(value, list):  # One number for each level; the last holds from there on.
            level = values[field.by]
            value = value[max(0, min(len(value), level) - 1)] if isinstance(level, int) else level
        seen[key] = formula_value(field, value, stats) if field.choices or value is None else value
    return seen


def formula_value(field: Field, value: Any, stats: Mapping[str, Value]) -> Value:
    if isinstance(value, str) and value and field.kind in ("choice", "stat"):
        amount = field.choices[value] if field.kind == "choice" else stats.get(value, 0)
        return Named(value, amount) if isinstance(amount, int | str) else amount
    result: Value = "" if value is None else value
    return result


def _infer(fields: list[Field], table: Field, values: dict[str, Any]) -> None:
    """Fill in fields from the top down, so that each can use those before it."""
    seen = formula_values(table, values, {})
    for field in fields:
        assert field.infer
        try:
            values[field.key] = field.take(field.infer.value(layered(seen)))
        except Refusal as error:
            values[field.key] = Unusable(str(error))
        seen[field.key] = formula_value(field, values[field.key], {})


def _spoiled(field: Field, fault: Unusable) -> Any:
    if field.kind == "free":
        return {}
    return {key: _spoiled(inner, fault) for key, inner in field.fields.items()} if field.is_table else fault


def is_set(value: Any) -> bool:
    return value is not ABSENT and value is not None and value != ""
