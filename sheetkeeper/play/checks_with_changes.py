"""Checks that change a sheet, by their price, by what follows at once, or by being applied."""

from collections.abc import Sequence

from sheetkeeper.play import check_deeds, following
from sheetkeeper.play.check_entries import Prepared, Roller
from sheetkeeper.play.deeds import Cause, Deeds
from sheetkeeper.play.follow_ups import apply_check
from sheetkeeper.play.results import Acted, Checked, GroupChecked
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.play.session import Session
from sheetkeeper.store.log_entry import LogEntry


def make_with_changes(
    session: Session, members: Sequence[Prepared], roller: Roller, options: RollOptions, group: str
) -> list[Checked]:
    """Each is paid for and applied before the next is rolled, which meets its target as that is by then."""
    checks = []
    with session.transaction() as transaction:
        for prepared in members:
            # The faces that are left are for the others' checks.
            source = roller.source if prepared is members[-1] or options.faces is None else session.clock.fair()
            deeds = Deeds(session, transaction, RollOptions(seed=options.seed), source)
            if prepared.target:
                prepared = prepared._replace(target=deeds.sheet(prepared.target.ref))
            entry = check_deeds.make_check(deeds, prepared, roller, Cause(group=group))
            checks.append(followed_through(deeds, entry, options))
        roller.finish()
        transaction.result = checks[0]
        if group:
            applied = [entry for each in checks for entry in each.applied]
            transaction.result = Acted(applied) if applied else GroupChecked(checks, ())
    return checks


def followed_through(deeds: Deeds, entry: LogEntry, options: RollOptions) -> Checked:
    """A check that has just been logged, with what it led to at once and, if that was asked for, applied."""
    following.follow_through(deeds)
    _, *followers = deeds.entries
    if options.apply and entry.can_be_applied:
        apply_check(deeds, entry, ())
        following.follow_through(deeds)
    return Checked(entry, deeds.entries[len(followers) + 1 :], followers, deeds.passed_over)
