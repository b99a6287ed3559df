"""The parts of a system file that are about play. They are read together, since each can lead to the others."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import TypeVar

from sheetkeeper.deed import CHECK, DO, DRAW
from sheetkeeper.engine.fields.tables import Group
from sheetkeeper.engine.loader import actions, checks, tables
from sheetkeeper.engine.loader.changes import Changeable, ChangeLoader
from sheetkeeper.engine.loader.consequences import ConsequenceLoader
from sheetkeeper.engine.loader.known_names import Names
from sheetkeeper.engine.loader.options import Heading
from sheetkeeper.engine.loader.table_reader import TableReader
from sheetkeeper.engine.play_rules import Options, Play

T = TypeVar("T")


class _OnDemand(Mapping[str, T]):
    """Rules by name, each read when it is first asked for."""

    def __init__(self, headings: Mapping[str, Heading], define: Callable[[Heading], T]) -> None:
        self._headings = headings
        self._define = define
        self._defined: dict[str, T] = {}

    def __getitem__(self, name: str) -> T:
        if name not in self._defined:
            self._defined[name] = self._define(self._headings[name])
        return self._defined[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._headings)

    def __len__(self) -> int:
        return len(self._headings)


def define_play(
    file: TableReader, names: Names, sheet: Group, changeable: Mapping[str, Changeable], *, is_built_in: bool
) -> Play:
    """Every heading is read before any body, for a consequence must know the options of what it calls."""
    action_headings = actions.headings(file.table("actions"), names)
    check_headings = checks.headings(file.table("check"), names)
    table_headings = tables.headings(file.table("tables"), names)
    callable_: dict[str, Mapping[str, Options]] = {
        DO: {name: heading.options for name, heading in action_headings.items()},
        CHECK: checks.callable_checks(check_headings),
        DRAW: {name: heading.options | tables.PICKS_ROW for name, heading in table_headings.items()},
    }
    changes = ChangeLoader(sheet, changeable)
    consequences = ConsequenceLoader(changes, callable_)

    def each(headings: Mapping[str, Heading], define: Callable[[Heading], T]) -> Mapping[str, T]:
        rules = _OnDemand(headings, define)
        return rules if is_built_in else dict(rules)  # A user's game is read whole, to find every mistake.

    defined_actions = each(action_headings, lambda heading: actions.define(heading, names, consequences))
    defined_checks = cache(partial(checks.define, check_headings, names, consequences))
    if not is_built_in:
        defined_checks()
    defined_tables = each(table_headings, lambda heading: tables.define(heading, names, consequences, changes))
    return Play(defined_actions, defined_checks, defined_tables)
