"""The widgets of the app, and drawing its state in them. Nothing here reads a file."""

from collections.abc import Iterator

from rich.text import Text
from textual.reactive import Reactive
from textual.screen import Screen
from textual.widget import Widget

from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.drawing.lines import text
from sheetkeeper.tui.screens.screen import BARS
from sheetkeeper.tui.widgets.bars import KeyBar, StatusLine, TitleBar

_LEAST_MAIN_HEIGHT = 3


class _Backdrop(Widget, inherit_css=False):
    BLANK = True  # Textual would otherwise draw each of its lines, to cover them at once.


class BareScreen(Screen[None], inherit_css=False):
    BLANK = True
    focused: Reactive[Widget | None] = Reactive(None, repaint=False)  # Or each dialog would repaint the whole screen.


class MainView:
    def __init__(self, state: AppState) -> None:
        self.key_bar = KeyBar()
        self._title_bar = TitleBar()
        self._status_line = StatusLine()
        self._top = _Backdrop(state.panels.main, state.panels.side, id="top")
        self._state = state
        self._side_width: int | None = None
        self._side_height: int | None = None

    def widgets(self) -> Iterator[Widget]:
        yield self._title_bar
        yield self._top
        yield self._state.panels.log
        yield self._status_line
        yield self.key_bar

    @property
    def log_height(self) -> int:
        return self._state.screen.log_height(self._state.app.size.height)

    def draw_panels(self) -> None:
        self._state.screen.draw(self._state.app.size)
        self._state.panels.log.display = self.log_height > 0

    def draw_bars(self) -> None:
        state = self._state
        state.panels.mark_active()
        state.screen.follow_cursor()
        subtitle = state.screen.subtitle()
        right = text((f"{subtitle} · " if subtitle else "", "faint"), self._standing())
        room = TitleBar.room_beside(right, state.app.size.width)
        self._title_bar.show(state.screen.title(room), right)
        if state.status.message:
            self._status_line.show(state.status.message, whole=True)
        else:
            hint = state.log.hint() if state.log.has_cursor else state.screen.hint()
            self._status_line.show(text((hint, "faint")), whole=False)

    def make_room(self, covered: int) -> None:
        """Grow the log to lie under all of a dialog. Over the edges of two panels, it would lose wide characters."""
        log = self._state.panels.log
        if self._state.log.fills_screen:
            log.styles.height = "1fr"
            log.display = log.visible = True
            self._top.display = False
            return
        usual = self.log_height + self._state.screen.spare_lines
        height = max(usual, covered - 1)
        if log.styles.height is None or log.styles.height.value != height:
            log.styles.height = height
        log.visible = height == usual  # Or all its new lines would be drawn, only to be covered.
        left = self._state.app.size.height - BARS - height
        self._top.display = not covered or left >= _LEAST_MAIN_HEIGHT
        self._place_side(height - self.log_height)

    def _place_side(self, taken: int) -> None:
        """Beneath the main panel, the side panel is the first to give up the lines that a dialog has `taken`."""
        panels = self._state.panels
        side = panels.side
        wanted = self._state.screen.side_height
        width = self._state.screen.side_width
        is_stacked = wanted is not None
        if width != self._side_width or is_stacked != self._top.has_class("stacked"):
            self._top.set_class(is_stacked, "stacked")
            self._side_width = side.styles.width = width
            panels.main.start_afresh()
            side.start_afresh()
        height = None if wanted is None else max(0, wanted - taken)
        is_squeezed = height is not None and height < _LEAST_MAIN_HEIGHT
        side.set_class(self._state.screen.is_side_bare or is_squeezed, "bare")
        if height != self._side_height:
            self._side_height = height
            side.styles.height = height

    def _standing(self) -> Text:
        state = self._state
        if state.status.is_unsaved:
            return text(("NOT SAVED", "bad"))
        if state.dialogs.is_editing and not state.screen.trouble:
            return text(("editing", "notice"))
        if state.merge_notice.is_due:
            return text((f"{state.keymap.key('merge')} merges others' changes", "notice"))
        return state.screen.standing()
