"""What a campaign file says about one game: its house rules and its catalogue."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from sheetkeeper.engine.edits import ABSENT, Edit, put, same
from sheetkeeper.engine.fields import Field
from sheetkeeper.engine.loader.system import FORMAT
from sheetkeeper.engine.sheet.changes import add_entry, write
from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.engine.sheet.reading import Problem, Reading
from sheetkeeper.engine.system import System
from sheetkeeper.words import fold


class CampaignRules:
    def __init__(self, system: System, data: Mapping[str, Any], games: Iterable[str]) -> None:
        """`games` are the names of all systems. The parts of the file that are about the others are passed over."""
        self.system = system
        offers = {field.key: replace(field, kind="list", one=field.one or field.key) for field in system.pickable}
        parts = {"rules": system.rules, "catalogue": Field("", "group", "the catalogue", fields=offers, closed=True)}
        others = {name: Field(name, "free", name) for name in games}
        tables = {
            key: Field(key, "group", key, fields=others | {system.name: replace(part, key=system.name)}, closed=True)
            for key, part in parts.items()
        }
        self._reading = Reading(Field("", "group", "", fields={"format": FORMAT, **tables}), data, system.names)
        self.rules: dict[str, Any] = self._reading.values["rules"][system.name]
        self.problems = self._reading.problems + [
            Problem((key,), f"{key} has no effect here; house rules go under [rules.{system.name}]")
            for key in data
            if fold(key) in (system.name, "house_rules", *system.rules.fields)
        ]

    def offers(self, key: str) -> list[dict[str, Any]]:
        """The catalogue's entries for a group or list, as understood."""
        entries = self._reading.values["catalogue"][self.system.name].get(key)
        return entries if isinstance(entries, list) and not self.problems else []

    def pick(self, character: Character, key: str, name: str) -> list[Edit]:
        """Copy the catalogue's entry of that name into a sheet, or start a bare one if it has none."""
        field = self.system.sheet.fields[key]
        stated = [self._stated(key, index) for index in range(len(self.offers(key)))]
        entry = next((entry for entry in stated if fold(entry.get("name", "")) == fold(name)), None)
        if field.kind == "list":
            return add_entry(character, key, entry or {"name": name})
        if entry is None:
            return write(character, (key, "name"), name)
        # What no entry of the catalogue states, such as a level, is the character's own and stays.
        keys = dict.fromkeys([*entry, *(name for other in stated for name in other if name in field.fields)])
        edits: list[Edit] = []
        for inner in keys:
            edits += write(character.after(edits), (key, inner), entry.get(inner, ABSENT))
        return edits

    def set_rule(self, name: str, typed: str) -> list[Edit]:
        field = self.system.rules.fields[name]
        value = field.read(typed) if typed.strip() else ABSENT
        path = self._reading.spelled(("rules", self.system.name, field.key))
        return [] if same(self.rules[field.key], value) else put(self._reading.data, path, value)

    def _stated(self, key: str, index: int) -> dict[str, Any]:
        """An entry without the defaults that it leaves unsaid."""
        path = ("catalogue", self.system.name, key, index)
        entry = self.offers(key)[index]
        return {name: value for name, value in entry.items() if self._reading.written((*path, name)) is not ABSENT}
