"""Moving the cursor, and going from one screen to the other."""

from sheetkeeper.errors import EXPECTED
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.tui.app_state import AppState


def move(state: AppState, by: int) -> None:
    state.panels.active.move(by)


def page(state: AppState, by: int) -> None:
    state.panels.active.page(by)


def jump(state: AppState, by: int) -> None:
    state.panels.active.jump(by)


def next_panel(state: AppState) -> None:
    state.panels.next(1)


def last_panel(state: AppState) -> None:
    state.panels.next(-1)


def back(state: AppState) -> None:
    state.panels.active = state.panels.main
    state.log.search = ""
    state.screen.clear_marks()


def show_encounter(state: AppState) -> None:
    state.switch_to(state.encounter_screen)


def show_sheet(state: AppState) -> None:
    """Go back to the character that was open. For a copy that has left the encounter, that is its sheet."""
    ref = state.sheet_screen.ref
    if ref and ref.copy and _has_left(state, ref):
        state.open(ref.original)
    else:
        state.switch_to(state.sheet_screen)


def _has_left(state: AppState, ref: CharacterRef) -> bool:
    try:
        return not state.campaign.encounter().find(state.session.followed(ref))
    except EXPECTED:
        return False
