"""What a new character starts with."""

from collections.abc import Sequence
from typing import Any, TypeVar

from sheetkeeper import dice
from sheetkeeper.engine.edits import Edit, KeyPath
from sheetkeeper.engine.fields import Field
from sheetkeeper.engine.sheet.campaign_rules import CampaignRules
from sheetkeeper.engine.sheet.changes import set_stats, write
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.system import System

T = TypeVar("T")
PICKS_FOR_A_LIST = 2


def starting_data(system: System, name: str) -> dict[str, Any]:
    """The fields that a new sheet spells out, so that someone who opens the file sees what to fill in."""
    data: dict[str, Any] = {}
    for key, field in system.sheet.fields.items():
        if field.kind == "free":
            data[key] = dict.fromkeys(field.fields, "")
        elif field.is_table and key not in ("current", "override"):
            data[key] = {k: value for k, inner in field.fields.items() if (value := _start(inner)) is not None}
        elif not field.is_table and key != "format" and (value := _start(field)) is not None:
            data[key] = value
    return data | {"system": system.name, "name": name}


def randomised(character: Character, settings: CampaignRules, source: dice.Source) -> list[Edit]:
    """Shuffle rankings, roll the numbers that say how, and pick from the catalogue."""
    edits: list[Edit] = []
    for key, field in character.system.sheet.fields.items():
        if field.kind == "ranking":
            ranks = dict(zip(field.fields, _sample(field.ranks, len(field.ranks), source), strict=True))
            edits += set_stats(character.after(edits), field, ranks)
        numbers: dict[KeyPath, Field] = {(key, k): inner for k, inner in field.fields.items() if field.is_table}
        for path, number in (numbers or {(key,): field}).items():
            if number.random:
                total = int(dice.roll(number.random, source=source).total)
                edits += write(character.after(edits), path, number.clamp(total))
        for entry in _sample(settings.offers(key), PICKS_FOR_A_LIST if field.kind == "list" else 1, source):
            edits += settings.pick(character.after(edits), key, entry["name"])
    return edits


def _start(field: Field) -> Any:
    return None if field.infer else field.default if field.start is None else field.start


def _sample(pool: Sequence[T], count: int, source: dice.Source) -> list[T]:
    left = list(pool)
    return [left.pop(int(dice.roll(f"d{len(left)}", source=source).total) - 1) for _ in range(min(count, len(left)))]
