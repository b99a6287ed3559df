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
    pool: Pool
    label: str
    path: KeyPath
    now: int
    due: int
    sides: Sequence[LogEntry]
    was: str = ""  # What the log calls it, if that is not its name.


def recent_histories(campaign: CampaignFolder) -> Histories:
    return pool_histories(campaign.log.about_pools())


def is_present(campaign: CampaignFolder, pool: Pool) -> bool:
    """False for that of a copy who has gone, though another may have its label now."""
    if not pool.ref.copy:
        return True
    encounter = campaign.encounter()
    return encounter.id == pool.encounter and encounter.find(pool.ref) is not None


def wrong_pools(campaign: CampaignFolder, histories: Histories) -> Iterator[WrongPool]:
    for pool, history in histories.items():
        if not history.has_fork:
            continue
        with suppress(Refusal):  # It has gone, or is broken and reported as such.
            if not is_present(campaign, pool):
                continue
            sheet = campaign.sheet(pool.ref)
            wrong = _count(sheet, pool, history) if history.is_count else _pool(sheet, pool, histories)
            if wrong and wrong.due != wrong.now:
                yield wrong


def correct(session: Session, transaction: "Transaction", wrong: WrongPool) -> LogEntry:
    sheet = transaction.fresh(wrong.sheet.ref)
    entry = correction(session, wrong.sides, sheet)._replace(text=f"{wrong.label} {wrong.now} → {wrong.due}")
    name = wrong.pool.name
    change = {name: transaction.chained(entry, wrong.pool, wrong.now, wrong.due, wrong.was)}
    if name in sheet.character.gauges:
        transaction.change(sheet.ref, changes.set_amount(sheet.character, wrong.path, wrong.due))
        return transaction.log(entry._replace(pools=change))
    transaction.change(sheet.ref, giving.recounting(sheet.character, name, wrong.due))
    return transaction.log(entry._replace(counts=change))


def correction(session: Session, sides: Sequence[LogEntry], sheet: Sheet | None = None) -> LogEntry:
    """A log entry that makes up for the merge of some sides."""
    return session.clock.entry("action", sheet)._replace(what="Merge", steps=sorted({side.id for side in sides}))


def due_count(history: PoolHistory, now: int) -> int:
    return COUNT_BOUNDS.clamp(now + sum(each.error for each in history.miscounts(now, COUNT_BOUNDS)))


def _count(sheet: Sheet, pool: Pool, history: PoolHistory) -> WrongPool | None:
    key, thing = thing_counted(pool.name)
    if key not in sheet.sound().character.system.lists_of_things:
        return None
    lots = giving.lots_counted(sheet.character, pool.name)
    now = giving.total(lots)
    if now < 0:  # This game's quantities are no counts.
        return None
    sides = [side for each in history.miscounts(now, COUNT_BOUNDS) for side in each.sides]
    return WrongPool(sheet, pool, thing, lots[0].entry.path if lots else (), now, due_count(history, now), sides)


def _pool(sheet: Sheet, logged: Pool, histories: Histories) -> WrongPool | None:
    gauges = sheet.character.gauges
    amounts = {logged.name: gauges[logged.name].now} if logged.name in gauges else _heirs(sheet, logged, histories)
    if len(amounts) != 1:
        return None
    ((name, amount),) = amounts.items()
    gauge = gauges[name]
    miscounts = histories[logged].miscounts(amount, gauge.bounds)
    due = gauge.bounds.clamp(gauge.now + sum(each.error for each in miscounts))
    sides = [side for each in miscounts for side in each.sides]
    was = "" if name == logged.name else logged.name
    label = label_at(sheet.character, gauge.path)
    return WrongPool(sheet, logged._replace(name=name), label, gauge.path, gauge.now, due, sides, was)


def _heirs(sheet: Sheet, gone: Pool, histories: Histories) -> dict[str, int]:
    """The tracks that one may have been renamed to in an editor, each with the amount at which it took over."""
    history = histories[gone]
    if not is_of_entry(gone.name) or history.is_removed:
        return {}
    heirs = {}
    for name, gauge in sheet.character.gauges.items():
        own = histories.get(gone._replace(name=name))
        first = own.changes[0].before if own else gauge.now
        is_like = gone.name.startswith(f"{gauge.path[0]}.") and gone.name.endswith(f".{gauge.field.key}")
        if is_like and history.explains(first, gauge.bounds):
            heirs[name] = first
    return heirs
