"""Things of which two people have given away more than there was, so that someone must give some back."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from sheetkeeper.engine.rules import giving
from sheetkeeper.engine.sheet.gauges import count_name, thing_counted
from sheetkeeper.errors import Refusal
from sheetkeeper.merge.pool_history import Overdraft, counterpart, is_gift
from sheetkeeper.merge.versions import Clash, Keep
from sheetkeeper.play.miscounts import COUNT_BOUNDS, Histories, correction, due_count, is_present
from sheetkeeper.play.session import Session
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import CampaignFolder, Missing, Sheet
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log_entry import Change, LogEntry, Pool

if TYPE_CHECKING:  # Finding them needs none of the code that saves.
    from sheetkeeper.play.transaction import Transaction


class Claim(Record):
    """All that went to one receiver since the sides parted."""

    amount: int
    gifts: Sequence[Change]  # There are none in the claim of what was used up or dropped.

    def told(self, amount: int) -> str:
        return f"{self.gifts[0].entry.character} gets {amount}" if self.gifts else f"{amount} used up"


class Dispute(Record):
    pool: Pool  # The giver's count.
    overdraft: Overdraft
    claims: Sequence[Claim]  # Ours first.

    @property
    def thing(self) -> str:
        return thing_counted(self.pool.name)[1]

    @property
    def gifts(self) -> list[LogEntry]:
        return [gift.entry for claim in self.claims for gift in claim.gifts]

    @property
    def giver(self) -> str:
        return self.gifts[0].target


def disputes(campaign: CampaignFolder, histories: Histories) -> Iterator[Dispute]:
    """Where nothing was given, and both sides only used the last of a thing, there is nothing to settle."""
    for pool, history in histories.items():
        if not history.is_count or not history.has_fork:
            continue
        with suppress(Refusal):  # The giver is broken, and reported as such.
            overdraft = history.overdraft(_held(_holder(campaign.sheet, campaign, pool), pool.name), COUNT_BOUNDS)
            claims = _claims(pool.ref, overdraft.contested, campaign.log.whereabouts()) if overdraft else []
            if overdraft and any(claim.gifts for claim in claims):
                yield Dispute(pool, overdraft, claims)


def losses(dispute: Dispute, choose: Callable[[Clash], Keep | None]) -> list[Claim] | None:
    """By how much which claims are cut, or None if a question is still open. Each is between the first and the last."""
    claims = list(dispute.claims)
    lack = dispute.overdraft.lack
    cut = []
    while lack and claims:
        keep = choose(_clash(dispute, claims[0], claims[-1], lack)) if len(claims) > 1 else "ours"
        if not keep:
            return None
        loser = claims.pop(0 if keep == "theirs" else -1)
        cut.append(loser._replace(amount=min(lack, loser.amount)))
        lack -= cut[-1].amount
    return cut


class Settlement:
    """Takes things back from those who lose them, and gives the giver what is due."""

    def __init__(self, session: Session, transaction: "Transaction", histories: Histories) -> None:
        self.entries: list[LogEntry] = []
        self._session = session
        self._transaction = transaction
        self._histories = histories
        # By an entry's id, the holder, and the entry's name for the pool, which may be old.
        self._pools: dict[tuple[str, CharacterRef, str], Pool] = {}
        for pool, history in histories.items():
            self._pools |= {(change.entry.id, pool.ref, change.name): pool for change in history.changes}

    def settle(self, dispute: Dispute, cut: Sequence[Claim]) -> None:
        """In the log, the giver's count goes below what is due by all that is to come back, and then that does."""
        ref, name, _ = dispute.pool
        giver = self._holder(dispute.pool)
        now = _held(giver, name)
        due = due_count(self._histories[dispute.pool], now) if giver else 0
        losers = [claim for claim in cut if claim.gifts]
        count = due - sum(claim.amount for claim in losers)

        text = f"was {dispute.overdraft.lack} short of {dispute.thing}"
        if due != now and giver:
            self._transaction.change(ref, giving.recounting(giver.character, name, due))
            text += f" · {dispute.thing} {now} → {due}"
        entry = correction(self._session, dispute.overdraft.sides)
        entry = entry._replace(character=dispute.giver, sheet=ref.file, copy=ref.copy, text=text)
        self._log(entry._replace(counts={name: self._transaction.chained(entry, dispute.pool, now, count)}))

        for claim in losers:
            self._take_back(dispute, claim)
            receiver = claim.gifts[0].entry
            entry = self._taking_back(dispute, claim)
            entry = entry._replace(kind="count", sheet=receiver.sheet, copy=receiver.copy, giver=list(ref))
            change = self._transaction.chained(entry, dispute.pool, count, count + claim.amount)
            self._transaction.log(entry._replace(gave={name: change}))
            count = change.after

    def _take_back(self, dispute: Dispute, claim: Claim) -> None:
        """From the receiver or, if it has passed them on, from those who have them now."""
        owed = claim.amount
        gifts = list(claim.gifts)
        followed = set()
        while owed and gifts:
            gift = gifts.pop()
            id = gift.entry.id
            assert gift.entry.ref
            pool = self._pools.get((id, gift.entry.ref, counterpart(gift.name, gift.entry.counts)))
            if not pool or id in followed:
                continue
            followed.add(id)
            owed -= self._take(pool, min(owed, gift.before - gift.after), self._taking_back(dispute, claim, id))
            later = self._histories[pool].changes_after(id)
            gifts += [change for change in later if is_gift(change) and change.after < change.before]

    def _take(self, pool: Pool, most: int, entry: LogEntry) -> int:
        """Take up to so many from a holder, and return how many that was."""
        ref, name, _ = pool
        holder = self._holder(pool)
        held = giving.lots_counted(holder.character, name) if holder else []
        lots = giving.last_of(held, most)
        if not holder or not lots:
            return 0
        self._transaction.change(ref, giving.giving_up(holder.character, lots))
        before = giving.total(held)
        after = before - giving.total(lots)
        text = f"{lots[0].entry.name} {before} → {after}"
        entry = entry._replace(character=holder.name, sheet=ref.file, copy=ref.copy, text=text)
        self._log(entry._replace(counts={name: self._transaction.chained(entry, pool, before, after)}))
        return before - after

    def _taking_back(self, dispute: Dispute, claim: Claim, step: str = "") -> LogEntry:
        """An entry that counts once, if someone else settles the same dispute in the same way."""
        cause = f"{claim.gifts[0].entry.id}:{step}:back"
        return correction(self._session, dispute.overdraft.sides)._replace(applies=cause)

    def _holder(self, pool: Pool) -> Sheet | None:
        return _holder(self._transaction.fresh, self._session.campaign, pool)

    def _log(self, entry: LogEntry) -> None:
        self.entries.append(self._transaction.log(entry))


def _claims(giver: CharacterRef, contested: Sequence[Change], here: str) -> list[Claim]:
    """What has come back from a receiver is set against what went there."""
    amounts: Counter[CharacterRef | None] = Counter()
    gifts: dict[CharacterRef | None, list[Change]] = {}
    for change in contested:
        entry = change.entry
        other = entry.ref if entry.giver_ref == giver else entry.giver_ref
        if other or not entry.steps:  # A correction takes nothing.
            amounts[other] += change.before - change.after
        if is_gift(change) and entry.giver_ref == giver:
            gifts.setdefault(other, []).append(change)
    claims = [Claim(amount, gifts.get(other, [])) for other, amount in amounts.items() if amount > 0]

    def order(claim: Claim) -> tuple[bool, bool]:
        is_theirs = all(gift.entry.where != here for gift in claim.gifts)
        return is_theirs, bool(claim.gifts)

    return sorted(claims, key=order)


def _clash(dispute: Dispute, ours: Claim, theirs: Claim, lack: int) -> Clash:
    def outcome(winner: Claim, loser: Claim) -> str:
        left = max(0, loser.amount - lack) if loser.gifts else loser.amount
        return f"{dispute.thing} from {dispute.giver}: {winner.told(winner.amount)}, {loser.told(left)}"

    return Clash(count_name(*thing_counted(dispute.pool.name)), outcome(ours, theirs), outcome(theirs, ours))


def _holder(read: Callable[[CharacterRef], Sheet], campaign: CampaignFolder, pool: Pool) -> Sheet | None:
    """None for one who has gone, as a copy does with its encounter."""
    if not is_present(campaign, pool):
        return None
    try:
        return read(pool.ref).sound()
    except Missing:
        return None


def _held(holder: Sheet | None, name: str) -> int:
    return giving.total(giving.lots_counted(holder.character, name)) if holder else 0
