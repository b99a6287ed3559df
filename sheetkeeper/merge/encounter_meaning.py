"""What the parts of the encounter mean to a merge."""

from collections.abc import Callable, Hashable
from typing import Any, TypeAlias

from sheetkeeper.engine.edits import ABSENT, as_json
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.overlay import Overlay, overlay_between
from sheetkeeper.merge.entries import Entry, name_of
from sheetkeeper.merge.meaning import Meaning, Whole
from sheetkeeper.merge.sheet_history import SheetHistory
from sheetkeeper.merge.sheet_meaning import Fields, Pools
from sheetkeeper.merge.versions import UNKNOWN, Versions
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.words import fold

# From a copy to its sheet's character, if that can be read, and to what the log says of it.
Originals: TypeAlias = Callable[[CharacterRef], tuple[Character | None, SheetHistory | None]]


class _Table(Meaning):
    """A table with a meaning for some of its keys."""

    def __init__(self, **members: Meaning) -> None:
        self._members = members

    def of_key(self, key: str) -> Meaning:
        return self._members.get(key, Meaning())


def encounter_meaning(originals: Originals) -> Meaning:
    return _Table(id=_Either(), round=_Highest(), numbered=_Highest(), combatants=_Combatants(originals))


class _Highest(Meaning):
    """A number that only goes up, or a table of them."""

    def of_key(self, key: str) -> Meaning:
        return self

    def joined(self, versions: Versions) -> object | None:
        numbers = [value for value in versions.sides if value is not ABSENT]
        return max(numbers) if numbers and all(isinstance(number, int) for number in numbers) else None


class _Either(Meaning):
    """A value of which any will do, so long as everyone who merges takes the same."""

    def joined(self, versions: Versions) -> object | None:
        given: list[object] = [value for value in versions.sides if value is not ABSENT]
        return min(given, key=as_json)


def _ref_of(entry: Entry) -> CharacterRef:
    values = {fold(key): value for key, value in entry.items()}
    return CharacterRef(str(values.get("sheet", "")), name_of(entry) if values.get("copy") else "")


def _but_for_file(entry: Entry) -> Hashable:
    """What is left of a combatant whose file was renamed."""
    return name_of(entry) or as_json({key: value for key, value in entry.items() if fold(key) != "sheet"})


class _Combatants(Meaning):
    identities = (_ref_of, _but_for_file)

    def __init__(self, originals: Originals) -> None:
        self._originals = originals

    def of_entry(self, entry: Versions) -> Meaning:
        character, history = self._originals(_ref_of(entry.ours))
        members: dict[str, Meaning] = {"acted": _Highest(), "name": Whole()}
        if character:
            members["current"] = Pools(Versions(character, character, character), history)
            members["overlay"] = _Table(differs=Fields(character.system.sheet))
            if entry.base is not UNKNOWN and all(map(_has_sound_overlay, entry)):
                members["overlay"] = _Overlay(character, history)
        return _Table(**members)


class _Overlay(Fields):
    """Overlays merge as the copies that they make, for a copy's list replaces its sheet's whole."""

    def __init__(self, original: Character, history: SheetHistory | None) -> None:
        super().__init__(original.system.sheet, history)
        self._sheet = original.data

    def opened(self, value: Any) -> object:
        given = {} if value is ABSENT else value
        return Overlay(given.get("differs", {}), given.get("lacks", ())).over(self._sheet)

    def closed(self, table: dict[str, object], like: object) -> object:
        overlay = overlay_between(self._sheet, table)
        parts = {"differs": overlay.differs, "lacks": [list(keys) for keys in overlay.lacks]}
        return {key: part for key, part in parts.items() if part}


def _has_sound_overlay(entry: Any) -> bool:
    """Whether it has none, or one as sheetkeeper writes them."""
    overlay = {} if entry is ABSENT else {fold(key): value for key, value in entry.items()}.get("overlay", {})
    if not isinstance(overlay, dict) or overlay.keys() - {"differs", "lacks"}:
        return False
    lacks = overlay.get("lacks", [])
    return isinstance(overlay.get("differs", {}), dict) and isinstance(lacks, list) and all(map(_is_path, lacks))


def _is_path(keys: object) -> bool:
    return isinstance(keys, list) and bool(keys) and all(isinstance(key, str) for key in keys)
