"""Actions: what changes a character's pools in play."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from sheetkeeper import dice
from sheetkeeper.engine.changes import set_pool, write
from sheetkeeper.engine.character import Character
from sheetkeeper.engine.edits import Edit
from sheetkeeper.engine.options import bind, work_out
from sheetkeeper.engine.system import ActionRule, Change
from sheetkeeper.engine.values import Scope, as_number, as_text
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
    shown += [option.label.lower() for key, option in rule.options.items() if option.kind == "flag" and values[key]]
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
    return Done(" ".join([rule.label, *shown]).strip(), working, effects, edits, after, report)


def _change(character: Character, change: Change, scope: Scope) -> tuple[list[Edit], list[str]]:
    field = character.system.field_at(change.path)
    assert field
    old = int(as_number(character.scope(".".join(map(str, change.path)))))
    new = field.clamp(math.floor(change.amount.number(scope)) + (old if change.adds else 0))
    if change.adds and new == old:
        return [], []
    if field.kind == "pool":
        new = min(new, int(as_number(character.scope(field.key))))
        edits = set_pool(character, field.key, new)
    else:
        edits = write(character, change.path, new)
    return edits, [f"{field.label} {old} → {new}"] if new != old else []
