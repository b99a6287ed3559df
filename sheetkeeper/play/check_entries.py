"""Rolling a check that is ready, and writing down all that a log entry says of it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sheetkeeper import dice
from sheetkeeper.deed import DO, REMOVE, SAY, SET, Deed
from sheetkeeper.engine.play_rules import ROLL, ActionRule
from sheetkeeper.engine.rules.actions import dice_in, perform
from sheetkeeper.engine.rules.changing import changed
from sheetkeeper.engine.rules.checks import ADDED, Check, Result, joined
from sheetkeeper.engine.rules.consequences import Due, dues_of_roll
from sheetkeeper.engine.rules.replaying import Replaying
from sheetkeeper.engine.sheet.character import EntryRef
from sheetkeeper.errors import Refusal
from sheetkeeper.play.foretelling import foretell
from sheetkeeper.play.replays import replay_of
from sheetkeeper.play.rolls import ClockAndDice, RollOptions, spare_dice, with_text
from sheetkeeper.record import Record
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.log_entry import Carried, LogEntry
from sheetkeeper.words import label_of


class Prepared(Record):
    """Everything about a check but its dice."""

    sheet: Sheet
    check: Check
    target: Sheet | None
    carried: Carried = Carried()
    price: Sequence[str] = ()  # What paying for it would change.

    def sound(self) -> "Prepared":
        """This check, if nothing is wrong with its target's sheet."""
        if self.target:
            self.target.sound()
        return self


class Roller:
    """Rolls some checks in turn with one stream of dice."""

    def __init__(self, clock: ClockAndDice, options: RollOptions, source: dice.Source, *, defers: bool = False) -> None:
        """With `defers`, the dice for what a check leads to are left to be rolled when it is applied."""
        self.source = source
        self._clock = clock
        self._options = options
        self._defers = defers
        self._last: tuple[Check, Result] | None = None

    def roll(self, prepared: Prepared) -> tuple[LogEntry, Result]:
        result = prepared.check.roll(self.source)
        return self.entry(prepared, result)._replace(chance=prepared.check.logged_chance), result

    def entry(self, prepared: Prepared, result: Result, further: Mapping[str, Sequence[int]] = {}) -> LogEntry:
        """For dice that have fallen. `further` are those that have been rolled already for what they lead to."""
        check = prepared.check
        target = prepared.target
        option = check.rule.target_option
        outcome = result.outcome
        situation = check.situation_after(result)
        self._last = check, result
        source = Replaying(further, spare_dice(self._clock, self.source) if further else self.source)
        is_deferred = self._defers and not further
        with self._explaining():
            due = dues_of_roll(outcome.then + check.rule.on_apply, situation, None if is_deferred else source)
        follow_ups = [each.deed for each in due if each.deed.verb != SAY]
        entry = _with_dice(self._clock.entry("check", prepared.sheet), check, result)._replace(
            what=check.label,
            target=target.name if target else "",
            towards=option.word if target and option else "",
            modifiers=check.modifier_names,
            outcome=outcome.name,
            success=outcome.success if check.has_odds else None,
            dice=self.source.kind,
            seed=self._options.logged_seed,
            note=self._options.note,
            text=outcome.say.text(situation.scope) if outcome.say else "",
            notices=check.notices_after(result),
            replay=replay_of(check, target.ref if target else None, follow_ups, prepared.carried),
        )
        if entry.replay and check.rule.amendments:
            entry = entry._replace(replay=entry.replay._replace(further=_by_kind(further, source.drawn)))
        lead = "to apply: "
        for each in due:
            entry = entry._replace(faces=[*entry.faces, *(face for roll in each.rolls.values() for face in roll.faces)])
            if each.deed.verb == DO and not each.deed.sheet:
                entry = _with_action_foretold(entry, prepared, each)
            elif each.deed.verb == SAY:
                entry = with_text(entry, [entry.text, *map(str, each.rolls.values()), each.deed.name])
            elif not self._options.apply and not _is_so_already(prepared, each.deed):
                entry = with_text(entry, [entry.text, lead + foretell(prepared.sheet.character, each.deed)])
                lead = ""
        does, causes = entry.carried
        return with_text(entry, [entry.text, does, str(causes.get("name", ""))])

    def finish(self) -> None:
        """Refuse entered faces that are left over."""
        with self._explaining():
            self.source.finish()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        """With real dice, the outcome explains why faces are too few or too many."""
        try:
            yield
        except dice.DiceError as error:
            if not self._last or not any(each.action for each in self._last[0].rule.follow_ups):
                raise
            check, result = self._last
            actions = [each.action.name for each in result.outcome.then if each.action]
            leads = f"leads to {check.character.system.actions[actions[0]].label}" if actions else "ends there"
            outcome = f" ({result.outcome.name})" if result.outcome.name else ""
            raise Refusal(f"{result.total}{outcome} {leads}: {error}") from None


def _by_kind(earlier: Mapping[str, Sequence[int]], drawn: Sequence[tuple[str, int]]) -> dict[str, Sequence[int]]:
    """The faces of each kind of die, with any earlier ones that were not needed this time."""
    faces: dict[str, list[int]] = {}
    for kind, face in drawn:
        faces.setdefault(kind, []).append(face)
    return {kind: max(faces.get(kind, []), earlier.get(kind, []), key=len) for kind in {**earlier, **faces}}


def _with_dice(entry: LogEntry, check: Check, result: Result) -> LogEntry:
    """First the dice that the total rests on, and then the others by their names."""
    shown = {name: roll for name, roll in result.rolls.items() if roll.faces or name == ROLL or name.startswith(ADDED)}
    own = [name for name in shown if name in check.rule.counted]
    counted = {name: roll for name, roll in shown.items() if name in own or name.startswith(ADDED)}
    workings = {name: roll.working for name, roll in counted.items()}
    if len(own) > 1:
        workings |= {name: _named(name, workings[name]) for name in own if name != ROLL}
    return entry._replace(
        notation=joined({name: roll.notation for name, roll in counted.items()}),
        working=joined(workings),
        total=result.total,
        beside=[_named(name, _with_sum(roll)) for name, roll in shown.items() if name not in counted],
        faces=[face for roll in result.rolls.values() for face in roll.faces],
    )


def _named(name: str, working: str) -> str:
    return f"{label_of(name).lower()} {working}"


def _with_sum(roll: dice.Roll) -> str:
    """Bare dice speak for themselves."""
    is_bare = roll.working.startswith("[") and roll.working.find("]") == len(roll.working) - 1
    return roll.working if is_bare else f"{roll.working} = {roll.total}"


def _is_so_already(prepared: Prepared, deed: Deed) -> bool:
    victim = prepared.sheet if deed.on_self else prepared.target
    if not victim or deed.sheet or deed.verb not in (SET, REMOVE):
        return False
    try:
        return not changed(victim.character, deed).edits
    except Refusal:
        return False


def _with_action_foretold(entry: LogEntry, prepared: Prepared, due: Due) -> LogEntry:
    """Add what an action would do. One that has only zeros, and would do nothing, goes untold."""
    deed = due.deed
    action = prepared.sheet.character.system.actions[deed.name]
    report = {f"{key}_{action.name}": amount for key, amount in deed.options.items() if key in due.rolls}
    working = _action_in_words(action, due)
    victim = prepared.sheet if deed.on_self else prepared.target
    if not victim and working == [action.label] and due.rolls:
        working = []
    if victim and not dice_in(action, deed.options):
        try:
            done = perform(victim.character, action, deed.options)
            report |= done.report
            if done.is_idle and working == [action.label]:
                working = []
            if not done.has_rolled:  # Dice of its own would fall anew when it is applied.
                working += done.working
        except Refusal as refusal:
            working.append(str(refusal))
    if working and deed.on_self and prepared.target:
        working[0] += f" for {prepared.sheet.name}"
    numbers = {key: amount for key, amount in report.items() if isinstance(amount, int)}
    return with_text(entry._replace(report={**entry.report, **numbers}), [entry.text, *working])


def _action_in_words(action: ActionRule, due: Due) -> list[str]:
    """`Heal 5`, or `Raw Damage 1d6+3: [4]+3 = 7` where the amount has a label of its own."""
    words = [action.label]
    labelled = []
    for key, option in action.options.items():
        value = due.deed.options.get(key)
        roll = due.rolls.get(key)
        if not value and not (roll and roll.faces):
            continue
        if key not in action.amounts:
            words.append(value.name if isinstance(value, EntryRef) else option.in_label(value, "") or str(value))
            continue
        amount = f"{roll.notation}: {roll.working} = {value}" if roll and roll.faces else str(value)
        if not roll:
            amount += ", still to roll"
        if option.label != label_of(key) or key != next(iter(action.amounts)):
            labelled.append(f"{option.label} {amount}")
        else:
            words.append(amount)
    return labelled if labelled and len(words) == 1 else [" ".join(words), *labelled]
