"""The encounter in progress, as `encounter.toml` holds it."""

from collections.abc import Iterator, Mapping

from sheetkeeper.engine.edits import ABSENT, Edit, KeyPath, Put, Rename, applied, put, value_at
from sheetkeeper.engine.fields.base import Schema, Understood, ValueField
from sheetkeeper.engine.fields.flag import Flag
from sheetkeeper.engine.fields.number import counter
from sheetkeeper.engine.fields.tables import EntryList, FreeTable, Group
from sheetkeeper.engine.fields.text import Text
from sheetkeeper.engine.problem import Problem
from sheetkeeper.engine.sheet.overlay import Keys, Overlay, overlay_between
from sheetkeeper.engine.sheet.reading import Reading
from sheetkeeper.engine.system import FORMAT
from sheetkeeper.errors import Refusal
from sheetkeeper.record import Record
from sheetkeeper.store.character_ref import CharacterRef, is_sheet_path
from sheetkeeper.store.toml.document import Document, FileError
from sheetkeeper.words import fold

PARTY_SIDE = "party"
OTHER_SIDE = "other"
MAX_COMBATANTS = 2000
TOO_MANY = f"an encounter can have {MAX_COMBATANTS:,} combatants at most"
NOT_A_SHEET_PATH = 'sheet must be the name of a file in this campaign, like "wren.toml" or "monsters/bandit.toml"'


class Side(ValueField):
    """Which side a combatant is on. Blank leaves that to what it is."""

    default = ""

    def read(self, value: object) -> str:
        if isinstance(value, str) and fold(value) in ("", PARTY_SIDE, OTHER_SIDE):
            return fold(value)
        raise Refusal(f'{self.key} must be "{PARTY_SIDE}" or "{OTHER_SIDE}"')

    def schema(self) -> Schema:
        return {"enum": [PARTY_SIDE, OTHER_SIDE]}


class KeyLists(ValueField):
    """The keys that a copy lacks, each as the way to it: `[["bio", "age"]]`."""

    default = ()

    def read(self, value: object) -> list[Keys]:
        if isinstance(value, list) and all(map(_is_keys, value)):
            return [tuple(keys) for keys in value]
        raise Refusal(f'{self.key} must be like [["bio", "age"]]')

    def schema(self) -> Schema:
        return {"type": "array"}


_OVERLAY = Group("overlay", "overlay", members=[FreeTable("differs", "differs"), KeyLists("lacks")], closed=True)
_SIDE = Side("side")
_SIDE.shares_key = True  # A released file may have a key of the user's own by this name.
_COMBATANT = [
    Text("name", "name"),
    Text("sheet", "sheet"),
    Flag("copy", "copy"),
    counter("acted", least=0),  # The last round in which it did, so that a new round is one edit.
    _SIDE,
    Text("note", "note"),
    FreeTable("current", "current"),
    _OVERLAY,
]
_NAME = Text("name", "name")  # That of the prepared encounter that it began as.
_NAME.shares_key = True
_FILE = Group(
    "",
    "the encounter",
    members=[
        FORMAT,
        _NAME,
        counter("round", least=1),
        FreeTable("numbered", "numbered"),
        EntryList("combatants", "combatants", members=_COMBATANT),
    ],
)


class CombatantRecord(Record):
    """What the file says about one combatant."""

    position: int
    ref: CharacterRef
    name: str
    acted: bool
    note: str
    current: Mapping[str, object]  # A copy's own pools.
    overlay: Overlay  # Whatever else of a copy is its own.
    side: str = ""  # Blank unless it has been switched.

    def copy_of(self, sheet: Mapping[str, object]) -> dict[str, object]:
        """This copy's data, given its sheet's."""
        return self.overlay.over(self._unchanged(sheet)) | {"current": self.current}

    def holding(self, data: Mapping[str, object], sheet: Mapping[str, object]) -> "CombatantRecord":
        """This record, changed so that `copy_of` gives `data`."""
        rest = dict(data)
        current = rest.pop("current", None)
        overlay = overlay_between(self._unchanged(sheet), rest)
        return self._replace(current=current if isinstance(current, dict) else {}, overlay=overlay)

    def _unchanged(self, sheet: Mapping[str, object]) -> dict[str, object]:
        """A new copy has its label for a name, and none of its sheet's wounds."""
        shared = {key: value for key, value in sheet.items() if fold(key) not in ("name", "current")}
        return shared | {"name": self.ref.copy}


class Encounter:
    def __init__(self, document: Document) -> None:
        self.document = document
        for key, value in document.data.items():
            if fold(key) == "combatants" and isinstance(value, list) and len(value) > MAX_COMBATANTS:
                raise FileError(document.path, [(1, f"{TOO_MANY}; remove some")])
        self._reading = Reading(_FILE, document.spelled_data)
        if self._reading.problems:
            raise document.error(self._reading.problems)
        values = self._reading.values
        self.name: str = _NAME.value_in(values) or ""
        self.id = id_in(document)
        self.round: int = values["round"]
        # The highest number that each sheet's copies have had, so that no label is ever used twice.
        self.numbered = {file: last for file, last in values["numbered"].items() if isinstance(last, int)}
        self.records = [self._record(position, entry) for position, entry in enumerate(values["combatants"])]
        self._by_ref = {record.ref: record for record in reversed(self.records)}
        problems = [self._problem(record) for record in self.records]
        if any(problems):
            raise document.error(filter(None, problems))

    def find(self, ref: CharacterRef) -> CombatantRecord | None:
        return self._by_ref.get(ref)

    def path(self, *keys: str | int) -> KeyPath:
        return self._reading.spelled(keys)

    def put(self, path: KeyPath, value: object) -> list[Edit]:
        return put(self.document.data, self.path(*path), value)

    def error(self, record: CombatantRecord, problems: list[Problem]) -> FileError:
        """The error for problems in what a copy has of its own."""
        located = []
        for problem in problems:
            table = () if problem.path[0] == "current" else ("overlay", "differs")
            path = self.path("combatants", record.position, *table, *problem.path)
            located.append(problem._replace(path=path))
        return self.document.error(located)

    def missing(self, record: CombatantRecord) -> FileError:
        """The error for a combatant whose sheet has gone."""
        message = f"{record.ref.file} has gone; restore it, or take {record.name} out of the encounter"
        return self.document.error([Problem(self.path("combatants", record.position, "sheet"), message)])

    def edits_for(self, record: CombatantRecord) -> list[Edit]:
        """The edits that make the file hold a copy's changed record."""
        old = self.records[record.position]
        at = ("combatants", record.position)
        edits = [
            *self._table_edits(old, (*at, "current"), old.current, record.current),
            *self._table_edits(old, (*at, "overlay", "differs"), old.overlay.differs, record.overlay.differs),
        ]
        if list(old.overlay.lacks) != list(record.overlay.lacks):
            lacks = [list(keys) for keys in record.overlay.lacks]
            edits += self.put((*at, "overlay", "lacks"), lacks or ABSENT)
        return edits

    def edits_for_rename(self, old_file: str, new_file: str) -> list[Edit]:
        edits: list[Edit] = []
        for record in self.records:
            if record.ref.file == old_file and not self.find(record.ref._replace(file=new_file)):
                edits += self.put(("combatants", record.position, "sheet"), new_file)
        if old_file in self.numbered and new_file not in self.numbered:
            edits.append(Rename(self.path("numbered", old_file), new_file))
        return edits

    def _table_edits(
        self, record: CombatantRecord, path: KeyPath, old: Mapping[str, object], new: Mapping[str, object]
    ) -> Iterator[Edit]:
        """Key by key, so that undo and other writers only ever meet what has changed."""
        changes = overlay_between(old, new)
        table = applied(old, [])  # A copy, for the edits to change.
        removals = [(keys, ABSENT) for keys in changes.lacks]
        for keys, value in [*removals, *_leaves((), changes.differs, old)]:
            edit = Put(keys, value_at(table, keys), value)
            edit.apply(table)
            yield edit._replace(path=(*self.path(*path), *keys), entry=record.name)

    def _record(self, position: int, entry: Mapping[str, Understood]) -> CombatantRecord:
        return CombatantRecord(
            position=position,
            ref=CharacterRef(entry["sheet"], entry["name"] if entry["copy"] else ""),
            name=entry["name"] or entry["sheet"],
            acted=entry["acted"] >= self.round,
            note=entry["note"],
            current=entry["current"],
            overlay=Overlay(entry["overlay"]["differs"], entry["overlay"]["lacks"]),
            side=_SIDE.value_in(entry) or "",
        )

    def _problem(self, record: CombatantRecord) -> Problem | None:
        at = self.path("combatants", record.position)
        file = record.ref.file
        is_copy = self._reading.values["combatants"][record.position]["copy"]
        if not is_sheet_path(file):
            return Problem(at, NOT_A_SHEET_PATH)
        if is_copy and not record.ref.copy:
            return Problem(at, 'a copy needs a name, like "Bandit 2"')
        if self.find(record.ref) is not record:
            return Problem(at, f"{record.name} is in the encounter twice; remove one, or make it a copy")
        return None


def id_in(document: Document) -> str:
    """What tells the copies of an encounter from those of any other. One that was written by hand may have none."""
    return str(document.data.get("id", ""))


def _is_keys(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(key, str) for key in value)


def _leaves(above: Keys, table: Mapping[str, object], old: Mapping[str, object]) -> Iterator[tuple[Keys, object]]:
    """Each value in `table` with the way to it. A table is one value where `old` has something else."""
    for key, value in table.items():
        inner = old.get(key, {})
        if isinstance(value, dict) and value and isinstance(inner, dict):
            yield from _leaves((*above, key), value, inner)
        else:
            yield (*above, key), value
