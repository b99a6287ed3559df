"""The fight in progress, as `encounter.toml` holds it."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from sheetkeeper.engine.edits import Edit, KeyPath, put
from sheetkeeper.engine.fields import Field
from sheetkeeper.engine.loader.system import FORMAT
from sheetkeeper.engine.sheet.reading import Problem, Reading
from sheetkeeper.store.toml.document import Document, FileError


def _fields(*fields: Field) -> dict[str, Field]:
    return {field.key: field for field in fields}


_COMBATANT = _fields(
    Field("name", "text", "name", default=""),
    Field("sheet", "text", "sheet", default=""),
    Field("copy", "flag", "copy", default=False),
    # The last round in which it acted, so that a new round is one edit however many there are.
    Field("acted", "number", "acted", default=0, min=0),
    Field("note", "text", "note", default=""),
    Field("current", "free", "current"),
)
_FILE = Field(
    "",
    "group",
    "the encounter",
    fields=_fields(
        FORMAT,
        Field("round", "number", "round", default=1, min=1),
        Field("numbered", "free", "numbered"),
        Field("combatants", "list", "combatants", fields=_COMBATANT, one="combatant"),
    ),
)


class Ref(NamedTuple):
    """Which character: a sheet's file name, and the label if it is a copy of that sheet in the encounter."""

    file: str
    copy: str = ""


class Combatant(NamedTuple):
    place: int
    ref: Ref
    name: str
    acted: bool
    note: str
    current: Mapping[str, Any]  # A copy's own pools.


class Encounter:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.reading = Reading(_FILE, document.data)
        if self.reading.problems:
            raise document.error(self.reading.problems)
        values = self.reading.values
        self.round: int = values["round"]
        # The highest number that each sheet's copies have had, so that no label is ever used twice in a fight.
        self.numbered = {file: last for file, last in values["numbered"].items() if isinstance(last, int)}
        self.combatants = [
            Combatant(
                place,
                Ref(entry["sheet"], entry["name"] if entry["copy"] else ""),
                entry["name"] or entry["sheet"],
                entry["acted"] >= self.round,
                entry["note"],
                entry["current"],
            )
            for place, entry in enumerate(values["combatants"])
        ]
        self._by_ref = {combatant.ref: combatant for combatant in reversed(self.combatants)}
        if problems := [problem for combatant in self.combatants for problem in self._problems(combatant)]:
            raise document.error(problems)

    def find(self, ref: Ref) -> Combatant | None:
        return self._by_ref.get(ref)

    def path(self, *steps: str | int) -> KeyPath:
        return self.reading.spelled(steps)

    def put(self, path: KeyPath, value: Any) -> list[Edit]:
        return put(self.document.data, self.path(*path), value)

    def error(self, combatant: Combatant, problems: list[Problem]) -> FileError:
        """For problems in a copy's own pools."""
        at = self.path("combatants", combatant.place)
        return self.document.error(problem._replace(path=(*at, *problem.path)) for problem in problems)

    def _problems(self, combatant: Combatant) -> list[Problem]:
        at, file = self.path("combatants", combatant.place), combatant.ref.file
        if not file.lower().endswith(".toml") or any(mark in file for mark in "/\\:\0"):
            return [Problem(at, 'sheet must be the name of a file in this folder, like "wren.toml"')]
        if self.reading.values["combatants"][combatant.place]["copy"] and not combatant.ref.copy:
            return [Problem(at, 'a copy needs a name, like "Bandit 2"')]
        if self.find(combatant.ref) is not combatant:
            return [Problem(at, f"{combatant.name} is in the fight twice; remove one, or make it a copy")]
        return []
