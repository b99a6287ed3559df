"""Noticing that a campaign's own system file has renamed a field, so that its values do not pass for the user's own.

The fields that each game had when it was last loaded are kept in the state folder.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from sheetkeeper.engine.fields.tables import Container, FreeTable
from sheetkeeper.engine.system import System
from sheetkeeper.errors import EXPECTED
from sheetkeeper.store.files import write_atomically

# Both go by dotted keys, such as `items.weight`.
_Kinds = dict[str, str]
_Renames = dict[str, str]


def recall_renames(system: System, state: Path, replaced: Callable[[], System | None]) -> None:
    """Tell a game's tables the former keys of their fields. A new game may be a copy of the one that it `replaced`."""
    path = state / "fields" / f"{system.name}.json"
    kinds = _kinds(system)
    recorded = _read(path)
    if recorded:
        old_kinds, renames = recorded
    else:
        old_kinds = _kinds(replaced() or system)
        renames = {}
    if not recorded or old_kinds != kinds:
        renames = _updated(renames, dict(_pairs(old_kinds, kinds)), kinds)
        with suppress(*EXPECTED):
            state.mkdir(parents=True, exist_ok=True, mode=0o700)
            write_atomically(path, json.dumps({"kinds": kinds, "renames": renames}).encode())
    for old, new in renames.items():
        *above, old_key = old.split(".")
        if table := system.container_at(tuple(above)):
            table.former_keys[old_key] = new.rpartition(".")[2]


def _read(path: Path) -> tuple[_Kinds, _Renames] | None:
    try:
        data = json.loads(path.read_bytes())
        return dict(data["kinds"]), dict(data["renames"])
    except (OSError, ValueError, LookupError, TypeError):
        return None


def _kinds(system: System) -> _Kinds:
    """Each field's kind. A table that takes no keys of the user's own reports an unknown key anyway."""
    kinds = {}
    for key, field in system.sheet.fields.items():
        if isinstance(field, FreeTable):
            continue
        kinds[key] = field.kind
        if isinstance(field, Container) and not field.closed:
            kinds |= {f"{key}.{name}": member.kind for name, member in field.fields.items()}
    return kinds


def _pairs(old: _Kinds, new: _Kinds) -> Iterator[tuple[str, str]]:
    """Each field that has gone, with one that came to its table at the same time: of its kind, or the only one."""
    gone = [key for key in old if key not in new]
    came = [key for key in new if key not in old]
    for key in gone:
        rivals = [other for other in gone if _table_of(other) == _table_of(key)]
        beside = [other for other in came if _table_of(other) == _table_of(key)]
        alike = [other for other in beside if new[other] == old[key]]
        if alike or len(beside) == len(rivals) == 1:
            successor = (alike or beside)[0]
            came.remove(successor)
            yield key, successor


def _updated(earlier: _Renames, latest: _Renames, kinds: _Kinds) -> _Renames:
    renames = {old: latest.get(new, new) for old, new in earlier.items()} | latest
    return {old: new for old, new in renames.items() if old not in kinds and new in kinds}


def _table_of(key: str) -> str:
    return key.rpartition(".")[0]
