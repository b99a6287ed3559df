"""Applying a logged check within a transaction. No dice of its own are rolled, so this needs none of their code."""

from collections.abc import Sequence

from sheetkeeper.errors import Refusal
from sheetkeeper.play.deeds import Cause, Deeds
from sheetkeeper.play.results import PassedOver
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log_entry import LogEntry


def apply_check(deeds: Deeds, check: LogEntry, targets: Sequence[CharacterRef]) -> None:
    """Do what a logged check leads to: to `targets` or else to its own, and to whoever rolled it."""
    replay = check.replay
    if not replay or not check.ref:
        raise Refusal("that roll has nothing to apply")
    own = [deed for deed in replay.follow_ups if deed.on_self]
    aimed = [deed for deed in replay.follow_ups if not deed.on_self]
    if not targets and replay.target:
        targets = [replay.target]
    aimed_at = next(iter(targets), None)
    if not targets and not deeds.sheet(check.ref).character.system.check_called(replay.check).target_option:
        targets = [check.ref]
    if not targets and not own:
        raise Refusal("applying needs a target; say on whom it falls")
    if not targets and (aimed or any(check.carried)):
        deeds.passed_over.append(PassedOver("all that needs a target", "all that needs a target, for none was named"))

    for ref in targets:
        deeds.carry_out(ref, aimed, replay.label, Cause(applies=check.id))
        deeds.pass_on(ref, check.carried, Cause(replay.label, check.id))
    deeds.carry_out(check.ref, own, replay.label, Cause(applies=check.id, target=aimed_at))
