"""The Textual app: it takes events one at a time, and watches the files."""

from contextlib import suppress
from functools import partial
from unicodedata import category

from textual import events
from textual.app import App, ComposeResult

from sheetkeeper import garbage
from sheetkeeper.errors import EXPECTED
from sheetkeeper.play.session import Session
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.tui.app_state import AppState
from sheetkeeper.tui.commands import starting
from sheetkeeper.tui.commands.all_commands import COMMANDS, OPENS_A_ROW, PASTE, key_bar
from sheetkeeper.tui.commands.deferred import import_all
from sheetkeeper.tui.dialog_keys import DialogKeys
from sheetkeeper.tui.dialogs.dialog import Run
from sheetkeeper.tui.drawing.theme import THEMES, styles
from sheetkeeper.tui.main_view import MainView
from sheetkeeper.tui.widgets.bars import KeyBar
from sheetkeeper.tui.widgets.panel import Panel

POLL_SECONDS = 0.25


class Sheetkeeper(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "sheetkeeper"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, session: Session, first: CharacterRef | None = None) -> None:
        super().__init__()
        self.state = AppState(self, session, COMMANDS, self._redraw_after_work)
        self._view = MainView(self.state)
        self._dialog_keys = DialogKeys(self.state)
        self._first = first
        self._has_warmed_up = False
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = self.state.preferences.choice("theme", list(THEMES))
        self.console.push_theme(styles(THEMES[self.theme]))

    def compose(self) -> ComposeResult:
        return self._view.widgets()

    async def on_mount(self) -> None:
        await self._do(partial(starting.start, self.state, self._first))
        self.set_interval(POLL_SECONDS, partial(self.call_later, self.poll))  # In turn with the keys.

    async def poll(self) -> None:
        """Notice what other programs have changed, and keep safe what is on the screen."""
        state = self.state
        await self._warm_up()
        state.sheet_screen.back_up()
        if state.watcher.files_came_or_went():
            state.session.follow_renames()
        if state.watcher.changed():
            state.status.clear()
            for dialog in state.dialogs:
                if dialog.on_folder_change:
                    state.status.attempt(dialog.on_folder_change)
            await self._reload_and_draw()
            self._dialog_keys.relist()
        state.log.reload(is_typing=state.dialogs.top is not None)
        with suppress(*EXPECTED):
            state.dialogs.keep_drafts()

    async def on_event(self, event: events.Event) -> None:
        """Deal with each key in full before the next is looked at.

        Textual would hand a burst of keys to whatever had the focus when it began, so a quick `x7⏎` would lose its 7
        to the encounter before the prompt for it had opened.
        """
        if isinstance(event, events.Key) and not event.is_forwarded:
            for key in self._keys_in(event):
                await self._press(key)
        elif isinstance(event, events.Paste) and not event.is_forwarded:
            await self._paste(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        else:
            await super().on_event(event)

    async def on_resize(self) -> None:
        if self._view.key_bar.is_attached:
            self._view.draw_panels()
            await self._draw()

    async def on_panel_clicked(self, clicked: Panel.Clicked) -> None:
        state = self.state
        if clicked.panel not in state.panels.all:
            if clicked.on_row:
                await self._do(self._dialog_keys.pick_clicked)
        elif not state.dialogs.top:
            state.panels.active = clicked.panel
            state.status.clear()
            if clicked.again:
                await self._do(partial(OPENS_A_ROW[state.screen.name], state))
            else:
                await self._draw()

    async def on_key_bar_clicked(self, clicked: KeyBar.Clicked) -> None:
        await self._do(clicked.hint.run)

    async def _warm_up(self) -> None:
        """Do once, after the first frame, what was put off to keep the launch quick."""
        if not self._has_warmed_up:
            self._has_warmed_up = True
            import_all()
            garbage.resume_collecting()
            await self._dialog_keys.box()

    def _keys_in(self, event: events.Key) -> list[str]:
        """The keys that an event stands for."""
        # A character stands for itself, be it a joiner or a no-break space, which Textual calls unprintable.
        character = event.character
        if not character or category(character[0]) == "Cc":
            return [event.key]
        if not event.key.startswith("alt+"):
            return [character]
        # This is also how a terminal sends escape and a quick key after it.
        dialog = self.state.dialogs.top
        is_bound = self.state.keymap.command(self.state.screen.name, event.key)
        if is_bound or (dialog and dialog.is_roomy):
            return [event.key]
        return ["escape", character]

    async def _press(self, key: str) -> None:
        state = self.state
        dialog = state.dialogs.top
        if not dialog:
            command = state.keymap.command(state.screen.name, "space" if key == " " else key)
            if command:
                await self._do(partial(command.run, state), reload=not command.moves_only)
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
        theme = self.theme
        state.status.clear()
        if error := state.status.attempt(work):
            state.fail(error)
        if self.theme != theme:
            self.console.pop_theme()
            self.console.push_theme(styles(THEMES[self.theme]))
        if reload:
            await self._reload_and_draw()
        else:
            await self._draw()

    async def _reload_and_draw(self) -> None:
        self.state.reload()
        self._view.draw_panels()
        await self._draw()

    async def _draw(self) -> None:
        """Bring the bars, the dialog and the log in line with the state."""
        state = self.state
        dialog = state.dialogs.top
        self._view.draw_bars()
        covered = await self._dialog_keys.show(self._view.log_height + 1)
        self._view.make_room(covered)
        self._view.key_bar.show(self._dialog_keys.hints(dialog) if dialog else key_bar(state))
        state.log.reload(is_typing=dialog is not None)

    async def _redraw_after_work(self) -> None:
        self._dialog_keys.relist()
        await self._draw()
