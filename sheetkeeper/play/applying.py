"""Doing what a logged check leads to."""

from collections.abc import Sequence

from sheetkeeper.deed import DO
from sheetkeeper.engine.rules.actions import dice_in
from sheetkeeper.play import check_history, following
from sheetkeeper.play.deeds import Deeds
from sheetkeeper.play.follow_ups import apply_check
from sheetkeeper.play.results import Acted
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.play.session import Session
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log_entry import LogEntry


def apply(
    session: Session, check: LogEntry, targets: Sequence[CharacterRef] = (), faces: Sequence[int] | None = None
) -> Acted:
    """Do what a logged check leads to: to `targets`, or else to whom it was aimed at.

    `faces` are for the dice that it left to be rolled.
    """
    session.follow_renames()
    with session.transaction() as transaction:
        check_history.require_unapplied(session.campaign.log, check)
        deeds = Deeds(session, transaction, RollOptions(faces))
        apply_check(deeds, check, targets)
        following.follow_through(deeds)
        transaction.result = result = deeds.result()
    return result


def still_to_roll(session: Session, check: LogEntry) -> list[str]:
    """The real dice that a check has left for when it is applied."""
    if not check.ref or check.dice != "entered":
        return []
    actions = session.sheet(check.ref).character.system.actions
    due = [deed for deed in check.follow_ups if deed.verb == DO and deed.name in actions]
    return [notation for deed in due for notation in dice_in(actions[deed.name], deed.options).values()]
