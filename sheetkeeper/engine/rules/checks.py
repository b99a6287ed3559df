"""Checks: the dice to roll, their exact odds, and what a roll comes to."""

import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property

from sheetkeeper import dice
from sheetkeeper.engine.fields.base import Understood, ValueField
from sheetkeeper.engine.fields.choice import StatName
from sheetkeeper.engine.fields.effects import CHECKS
from sheetkeeper.engine.fields.number import WHOLE, Number
from sheetkeeper.engine.formulas.evaluators import variable
from sheetkeeper.engine.formulas.formula import FACES, Formula
from sheetkeeper.engine.formulas.values import (
    DiceValues,
    FormulaError,
    Named,
    Rolled,
    Scope,
    Unusable,
    Value,
    as_number,
    as_text,
    attempt,
    fallen_as,
    layered,
    usable,
)
from sheetkeeper.engine.play_rules import AMENDED, OUTCOME, ROLL, SUCCESS, TOTAL, Consequence, Outcome, Remark
from sheetkeeper.engine.rules.consequences import Situation, left_blank, picked_entries
from sheetkeeper.engine.rules.odds_allowance import Allowance
from sheetkeeper.engine.rules.options import Given, as_it_is_now, as_list, bind, work_out
from sheetkeeper.engine.rules.outcome_odds import Chances, chances
from sheetkeeper.engine.rules.subjects import Subject, label_of_number, stat_subject
from sheetkeeper.engine.rules.throw_ways import Throw
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.derived import Part, parts_of
from sheetkeeper.errors import Refusal
from sheetkeeper.record import Record
from sheetkeeper.words import percent

ADDED = "+"  # Starts the name of a throw that is only added to the total, as by an amendment.


class Result(Record):
    """A check that has been rolled."""

    rolls: Mapping[str, dice.Roll]
    total: int | float
    outcome: Outcome
    values: Mapping[str, Value]  # All that rests on the dice, as formulas see it.


class Fallback(Record):
    """An earlier result, which stands unless the new total is better."""

    result: Result
    keeps_higher: bool

    def stands(self, total: Value) -> bool:
        gain = as_number(total) - as_number(self.result.values[TOTAL])
        return gain <= 0 if self.keeps_higher else gain >= 0


class Check:
    """A check that is ready to roll. `given` is what the player adds to the subject's own options."""

    def __init__(
        self,
        character: Character,
        subject: Subject,
        given: Given,
        target: Character | None = None,
        seen: Mapping[str, Value] | None = None,
    ) -> None:
        """`seen` is for a check that has been rolled before: the values that hold, whatever has changed since."""
        if subject.fault:
            usable(subject.fault)
        self.character = character
        self.subject, self.given = _with_stat_given(character, subject, given)
        self.target = target
        self.rule = rule = self.subject.rule
        self._seen = seen or {}

        self._target_key = rule.target_option.key if rule.target_option else None
        self.values: dict[str, Value] = {"check": rule.name}
        self.values |= bind(character, rule.options, _merged(self.subject, self.given), self.now)
        if self._target_key:
            self.values[self._target_key] = Named(target.name, 1) if target else ""
        if target and target.system.name != character.system.name:
            raise Refusal(f"{target.name} is from another game, {target.system.title}")
        if target and target.system.is_for_stash:
            raise Refusal(f"{target.name} only holds things, and cannot be a target")

        self.modifiers = self._subjects_modifiers()  # Those with a name. The player's own are in the label.
        unplaced = self._add_modifiers()
        self.values |= {name: value for name, value in self._seen.items() if name in self.values or name in rule.let}
        refuse = rule.refuse if seen is None else ()
        self._scope = work_out(self.values, layered(self._seen, self.now), self._early_lets, refuse)
        self.throws = self._throws(unplaced)
        self._require(rule.judged_early)
        self.amended: tuple[str, ...] = ()  # The names of its amendments so far.
        self.fallback: Fallback | None = None
        self._odds: Chances | None = None

    # ---- Before the roll ----

    @property
    def label(self) -> str:
        """The subject, with each choice in force and what else the player gave: `Senses -1`, `Might (hard)`."""
        words = [self.subject.label]
        in_brackets = []
        for key, option in self.rule.options.items():
            given = self.given.get(key)
            if option.repeat:
                words += [f"{each:+}" for each in as_list(given) if type(each) is int and each]
            elif given is not None or key not in self.rule.idle:
                in_brackets.append(self._in_label(option, given))
        said = ", ".join(filter(None, in_brackets))
        if said and words[-1].startswith(f"{self.rule.label} ("):
            words[-1] = f"{words[-1].removesuffix(')')}, {said})"
        elif said:
            words.append(f"({said})")
        return " ".join(words)

    def _in_label(self, option: ValueField, given: Understood) -> str:
        value = self.values[option.key]
        if isinstance(option, Number) and given is not None:
            given = value  # An amendment may have replaced it.
        said = option.in_label(given, value)
        if said and isinstance(option, StatName):
            said = label_of_number(self.character.system, given)
        stats = [each for each in self.rule.options.values() if isinstance(each, StatName)]
        return f"{option.noun} {said}" if said and option in stats[1:] and stats[0].key not in self.rule.idle else said

    @property
    def notation(self) -> str:
        """All its dice, in the order in which they are drawn. Named dice that are a plain number are left out."""
        notations = {name: throw.notation for name, throw in self.throws.items()}
        plain = [name for name in self.rule.dice if name != ROLL and WHOLE.fullmatch(notations[name])]
        return joined({name: notation for name, notation in notations.items() if name not in plain})

    @property
    def stats(self) -> list[str]:
        """The keys of those that it is rolled with."""
        chosen = _merged(self.subject, self.given)
        keys = [key for key, option in self.rule.options.items() if isinstance(option, StatName)]
        return [str(chosen[key]) for key in keys if chosen.get(key) in self.character.system.stats]

    @property
    def modifier_names(self) -> list[str]:
        return [f"{part.label} {part.value:+}".strip() for part in self.modifiers]

    @property
    def notices(self) -> list[str]:
        """Those that apply whatever is rolled."""
        early = [notice for notice in self.rule.notices if notice.needs.isdisjoint(self.rule.late)]
        return self._notices(early, self._scope)

    @property
    def situation(self) -> Situation:
        blank = left_blank(self.rule.options, self.values)
        entries = picked_entries(self.rule.options, self.values)
        if entry := self.subject.entry:
            entries[entry.key] = entry
        return Situation(self.character, self._scope, self.rule.names, blank, entries, bool(self.target))

    @property
    def seen(self) -> dict[str, Value]:
        """The values that its result rests on. An amendment must find them as they were."""
        names = sorted(self.rule.deciding - self.rule.late - self.rule.let.keys() - {"check"})
        values = {name: attempt(name, variable(name), self._scope) for name in names}
        return {**values, **self._seen}

    def now(self, name: str) -> Value:
        """A value of the roller's sheet, or of the target's."""
        holder, _, rest = name.partition(".")
        if holder != self._target_key:
            return self.character.scope(name)
        if not self.target:
            return Named(f"the {self.rule.options[holder].noun}", 0) if rest == "name" else 0
        if isinstance(self.rule.options.get(rest), StatName) and rest not in self.target.system.names:
            return as_it_is_now(self.target, as_text(layered(self.values)(rest)))
        return self.target.scope(rest)

    # ---- Odds ----

    @property
    def has_odds(self) -> bool:
        return self.rule.has_verdict

    @property
    def odds_key(self) -> object:
        """All that its odds rest on. Checks with equal keys have the same odds, whoever makes them."""
        values = [attempt(name, variable(name), self._scope) for name in self.rule.judged_early]
        earlier = self.fallback and (self.fallback.keeps_higher, self.fallback.result.values)
        return self.rule.name, *self.rule.judging, repr([self.throws, values, self._seen, earlier])

    def work_out_odds(self, allowance: Allowance) -> Chances:
        """Have the odds at hand from now on, or raise TooCostly. Unless this is called first, any cost is paid."""
        if self._odds is None:
            self._odds = self._odds_within(allowance) if self.has_odds else Chances([Fraction(1)], exact=True)
        return self._odds

    @property
    def chances(self) -> list[tuple[Outcome, Fraction]]:
        return list(zip(self.rule.outcomes, self.work_out_odds(Allowance()).each, strict=True))

    @property
    def chance(self) -> Fraction:
        """The chance of any outcome that is a success."""
        return sum((chance for outcome, chance in self.chances if outcome.success), Fraction(0))

    @property
    def exact(self) -> bool:
        return self.work_out_odds(Allowance()).exact

    @property
    def logged_chance(self) -> str:
        """That of success as a fraction, marked if it is an estimate. Blank if it has no odds."""
        if not self.has_odds:
            return ""
        return str(self.chance) if self.exact else f"~{self.chance}"

    def percent(self, chance: Fraction | None = None) -> str:
        """One of its chances, by default that of success, marked if it is an estimate. Blank if it has no odds."""
        if not self.has_odds:
            return ""
        shown = percent(self.chance if chance is None else chance)
        return shown if self.exact else f"~{shown}"

    # ---- The roll ----

    def require_options(self) -> None:
        """Ask now for what any result may need. To refuse once the dice have fallen would drop only some results."""
        if not any(isinstance(value, Unusable) for value in self.values.values()):
            return
        for consequence in filter(self._may_follow, (*self.rule.follow_ups, *self.rule.then)):
            self._require(self.rule.early_behind(consequence.needs))

    def roll(self, source: dice.Source) -> Result:
        return self.result({name: dice.roll(throw.notation, source=source) for name, throw in self.throws.items()})

    def result(self, rolls: Mapping[str, dice.Roll]) -> Result:
        fallen = {name: fallen_as(roll) for name, roll in rolls.items()}
        values = self._late_values(fallen, self.rule.late_order)
        outcome = self.rule.outcomes[self._position(values)]
        verdict: dict[str, Value] = {OUTCOME: outcome.name, SUCCESS: outcome.success, AMENDED: self.amended}
        values |= {name: value for name, value in verdict.items() if name in self.rule.late}
        total = as_number(values[TOTAL])
        return Result(rolls, int(total) if total.denominator == 1 else float(total), outcome, values)

    def situation_after(self, result: Result) -> Situation:
        return self.situation._replace(scope=layered(result.values, self._scope))

    def notices_after(self, result: Result) -> list[str]:
        return self._notices(list(self.rule.notices), layered(result.values, self._scope))

    # ---- Getting ready ----

    @cached_property
    def _early_lets(self) -> dict[str, Formula]:
        """Those that are known before the dice fall, and that no amendment has replaced."""
        return {key: let for key, let in self.rule.let.items() if key not in self.rule.late and key not in self._seen}

    def _require(self, names: Iterable[str]) -> None:
        for name in sorted(self.values.keys() & names):
            usable(self.values[name])

    def _may_follow(self, consequence: Consequence) -> bool:
        """Any may, unless its `when` is false whatever the dice show."""
        unknown = dict.fromkeys(self.rule.late, Unusable("the dice have not fallen"))
        try:
            return not consequence.when or consequence.when.holds(layered(unknown, self._scope))
        except FormulaError:
            return True

    def _throws(self, unplaced: int) -> dict[str, Throw]:
        values = DiceValues(self._scope, self.rule.names)
        filled = {name: dice.fill(notation, values) for name, notation in self.rule.dice.items()}
        if unplaced and ROLL in filled and not self.rule.total:
            filled[ROLL] += f"{unplaced:+}"
        elif unplaced:
            filled[ADDED] = str(unplaced)
        return throws_of(filled)

    def _subjects_modifiers(self) -> list[Part]:
        key = self.rule.modifier_key
        amounts = [*as_list(self.rule.preset.get(key, [])), *as_list(self.subject.options.get(key, []))]
        return [Part(self.subject.label, amount) for amount in amounts if amount and isinstance(amount, int)]

    def _add_modifiers(self) -> int:
        """Add bonuses and the game's own modifiers to its option for that. Without one, return their sum."""
        key = self.rule.modifier_key
        added = 0
        for part in self._further_modifiers():
            self.modifiers.append(part)
            added += part.value
            if key:
                self.values[key] = as_number(self.values[key]) + part.value
        return 0 if key else added

    def _further_modifiers(self) -> Iterator[Part]:
        """Each of the game's sees the sum of those before it, so that the last can cap them."""
        option = self.rule.options.get(self.rule.modifier_key)
        bonuses = self.character.bonuses
        is_number_too = self.rule.name in (*self.character.system.derived, *self.character.system.stats, CHECKS.key)
        own = () if is_number_too else bonuses.get(self.rule.name, ())
        common = bonuses.get(CHECKS.key, ()) if self.rule.takes_bonuses else ()
        for part in (*common, *own):
            if not part.ignored:
                yield part._replace(value=option.clamp(part.value)) if isinstance(option, Number) else part
        for rule in self.rule.modifiers:
            if not self._lacks_any(rule.names - self.rule.deciding):
                lets = self._early_lets if rule.names & self.rule.let.keys() else {}
                scope = work_out(dict(self.values), self.now, lets, ())
                yield from (part for part in parts_of(rule, scope) if not part.ignored)

    def _notices(self, notices: list[Remark], scope: Scope) -> list[str]:
        """A notice is only advice, so one that cannot be decided does not stop the check."""
        found = []
        for notice in notices:
            if self._lacks_any(name for name, _ in notice.when.names):
                continue
            try:
                if notice.when.holds(scope):
                    found.append(notice.say.text(scope))
            except FormulaError as error:
                found.append(f"Perhaps: {notice.say.text(scope)} ({error})")
        return found

    def _lacks_any(self, names: Iterable[str]) -> bool:
        """Whether some names rest on an option that has not been given."""
        used = {name.partition(".")[0] for name in names}
        return any(isinstance(self.values[key], Unusable) for key in used & self.rule.options.keys())

    # ---- Judging the dice ----

    def _odds_within(self, allowance: Allowance) -> Chances:
        def judge(fallen: Mapping[str, Rolled]) -> int:
            values = self._late_values(fallen, rule.deciding_order)
            if self.fallback and self.fallback.stands(values[TOTAL]):
                return rule.outcomes.index(self.fallback.result.outcome)
            return self._position(values)

        rule = self.rule
        formulas = [*rule.judging, Formula(TOTAL)] if self.fallback else rule.judging
        summed = [name for name in self.throws if self._is_summed(name)]
        return chances(self.throws, formulas, self._scope, rule.late, judge, len(rule.outcomes), summed, allowance)

    def _is_summed(self, name: str) -> bool:
        return name.startswith(ADDED) or (not self.rule.total and name in self.rule.counted)

    def _late_values(self, fallen: Mapping[str, Rolled], order: tuple[str, ...]) -> dict[str, Value]:
        rule = self.rule
        values: dict[str, Value] = {name: rolled for name, rolled in fallen.items() if name in rule.late}
        if FACES in rule.late:
            faces = tuple(face for name in rule.dice for face in fallen[name].faces)
            values[FACES] = Rolled(sum(faces), faces)
        scope = layered(values, self._scope)
        for key in order:
            if key == TOTAL:
                own = math.floor(rule.total.number(scope)) if rule.total else 0
                values[TOTAL] = own + sum(rolled.total for name, rolled in fallen.items() if self._is_summed(name))
            elif key not in self._seen:
                values[key] = attempt(key, rule.let[key].value, scope)
        return values

    def _position(self, late_values: Mapping[str, Value]) -> int:
        scope = layered(late_values, self._scope)
        for position, outcome in enumerate(self.rule.outcomes):
            if outcome.when is None or outcome.when.holds(scope):
                return position
        raise AssertionError("the last outcome has no when")


def throws_of(notations: Mapping[str, str]) -> dict[str, Throw]:
    return {name: Throw(notation, in_faces=not name.startswith(ADDED)) for name, notation in notations.items()}


def joined(pieces: Mapping[str, str]) -> str:
    """The notations or the workings of some throws on one line, with what is added at its end."""
    own = [piece for name, piece in pieces.items() if not name.startswith(ADDED)]
    added = [piece for name, piece in pieces.items() if name.startswith(ADDED)]
    return ", ".join(own) + "".join(piece if piece.startswith("-") else f"+{piece}" for piece in added)


def each_choice(subject: Subject, given: Given | None = None) -> dict[str, Given]:
    """`given` with each value of the subject's open choice, by name. Empty if it has none, or `given` makes it."""
    given = given or {}
    choice = subject.open_choice
    if not choice or choice.key in given:
        return {}
    return {name: {**given, choice.key: name} for name in choice.choices}


def _with_stat_given(character: Character, subject: Subject, given: Given) -> tuple[Subject, Given]:
    """A check of one stat that is given another becomes a check of that other."""
    if not subject.stat:
        return subject, given
    (key,) = subject.options
    other = stat_subject(character, given[key]) if given.get(key) else None
    if not other or key not in other.options or other.rule is not subject.rule:
        return subject, given
    return other, {name: value for name, value in given.items() if name != key}


def _merged(subject: Subject, given: Given) -> dict[str, Understood]:
    """The check's presets, then the subject's options, then the player's. Those that repeat add up."""
    rule = subject.rule
    merged: dict[str, Understood] = {}
    for layer in (rule.preset, subject.options, given):
        for key, value in layer.items():
            usable(value)
            if key in rule.options and rule.options[key].repeat:
                merged[key] = [*merged.get(key, []), *as_list(value)]
            else:
                merged[key] = value
    return merged
