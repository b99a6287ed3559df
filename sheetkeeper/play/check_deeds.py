"""A check within a transaction: its price, and what follows at once."""

from collections.abc import Sequence

from sheetkeeper.deed import Deed
from sheetkeeper.engine.rules.actions import Done, carry_out, carry_out_what_can_be
from sheetkeeper.engine.rules.checks import Check
from sheetkeeper.engine.rules.consequences import Due, dues_of_roll
from sheetkeeper.engine.rules.options import given_from_json
from sheetkeeper.engine.rules.prices import pay
from sheetkeeper.engine.rules.subjects import find_subject
from sheetkeeper.play.check_entries import Prepared, Roller
from sheetkeeper.play.deeds import Cause, Deeds
from sheetkeeper.play.follow_ups import apply_check
from sheetkeeper.play.other_sheets import sheet_called
from sheetkeeper.play.rolls import with_text
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.log_entry import LogEntry


def make_check(deeds: Deeds, prepared: Prepared, roller: Roller, cause: Cause, *, is_settled: bool = False) -> LogEntry:
    """Pay for a check, roll it, and do what follows at once."""
    check = prepared.check
    paid = pay(check, deeds.sheet(prepared.sheet.ref).character, deeds.clock.fair())
    entry, result = roller.roll(prepared)
    if is_settled and entry.replay and (entry.aimed_at or not entry.can_be_applied):
        entry = entry._replace(replay=entry.replay._replace(is_settled=True))
    then = dues_of_roll(check.rule.then, check.situation_after(result), deeds.spare_dice())
    return log_check(deeds, prepared, entry._replace(group=cause.group, applies=cause.applies), paid, then)


def log_check(deeds: Deeds, prepared: Prepared, entry: LogEntry, paid: Done, then: Sequence[Due]) -> LogEntry:
    """The check's own entry tells its price, and what happens to the roller at once."""
    sheet = deeds.sheet(prepared.sheet.ref)
    do = carry_out_what_can_be if entry.has_new_dice else carry_out
    own = do(paid.after, [due for due in then if due.deed.on_self], deeds.spare_dice())
    if edits := paid.edits + own.edits:
        deeds.change(sheet.ref, edits)
    entry = deeds.add(with_text(entry, [*paid.told, *own.told, entry.text]))
    deeds.charge_others(sheet, paid.later)
    if not entry.has_new_dice:  # With no dice to keep, a wrong name is refused, and not passed over.
        for name in {deed.sheet for deed in own.later} - {""}:
            sheet_called(deeds.campaign, deeds.sheet, name)
    later = [*(deed for deed in paid.later if not deed.sheet), *own.later]
    deeds.put_off(sheet.ref, later, Cause(target=prepared.target.ref if prepared.target else None))
    if prepared.target:
        deeds.carry_out(prepared.target.ref, [due.deed for due in then if not due.deed.on_self], entry.what)
    return entry


def follow_with_check(deeds: Deeds, sheet: Sheet, deed: Deed, cause: Cause) -> None:
    """It has the same target as the check that called for it. One that cannot be amended is applied at once."""
    character = sheet.character
    subject = find_subject(character, deed.name)
    target = deeds.sheet(cause.target) if cause.target and subject.rule.target_option else None
    given = given_from_json(subject.rule.options, deed.options)
    check = Check(character, subject, given, target.character if target else None)
    check.require_options()
    is_final = not check.rule.amendments
    roller = Roller(deeds.clock, deeds.options._replace(apply=is_final), deeds.spare_dice())
    entry = make_check(deeds, Prepared(sheet, check, target), roller, cause, is_settled=is_final)
    if is_final and entry.aimed_at and entry.can_be_applied:
        apply_check(deeds, entry, ())
