"""Pools and counts that a merge has left wrong, as when two people each took 1 Health and git saw one change."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields.track import Bounds
from sheetkeeper.engine.rules import giving
from sheetkeeper.engine.sheet import changes
from sheetkeeper.engine.sheet.gauges import is_of_entry, thing_counted
from sheetkeeper.engine.sheet.labels import label_at
from sheetkeeper.errors import Refusal
from sheetkeeper.merge.pool_history import PoolHistory, pool_histories
from sheetkeeper.play.session import Session
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.log_entry import LogEntry, Pool

if TYPE_CHECKING:  # Finding them needs none of the code that saves.
    from sheetkeeper.play.transaction import Transaction

Histories: TypeAlias = Mapping[Pool, PoolHistory]

COUNT_BOUNDS = Bounds(0, None)


class WrongPool(Record):
    sheet: Sheet
    name: str
    label: str
    path: KeyPath
    now: int
    due: int
    sides: Sequence[LogEntry]
    was: str = ""  # What the log calls it, if that is not its name.


def recent_histories(campaign: CampaignFolder) -> Histories:
    return pool_histories(campaign.log.about_pools())


def wrong_pools(campaign: CampaignFolder, histories: Histories) -> Iterator[WrongPool]:
    for (ref, name), history in histories.items():
        if not history.has_fork:
            continue
        with suppress(Refusal):  # It has gone, or is broken and reported as such.
            sheet = campaign.sheet(ref)
            wrong = _count(sheet, name, history) if history.is_count else _pool(sheet, name, histories)
            if wrong and wrong.due != wrong.now:
                yield wrong


def correct(session: Session, transaction: "Transaction", wrong: WrongPool) -> LogEntry:
    sheet = transaction.fresh(wrong.sheet.ref)
    entry = correction(session, wrong.sides, sheet)._replace(text=f"{wrong.label} {wrong.now} → {wrong.due}")
    change = {wrong.name: transaction.chained(entry, (sheet.ref, wrong.name), wrong.now, wrong.due, wrong.was)}
    if wrong.name in sheet.character.gauges:
        transaction.change(sheet.ref, changes.set_amount(sheet.character, wrong.path, wrong.due))
        return transaction.log(entry._replace(pools=change))
    transaction.change(sheet.ref, giving.recounting(sheet.character, wrong.name, wrong.due))
    return transaction.log(entry._replace(counts=change))


def correction(session: Session, sides: Sequence[LogEntry], sheet: Sheet | None = None) -> LogEntry:
    """A log entry that makes up for the merge of some sides."""
    return session.clock.entry("action", sheet)._replace(what="Merge", steps=sorted({side.id for side in sides}))


def due_count(history: PoolHistory, now: int) -> int:
    return COUNT_BOUNDS.clamp(now + sum(each.error for each in history.miscounts(now, COUNT_BOUNDS)))


def _count(sheet: Sheet, name: str, history: PoolHistory) -> WrongPool | None:
    key, thing = thing_counted(name)
    if key not in sheet.sound().character.system.lists_of_things:
        return None
    lots = giving.lots_counted(sheet.character, name)
    now = giving.total(lots)
    if now < 0:  # This game's quantities are no counts.
        return None
    sides = [side for each in history.miscounts(now, COUNT_BOUNDS) for side in each.sides]
    return WrongPool(sheet, name, thing, lots[0].entry.path if lots else (), now, due_count(history, now), sides)


def _pool(sheet: Sheet, logged_name: str, histories: Histories) -> WrongPool | None:
    gauges = sheet.character.gauges
    amounts = {logged_name: gauges[logged_name].now} if logged_name in gauges else _heirs(sheet, logged_name, histories)
    if len(amounts) != 1:
        return None
    ((name, amount),) = amounts.items()
    gauge = gauges[name]
    miscounts = histories[sheet.ref, logged_name].miscounts(amount, gauge.bounds)
    due = gauge.bounds.clamp(gauge.now + sum(each.error for each in miscounts))
    sides = [side for each in miscounts for side in each.sides]
    was = "" if name == logged_name else logged_name
    return WrongPool(sheet, name, label_at(sheet.character, gauge.path), gauge.path, gauge.now, due, sides, was)


def _heirs(sheet: Sheet, gone: str, histories: Histories) -> dict[str, int]:
    """The tracks that one may have been renamed to in an editor, each with the amount at which it took over."""
    history = histories[sheet.ref, gone]
    if not is_of_entry(gone) or history.is_removed:
        return {}
    heirs = {}
    for name, gauge in sheet.character.gauges.items():
        own = histories.get((sheet.ref, name))
        first = own.changes[0].before if own else gauge.now
        is_like = gone.startswith(f"{gauge.path[0]}.") and gone.endswith(f".{gauge.field.key}")
        if is_like and history.explains(first, gauge.bounds):
            heirs[name] = first
    return heirs
