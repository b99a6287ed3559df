"""The Textual app: it takes events one at a time, and watches the files."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from unicodedata import category

from textual import events
from textual.app import App, ComposeResult
from textual.errors import NoWidget
from textual.filter import ANSIToTruecolor, LineFilter
from textual.geometry import Size
from textual.widget import Widget

from sheetkeeper import garbage
from sheetkeeper.engine.fields.boxes import DIGITS
from sheetkeeper.errors import EXPECTED, explain
from sheetkeeper.play.session import Session
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.clicks import Clicks
from sheetkeeper.tui.commands import starting
from sheetkeeper.tui.commands.all_commands import COMMANDS, OPENS_A_ROW, PASTE, TICK_BOX
from sheetkeeper.tui.commands.deferred import import_for_play
from sheetkeeper.tui.commands.on_offer import are_follow_ups_due, key_bar, weigh_follow_ups
from sheetkeeper.tui.dialog_keys import DialogKeys
from sheetkeeper.tui.dialogs.dialog import Run
from sheetkeeper.tui.drawing.theme import THEME_NAMES, wear
from sheetkeeper.tui.main_view import BareScreen, MainView
from sheetkeeper.tui.terminal_input import encodable, plain_text
from sheetkeeper.tui.textual_faults import MendedDriver
from sheetkeeper.tui.widgets.bars import KeyBar
from sheetkeeper.tui.widgets.panel import Panel

POLL_SECONDS = 0.2
_SECOND_LOOK_SECONDS = 0.02
_EXPORT_POLL_SECONDS = 0.01


class Sheetkeeper(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "sheetkeeper"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, session: Session, first: CharacterRef | None = None) -> None:
        super().__init__(driver_class=MendedDriver)
        self.state = AppState(self, session, COMMANDS, partial(self._in_turn, self._end_work))
        self.waits_for_exports = True
        self.last_words: list[str] = []  # What went wrong too late to be shown.
        self._clicks = Clicks()
        self._pressed: Widget | None = None
        self._view = MainView(self.state)
        self._dialog_keys = DialogKeys(self.state)
        self._first = first
        self._has_warmed_up = False
        self._drawn_size = Size()
        wear(self, self.state.preferences.choice("theme", THEME_NAMES))

    def get_default_screen(self) -> BareScreen:
        return BareScreen(id="_default")

    def get_line_filters(self) -> list[LineFilter]:
        """Our themes have no ANSI colours, so no line needs to be gone through for those."""
        return [each for each in super().get_line_filters() if not isinstance(each, ANSIToTruecolor)]

    def compose(self) -> ComposeResult:
        return self._view.widgets()

    async def on_mount(self) -> None:
        await self._do(partial(starting.start, self.state, self._first))
        self.set_interval(POLL_SECONDS, partial(self._in_turn, self.poll))

    async def on_unmount(self) -> None:
        """However the app ends, keep what is being typed, and let exports finish."""
        state = self.state
        try:
            state.dialogs.keep_drafts()
        except EXPECTED as error:
            self.last_words += [f"This could not be kept as a draft ({explain(error)}):", *state.dialogs.unsaved_texts]
        state.dialogs.close_all()
        state.keep_place()

        while state.background.is_writing and self.waits_for_exports:
            await asyncio.sleep(_EXPORT_POLL_SECONDS)
        if state.background.is_writing:
            self.last_words.append("An export was not finished.")
        for ending in state.background.close():
            state.status.clear()
            failure = state.status.attempt(ending, saves=False) or state.status.failure
            if failure:
                self.last_words.append(failure)

    async def poll(self) -> None:
        """Notice what other programs have changed, and keep safe what is on the screen."""
        state = self.state
        await self._warm_up()
        state.keep_place()
        state.sheet_screen.back_up()
        if state.watcher.files_came_or_went():
            state.session.follow_renames()
            state.merge_notice.look()
        await self._show_outside_edits()
        if state.watcher.is_unsure:
            self.set_timer(_SECOND_LOOK_SECONDS, partial(self._in_turn, self._show_outside_edits))
        if state.log.reload(is_typing=state.dialogs.top is not None):
            self._draw_keys()
        if state.sheet_screen.invites_writing:
            await self._dialog_keys.get_ready_for_prose()
        with suppress(*EXPECTED):
            state.dialogs.keep_drafts()

    async def on_event(self, event: events.Event) -> None:
        """Deal with each key, paste and click in full before the next is looked at.

        Textual would hand a burst of keys to whatever had the focus when it began, so a quick `x7⏎` would lose its 7
        to the encounter before the prompt for it had opened.
        """
        if not isinstance(event, events.InputEvent | events.Paste) or event.is_forwarded:
            await super().on_event(event)
        elif self.return_code is None:  # What follows a quit in the same burst is not for the app.
            await self._take(event)

    async def _take(self, event: events.InputEvent | events.Paste) -> None:
        while self.state.background.is_behind:
            await self._end_work(self.state.background.catch_up)
        if isinstance(event, events.Key):
            await self._press(_key_of(event))
        elif isinstance(event, events.Paste):
            await self._paste(plain_text(event.text))
        elif isinstance(event, events.MouseDown | events.MouseUp):
            await self._take_button(event)
        else:
            await super().on_event(event)

    def on_resize(self) -> None:
        self._in_turn(self._fit_size)  # Textual has not taken note of the new size yet.

    async def on_click(self, event: events.Click) -> None:
        """A click that did not come from the terminal, but from Textual's pilot."""
        if self.is_headless:
            await self._click(event)

    def _in_turn(self, work: Callable[..., Awaitable[None]], *arguments: object) -> None:
        """Do something between two keys. After a quit, all that is left to do is for `on_unmount`."""

        async def unless_quitting() -> None:
            if self.return_code is None:
                await work(*arguments)

        self.call_later(unless_quitting)

    async def _show_outside_edits(self) -> None:
        state = self.state
        if state.watcher.changed():
            state.status.clear()
            for dialog in state.dialogs:
                if dialog.on_folder_change:
                    state.status.attempt(dialog.on_folder_change, saves=False)
            await self._reload_and_draw()
            self._dialog_keys.relist()

    async def _warm_up(self) -> None:
        """Do once, after the first frame, what was put off to keep the launch quick."""
        if not self._has_warmed_up:
            self._has_warmed_up = True
            self.state.is_under_way = True
            import_for_play()
            await self._dialog_keys.box()
            for step in (self.state.read_names, self.state.read_encounter, garbage.resume_collecting):
                self._in_turn(self._end_work, step)  # One at a time, so that keys can come between.

    async def _take_button(self, event: events.MouseDown | events.MouseUp) -> None:
        """Make clicks on the panels and the key bar, and leave the text fields to Textual."""
        widget = self._widget_under(event)
        is_ours = isinstance(widget, Panel | KeyBar)
        pressed = self._pressed
        self._pressed = widget if is_ours and isinstance(event, events.MouseDown) else None
        if pressed and isinstance(event, events.MouseUp):
            if widget is pressed and self._clicks.is_meant(event):
                await self._click(event)
        elif not self._pressed:
            await super().on_event(event)

    def _widget_under(self, event: events.MouseEvent) -> Widget | None:
        with suppress(NoWidget):
            widget, _ = self.get_widget_at(*event.screen_offset)
            return widget
        return None

    async def _click(self, event: events.MouseEvent) -> None:
        widget = self._widget_under(event)
        if isinstance(widget, Panel):
            await self._click_panel(widget, event)
        elif isinstance(widget, KeyBar) and (hint := widget.hint_at(event.screen_offset.x)):
            await self._do(hint.run)

    async def _click_panel(self, panel: Panel, event: events.MouseEvent) -> None:
        state = self.state
        if panel not in state.panels.all:
            if state.dialogs.top and panel.point_at(event.screen_offset):
                await self._do(self._dialog_keys.pick_clicked)
        elif not state.dialogs.top:
            before = (state.panels.active, panel.cursor)
            is_on_row = panel.point_at(event.screen_offset)
            state.panels.active = panel
            state.status.clear()
            if is_on_row and before == (panel, panel.cursor):
                command = state.keymap.on(state.screen.name)[OPENS_A_ROW[state.screen.name]]
                await self._do(partial(command.run_or_refuse, state))
            else:
                await self._draw()

    async def _press(self, key: str) -> None:
        state = self.state
        state.is_under_way = True
        dialog = state.dialogs.top
        if not dialog:
            command = state.keymap.command(state.screen.name, "space" if key == " " else key)
            if command:
                await self._do(partial(command.run_or_refuse, state), reload=not command.moves_only)
            elif key in DIGITS and state.screen is state.sheet_screen:
                await self._do(partial(TICK_BOX, state, key))
        elif work := self._dialog_keys.meaning(dialog, key):
            await self._do(work)
        else:
            await self._dialog_keys.edit(dialog, key)
            await self._draw()

    async def _paste(self, pasted: str) -> None:
        if dialog := self.state.dialogs.top:
            await self._dialog_keys.paste(dialog, pasted)
            await self._draw()
        else:
            await self._do(partial(PASTE, self.state, pasted))

    async def _do(self, work: Run, *, reload: bool = True) -> None:
        """Run a command, say what went wrong if anything did, and show the result."""
        state = self.state
        state.status.clear()
        with state.merge_notice.own_change():
            if error := state.status.attempt(work):
                state.fail(error)
        if reload:
            await self._reload_and_draw()
        else:
            await self._draw()

    async def _reload_and_draw(self) -> None:
        self.state.reload()
        await self._draw_all()

    async def _fit_size(self) -> None:
        if self._view.key_bar.is_attached and self.size != self._drawn_size:
            await self._draw_all()

    async def _draw_all(self) -> None:
        self._drawn_size = self.size
        self._view.draw_panels()
        await self._draw()

    async def _draw(self) -> None:
        """Bring the bars, the dialog and the log in line with the state, all in one frame."""
        with self.batch_update():
            await self._update_widgets()
            await asyncio.sleep(0)  # Each widget now tells the screen of its changes.
        self.screen.check_idle()

    async def _update_widgets(self) -> None:
        state = self.state
        dialog = state.dialogs.top
        self._view.draw_bars()
        covered = await self._dialog_keys.show(self._view.log_height + 1)
        self._view.make_room(covered)
        with state.campaign.access.reading_together():
            state.log.reload(is_typing=dialog is not None)
            self._draw_keys()
        self._clicks.showing((state.screen, dialog))

    def _draw_keys(self) -> None:
        state = self.state
        dialog = state.dialogs.top
        self._view.key_bar.show(self._dialog_keys.hints(dialog) if dialog else key_bar(state))
        if are_follow_ups_due(state):
            state.background.put_off(partial(weigh_follow_ups, state), "follow-ups")

    async def _end_work(self, ending: Run) -> None:
        """Show what came of work in the background."""
        if error := self.state.status.attempt(ending, saves=False):
            self.state.fail(error)
        self._dialog_keys.relist()
        await self._draw()


def _key_of(event: events.Key) -> str:
    """A key's name. A character stands for itself, even a joiner, which Textual calls unprintable."""
    character = event.character
    if not character or category(character[0]) == "Cc" or event.key.startswith("alt+"):
        return event.key
    return encodable(character)
