"""Which entries of the log make up the story: those of one evening, or since a day, that still stand."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import chain

from sheetkeeper.record import Record
from sheetkeeper.store.log import Log
from sheetkeeper.store.log_entry import LogEntry
from sheetkeeper.store.log_query import LogQuery

BETWEEN_EVENINGS = timedelta(hours=5)
OUT_OF_ORDER = 2000  # How many entries of other evenings may lie below one of the last.

_DEEDS = ("action", "effect", "loot", "level", "round", "encounter")


class _Dated(Record):
    moment: datetime
    entry: LogEntry
    is_told: bool


def story_since(log: Log, since: datetime) -> list[LogEntry]:
    """Evening by evening."""
    query = LogQuery()
    query.since = since
    evenings = _evenings(_in_order(list(_dated(log.newest_first(query)))))
    return [entry for evening in evenings for entry in _told(evening)]


def last_evening(log: Log, now: datetime) -> list[LogEntry]:
    """The newest run of entries without a long gap that has something to tell."""
    dated = _in_order(list(_as_far_as_needed(_dated(log.newest_first()), now)))
    evenings = [evening for evening in _evenings(dated) if any(each.is_told for each in evening)]
    begun = [evening for evening in evenings if not _is_to_come(evening[0].moment, now)] or evenings
    return _told(begun[-1]) if begun else []


def _dated(newest_first: Iterable[LogEntry]) -> Iterator[_Dated]:
    """Each entry once, though a merge can repeat a line. One whose time cannot be read belongs to no evening."""
    is_undone: dict[str, bool] = {}
    seen: set[object] = set()
    for entry in newest_first:
        moment = entry.moment
        identity = _identity(entry)
        if not moment or identity in seen:
            continue
        if entry.id:
            seen.add(identity)
        if entry.is_reversal:
            for id in entry.steps:
                is_undone.setdefault(id, entry.kind == "undo")
        is_told = _is_told(entry, is_undone=is_undone.get(entry.id, False))
        if is_undone.get(entry.id):
            entry = entry._replace(pools={})  # The dice of a check stand, but not what it changed.
        yield _Dated(moment, entry, is_told)


def _identity(entry: LogEntry) -> object:
    """Two people may each have entered the very same gift."""
    if entry.gave:
        return repr((entry.giver, entry.ref, entry.gave))
    return entry.id, entry.time


def _is_told(entry: LogEntry, *, is_undone: bool) -> bool:
    """Dice cannot be taken back: to undo a check is only to get its price back."""
    if entry.kind == "check":
        return entry.has_new_dice or not is_undone
    if entry.kind == "draw":
        return not is_undone
    if entry.kind == "roll":
        return bool(entry.note.strip())
    only_corrects_a_sum = bool(entry.steps) and not entry.takes_back
    return entry.kind in _DEEDS and not is_undone and not only_corrects_a_sum


def _as_far_as_needed(newest_first: Iterable[_Dated], now: datetime) -> Iterator[_Dated]:
    """Up to a long run of entries that are all from before the last evening."""
    start: datetime | None = None
    too_early = 0
    for each in newest_first:
        yield each
        can_open = each.is_told and not _is_to_come(each.moment, now)
        if start is None:
            start = each.moment if can_open else None
        elif start - each.moment >= BETWEEN_EVENINGS:
            too_early += 1
            if too_early > OUT_OF_ORDER:
                return
        else:
            start = min(start, each.moment)
            too_early = 0


def _is_to_come(moment: datetime, now: datetime) -> bool:
    """Whether only a wrong clock can have given this time."""
    return moment - now > BETWEEN_EVENINGS


def _in_order(newest_first: Sequence[_Dated]) -> list[_Dated]:
    """Those of one second keep the order of the log."""
    as_logged = newest_first[::-1]
    return sorted(as_logged, key=lambda each: each.moment)


def _evenings(in_order: Iterable[_Dated]) -> list[list[_Dated]]:
    evenings: list[list[_Dated]] = []
    for each in in_order:
        if not evenings or each.moment - evenings[-1][-1].moment >= BETWEEN_EVENINGS:
            evenings.append([])
        evenings[-1].append(each)
    return evenings


def _told(evening: Iterable[_Dated]) -> list[LogEntry]:
    """Whoever begins an encounter while another folder has one under way plays apart, and is told afterwards."""
    together: list[LogEntry] = []
    apart: dict[str, list[LogEntry]] = {}  # By the folder.
    host: str | None = None  # The folder whose encounter is under way.
    for entry in (each.entry for each in evening if each.is_told):
        if entry.where in apart or (entry.begins_encounter and host not in (None, entry.where)):
            apart.setdefault(entry.where, []).append(entry)
            continue
        together.append(entry)
        if entry.begins_encounter:
            host = entry.where
        elif entry.ends_encounter:
            host = None
    return [*together, *chain.from_iterable(apart.values())]
