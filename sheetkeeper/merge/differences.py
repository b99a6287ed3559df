"""The edits that turn some data into other data, leaving alone all that can stay."""

from collections.abc import Iterator, Mapping, Sequence

from sheetkeeper.engine.edits import ABSENT, Edit, KeyPath, Put, Reorder, names_in, same
from sheetkeeper.merge.entries import Entry, but_for_name, by_name, is_entry_list, matches


def edits_between(old: object, new: object, path: KeyPath = ()) -> Iterator[Edit]:
    if same(old, new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        yield from _table_edits(old, new, path)
    elif isinstance(old, list) and isinstance(new, list) and is_entry_list(old + new):
        yield from _list_edits(old, new, path)
    else:
        yield Put(path, old, new)


def _table_edits(old: Mapping[str, object], new: Mapping[str, object], path: KeyPath) -> Iterator[Edit]:
    for key, value in old.items():
        yield from edits_between(value, new.get(key, ABSENT), (*path, key))
    for key, value in new.items():
        if key not in old:
            yield from _additions(value, (*path, key))


def _additions(value: object, path: KeyPath) -> Iterator[Edit]:
    """A table or a list is added member by member, so that each gets lines of its own."""
    if value and isinstance(value, dict):
        yield from _table_edits({}, value, path)
    elif value and isinstance(value, list) and is_entry_list(value):
        yield from _list_edits([], value, path)
    else:
        yield Put(path, ABSENT, value)


def _list_edits(old: Sequence[Entry], new: Sequence[Entry], path: KeyPath) -> Iterator[Edit]:
    origins = matches(old, new, (by_name, but_for_name))
    for index, origin in origins.items():
        yield from edits_between(old[origin], new[index], (*path, origin))

    # The index in `new` of each entry, in the order in which they stand as the edits go on.
    standing = sorted(origins, key=origins.__getitem__)
    staying = set(origins.values())
    for origin in reversed(range(len(old))):
        if origin not in staying:
            yield Put((*path, origin), old[origin], ABSENT)
    for index, entry in enumerate(new):
        if index not in origins:
            yield Put((*path, len(standing)), ABSENT, entry)
            standing.append(index)
    if standing != sorted(standing):
        order = sorted(range(len(standing)), key=standing.__getitem__)
        yield Reorder(path, order, names_in([new[index] for index in standing]))
