"""Finding among our backups the version that someone else began from. A sync service does not say which it was."""

from collections.abc import Hashable, Iterator, Sequence
from functools import reduce

from sheetkeeper.engine.edits import ABSENT, as_json, same
from sheetkeeper.merge.entries import by_name, is_entry_list
from sheetkeeper.merge.versions import UNKNOWN
from sheetkeeper.store.toml.document import Document


def nearest(candidates: Sequence[Document], other: Document) -> list[Document]:
    """The candidates that differ least from the other person's version."""
    wanted = set(_facts(other.data, ()))
    distances = [len(wanted.symmetric_difference(_facts(each.data, ()))) for each in candidates]
    least = min(distances, default=0)
    return [each for each, distance in zip(candidates, distances, strict=True) if distance == least]


def agreed(documents: Sequence[Document]) -> object:
    """The data that they all hold, with UNKNOWN wherever they differ."""
    if not documents:
        return UNKNOWN
    all_data: list[object] = [document.spelled_data for document in documents]
    return reduce(_shared, all_data)


def _shared(one: object, other: object) -> object:
    if isinstance(one, dict) and isinstance(other, dict):
        return {key: _shared(one.get(key, ABSENT), other.get(key, ABSENT)) for key in one | other}
    return one if same(one, other) else UNKNOWN


def _facts(value: object, path: tuple[Hashable, ...]) -> Iterator[Hashable]:
    """Each single value and each paragraph, with the way to it."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _facts(member, (*path, key))
    elif isinstance(value, list) and is_entry_list(value):
        for entry in value:
            yield from _facts(entry, (*path, by_name(entry)))
    elif isinstance(value, str):
        yield from ((path, paragraph) for paragraph in value.split("\n"))
    else:
        yield path, as_json(value)
