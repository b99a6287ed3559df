"""Making a check."""

from collections.abc import Sequence

from sheetkeeper import dice
from sheetkeeper.engine.play_rules import TARGET
from sheetkeeper.engine.rules.checks import Check
from sheetkeeper.engine.rules.options import NO_OPTIONS, Given
from sheetkeeper.engine.rules.prices import has_price, pay
from sheetkeeper.engine.rules.subjects import Subject
from sheetkeeper.engine.rules.typed_options import read_words
from sheetkeeper.errors import Refusal
from sheetkeeper.play import renames
from sheetkeeper.play.check_entries import Prepared, Roller
from sheetkeeper.play.lookup import find_target
from sheetkeeper.play.other_sheets import price_told
from sheetkeeper.play.results import Checked
from sheetkeeper.play.rolls import RollOptions, new_id
from sheetkeeper.play.session import Session
from sheetkeeper.play.typed_effects import carried_by
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.character_ref import CharacterRef


class Request(Record):
    """A check that someone asks for."""

    subject: Subject
    given: Given = NO_OPTIONS
    target: CharacterRef | None = None


def typed_request(campaign: CampaignFolder, sheet: Sheet, subject: Subject, words: Sequence[str]) -> Request:
    """What some typed words ask of a subject's check."""
    given = read_words(sheet.character, subject.rule.options, words, subject.preset, subject.rule.idle)
    return request_for(campaign, subject, given)


def request_for(campaign: CampaignFolder, subject: Subject, given: Given) -> Request:
    """A request whose target, if it has one, is named among the options."""
    option = subject.rule.target_option
    rest = dict(given)
    name = rest.pop(option.key, "") if option else ""
    return Request(subject, rest, find_target(campaign, name) if name else None)


def prepare(session: Session, sheet: Sheet, request: Request) -> Prepared:
    """Raises a Refusal if the check cannot be made, or cannot be paid for."""
    subject = request.subject
    if request.target and not subject.rule.target_option:
        raise Refusal(f"{subject.label} takes no target")
    target = session.sheet(request.target) if request.target else None
    check = Check(sheet.character, subject, request.given, target.character if target else None)
    check.require_options()
    prepared = Prepared(sheet, check, target)
    if subject.entry:
        prepared = prepared._replace(carried=carried_by(session.campaign, sheet, subject.entry))
    if has_price(check):
        prepared = prepared._replace(price=price_told(session.campaign, pay(check, sheet.character, dice.Source())))
    return prepared


def make_check(session: Session, prepared: Prepared, options: RollOptions) -> Checked:
    return _made(session, [prepared], options, group="")[0]


def make_checks(session: Session, members: Sequence[Prepared], options: RollOptions) -> list[Checked]:
    """Make several checks as one group, with one stream of dice. All are logged and applied, or none."""
    return _made(session, members, options, group=new_id())


def require_applicable(prepared: Prepared, options: RollOptions) -> None:
    if not options.apply:
        return
    if not options.log:
        raise Refusal("a check that is not logged has no effects, so it cannot be applied")
    rule = prepared.check.rule
    if prepared.target or any(consequence.on != TARGET for consequence in rule.follow_ups):
        return
    if not rule.follow_ups and not any(prepared.carried):
        raise Refusal("this check has nothing to apply")
    if rule.target_option:
        raise Refusal(f"applying needs a target: add {rule.target_option.key}=NAME")


def _made(session: Session, members: Sequence[Prepared], options: RollOptions, group: str) -> list[Checked]:
    for prepared in members:
        require_applicable(prepared, options)
    checks = [prepared.check for prepared in members]
    defers = options.may_defer and _are_just_for(checks, options.faces)
    roller = Roller(session.clock, options, session.clock.source(options), defers=defers)
    if options.log and (options.apply or any(check.rule.then or has_price(check) for check in checks)):
        from sheetkeeper.play.checks_with_changes import make_with_changes  # Most checks change nothing.

        made = make_with_changes(session, members, roller, options, group)
    else:
        made = [Checked(roller.roll(prepared)[0]._replace(group=group)) for prepared in members]
        roller.finish()
        if options.log:
            session.campaign.log.append(each.entry for each in made)
    if options.log:
        for prepared in members:
            for sheet in filter(None, [prepared.sheet, prepared.target]):
                renames.keep_seen(session.campaign, sheet)
    return made


def _are_just_for(checks: Sequence[Check], faces: Sequence[int] | None) -> bool:
    """Whether the checks themselves take all of some faces."""
    if faces is None:
        return False
    source = dice.Source(faces)
    try:
        for check in checks:
            check.roll(source)
    except dice.DiceError:
        return False
    return not source.has_faces_left
