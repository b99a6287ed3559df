"""Saving changes that are made to a sheet by hand, with the log entries that the story needs of them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sheetkeeper.engine.edits import Edit
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.errors import Refusal
from sheetkeeper.play import story_events
from sheetkeeper.play.results import Result, SheetChange, SheetEdited
from sheetkeeper.play.session import Session
from sheetkeeper.play.story_events import Event
from sheetkeeper.play.transaction import Transaction
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.log_entry import LogEntry
from sheetkeeper.store.log_query import LogQuery


def save(session: Session, seen: Sheet, change: SheetChange, edits: list[Edit]) -> SheetEdited | None:
    """Save one change to a sheet as the user saw it. None if there is nothing to change."""
    if not edits:
        return None
    result = SheetEdited(seen.name, [change])
    with by_hand(session, result) as transaction:
        transaction.change(session.followed(seen.ref), edits)
    return result


@contextmanager
def by_hand(session: Session, result: Result | None = None) -> Iterator[Transaction]:
    """A transaction that ends by logging the tracks, levels, effects and loot that no entry has told yet."""
    with session.transaction(result) as transaction:
        yield transaction
        for before, sheet in transaction.take_unlogged():
            transaction.log_for_merges(session.clock.entry("count", sheet), before)
            for event in _events(session.campaign, before, sheet):
                transaction.log(_entry(session, sheet, event))
            log_play(session, transaction, before, sheet, is_by_hand=True)


def log_play(
    session: Session, transaction: Transaction, before: Character, sheet: Sheet, *, is_by_hand: bool = False
) -> LogEntry | None:
    """Log what has happened to a character's pools, tracks and boxes, if anything has."""
    pools = story_events.changed_pools(before, sheet.character)
    event = story_events.play_event(before, sheet.character, pools)
    if not event:
        return None
    entry = _entry(session, sheet, event)
    if is_by_hand:
        entry = entry._replace(steps=_miscounted_sides(transaction, before, sheet, pools))
        entry = transaction.with_pools(entry, before, pools)
    return transaction.log(entry)


def _entry(session: Session, sheet: Sheet, event: Event) -> LogEntry:
    return session.clock.entry(event.kind, sheet)._replace(what=event.what, text=event.text, things=event.things)


def _events(campaign: CampaignFolder, before: Character, sheet: Sheet) -> list[Event]:
    """A monster's levels and items are the game master's preparation, and a newcomer's items are no loot."""
    after = sheet.character
    levels = list(story_events.level_events(before, after))
    if levels and _has_even_stats(after) and not _is_in_play(campaign, sheet):
        levels = []  # It is being made, and this is the level that it starts with.
    loot = list(story_events.loot_events(before, after))
    if loot and not _is_in_play(campaign, sheet):
        loot = []
    gains = levels + loot
    if gains and _is_monster(campaign, sheet):
        gains = []
    return [*gains, *story_events.effect_events(before, after)]


def _has_even_stats(character: Character) -> bool:
    """As a new sheet has, until they are chosen."""
    values = [character.value(path) for path in character.system.stats.values()]
    return len(values) > 1 and all(value == values[0] for value in values)


def _is_monster(campaign: CampaignFolder, sheet: Sheet) -> bool:
    from sheetkeeper.play.monster_sheets import is_monster_sheet

    return is_monster_sheet(campaign, sheet)


def _is_in_play(campaign: CampaignFolder, sheet: Sheet) -> bool:
    """Whether a character is in the encounter, or the recent log tells more of it than its levels."""
    with suppress(Refusal):
        if campaign.encounter().find(sheet.ref):
            return True
    return any(entry.kind != "level" for entry in campaign.log.about_characters(LogQuery(refs=[sheet.ref])))


def _miscounted_sides(transaction: Transaction, before: Character, sheet: Sheet, pools: list[str]) -> list[str]:
    """The changes that a merge has counted wrongly. An amount that is set by hand makes up for them."""
    from sheetkeeper.merge.pool_history import pool_histories

    histories = pool_histories(transaction.campaign.log.about_pools())
    sides: set[str] = set()
    for pool in pools:
        history = histories.get(transaction.pool(sheet.ref, pool))
        if history and history.has_fork:
            miscounts = history.miscounts(before.gauges[pool].now, before.gauges[pool].bounds)
            sides.update(side.id for each in miscounts for side in each.sides)
    return sorted(sides)
