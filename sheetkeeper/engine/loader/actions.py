"""The actions of a system file."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields import Field
from sheetkeeper.engine.loader.fields import Offered
from sheetkeeper.engine.loader.known_names import Names
from sheetkeeper.engine.loader.options import AMOUNTS, OPTIONS, define_let, define_options, define_remarks, with_options
from sheetkeeper.engine.loader.table_reader import TableReader
from sheetkeeper.engine.system import ActionRule, Change
from sheetkeeper.words import label_of, suggestion


class _Place(NamedTuple):
    """Something that an action can change, as `Change` describes it."""

    path: KeyPath
    is_number: bool
    option: str = ""


def define_actions(
    spec: TableReader, names: Names, offered: Offered, paths: Mapping[str, KeyPath]
) -> dict[str, ActionRule]:
    """`paths` are the pools and fields that any action can change."""
    places = {
        name: _Place(path, name not in names.fields or names.fields[name].kind == "number")
        for name, path in paths.items()
    }
    return {key: _action(spec.table(key), key, names, offered, places) for key in spec.names()}


def _action(spec: TableReader, name: str, names: Names, offered: Offered, places: Mapping[str, _Place]) -> ActionRule:
    options = define_options(spec, OPTIONS, offered, taken=())
    places = {**places, **_picked_places(options, names, places)}
    names = with_options(names, options)
    let = define_let(spec, names, {})
    names = names.plus(*let)
    changes = [
        change for verb in ("set", "change") for change in _changes(spec.table(verb), verb == "change", names, places)
    ]
    say = spec.template("say", names) if spec.raw("say") else None
    amounts = [key for key, option in options.items() if option.kind in AMOUNTS]
    report = tuple(spec.references("report", [*amounts, *let]) or amounts)
    label, refuse = spec.text("label", label_of(name)), define_remarks(spec, "refuse", names)
    return ActionRule(name, label, spec.text("help"), options, let, refuse, tuple(changes), say, report)


def _picked_places(options: Mapping[str, Field], names: Names, places: Mapping[str, _Place]) -> dict[str, _Place]:
    """The stat that an option picks, and the fields of the entry that one picks."""
    picked = {}
    for key, option in options.items():
        if option.kind == "stat" and key not in places and places.keys() >= option.choices.keys():
            picked[key] = _Place((), True, key)
        for name, field in names.lists.get(option.source, {}).items():
            if not field.by:
                picked[f"{key}.{name}"] = _Place((option.source, name), field.kind == "number", key)
    return picked


def _changes(
    spec: TableReader, adds: bool, names: Names, places: Mapping[str, _Place], above: str = ""
) -> Iterator[Change]:
    fitting = {name: place for name, place in places.items() if place.is_number or not adds}
    for key, value in spec.data.items():
        if isinstance(value, dict) and not above:  # TOML reads `change.purse.gold` as a table in a table.
            yield from _changes(spec.table(key), adds, names, places, f"{key}.")
            continue
        name, amount = (above + key).removeprefix("current."), spec.needed_formula(key, names)
        if place := fitting.get(name):
            yield Change(place.path, amount, adds, place.option)
        else:
            hint = "; it is not a number, so use set" if name in places else suggestion(name, fitting)
            spec.problem(key, f"{name} is not a pool or a field that an action can change{hint}", name)
