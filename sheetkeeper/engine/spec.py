"""One table of a system file, read so that every mistake is noted with its place."""

from collections.abc import Collection, Iterator, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple, TypeVar

from sheetkeeper import dice
from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.formula import GRAMMAR, Formula, Template
from sheetkeeper.engine.reading import Problem
from sheetkeeper.engine.values import FormulaError
from sheetkeeper.words import quoted, suggestion

T = TypeVar("T")

# With the limit on a formula's length, these bound the work that any system can ask for.
MAX_MEMBERS = 100
MAX_FORMULAS = 1000

_KINDS = {
    str: "text in quotes",
    int: "a whole number",
    bool: "true or false",
    list: "a list in [brackets]",
    dict: "a table",
}


class Names(NamedTuple):
    """What a formula may use at some place in a system file."""

    values: frozenset[str]
    lists: Mapping[str, Collection[str]]  # The lists that it may go through, with their entries' fields.

    def plus(self, *more: str) -> "Names":
        return Names(self.values.union(more), self.lists)


class Spec:
    def __init__(self, data: Mapping[str, Any], path: KeyPath = (), root: "Spec | None" = None) -> None:
        self.data = data
        self.path = path
        self.root: Spec = root or self
        self._asked: set[str] = set()
        # Kept by the root for the whole file.
        self.problems: list[Problem] = []
        self.lookups: dict[str, list[int]] = {}
        self._all: list[Spec] = []
        self._formulas = 0
        self.root._all.append(self)

    def problem(self, key: str | None, message: str) -> None:
        self.root.problems.append(Problem(self.path if key is None else (*self.path, key), message))

    def finish(self) -> list[Problem]:
        """Every problem of the file, with those of the keys that nothing asked for."""
        for spec in self._all:
            for key in spec.data:
                if key not in spec._asked:
                    spec.problem(key, f"unknown key {quoted(key)}{suggestion(key, sorted(spec._asked))}")
        return list(dict.fromkeys(self.problems))

    def skip_rest(self) -> None:
        self._asked.update(self.data)

    def raw(self, key: str, default: Any = None) -> Any:
        self._asked.add(key)
        return self.data.get(key, default)

    def get(self, key: str, kind: type[T], *, needed: bool = False) -> T | None:
        value = self.raw(key)
        if value is None:
            if needed:
                self.problem(None, f"{key} is missing here")
        elif type(value) is not kind:
            self.problem(key, f"{key} must be {_KINDS[kind]}, not {quoted(value)}")
        elif isinstance(value, list | dict) and len(value) > MAX_MEMBERS:
            self.problem(key, f"{key} can hold {MAX_MEMBERS} entries at most")
        else:
            return value
        return None

    def text(self, key: str, default: str = "") -> str:
        return self.get(key, str) or default

    def flag(self, key: str, default: bool = False) -> bool:
        flag = self.get(key, bool)
        return default if flag is None else flag

    def word(self, key: str, allowed: Collection[str], *, needed: bool = False) -> str:
        word = self.get(key, str, needed=needed)
        if word is not None and word not in allowed:
            self.problem(key, f"{key} cannot be {quoted(word)}{suggestion(word, allowed)}")
            return ""
        return word or ""

    def each(self, key: str, kind: type[T], *, needed: bool = False) -> list[T]:
        values = self.get(key, list, needed=needed)
        if values is None:
            return []
        if any(type(value) is not kind for value in values) or (needed and not values):
            self.problem(key, f"{key} must be a list, each entry of it {_KINDS[kind]}")
            return []
        return values

    def words(self, key: str, allowed: Collection[str]) -> list[str]:
        words = self.each(key, str)
        for word in words:
            if word not in allowed:
                self.problem(key, f"unknown name {quoted(word)}{suggestion(word, sorted(allowed))}")
        return words

    def table(self, key: str, *, needed: bool = False) -> "Spec":
        return Spec(self.get(key, dict, needed=needed) or {}, (*self.path, key), self.root)

    def tables(self, key: str, *, needed: bool = False) -> list["Spec"]:
        entries = self.each(key, dict, needed=needed)
        return [Spec(entry, (*self.path, key, index), self.root) for index, entry in enumerate(entries)]

    def names(self) -> Iterator[str]:
        """This table's keys, as names that the system's author chose."""
        for key in self.data:
            self._asked.add(key)
            if key.isidentifier() and key == key.lower() and key not in GRAMMAR and len(key) <= 40:
                yield key
            else:
                self.problem(key, f"{quoted(key)} cannot be a name; use a word of lower-case letters, digits and _")

    def formula(self, key: str, names: Names, *, needed: bool = False) -> Formula | None:
        source = self.raw(key)
        if not isinstance(source, int | float):
            source = self.get(key, str, needed=needed)
        if source is None:
            return None
        try:
            return self._checked(key, Formula(str(source), self.root.lookups), names)
        except FormulaError as error:
            self.problem(key, str(error))
            return Formula("0")

    def needed_formula(self, key: str, names: Names) -> Formula:
        return self.formula(key, names, needed=True) or Formula("0")

    def template(self, key: str, names: Names, default: str = "") -> Template:
        try:
            template = Template(self.text(key, default), self.root.lookups)
            for formula in template.formulas:
                self._checked(key, formula, names)
        except FormulaError as error:
            self.problem(key, str(error))
            return Template("")
        return template

    def dice(self, key: str, names: Names, *, needed: bool = False) -> str:
        notation = self.raw(key)
        notation = str(notation) if type(notation) is int else self.get(key, str, needed=needed)
        if notation is None:
            return ""
        try:
            for name in sorted(dice.names(notation) - names.values):
                self.problem(key, f"unknown name @{name}{suggestion(name, sorted(names.values))}")
        except dice.DiceError as error:
            self.problem(key, f"bad dice {quoted(notation)}: {error}")
        return notation

    def in_order(self, needs: Mapping[str, Collection[str]], place: Mapping[str, KeyPath]) -> list[str]:
        """The names of `needs`, each after those that it needs."""
        try:
            graph = {name: sorted(set(used) & needs.keys()) for name, used in needs.items()}
            return list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            loop = error.args[1][::-1]
            message = f"these depend on each other in a loop: {' -> '.join(loop)}; give one of them another formula"
            self.root.problems.append(Problem(place[loop[0]], message))
            return list(needs)

    def _checked(self, key: str, formula: Formula, names: Names) -> Formula:
        self.root._formulas += 1
        if self.root._formulas > MAX_FORMULAS:
            raise FormulaError(f"a system can hold {MAX_FORMULAS:,} formulas at most")
        for name in sorted(formula.lists - names.lists.keys()):
            hint = suggestion(name, names.lists) or "; work this out under [let], and use its name here"
            raise FormulaError(f"{name} is not a list that can be gone through here{hint}")
        for name, within in sorted(formula.names, key=str):
            fields = names.lists[within] if within else ()
            if name not in names.values and name not in fields:
                raise FormulaError(f"unknown name {name}{suggestion(name, [*fields, *sorted(names.values)])}")
        return formula
