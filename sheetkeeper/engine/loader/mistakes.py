"""The mistakes in one system file, without those that only follow from another."""

import re
from collections.abc import Iterator
from typing import Any, NoReturn

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.sheet.reading import Problem

MAX_MISTAKES = 100


class BadSystem(Exception):
    def __init__(self, problems: list[Problem]) -> None:
        super().__init__(problems)
        self.problems = problems


class Mistakes:
    """A definition that cannot be read may have been meant to define some names. Their uses are not mistakes too."""

    def __init__(self) -> None:
        self._found: dict[Problem, str] = {}  # Each with the unknown name that it is about, if any.
        self._in_doubt: set[str] = set()

    def add(self, path: KeyPath, message: str, unknown: str = "") -> None:
        self._found[Problem(path, message)] = unknown.lower()
        if len(self._found) > MAX_MISTAKES:
            self.give_up(path, "the rest of the file is not checked until these are mended")

    def doubt(self, *unread: Any) -> None:
        """Excuse the use of any name that stands in these keys and values."""
        self._in_doubt.update(word for each in unread for word in _words(each))

    def give_up(self, path: KeyPath, message: str) -> NoReturn:
        raise BadSystem([*self._real(), Problem(path, message)])

    def raise_any(self) -> None:
        if self._found:
            raise BadSystem(self._real() or list(self._found))

    def _real(self) -> list[Problem]:
        return [
            problem
            for problem, name in self._found.items()
            if not self._in_doubt & {name.partition(".")[0], name.rpartition(".")[2]}
        ]


def _words(value: Any) -> Iterator[str]:
    """The words of a key, of a table's keys at any depth, or of a list of names."""
    waiting = [value]
    while waiting:
        match waiting.pop():
            case str(text):
                yield from re.findall(r"\w+", text.lower())
            case list(members):
                waiting += members
            case dict(table):
                waiting += [*table, *(inner for inner in table.values() if not isinstance(inner, str))]
