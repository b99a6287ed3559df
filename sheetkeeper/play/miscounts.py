"""Pools that a merge has left wrong, as when two people each took 1 Health and git saw one change."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from sheetkeeper.engine.sheet import changes
from sheetkeeper.errors import Refusal
from sheetkeeper.merge.pool_history import PoolHistory, pool_histories
from sheetkeeper.play.session import Session
from sheetkeeper.play.transaction import Transaction
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log_entry import LogEntry


class WrongPool(NamedTuple):
    sheet: Sheet
    pool: str
    due: int
    sides: Sequence[LogEntry]

    @property
    def label(self) -> str:
        return self.sheet.character.derived[self.pool].field.label

    @property
    def now(self) -> int:
        return self.sheet.character.current[self.pool]


def recent_histories(campaign: CampaignFolder) -> dict[tuple[CharacterRef, str], PoolHistory]:
    return pool_histories(reversed(list(campaign.log.about_pools())))


def wrong_pools(campaign: CampaignFolder) -> Iterator[WrongPool]:
    for (ref, pool), history in recent_histories(campaign).items():
        if not history.has_fork:
            continue
        with suppress(Refusal):  # It has gone, or is broken and reported as such.
            sheet = campaign.sheet(ref)
            now = sheet.character.current.get(pool)
            if now is None:
                continue
            maximum = sheet.character.derived[pool].value or 0
            miscounts = history.miscounts(now, maximum)
            due = max(0, min(maximum, now + sum(each.error for each in miscounts)))
            if due != now:
                yield WrongPool(sheet, pool, due, [side for each in miscounts for side in each.sides])


def correct(session: Session, transaction: Transaction, wrong: WrongPool) -> LogEntry:
    sheet = transaction.fresh(wrong.sheet.ref)
    transaction.change(sheet.ref, changes.set_pool(sheet.character, wrong.pool, wrong.due))
    entry = session.clock.entry("action", sheet)._replace(
        what="Merge",
        text=f"{wrong.label} {wrong.now} → {wrong.due}",
        steps=sorted({side.id for side in wrong.sides}),
    )
    return transaction.log(entry)
