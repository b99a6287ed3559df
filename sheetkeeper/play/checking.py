"""Making a check, applying what it leads to, and paying to roll it again."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from sheetkeeper import dice
from sheetkeeper.engine.rules.actions import perform
from sheetkeeper.engine.rules.checks import Amounts, Check, Subject, target_option
from sheetkeeper.engine.rules.options import read_words
from sheetkeeper.errors import Refusal
from sheetkeeper.play.acting import act_within
from sheetkeeper.play.lookup import find_target
from sheetkeeper.play.rolls import RollOptions, with_roll
from sheetkeeper.play.session import Session, Step
from sheetkeeper.store.campaign import Campaign, Sheet
from sheetkeeper.store.encounter import Ref
from sheetkeeper.store.log import Log, LogEntry


class Prepared(NamedTuple):
    sheet: Sheet
    check: Check
    target: Sheet | None


class Standing(NamedTuple):
    """A logged check, and what has become of it since."""

    entry: LogEntry
    applied: bool
    rerolled: bool


def prepare(campaign: Campaign, sheet: Sheet, subject: Subject, words: Sequence[str]) -> Prepared:
    """Everything about a check but its dice."""
    rule = sheet.character.system.checks[subject.check]
    given = read_words(rule.options, words, {**rule.preset, **subject.options})
    name = given.pop(target_option(rule), "")
    target = find_target(campaign, name) if name else None
    return Prepared(sheet, Check(sheet.character, subject, given, target.character if target else None), target)


def make_check(session: Session, prepared: Prepared, how: RollOptions) -> list[LogEntry]:
    """The check's entry and, if it was applied, that of its effect."""
    _require_applicable(prepared, how)
    if not how.apply:
        entry = _rolled(session, prepared, how)
        session.campaign.log.append([entry] if how.log else [])
        return [entry]
    with session.step() as step:
        prepared = prepared._replace(target=step.fresh(prepared.target) if prepared.target else None)
        step.files.entries.append(entry := _rolled(session, prepared, how))
        if effect_of(entry):
            _apply(session, step, entry, None)
    return step.files.entries


def reroll(session: Session, sheet: Sheet, how: RollOptions) -> list[LogEntry]:
    """Pay and roll together, or do neither."""
    with session.step() as step:
        sheet = step.fresh(sheet)
        last = rerollable(session.campaign.log, sheet)
        prepared = _replayed(session.campaign, sheet, last)
        _require_applicable(prepared, how)
        if not (price := prepared.check.rule.reroll):
            raise Refusal(f"{sheet.character.system.title} has no rerolls")
        amounts = prepared.check.amounts(price, session.chance.fair())
        paid = perform(
            sheet.character, sheet.character.system.actions[price.action], amounts.options if amounts else {}
        )
        entry = _rolled(session, prepared, how._replace(note=how.note or last.note))
        if not how.log:
            return [entry._replace(reroll_of=last.id)]
        step.change(sheet, paid.edits)
        entry = entry._replace(reroll_of=last.id, text=" · ".join(filter(None, [*paid.effects, entry.text])))
        step.files.entries.append(entry)
        step.label = f"{sheet.name}: the price of a reroll"
        if how.apply and effect_of(entry):
            _apply(session, step, entry, None)
    return step.files.entries


def rerollable(log: Log, sheet: Sheet) -> LogEntry:
    last = standing(log, lambda entry: (entry.sheet, entry.copy) == sheet.ref, mentioning=sheet.ref.file)
    if last is None:
        raise Refusal(f"{sheet.name} has no check in the log to reroll")
    if last.entry.reroll_of:
        raise Refusal(f"{sheet.name}'s last check was a reroll, and that result stands")
    if last.applied:
        raise Refusal(f"{sheet.name}'s last check has been applied, so it cannot be rerolled")
    return last.entry


def apply(session: Session, check: LogEntry, target: Sheet | None = None) -> LogEntry:
    """Do what a logged check leads to: to `target`, or else to whom it was aimed at."""
    with session.step() as step:
        now = standing(session.campaign.log, lambda entry: entry.id == check.id, mentioning=check.id)
        if not now or not effect_of(check):
            raise Refusal("that roll has nothing to apply")
        if now.applied or now.rerolled:
            raise Refusal(f"that check has been {'applied' if now.applied else 'rerolled'} already")
        _apply(session, step, check, target)
    return step.files.entries[-1]


def effect_of(entry: LogEntry) -> Mapping[str, Any]:
    effect = entry.replay.get("then")
    return effect if isinstance(effect, dict) and isinstance(effect.get("options"), dict) else {}


def aim_of(entry: LogEntry) -> Ref | None:
    """Whom a check's effect is for."""
    return Ref(entry.sheet, entry.copy) if effect_of(entry).get("self") else _target_of(entry)


def standing(log: Log, wanted: Callable[[LogEntry], bool], mentioning: str = "") -> Standing | None:
    """The newest check that is `wanted`. `mentioning` is text in its line, which speeds the search."""
    found = next((entry for entry in log.holding(mentioning) if entry.kind == "check" and wanted(entry)), None)
    if found is None:
        return None
    sequels = []
    for entry in log.holding(found.id):
        if entry.id == found.id:
            break
        sequels.append(entry)
    applied = any(entry.applies == found.id and not _undone(log, entry) for entry in sequels)
    return Standing(found, applied, any(entry.reroll_of == found.id for entry in sequels))


def _undone(log: Log, action: LogEntry) -> bool:
    latest = next((entry for entry in log.holding(action.id) if action.id in (entry.id, *entry.steps)), action)
    return latest.kind == "undo"


def _require_applicable(prepared: Prepared, how: RollOptions) -> None:
    if how.apply and not how.log:
        raise Refusal("a check that is not logged has no effects, so it cannot be applied")
    calls = [outcome.then for outcome in prepared.check.rule.outcomes if outcome.then]
    if how.apply and not prepared.target and not any(call.on_self for call in calls):
        key = target_option(prepared.check.rule)
        raise Refusal(
            f"applying needs a target: add {key}=NAME" if key and calls else "this check has nothing to apply"
        )


def _rolled(session: Session, prepared: Prepared, how: RollOptions) -> LogEntry:
    sheet, check, target = prepared
    source = session.chance.source(how)
    roll = dice.roll(check.notation, source=source)
    outcome = check.outcome(roll.total, roll.faces)
    try:
        amounts = check.amounts(outcome.then, source, roll.total) if outcome.then else None
        source.finish()
    except dice.DiceError as error:
        if not any(each.then for each in check.rule.outcomes):
            raise
        leads = (
            f"leads to {sheet.character.system.actions[outcome.then.action].label}" if outcome.then else "ends there"
        )
        raise Refusal(f"{roll.total} ({outcome.name}) {leads}: {error}") from None
    subject = check.subject
    entry = with_roll(session.entry("check", sheet), roll, source, how)._replace(
        what=check.label,
        target=target.name if target else "",
        outcome=outcome.name,
        success=outcome.success,
        chance=("" if check.exact else "~") + str(check.chance),
        notices=check.notices,
        replay={"label": subject.label, "check": subject.check, "own": subject.options, "given": check.given}
        | ({"target": list(target.ref)} if target else {}),
    )
    return _with_effect(entry, prepared, amounts) if amounts else entry


def _with_effect(entry: LogEntry, prepared: Prepared, amounts: Amounts) -> LogEntry:
    """Add what the check would do, as working."""
    call, rule = amounts.call, prepared.sheet.character.system.actions[amounts.call.action]
    told = [
        f"{rule.options[key].label} {f'{roll.notation}: {roll.working} = ' if roll.faces else ''}{amounts.options[key]}"
        for key, roll in amounts.rolls.items()
    ]
    report = {f"{key}_{rule.name}": amount for key, amount in amounts.options.items()}
    if victim := prepared.sheet if call.on_self else prepared.target:
        try:
            done = perform(victim.character, rule, amounts.options)
            told, report = told + done.working, report | done.report
        except Refusal as refusal:
            told.append(str(refusal))
    then = {"do": call.action, "options": amounts.options} | ({"self": True} if call.on_self else {})
    return entry._replace(
        faces=[*entry.faces, *(face for roll in amounts.rolls.values() for face in roll.faces)],
        text=" · ".join(told or [rule.label]),
        report=report,
        replay={**entry.replay, "then": then},
    )


def _apply(session: Session, step: Step, check: LogEntry, target: Sheet | None) -> None:
    if target is None:
        if not (ref := aim_of(check)):
            raise Refusal("applying needs a target")
        target = session.campaign.sheet(ref)
    effect = effect_of(check)
    act_within(session, step, target, str(effect.get("do")), effect["options"], RollOptions())
    step.files.entries[-1] = step.files.entries[-1]._replace(applies=check.id)


def _replayed(campaign: Campaign, sheet: Sheet, entry: LogEntry) -> Prepared:
    own, given = entry.replay.get("own"), entry.replay.get("given")
    if not isinstance(own, dict) or not isinstance(given, dict):
        raise Refusal(f"the log does not say how {sheet.name}'s last check was made")
    ref = _target_of(entry)
    target = campaign.sheet(ref) if ref else None
    subject = Subject(str(entry.replay.get("label")), str(entry.replay.get("check")), own)
    check = Check(sheet.character, subject, given, target.character if target else None)
    check.notation = entry.notation  # The same modifiers, whatever has changed on either sheet since.
    return Prepared(sheet, check, target)


def _target_of(entry: LogEntry) -> Ref | None:
    match entry.replay.get("target"):
        case [str(file), str(copy)]:
            return Ref(file, copy)
    return None
