"""The Textual app: it lays out the desk, takes events one at a time, and watches the files."""

import gc
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from unicodedata import category

from textual import events
from textual.app import App, ComposeResult

from sheetkeeper.errors import EXPECTED
from sheetkeeper.play.session import Session
from sheetkeeper.tui.actions import ACTIONS, KEY_BAR, MOVES
from sheetkeeper.tui.bars import Hint, KeyBar
from sheetkeeper.tui.desk import Desk
from sheetkeeper.tui.flows import characters, editing
from sheetkeeper.tui.look import THEMES, styles, text
from sheetkeeper.tui.painter import Painter
from sheetkeeper.tui.panel import Panel
from sheetkeeper.tui.prompter import Prompter

POLL_SECONDS = 0.25


class Sheetkeeper(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    TITLE = "sheetkeeper"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, session: Session, file: str | None = None) -> None:
        super().__init__()
        self.desk = Desk(self, session, ACTIONS)
        self.desk.after_work = self._redraw_dialog
        self._painter = Painter(self.desk)
        self._prompter = Prompter(self.desk)
        self._first_file = file
        for theme in THEMES.values():
            self.register_theme(theme)
        self.theme = self.desk.memory.choice("theme", list(THEMES))
        self.console.push_theme(styles(THEMES[self.theme]))

    def compose(self) -> ComposeResult:
        desk, painter = self.desk, self._painter
        yield painter.title
        yield painter.top
        yield from (desk.log, painter.status, painter.keys)

    async def on_mount(self) -> None:
        await self._do(partial(characters.start, self.desk, self._first_file))
        self.set_interval(POLL_SECONDS, partial(self.call_later, self.poll))  # In turn with the keys.

    async def poll(self) -> None:
        desk = self.desk
        if not gc.isenabled():  # Start-up is over; see `cli.main`.
            gc.freeze()
            gc.enable()
            await self._prompter.box()
        if desk.view.watch.changed():
            desk.message = text()
            for reread in [dialog.reread for dialog in desk.dialogs if dialog.reread]:
                desk.attempt(reread)
            await self._settle()
            self._prompter.relist()
        self._painter.log.update()
        with suppress(*EXPECTED):
            desk.keep_drafts()
            desk.view.back_up()

    async def on_event(self, event: events.Event) -> None:
        """Each key is dealt with in full before the next is looked at.

        Textual would hand a burst of keys to whatever had the focus when it began, so a quick `x7⏎` would lose its 7
        to the table before the prompt for it had opened.
        """
        if isinstance(event, events.Key) and not event.is_forwarded:
            for key in self._keys_in(event):
                await self._press(key)
        elif isinstance(event, events.Paste) and not event.is_forwarded:
            await self._paste(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        else:
            await super().on_event(event)

    async def on_resize(self) -> None:
        if self._painter.keys.is_attached:
            await self._settle()

    async def on_panel_clicked(self, clicked: Panel.Clicked) -> None:
        desk = self.desk
        if clicked.panel in (desk.main, desk.side, desk.log):
            if not desk.dialogs:
                desk.active = clicked.panel
                action = desk.keymap.actions["visit" if desk.view.at_table else "edit"]
                await self._do(partial(action.run, desk) if clicked.again else lambda: None)
        elif clicked.again and desk.dialog:
            await self._do(self._prompter.submit)

    async def on_key_bar_clicked(self, clicked: KeyBar.Clicked) -> None:
        await self._do(clicked.hint.run)

    def _keys_in(self, event: events.Key) -> list[str]:
        """A character stands for itself, be it a joiner or a no-break space, which Textual calls unprintable."""
        character = event.character if event.character and category(event.character[0]) != "Cc" else None
        if event.key.startswith("alt+") and not self.desk.keymap.action(self.desk.place, event.key):
            # This is also how a terminal sends escape and a quick key after it.
            in_prose = self.desk.dialog and self.desk.dialog.prose
            return ["escape", character] if character and not in_prose else [event.key]
        return [character if character and not event.key.startswith("alt+") else event.key]

    async def _press(self, key: str) -> None:
        desk = self.desk
        if desk.dialog:
            if work := self._prompter.meaning(key):
                await self._do(work)
            else:
                await self._prompter.edit(key)
                await self._settle(files=False)
        elif action := desk.keymap.action(desk.place, "space" if key == " " else key):
            await self._do(partial(action.run, desk), files=action not in MOVES)

    async def _paste(self, pasted: str) -> None:
        if self.desk.dialog:
            await self._prompter.paste(pasted)
            await self._settle(files=False)
        else:
            await self._do(partial(editing.paste, self.desk, pasted))

    async def _do(self, work: Callable[[], object], *, files: bool = True) -> None:
        desk, theme = self.desk, self.theme
        desk.message = text()
        if error := desk.attempt(work):
            desk.fail(error)
        if self.theme != theme:
            self.console.pop_theme()
            self.console.push_theme(styles(THEMES[self.theme]))
        await self._settle(files=files)

    async def _settle(self, *, files: bool = True) -> None:
        """Bring the screen in line with the desk and, if they may have changed, with the files."""
        if files:
            self._painter.panels()
        self._painter.log.update()
        self._painter.bars()
        self._painter.make_room(await self._prompter.show(self._painter.log_height + 1))
        self._painter.keys.show(self._prompter.hints() if self.desk.dialog else self._hints())

    async def _redraw_dialog(self) -> None:
        self._prompter.relist()
        await self._settle(files=False)

    def _hints(self) -> list[Hint]:
        desk, hints = self.desk, []
        for name, label in KEY_BAR[desk.place].items():
            key, run = desk.keymap.key(name), partial(desk.keymap.actions[name].run, desk)
            hints.append(Hint(key.replace("enter", "↵"), desk.action_label(0) if name == "first" else label, run))
        return [hint for hint in hints if hint.label or hint.key == desk.keymap.key("more")]
