"""Actions: what changes a character in play."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from sheetkeeper import dice
from sheetkeeper.engine.edits import Edit, KeyPath
from sheetkeeper.engine.formulas.values import Scope, as_number, as_text, usable
from sheetkeeper.engine.rules.options import bind, work_out
from sheetkeeper.engine.sheet.changes import set_pool, write
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.system import ActionRule, Change
from sheetkeeper.errors import Refusal
from sheetkeeper.words import choose


class Done(NamedTuple):
    what: str  # "Damage 7"
    working: list[str]  # "7 ÷ Defense 3 = 2"
    effects: list[str]  # "Health 10 → 8"
    edits: list[Edit]
    after: Character
    report: dict[str, int]  # The action's numbers for scripts, each named after it: {"raw_damage": 7}

    @property
    def text(self) -> str:
        return " · ".join([*self.working, *(self.effects or ["no change"])])


def find_action(character: Character, typed: str) -> ActionRule:
    if not character.system.actions:
        raise Refusal(f"{character.system.title} has no actions")
    return character.system.actions[choose(typed, character.system.actions, "action")]


def perform(
    character: Character, rule: ActionRule, given: Mapping[str, Any], source: dice.Source | None = None
) -> Done:
    """Work out an action; saving it is the caller's job. `source` rolls any options that are dice."""
    values = bind(character, rule.options, given)
    working = []
    for key, option in rule.options.items():
        if option.kind == "dice" and (notation := values[key]) and isinstance(notation, str):
            roll = dice.roll(notation, values=character.dice_values, source=source)
            values[key] = max(0, math.floor(roll.total))
            working.append(str(roll))
    shown = [as_text(values[key]) for key, option in rule.options.items() if option.kind != "flag"]
    shown += [option.noun for key, option in rule.options.items() if option.kind == "flag" and values[key]]
    scope = work_out(values, character.scope, rule.let, rule.refuse)
    if rule.say:
        working.append(rule.say.text(scope))

    after, edits, effects = character, [], []
    for change in rule.changes:
        more, told = _change(after, change, scope)
        after = after.after(more)
        edits += more
        effects += told
    effects += [state for state in after.states if state not in character.states]
    report = {f"{key}_{rule.name}": math.floor(as_number(scope(key))) for key in rule.report}
    return Done(" ".join(filter(None, [rule.label, *shown])), working, effects, edits, after, report)


def _change(character: Character, change: Change, scope: Scope) -> tuple[list[Edit], list[str]]:
    """The edits for one change, and the words for it."""
    if not (path := _place(character, change, scope)):
        return [], []
    field = character.system.field_at(path)
    assert field
    if field.kind == "pool":
        old: Any = character.scope(f"current.{field.key}")
    else:
        old = usable(character.value(path))
    if change.adds and not math.floor(change.amount.number(scope)):
        return [], []
    new = field.take(old + change.amount.number(scope) if change.adds else change.amount.value(scope))
    if field.kind == "pool":
        new = min(new, int(as_number(character.scope(field.key))))
        edits = set_pool(character, field.key, new)
    else:
        edits = write(character, path, new) if new != old else []
    owner = f"{as_text(scope(change.option))} {field.noun}" if change.option and change.path else field.label
    before, after = (field.shown(value) or "none" for value in (old, new))
    if new == old:  # A pool at its end needs no telling, but a raise that did not happen does.
        return edits, [f"{owner} stays {before}"] if change.adds and field.kind != "pool" else []
    return edits, [f"{owner} {before} → {after}"]


def _place(character: Character, change: Change, scope: Scope) -> KeyPath:
    """Where a change lands; nowhere if the option that picks the place was left blank."""
    if not change.option:
        return change.path
    if not (picked := as_text(scope(change.option))):
        return ()
    if not change.path:
        return character.system.stats[picked]
    entries, key = change.path
    return entries, int(as_number(scope(change.option))) - 1, key
