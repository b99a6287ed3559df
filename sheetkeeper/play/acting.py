"""Doing one of a game's actions to one or several characters."""

from collections.abc import Mapping, Sequence

from sheetkeeper.engine.rules.actions import Done, perform
from sheetkeeper.engine.rules.options import Given
from sheetkeeper.engine.rules.typed_options import read_words
from sheetkeeper.engine.system import ActionRule
from sheetkeeper.errors import Refusal
from sheetkeeper.play.results import Acted
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.play.session import Session
from sheetkeeper.play.transaction import Transaction
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log_entry import LogEntry


def typed_options(sheet: Sheet, action: str, words: Sequence[str]) -> Given:
    """What some typed words mean for this character's action."""
    return read_words(sheet.character, _rule(sheet, action).options, words)


def preview(sheet: Sheet, action: str, given: Given) -> Done:
    return perform(sheet.character, _rule(sheet, action), given)


def act(session: Session, action: str, given: Mapping[CharacterRef, Given], options: RollOptions) -> Acted:
    """Do an action to each of some characters, with the options given for it: to all of them, or to none."""
    with session.transaction() as transaction:
        entries = []
        for ref, own in given.items():
            entry = act_within(session, transaction, ref, action, own, options)
            entries.append(transaction.log(entry))
        transaction.result = result = Acted(entries)
    return result


def act_within(
    session: Session, transaction: Transaction, ref: CharacterRef, action: str, given: Given, options: RollOptions
) -> LogEntry:
    """Act on a character as its file is now. The entry that comes back is still to be logged."""
    sheet = transaction.fresh(session.followed(ref))
    source = session.clock.source(options)
    done = perform(sheet.character, _rule(sheet, action), given, source)
    source.finish()
    transaction.change(sheet.ref, done.edits)
    entry = session.clock.entry("action", sheet)
    return entry._replace(what=done.what, text=done.text, report=done.report, note=options.note)


def _rule(sheet: Sheet, action: str) -> ActionRule:
    system = sheet.character.system
    if action not in system.actions:
        raise Refusal(f"{sheet.name} plays {system.title}, which has no action {action}")
    return system.actions[action]
