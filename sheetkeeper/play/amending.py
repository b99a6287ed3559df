"""Changing a character's last check in one of its game's ways, and saying beforehand what each would do."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from sheetkeeper import dice
from sheetkeeper.engine.fields.base import ValueField
from sheetkeeper.engine.play_rules import TOTAL, Amendment
from sheetkeeper.engine.rules.amendments import Amending, Standing, find_amendment, standing
from sheetkeeper.engine.rules.checks import Check, Result
from sheetkeeper.engine.rules.consequences import dues, dues_of_roll
from sheetkeeper.engine.rules.options import NO_OPTIONS, Given, usage_of
from sheetkeeper.engine.rules.typed_options import read_words
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.errors import EXPECTED, Refusal, explain
from sheetkeeper.play import check_deeds, check_history, checking
from sheetkeeper.play.check_entries import Prepared, Roller
from sheetkeeper.play.checks_with_changes import followed_through
from sheetkeeper.play.deeds import Deeds
from sheetkeeper.play.other_sheets import price_told
from sheetkeeper.play.replays import replayed
from sheetkeeper.play.results import Checked
from sheetkeeper.play.rolls import ClockAndDice, RollOptions
from sheetkeeper.play.session import Session
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import CampaignFolder, Sheet
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log_entry import LogEntry

_MOST_TRIED = 30

# The options for an amendment, which can be read only once it is known which one that is.
ReadOptions = Callable[[Character, Amendment], Given]


class Offer(Record):
    """An amendment that can be paid for. Until the options that it needs are given, no more is known of it."""

    amendment: Amendment
    price: Sequence[str] = ()
    result: Result | None = None  # If it rolls no dice.
    check: Check | None = None  # If it does, for the odds.

    @property
    def price_told(self) -> str:
        return " · ".join(self.price)

    def foretold(self, percent: Callable[[Check], str] = Check.percent) -> str:
        """What it would make of the result: `4, tie`, or `38% to succeed`."""
        if self.result:
            return ", ".join(filter(None, [str(self.result.total), self.result.outcome.name]))
        if self.check:
            return f"{percent(self.check)} to succeed" if self.check.has_odds else "new dice"
        return usage_of(self.amendment.options)


class LastCheck:
    """A character's last check, while it can still be amended."""

    def __init__(self, campaign: CampaignFolder, sheet: Sheet, just_made: LogEntry | None = None) -> None:
        """A check that was `just_made` need not be looked for in the log."""
        self._campaign = campaign
        self.entry = entry = just_made or check_history.amendable(campaign.log, sheet)
        replay = entry.replay
        assert replay
        target = campaign.sheet(replay.target) if replay.target else None
        check = replayed(entry, sheet.character, target.character if target else None)
        if not check.rule.amendments:
            raise Refusal(f"{sheet.character.system.title} has no rerolls or other amendments for {replay.label}")
        self.prepared = Prepared(sheet, check, target, replay.carried)
        self.standing: Standing = standing(check, entry.faces, entry.amended_by)

    def amendment(self, typed: str) -> Amendment:
        return find_amendment(self.standing.check.rule, typed)

    def offer(self, amendment: Amendment, given: Given = NO_OPTIONS) -> Offer:
        """Raises a Refusal if it does not apply, or cannot be paid for."""
        amending = Amending(self.standing, amendment, given)
        price = price_told(self._campaign, amending.pay(dice.Source()))
        result, has_new_dice = amending.roll(dice.Source())
        return Offer(amendment, price, check=amending.check) if has_new_dice else Offer(amendment, price, result)

    def typed_offer(self, amendment: Amendment, words: Sequence[str]) -> Offer:
        return self.offer(amendment, in_words(words)(self.prepared.sheet.character, amendment))

    def offers(self) -> list[Offer]:
        return list(filter(None, map(self._offer_if_any, self.standing.check.rule.amendments.values())))

    def _offer_if_any(self, amendment: Amendment) -> Offer | None:
        if not _needed_options(amendment):
            with suppress(*EXPECTED):
                return self.offer(amendment)
        return Offer(amendment) if self._may_work_otherwise(amendment) else None

    def _may_work_otherwise(self, amendment: Amendment) -> bool:
        """Whether it could be had with some options typed. Only those with a few choices can be tried."""
        if any(not option.choices for option in _needed_options(amendment)):
            return self.standing.allows(amendment)
        for given in _ways_to_choose(amendment):
            with suppress(*EXPECTED):
                self.offer(amendment, given)
                return True
        return False

    def why_no_offers(self) -> str:
        reasons = []
        for amendment in self.standing.check.rule.amendments.values():
            given = next(_ways_to_choose(amendment), NO_OPTIONS) if _needed_options(amendment) else NO_OPTIONS
            try:
                self.offer(amendment, given)
            except EXPECTED as error:
                reasons.append(explain(error))
        return "; ".join(dict.fromkeys(reasons))


def _needed_options(amendment: Amendment) -> list[ValueField]:
    return [option for option in amendment.options.values() if option.default is None]


def _ways_to_choose(amendment: Amendment) -> Iterator[Given]:
    choices = {key: option.choices for key, option in amendment.options.items() if option.choices}
    for picked in islice(product(*choices.values()), _MOST_TRIED if choices else 0):
        yield dict(zip(choices, picked, strict=True))


def offers_for(campaign: CampaignFolder, sheet: Sheet) -> list[Offer]:
    """None where a character has no check that can be amended."""
    try:
        return LastCheck(campaign, sheet).offers()
    except EXPECTED:
        return []


def amend(session: Session, ref: CharacterRef, typed: str, read_options: ReadOptions, options: RollOptions) -> Checked:
    """Pay for an amendment, and log the check as it is then. Both happen, or neither."""
    session.follow_renames()
    with session.transaction() as transaction:
        source = session.clock.source(options)
        deeds = Deeds(session, transaction, RollOptions(seed=options.seed), source)
        sheet = deeds.sheet(ref)
        last = LastCheck(session.campaign, sheet)
        checking.require_applicable(last.prepared, options)
        amendment = last.amendment(typed)
        amending = Amending(last.standing, amendment, read_options(sheet.character, amendment))
        paid = amending.pay(session.clock.fair())

        entry, result, roller = _rolled(session.clock, last, amending, source, options)
        checked = Checked(entry)
        if options.log:
            work_out = dues_of_roll if entry.has_new_dice else dues
            then = work_out(amendment.then, amending.situation_after(result), deeds.spare_dice())
            entry = check_deeds.log_check(deeds, last.prepared, entry, paid, then)
            transaction.result = checked = followed_through(deeds, entry, options)
        roller.finish()
    return checked


def in_words(words: Sequence[str]) -> ReadOptions:
    return lambda character, amendment: read_words(character, amendment.options, words)


def _rolled(
    clock: ClockAndDice, last: LastCheck, amending: Amending, source: dice.Source, options: RollOptions
) -> tuple[LogEntry, Result, Roller]:
    old = last.entry
    check = amending.check
    result, has_new_dice = amending.roll(source)
    defers = options.may_defer and source.kind == "entered" and not source.has_faces_left
    roller = Roller(clock, options._replace(note=options.note or old.note), source, defers=defers)
    chance = check.logged_chance if has_new_dice else old.chance
    passed_up = ""
    if check.fallback and check.fallback.stands(result.values[TOTAL]):
        passed_up = f"{result.total} is no better"
        check, result = amending.as_it_stood()
    keeps_dice = bool(passed_up) or amending.keeps_dice
    further = old.replay.further if old.replay and (passed_up or not has_new_dice) else {}
    entry = roller.entry(last.prepared._replace(check=check), result, further)

    assert entry.replay
    amended = [*old.amended_by, amending.amendment.name]
    entry = entry._replace(
        modifiers=old.modifiers,
        chance=chance,
        notices=[*filter(None, [passed_up]), *entry.notices],
        reroll_of=old.id,
        amendments=[*old.amendments, amending.label],
        replay=entry.replay._replace(amended=amended, has_new_dice=has_new_dice),
    )
    if source.kind == "fair" and keeps_dice:  # They are no fairer than they were.
        entry = entry._replace(dice=old.dice, seed=old.seed)
    return entry, result, roller
