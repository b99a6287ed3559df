"""Finding a random table among the campaign's and the games', and drawing on it."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from sheetkeeper.deed import DRAW, SAY
from sheetkeeper.engine.edits import ABSENT, value_at
from sheetkeeper.engine.play_rules import RandomTable
from sheetkeeper.engine.rules.actions import Endless
from sheetkeeper.engine.rules.options import Given
from sheetkeeper.engine.rules.tables import draw, table_for
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.system import System
from sheetkeeper.errors import EXPECTED, Refusal
from sheetkeeper.play import following, roster
from sheetkeeper.play.deeds import Cause, Deeds
from sheetkeeper.play.results import Acted
from sheetkeeper.play.rolls import RollOptions, spare_dice, with_roll, with_text
from sheetkeeper.play.session import Session
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.log_entry import LogEntry
from sheetkeeper.words import fold, listed, matching, quoted, suggestion


class Found(Record):
    """A table, and the game that it is from. The campaign's own stand in a game of their own."""

    system: System
    table: RandomTable

    @property
    def full_name(self) -> str:
        return f"{self.system.name}.{self.table.name}"


def at_hand(campaign: CampaignFolder, game: System | None, name: str = "") -> list[Found]:
    """The campaign's own tables, and then those of one game or, without one, of each.

    If some games have a table of just that `name`, the others need not be read.
    """
    games = [game] if game else list(_games_with(campaign, "tables", fold(name))) or _games_with(campaign, "tables")
    return [Found(system, table) for system in (campaign.own_tables(), *games) for table in system.tables.values()]


def find(campaign: CampaignFolder, typed: str, game: System | None) -> Found:
    """By its name or the start of that, or as `GAME.TABLE`. Of namesakes, the campaign's own and its games' win."""
    tables = at_hand(campaign, game, typed)
    if not tables:
        raise Refusal(f"there are no random tables in {game.title if game else 'any game'}, or in the campaign")
    found = [each for each in tables if fold(typed) in (each.table.name, each.full_name)]
    found = found or matching(typed, tables, lambda each: [each.table.name, each.table.label])
    if len({each.system.name for each in found}) > 1:
        own = [each for each in found if each.system is campaign.own_tables()]
        played = {each.sheet.character.system.name for each in roster.everyone(campaign) if each.sheet}
        found = own or [each for each in found if each.system.name in played] or found
    if not found:
        raise Refusal(f"there is no table {quoted(typed)}{suggestion(typed, [each.table.name for each in tables])}")
    if len(found) > 1:
        raise Refusal(f"{quoted(typed)} could be {listed(each.full_name for each in found)}")
    return found[0]


def drawer(campaign: CampaignFolder, found: Found, sheet: Sheet | None) -> Character:
    """Whom a table's formulas see: the character if it is of that game, or else nobody under its house rules."""
    if sheet and _is_for(sheet, found):
        return sheet.character
    if found.table.needs_character:
        raise Refusal(f"{found.table.label} is drawn for a character of {found.system.title}; add --as SHEET")
    rules = campaign.rules(found.system).rules if found.system.rules.fields else {}
    return Character(found.system, {}, rules)


def draw_on(session: Session, found: Found, given: Given, sheet: Sheet | None, options: RollOptions) -> Acted:
    """Draw a row, and any that it leads to. They change a character of the table's game, if one is given."""
    if not sheet or not _is_for(sheet, found) or not options.log:
        entries = list(_only_told(session, found, given, sheet, options))
        if options.log:
            session.campaign.log.append(entries)
        return Acted(entries)
    with session.transaction() as transaction:
        deeds = Deeds(session, transaction, options)
        deeds.attempt(sheet.ref, partial(following.draw_for, deeds, table=found.table, given=given, cause=Cause()))
        following.follow_through(deeds)
        transaction.result = result = deeds.result()
    return result


def _only_told(
    session: Session, found: Found, given: Given, sheet: Sheet | None, options: RollOptions
) -> Iterator[LogEntry]:
    stream = session.clock.source(options)
    waiting = deque([(found.table, given)])
    for _ in range(following.MAX_FOLLOWING):
        table, given = waiting.popleft()
        source = spare_dice(session.clock, stream)
        drawn = draw(drawer(session.campaign, found._replace(table=table), sheet), table, given, source)
        entry = with_roll(session.clock.entry("draw", sheet), drawn.roll, source, options)
        deeds = [due.deed for due in drawn.due]
        yield with_text(following.with_row(entry, drawn), [deed.name for deed in deeds if deed.verb == SAY])
        waiting += [table_for(found.system, deed) for deed in deeds if deed.verb == DRAW]
        if not waiting:
            stream.finish()
            return
    raise Endless(f"this leads to more than {following.MAX_FOLLOWING} further draws, and may never end")


def _is_for(sheet: Sheet, found: Found) -> bool:
    return sheet.character.system.tables is found.system.tables


def _games_with(campaign: CampaignFolder, *keys: str) -> Iterator[System]:
    mention = keys[-1].encode(errors="replace")
    for path in campaign.system_files().values():
        with suppress(*EXPECTED):  # One game's mistake does not close the others' tables.
            is_mentioned = mention in (campaign.content(path) or b"")  # Parsing every game is slow.
            if is_mentioned and value_at(campaign.document(path).data, keys) is not ABSENT:
                yield campaign.system_at(path)
