"""Pools that a merge has left wrong, as when two people each took 1 Health and git saw one change."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from sheetkeeper.engine.sheet import changes
from sheetkeeper.errors import Refusal
from sheetkeeper.merge.pool_history import Miscount, PoolHistory, pool_histories
from sheetkeeper.play.session import Session
from sheetkeeper.play.transaction import Transaction
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log_entry import LogEntry


class WrongPool(NamedTuple):
    sheet: Sheet
    pool: str
    miscount: Miscount

    @property
    def label(self) -> str:
        return self.sheet.character.derived[self.pool].field.label

    @property
    def now(self) -> int:
        return self.sheet.character.current[self.pool]

    @property
    def causes(self) -> str:
        return ", ".join(change.entry.what for change in self.miscount.changes)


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
            if miscount := history.miscount(now, sheet.character.derived[pool].value or 0):
                yield WrongPool(sheet, pool, miscount)


def correct(session: Session, transaction: Transaction, wrong: WrongPool) -> LogEntry:
    sheet = transaction.fresh(wrong.sheet.ref)
    due = wrong.miscount.due
    transaction.change(sheet.ref, changes.set_pool(sheet.character, wrong.pool, due))
    entry = session.clock.entry("action", sheet)._replace(
        what=f"Merge ({wrong.causes})",
        text=f"{wrong.label} {wrong.now} → {due}",
        steps=[change.id for change in wrong.miscount.changes],
    )
    return transaction.log(entry)
