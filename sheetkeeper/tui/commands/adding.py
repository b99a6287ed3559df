"""Adding an entry or a bio field, or filling a group: from the catalogue, or under a new name."""

from collections.abc import Callable

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.engine.fields.tables import Container, EntryList, FreeTable, Group
from sheetkeeper.engine.sheet.campaign_rules import Offer
from sheetkeeper.engine.sheet.labels import traits
from sheetkeeper.play import editing
from sheetkeeper.play.results import Added
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands.value_prompt import value_prompt
from sheetkeeper.tui.dialogs.menu import Choice, Menu
from sheetkeeper.tui.screens.sheet_items import Folder, ValueItem
from sheetkeeper.words import fold, plain


def add(state: AppState) -> None:
    """Add to the section that the cursor is in, or else to one that the user picks."""
    system = state.sheet_screen.sheet().character.system
    bio = system.container_at(("bio",))
    sections = [*system.pickable, *filter(None, [bio])]

    def ask(section: Container) -> None:
        state.ask(AddMenu(state, section))

    item = state.sheet_screen.item
    for section in sections:
        if item and item.path[:1] == (section.key,):
            ask(section)
            return
    state.ask(Menu("Add or pick", [Choice(section.label, section) for section in sections], ask))


class AddMenu(Menu[Offer | str]):
    def __init__(self, state: AppState, section: Container, then: Callable[[bool], object] | None = None) -> None:
        """`then` takes the place of opening what was added. It is told whether that is the user's own."""
        super().__init__(_title(section), _offers(state, section), self._take)
        self._state = state
        self._section = section
        self._then = then
        self.lines += 1
        self.placeholder = "pick one, or type a name" if self.choices else "a name"

    def matching(self, typed: str) -> list[Choice[Offer | str]]:
        found = super().matching(typed)
        name = typed.strip()
        if name and all(plain(choice.label) != plain(name) for choice in self.choices):
            found.append(Choice(name, name, "your own"))
        return found

    def _take(self, picked: Offer | str) -> None:
        state = self._state
        screen = state.sheet_screen
        section = self._section
        added = editing.add(state.session, state.session.sheet(screen.sheet().ref), section.key, picked)
        state.saved(added)
        state.reload()
        path: KeyPath = (section.key,)
        is_stacked = False
        if added and isinstance(change := added.changes[0], Added):
            path = change.path
            is_stacked = change.total is not None
        if isinstance(section, FreeTable):
            screen.go_to_item(ValueItem(path))
            state.ask(value_prompt(state, screen.sheet(), path))
            return

        is_own = isinstance(picked, str)
        screen.go_to_item(Folder(path, section))
        is_asked_for_next = self._then and isinstance(section, Group)
        if is_own and not is_stacked and not is_asked_for_next:
            screen.unfold(path)
        if self._then:
            self._then(is_own)


def _title(section: Container) -> str:
    if isinstance(section, EntryList):
        return f"Add {section.one}"
    return "Add a field" if isinstance(section, FreeTable) else section.label


def _offers(state: AppState, section: Container) -> list[Choice[Offer | str]]:
    """The catalogue's entries or, for the bio, the game's usual fields that it lacks."""
    character = state.sheet_screen.sheet().character
    if isinstance(section, FreeTable):
        taken = {fold(key) for key in character.value((section.key,))}
        return [Choice(key, key) for key in section.fields if key not in taken]
    offers = state.campaign.rules(character.system).offers(section.key)
    return [Choice(offer.name, offer, " · ".join(traits(section, offer.values))) for offer in offers]
