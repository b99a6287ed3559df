"""What the parts of the encounter mean to a merge."""

from collections.abc import Callable, Hashable
from typing import TypeAlias

from sheetkeeper.engine.edits import ABSENT, as_json
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.merge.entries import Entry, name_of
from sheetkeeper.merge.meaning import Meaning, Whole
from sheetkeeper.merge.sheet_meaning import Fields, Pools, PoolStart
from sheetkeeper.merge.versions import Versions
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.words import fold

# From a copy to its sheet's character, if that can be read, and to how its pools began.
Originals: TypeAlias = Callable[[CharacterRef], tuple[Character | None, PoolStart | None]]


class _Table(Meaning):
    """A table with a meaning for some of its keys."""

    def __init__(self, **members: Meaning) -> None:
        self._members = members

    def of_key(self, key: str) -> Meaning:
        return self._members.get(key, Meaning())


def encounter_meaning(originals: Originals) -> Meaning:
    return _Table(round=_Highest(), numbered=_Highest(), combatants=_Combatants(originals))


class _Highest(Meaning):
    """A number that only goes up, or a table of them."""

    def of_key(self, key: str) -> Meaning:
        return self

    def joined(self, versions: Versions) -> object | None:
        numbers = [value for value in versions.sides if value is not ABSENT]
        return max(numbers) if numbers and all(isinstance(number, int) for number in numbers) else None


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
        character, start = self._originals(_ref_of(entry.ours))
        members: dict[str, Meaning] = {"acted": _Highest(), "name": Whole()}
        if character:
            members["current"] = Pools(Versions(character, character, character), start)
            members["overlay"] = _Table(differs=Fields(character.system.sheet))
        return _Table(**members)
