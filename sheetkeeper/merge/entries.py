"""Telling which entry of one list is which entry of another."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeAlias

from sheetkeeper.engine.edits import as_json, names_in
from sheetkeeper.words import fold

Entry: TypeAlias = Mapping[str, Any]
Identity: TypeAlias = Callable[[Entry], Hashable]


def is_entry_list(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)


def name_of(entry: Entry) -> str:
    (name,) = names_in([entry])
    return "" if name is None else str(name)


def by_name(entry: Entry) -> Hashable:
    return fold(name_of(entry))


def but_for_name(entry: Entry) -> Hashable:
    """What is left of an entry that was renamed. One that is only a name cannot be known again."""
    rest = {key: value for key, value in entry.items() if fold(key) != "name"}
    return as_json(rest) if rest else object()


def matches(old: Sequence[Entry], new: Sequence[Entry], identities: Sequence[Identity]) -> dict[int, int]:
    """The index in `old` of each entry of `new` that is there: first the unchanged, then by each identity in turn."""
    found: dict[int, int] = {}
    for identity in (as_json, *identities):
        taken = set(found.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, entry in enumerate(old):
            if index not in taken:
                free[identity(entry)].append(index)
        for index, entry in enumerate(new):
            if index not in found and (candidates := free.get(identity(entry))):
                found[index] = candidates.popleft()
    return found
