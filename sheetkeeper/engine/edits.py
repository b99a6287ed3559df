"""Edits to a file's data. Each carries what its author saw, so that it never overwrites someone else's change."""

import json
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, Final, NamedTuple, TypeAlias

from sheetkeeper.errors import Refusal

KeyPath: TypeAlias = tuple[str | int, ...]
ABSENT: Final[Any] = type("Absent", (), {"__repr__": lambda self: "ABSENT"})()


class Conflict(Refusal):
    """The file no longer holds what the edit was made for."""

    def __init__(self, path: KeyPath) -> None:
        name = ".".join(step for step in path if isinstance(step, str))
        super().__init__(f"{name or 'the file'} was changed elsewhere, so it is left as it is")


class Put(NamedTuple):
    """Set a key. With `old` ABSENT it adds a key or list entry, and with `new` ABSENT it removes one."""

    path: KeyPath
    old: Any
    new: Any
    entry: Any = ABSENT  # The name of the list entry that the path leads through, by which it is found if it moved.
    source: str = ""  # The text that `new` once stood in, comments and all.
    ahead_of: str | None = None  # The key that this one stood before, until it was removed.

    def apply(self, data: dict[str, Any]) -> "Put":
        """Change `data` in place, and return this edit with the path where it landed."""
        path = _follow(data, self.path, self.entry)
        *above, last = path
        holder = _holder(data, tuple(above), [] if isinstance(last, int) else {})
        if isinstance(last, int):
            index = min(last, len(holder)) if self.old is ABSENT else _find(holder, last, self.old, path)
            holder[index : index + (self.old is not ABSENT)] = [] if self.new is ABSENT else [_copy(self.new)]
            return self._replace(path=(*above, index))
        if not same(holder.get(last, ABSENT), self.old) or _respelt(holder, last):
            raise Conflict(path)
        ahead_of = self.ahead_of
        if self.new is ABSENT:
            ahead_of = dict(pairwise(holder)).get(last)
            holder.pop(last, None)
        else:
            holder[last] = _copy(self.new)
        return self._replace(path=path, entry=entry_name(data, path), ahead_of=ahead_of)

    def inverse(self) -> "Put":
        return Put(self.path, self.new, self.old, self.entry, ahead_of=self.ahead_of)


class Rename(NamedTuple):
    path: KeyPath
    name: str
    entry: Any = ABSENT

    def apply(self, data: dict[str, Any]) -> "Rename":
        path = _follow(data, self.path, self.entry)
        holder = _holder(data, path[:-1], {})
        if path[-1] not in holder or self.name in holder:
            raise Conflict(path)
        for key in list(holder):  # All of them, so that the order holds.
            holder[self.name if key == path[-1] else key] = holder.pop(key)
        return self._replace(path=path, entry=entry_name(data, path))

    def inverse(self) -> "Rename":
        return Rename((*self.path[:-1], self.name), str(self.path[-1]), self.entry)


class Reorder(NamedTuple):
    """Rearrange a list's entries or a table's keys: place n gets the one now at `order[n]`."""

    path: KeyPath
    order: Sequence[int]
    names: Sequence[Any]  # As `names_in` gave them before.

    def apply(self, data: dict[str, Any]) -> "Reorder":
        holder = value_at(data, self.path)
        if not isinstance(holder, list | dict) or not same(names_in(holder), list(self.names)):
            raise Conflict(self.path)
        if isinstance(holder, list):
            holder[:] = [holder[index] for index in self.order]
        else:
            for index in self.order:
                holder[self.names[index]] = holder.pop(self.names[index])
        return self

    def inverse(self) -> "Reorder":
        back = sorted(range(len(self.order)), key=self.order.__getitem__)
        return Reorder(self.path, back, [self.names[index] for index in self.order])


Edit: TypeAlias = Put | Rename | Reorder


def put(data: Mapping[str, Any], path: KeyPath, new: Any) -> list[Edit]:
    """The edit that sets or removes what `data` now holds at `path`, unless nothing would change."""
    old = value_at(data, path)
    return [] if same(old, new) else [Put(path, old, new, entry_name(data, path))]


def moved(data: Mapping[str, Any], path: KeyPath, by: int) -> list[Edit]:
    """The edit that swaps the entry or key at `path` with its neighbour, if it has one on that side."""
    if value_at(data, path) is ABSENT:
        return []
    holder = value_at(data, path[:-1])
    index = path[-1] if isinstance(path[-1], int) else list(holder).index(path[-1])
    order = list(range(len(holder)))
    if not 0 <= index + by < len(order):
        return []
    order[index], order[index + by] = index + by, index
    return [Reorder(path[:-1], order, names_in(holder))]


def applied(data: Mapping[str, Any], edits: Sequence[Edit]) -> dict[str, Any]:
    result: dict[str, Any] = _copy(data)
    for edit in edits:
        edit.apply(result)
    return result


def value_at(data: Any, path: KeyPath) -> Any:
    for step in path:
        if isinstance(data, dict):
            data = data.get(step, ABSENT)
        elif isinstance(data, list) and isinstance(step, int) and step < len(data):
            data = data[step]
        else:
            return ABSENT
    return data


def same(a: Any, b: Any) -> bool:
    """Stricter than `==` in that 1 is not true, and looser in that nan is nan."""
    return json.dumps(a, sort_keys=True, default=_tagged) == json.dumps(b, sort_keys=True, default=_tagged)


def names_in(holder: list[Any] | dict[str, Any]) -> list[Any]:
    return list(holder) if isinstance(holder, dict) else [_name(entry) for entry in holder]


def entry_name(data: Mapping[str, Any], path: KeyPath) -> Any:
    depth = _entry_depth(path)
    return ABSENT if depth is None else _name(value_at(data, path[: depth + 1]))


def relocated(seen: Mapping[str, Any], data: Mapping[str, Any], path: KeyPath) -> KeyPath:
    """Where the place that was at `path` in `seen` is in `data`."""
    return _follow(data, path, entry_name(seen, path))


def _tagged(value: object) -> list[str]:
    return [type(value).__name__, repr(value)]


def _name(entry: Any) -> Any:
    names = (value for key, value in entry.items() if key.lower() == "name") if isinstance(entry, dict) else iter(())
    return next(names, None)


def _entry_depth(path: KeyPath) -> int | None:
    return next((depth for depth, step in enumerate(path[:-1]) if isinstance(step, int)), None)


def _follow(data: Mapping[str, Any], path: KeyPath, name: Any) -> KeyPath:
    depth = _entry_depth(path)
    if depth is None or name is ABSENT:
        return path
    entries = value_at(data, path[:depth])
    index = _find(names_in(entries) if isinstance(entries, list) else [], int(path[depth]), name, path)
    return (*path[:depth], index, *path[depth + 1 :])


def _find(values: list[Any], index: int, wanted: Any, path: KeyPath) -> int:
    if index < len(values) and same(values[index], wanted):
        return index
    found = [at for at, value in enumerate(values) if same(value, wanted)]
    if len(found) != 1:
        raise Conflict(path)
    return found[0]


def _respelt(table: dict[str, Any], key: str) -> bool:
    """Whether someone has typed a missing key again in another letter case, so that adding it would give it twice."""
    return key not in table and key.lower() in map(str.lower, table)


def _holder(data: Any, path: KeyPath, empty: list[Any] | dict[str, Any]) -> Any:
    """The list or table at `path`, made if need be."""
    for depth, step in enumerate(path, start=1):
        if isinstance(data, dict) and isinstance(step, str):
            if _respelt(data, step):
                raise Conflict(path)
            data.setdefault(step, empty if depth == len(path) else {})
        data = value_at(data, (step,))
    if type(data) is not type(empty):
        raise Conflict(path)
    return data


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copy(inner) for key, inner in value.items()}
    return [_copy(inner) for inner in value] if isinstance(value, list) else value
