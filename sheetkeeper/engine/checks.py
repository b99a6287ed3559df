"""Checks: what a character can roll, its exact chances, and what a roll comes to."""

import math
from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from sheetkeeper import dice
from sheetkeeper.engine.character import Character
from sheetkeeper.engine.options import as_list, bind, find_entry, work_out
from sheetkeeper.engine.reading import is_set
from sheetkeeper.engine.system import Call, CheckRule, Outcome
from sheetkeeper.engine.values import DiceValues, Named, Unusable, Value, layered, usable
from sheetkeeper.errors import Refusal
from sheetkeeper.words import choose, fold, label_of, percent

# Odds are shown beside rows of the editor, so an outlandish roll gets a quick estimate.
ODDS_SECONDS = 0.1


class Subject(NamedTuple):
    """Something that can be checked: a stat, a named check or a list entry, as the options that it presets."""

    label: str
    check: str
    options: Mapping[str, Any]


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
        self._target_key = target_option(rule)
        if self._target_key:
            self._values[self._target_key] = Named(target.name, 1) if target else ""
        if target and target.system.name != character.system.name:
            raise Refusal(f"{target.name} is from another game, {target.system.title}")
        self._scope = work_out(self._values, self._outer, rule.let, rule.refuse)
        self.notation = dice.fill(rule.roll, self._dice_values())
        self.notices = [notice.say.text(self._scope) for notice in rule.notices if notice.when.holds(self._scope)]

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
                others.append(option.label.lower())
            elif option.kind in ("number", "entry", "text") and value is not None:
                others.append(f"{option.label.lower()} {value}")
        return " ".join([self.subject.label, *signed, *([f"({', '.join(others)})"] if others else [])])

    @cached_property
    def chances(self) -> list[tuple[Outcome, Fraction]]:
        found = [Fraction(0)] * len(self.rule.outcomes)
        for total, chance in _odds(self.notation).items():
            found[self._outcome_index(total)] += chance
        return list(zip(self.rule.outcomes, found, strict=True))

    @property
    def chance(self) -> Fraction:
        return sum((chance for outcome, chance in self.chances if outcome.success), Fraction(0))

    @property
    def exact(self) -> bool:
        odds = _odds(self.notation)
        return odds.exact and not odds.left_out

    def percent(self, chance: Fraction | None = None) -> str:
        return ("" if self.exact else "~") + percent(self.chance if chance is None else chance)

    def outcome(self, total: float) -> Outcome:
        return self.rule.outcomes[self._outcome_index(total)]

    def amounts(self, call: Call, source: dice.Source, total: float = 0) -> Amounts | None:
        """Roll the options of a call. It is off if one rests on dice that were left blank, as an item's may be."""
        if any(self._values.get(name) == "" for notation in call.options.values() for name in dice.names(notation)):
            return None
        values = self._dice_values(total=Fraction(str(total)))
        rolls = {key: dice.roll(notation, values=values, source=source) for key, notation in call.options.items()}
        action = self.character.system.actions[call.action]
        options = {key: action.options[key].clamp(math.floor(roll.total)) for key, roll in rolls.items()}
        return Amounts(call, options, rolls)

    def _outcome_index(self, total: float | Fraction) -> int:
        scope = layered({"total": total if isinstance(total, int) else Fraction(str(total))}, self._scope)
        return next(at for at, each in enumerate(self.rule.outcomes) if each.when is None or each.when.holds(scope))

    def _dice_values(self, **more: Value) -> DiceValues:
        names = sorted(self.character.system.names)
        of_target = [f"{self._target_key}.{name}" for name in names] if self._target_key else []
        return DiceValues(layered(more, self._scope), [*self._values, *more, *names, *of_target])

    def _outer(self, name: str) -> Value:
        holder, _, rest = name.partition(".")
        if holder == self._target_key:
            return self.target.scope(rest) if self.target else 0
        return self.character.scope(name)


def target_option(rule: CheckRule) -> str:
    return next((key for key, option in rule.options.items() if option.kind == "character"), "")


def stat_subject(character: Character, stat: str) -> Subject | None:
    plain = character.system.checks.get("")
    key = next((key for key, option in plain.options.items() if option.kind == "stat"), "") if plain else ""
    field = character.system.field_at(character.system.stats[stat])
    return Subject(field.label, "", {key: stat}) if key and field else None


def entry_subject(character: Character, key: str, index: int) -> Subject | None:
    """An entry can be checked if it names a check, or fills in an option through a field of the same name."""
    plain = character.system.checks.get("")
    fields, entry = character.system.sheet.fields[key].fields, character.entries(key)[index]
    if not plain:
        return None
    named = next((entry[name] for name, field in fields.items() if field.kind == "check"), "")
    options = {name: entry[name] for name in plain.options if name in fields and is_set(entry[name])}
    if not named and all(value == fields[name].default for name, value in options.items()):
        return None
    label = character.entry_name(key, index)
    return Subject(label, "", {"": named}) if isinstance(named, Unusable) else Subject(label, named, options)


def subjects(character: Character) -> list[Subject]:
    """All that a character can check, the most particular first."""
    entries = [entry_subject(character, key, index) for key, index in _entries(character)]
    return [subject for subject in entries if subject] + _common_subjects(character)


def find_subject(character: Character, typed: str) -> Subject:
    """By name, by the start of one, or as `items.2`."""
    key, _, name = typed.partition(".")
    if not name or key not in (field.key for field in character.system.lists):
        common = {subject.label: subject for subject in _common_subjects(character)}
        lists = {character.entry_name(key, index): key for key, index in _entries(character)}
        stats = {stat: subject for stat in character.system.stats if (subject := stat_subject(character, stat))}
        if by_key := (stats | {subject.check: subject for subject in common.values() if subject.check}).get(
            fold(typed)
        ):
            return by_key
        name = choose(typed, [*common, *lists], "check called")
        if name in common:
            return common[name]
        key = lists[name]
    index = find_entry(character, key, name)
    if subject := entry_subject(character, key, index):
        return subject
    raise Refusal(f"{character.entry_name(key, index)} does not say what to roll; give it a check or a stat")


def _entries(character: Character) -> list[tuple[str, int]]:
    return [
        (field.key, index) for field in character.system.lists for index in range(len(character.entries(field.key)))
    ]


def _common_subjects(character: Character) -> list[Subject]:
    system = character.system
    stats = [subject for stat in system.stats if (subject := stat_subject(character, stat))]
    named = [Subject(label_of(name), name, {}) for name in system.checks if name]
    return named + (stats or [Subject("Check", "", {})] * bool(system.checks))


def _merged(rule: CheckRule, own: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers replace earlier ones, except in options that repeat, which add up."""
    merged: dict[str, Any] = {}
    repeated = {key for key, option in rule.options.items() if option.repeat}
    for layer in (rule.preset, own, given):
        for key, value in layer.items():
            usable(value)
            merged[key] = [*merged.get(key, []), *as_list(value)] if key in repeated else value
    return merged


@lru_cache(maxsize=256)
def _odds(notation: str) -> dice.Odds:
    return dice.odds(notation, seconds=ODDS_SECONDS)
