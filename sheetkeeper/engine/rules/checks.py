"""Checks: the dice to roll, their exact chances, and what a roll comes to."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from sheetkeeper import dice
from sheetkeeper.engine.fields import dice_names_in
from sheetkeeper.engine.formulas.values import (
    DiceValues,
    FormulaError,
    Named,
    Unusable,
    Value,
    as_text,
    layered,
    usable,
)
from sheetkeeper.engine.rules.options import as_list, bind, work_out
from sheetkeeper.engine.rules.outcome_odds import Falls, by_faces, by_total
from sheetkeeper.engine.rules.subjects import Subject, entry_subject, find_subject, stat_subject, subjects
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.system import FACES, Call, CheckRule, Outcome
from sheetkeeper.errors import Refusal
from sheetkeeper.words import label_of, percent

__all__ = ["Amounts", "Check", "Subject", "entry_subject", "find_subject", "stat_subject", "subjects", "target_option"]

ODDS_STEPS = 50_000  # For trying the outcomes on every way that the dice can fall.


class Amounts(NamedTuple):
    """The rolled options of the action that a check leads to."""

    call: Call
    options: dict[str, int]
    rolls: dict[str, dice.Roll]


class Check:
    """A check that is ready to roll. `given` is what the player adds to the subject's own options."""

    def __init__(
        self, character: Character, subject: Subject, given: Mapping[str, Any], target: Character | None = None
    ) -> None:
        if subject.check not in character.system.checks:
            raise Refusal(f"{character.system.title} has no check {subject.check}".strip())
        self.character, self.subject, self.given, self.target = character, subject, given, target
        self.rule = rule = character.system.checks[subject.check]
        self._values = bind(character, rule.options, _merged(rule, subject.options, given)) | {"check": rule.name}
        self._sees_faces = FACES not in rule.names  # Unless the game has taken that name for itself.
        self._target_key = target_option(rule)
        if self._target_key:
            self._values[self._target_key] = Named(target.name, 1) if target else ""
        if target and target.system.name != character.system.name:
            raise Refusal(f"{target.name} is from another game, {target.system.title}")
        self._scope = work_out(self._values, self._outer, rule.let, rule.refuse)
        self.notation = dice.fill(rule.roll, self._dice_values())
        for name in sorted(_needed_after_rolling(rule) & self._values.keys()):
            usable(self._values[name])  # A missing option is asked for now, not once the dice have fallen.
        self.notices = list(self._notices())

    @property
    def label(self) -> str:
        """`Senses -1`, `Might (hard)`: the subject, with each choice in force and what else the player gave."""
        signed, others = [], []
        for key, option in self.rule.options.items():
            value = self.given.get(key)
            if option.repeat:
                signed += [f"{each:+}" for each in as_list(value) if type(each) is int and each]
            elif option.kind == "choice" and isinstance(chosen := self._values[key], Named):
                others.append(chosen.name)
            elif option.kind == "stat" and value:
                others.append(label_of(str(value)))
            elif option.kind == "flag" and value:
                others.append(option.noun)
            elif option.kind == "entry" and value:
                others.append(as_text(self._values[key]))
            elif option.kind in ("number", "text") and value is not None:
                others.append(f"{option.noun} {value}")
        return " ".join([self.subject.label, *signed, *([f"({', '.join(others)})"] if others else [])])

    @cached_property
    def chances(self) -> list[tuple[Outcome, Fraction]]:
        found = [Fraction(0)] * len(self.rule.outcomes)
        for total, faces, chance in self._falls.each:
            found[self._outcome_index(total, faces)] += chance
        return list(zip(self.rule.outcomes, found, strict=True))

    @property
    def chance(self) -> Fraction:
        return sum((chance for outcome, chance in self.chances if outcome.success), Fraction(0))

    @property
    def exact(self) -> bool:
        return self._falls.exact

    def percent(self, chance: Fraction | None = None) -> str:
        return ("" if self.exact else "~") + percent(self.chance if chance is None else chance)

    def outcome(self, total: float, faces: Sequence[int] | None = None) -> Outcome:
        return self.rule.outcomes[self._outcome_index(total, faces)]

    def amounts(self, call: Call, source: dice.Source, total: float = 0) -> Amounts | None:
        """Roll the options of a call. It is off if one rests on dice that were left blank, as an item's may be."""
        stats = {key for key, option in self.rule.options.items() if option.kind == "stat"}
        if any(self._values.get(name) == "" for name in _names_in(call) - stats):
            return None
        values = self._dice_values(total=Fraction(str(total)))
        rolls = {key: dice.roll(notation, values=values, source=source) for key, notation in call.options.items()}
        action = self.character.system.actions[call.action]
        options = {key: action.options[key].clamp(math.floor(roll.total)) for key, roll in rolls.items()}
        return Amounts(call, options, rolls)

    @cached_property
    def _falls(self) -> Falls:
        tests = [outcome.when for outcome in self.rule.outcomes if outcome.when]
        most = ODDS_STEPS // max(10, sum(test.steps.total() for test in tests))
        if self._sees_faces and any((FACES, "") in test.names for test in tests):
            return by_faces(self.notation, most, ordered=any("nth" in test.calls for test in tests))
        return by_total(self.notation, most)

    def _notices(self) -> Iterator[str]:
        """A notice is only advice, so one that cannot be decided does not stop the check."""
        missing = {key for key in self.rule.options if isinstance(self._values[key], Unusable)}
        for notice in self.rule.notices:
            if any(name.partition(".")[0] in missing for name, _ in notice.when.names):
                continue
            try:
                if notice.when.holds(self._scope):
                    yield notice.say.text(self._scope)
            except FormulaError as error:
                yield f"Perhaps: {notice.say.text(self._scope)} ({error})"

    def _outcome_index(self, total: float, faces: Sequence[int] | None) -> int:
        rolled: dict[str, Value] = {"total": total if isinstance(total, int) else Fraction(str(total))}
        scope = layered(
            rolled | {FACES: tuple(faces)} if faces is not None and self._sees_faces else rolled, self._scope
        )
        return next(at for at, each in enumerate(self.rule.outcomes) if each.when is None or each.when.holds(scope))

    def _dice_values(self, **more: Value) -> DiceValues:
        return DiceValues(layered(more, self._scope), self.rule.names)

    def _outer(self, name: str) -> Value:
        holder, _, rest = name.partition(".")
        if holder == self._target_key:
            return self.target.scope(rest) if self.target else 0
        return self.character.scope(name)


def target_option(rule: CheckRule) -> str:
    return next((key for key, option in rule.options.items() if option.kind == "character"), "")


def _names_in(call: Call) -> set[str]:
    return {name for notation in call.options.values() for name in dice_names_in(notation)}


def _needed_after_rolling(rule: CheckRule) -> set[str]:
    tested = {name for outcome in rule.outcomes if outcome.when for name, _ in outcome.when.names}
    return tested.union(*(_names_in(outcome.then) for outcome in rule.outcomes if outcome.then))


def _merged(rule: CheckRule, own: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers replace earlier ones, except in options that repeat, which add up."""
    merged: dict[str, Any] = {}
    repeated = {key for key, option in rule.options.items() if option.repeat}
    for layer in (rule.preset, own, given):
        for key, value in layer.items():
            usable(value)
            merged[key] = [*merged.get(key, []), *as_list(value)] if key in repeated else value
    return merged
