"""Making a character: its game, its name, and then each of its parts in turn."""

from collections.abc import Sequence
from functools import partial

from sheetkeeper.engine.fields.base import Field
from sheetkeeper.engine.fields.tables import Container, EntryList, Group
from sheetkeeper.engine.sheet.first_questions import first_questions
from sheetkeeper.engine.system import System
from sheetkeeper.export.campaign_layouts import Layout, bio_fields, layouts
from sheetkeeper.play import creating, roster, samples
from sheetkeeper.play.combatants import has_combat
from sheetkeeper.play.wording import told
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands import forums
from sheetkeeper.tui.commands.adding import AddMenu
from sheetkeeper.tui.commands.games import ask_for_game, offer_other_games, with_game_played
from sheetkeeper.tui.commands.value_prompt import value_prompt
from sheetkeeper.tui.dialogs.dialog import Dialog, Run
from sheetkeeper.tui.dialogs.menu import Choice, Menu
from sheetkeeper.tui.dialogs.prompt import Prompt
from sheetkeeper.tui.screens.sheet_items import first_item


def create(state: AppState, *, random: bool = False) -> None:
    def ask_layout(system: System, name: str = "") -> None:
        choices: list[Choice[Layout | None]] = [Choice(each.name, each) for each in layouts(state.campaign.folder)]
        if not choices:
            ask_name(system, name, None)
            return
        choices.append(Choice("None", None, "the game's usual bio"))
        menu = Menu("For which forum's layout?", choices, partial(ask_name, system, name))
        offer_other_games(state, menu, partial(ask_layout, name=name))
        state.ask(menu)

    def ask_name(system: System, name: str, layout: Layout | None) -> None:
        title = f"Name · a new character for {system.title}"
        prompt = Prompt(title, partial(make, system.name, layout), verb="Create", placeholder="the character's name")
        prompt.typed(name)
        offer_other_games(state, prompt, lambda other: ask_layout(other, prompt.answer))
        state.ask(prompt)

    def make(game: str, layout: Layout | None, name: str) -> None:
        luck = state.session.clock.fair() if random else None
        bio = bio_fields(layout) if layout else None
        folder = creating.players_folder(state.campaign)
        created = creating.create(state.session, game, name, luck=luck, bio=bio, folder=folder)
        if layout:
            forums.remember(state, created.ref, forums.Destination(layout.format, layout))
        state.open(created.ref)
        state.saved(created)
        if not random:
            system = state.campaign.system(game)
            walk = partial(_walk, state, first_questions(system, state.campaign.rules(system, sound=False)))
            if has_combat(system) and not roster.lies_with_party(created.ref.file):
                _ask_for_player(state, walk)
            else:
                walk()

    with_game_played(state, ask_layout)


def add_samples(state: AppState) -> None:
    added = samples.add_samples(state.session)
    state.open(roster.newest(state.campaign))
    state.status.say_saved(f"{told(added)}; {state.keymap.key('characters')} lists them")


def add_sample(state: AppState) -> None:
    def add(system: System) -> None:
        created = samples.add_sample_of(state.session, system.name)
        state.open(created.ref)
        state.saved(created)

    ask_for_game(state, add)


def _ask_for_player(state: AppState, onward: Run) -> None:
    """Without one, the character would be left out when an encounter brings in the party."""
    state.reload()
    dialog = value_prompt(state, state.sheet_screen.sheet(), ("player",), then=onward)
    dialog.placeholder = "with one, the character is of the party"
    dialog.on_cancel = onward
    dialog.escape_label = "Skip"
    state.ask(dialog)


def _walk(state: AppState, parts: Sequence[Field]) -> None:
    """Ask for each part in turn. Escape skips one."""
    state.reload()
    sheet = state.sheet_screen.sheet()
    if not parts:
        state.sheet_screen.go_to_item(first_item(sheet.character))
        return
    part = parts[0]
    onward = partial(_walk, state, parts[1:])

    def fill_in(group: Group, is_own: bool) -> None:
        keys = [key for key in group.fields if key != "name"] if is_own else []
        _ask_each(state, group, keys, onward)

    dialog: Dialog
    if isinstance(part, EntryList):
        dialog = AddMenu(state, part, then=lambda is_own: _walk(state, parts))
    elif isinstance(part, Group):
        dialog = AddMenu(state, part, then=partial(fill_in, part))
    else:
        dialog = value_prompt(state, sheet, (part.key,), then=onward)
    dialog.on_cancel = onward
    dialog.escape_label = "Done" if isinstance(part, EntryList) else "Skip"
    state.ask(dialog)


def _ask_each(state: AppState, group: Container, keys: Sequence[str], onward: Run) -> None:
    """Ask for the fields of a group that the catalogue has not filled in."""
    if not keys:
        onward()
        return
    state.reload()
    rest = partial(_ask_each, state, group, keys[1:], onward)
    dialog = value_prompt(state, state.sheet_screen.sheet(), (group.key, keys[0]), then=rest)
    dialog.on_cancel = onward
    state.ask(dialog)
