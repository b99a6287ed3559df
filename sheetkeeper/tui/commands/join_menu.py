"""The menu that adds characters and copies to the encounter."""

import re
from typing import NamedTuple

from sheetkeeper.play import encounter, roster
from sheetkeeper.play.combatants import is_monster
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.dialogs.menu import Choice, Menu, narrowed
from sheetkeeper.words import fold

MOST_OFFERED = 30
_ITSELF = 0  # In place of a number of copies.
_COUNT = re.compile(r"^\s*(\d{1,6})[x×]?(?:\s|$)|\s[x×]?(\d{1,6})\s*$")


class _Joining(NamedTuple):
    file: str
    copies: int


class JoinMenu(Menu[_Joining]):
    """It stays open, since an encounter is usually filled in one go."""

    verb = "Add"
    placeholder = "a name; with a number, that many copies: bandit 6"
    nothing_matches = "Nobody else matches. With a number, you get copies of anyone."

    def __init__(self, state: AppState) -> None:
        super().__init__("Add to the encounter", [], self._add)
        self.lines = 4
        self._state = state
        self._sheets = [Choice(name, file, file) for file, name in roster.names(state.campaign).items()]
        names = [fold(sheet.label) for sheet in self._sheets]
        self._has_namesakes = len(set(names)) < len(names)

    def matching(self, typed: str) -> list[Choice[_Joining]]:
        count = _COUNT.search(typed)
        if not count:
            return self._usual_ways(narrowed(self._sheets, typed), all_ways=bool(typed.strip()))
        # The number may be part of a name, as in Unit 7. That reading goes first.
        number = count[1] or count[2]
        named = [sheet for sheet in narrowed(self._sheets, typed) if number in re.findall(r"\d+", sheet.label)]
        counted = narrowed(self._sheets, typed.replace(count[0], " "))[:MOST_OFFERED]
        return self._usual_ways(named, all_ways=True) + [self._way(sheet, int(number)) for sheet in counted]

    def _usual_ways(self, sheets: list[Choice[str]], *, all_ways: bool) -> list[Choice[_Joining]]:
        """For each who has not joined: itself and one copy, the likelier first."""
        joined = {combatant.ref for combatant in self._state.encounter_screen.combatants}
        ways = []
        for sheet in sheets[:MOST_OFFERED]:
            if CharacterRef(sheet.value) not in joined:
                counts = [1, _ITSELF] if is_monster(self._state.campaign, sheet.value) else [_ITSELF, 1]
                ways += [self._way(sheet, count) for count in (counts if all_ways else counts[:1])]
        return ways

    def _way(self, sheet: Choice[str], copies: int) -> Choice[_Joining]:
        file = sheet.value
        if copies == _ITSELF:
            return Choice(sheet.label, _Joining(file, copies), f"wounds go to {file}")
        detail = "a numbered copy" if copies == 1 else "with pools of their own"
        if self._has_namesakes:
            detail += f", from {file}"
        return Choice(f"{copies} × {sheet.label}", _Joining(file, copies), detail)

    def _add(self, joining: _Joining) -> None:
        self._state.saved(encounter.join(self._state.session, joining.file, joining.copies))
        self.typed("")
        self._state.ask(self)
