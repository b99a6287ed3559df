"""All that is on the screen, and the few things that a flow can do with it: ask, say, and open a sheet."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from rich.text import Text
from textual.app import App
from textual.worker import get_current_worker

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.errors import EXPECTED, Refusal, explain
from sheetkeeper.play.fight import Seat
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import Sheet
from sheetkeeper.store.encounter import Ref
from sheetkeeper.store.log import LogEntry
from sheetkeeper.tui.dialog import Dialog
from sheetkeeper.tui.keys import Action, Keymap
from sheetkeeper.tui.look import text
from sheetkeeper.tui.memory import Memory
from sheetkeeper.tui.panel import Panel
from sheetkeeper.tui.sheet_rows import Spot, anchor
from sheetkeeper.tui.view import View

T = TypeVar("T")
ECHO_SECONDS = 0.03


class Desk:
    def __init__(self, app: App[None], session: Session, actions: Sequence[Action]) -> None:
        self.app = app
        self.session = session
        self.campaign = session.campaign
        self.view = View(session)
        self.memory = Memory(self.campaign)
        self.keymap = Keymap(actions, self.memory.keys)
        self.main = Panel("main")  # The sheet editor, or the table.
        self.side = Panel("side")
        self.log = Panel("log", upward=True)
        self.active = self.main
        self.dialogs: list[Dialog] = []
        self.message = text()
        self.unsaved = False
        self.log_filter = ""
        self.typed_dice: list[str] = []
        self.last_checks: dict[Ref, tuple[str, str]] = {}  # Each character's last weapon and target.
        self.goto: Hashable = None  # The key of the row to put the cursor on, once it is there.
        self.after_work: Callable[[], object] = lambda: None
        self._one_at_a_time: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    @property
    def place(self) -> str:
        return "table" if self.view.at_table else "sheet"

    @property
    def dialog(self) -> Dialog | None:
        return self.dialogs[-1] if self.dialogs else None

    @property
    def spot(self) -> Spot | None:
        item = self.active.item
        return item if isinstance(item, Spot) else None

    @property
    def entry(self) -> LogEntry | None:
        """The highlighted entry of the log, if the cursor is there."""
        item = self.active.item
        return item if isinstance(item, LogEntry) else None

    def seat(self) -> Seat:
        item = self.main.item
        if not isinstance(item, Seat):
            raise Refusal(f"nobody is at the table yet; {self.keymap.key('join')} adds someone")
        return item

    def seats(self) -> list[Seat]:
        """Those who are marked, or else the highlighted one."""
        return [seat for seat in self.view.seats if seat.combatant.ref in self.view.marked] or [self.seat()]

    def sheet(self) -> Sheet:
        """The character that keys act on."""
        if self.view.at_table:
            return self.seat().needed_sheet()
        if not self.view.sheet:
            raise Refusal(self.view.problem or f"no character is open; {self.keymap.key('characters')} lists them")
        return self.view.sheet

    def sheet_if_any(self) -> Sheet | None:
        try:
            return self.sheet()
        except Refusal:
            return None

    def open(self, file: str | None) -> None:
        self.view.open(file)
        self.active = self.main
        self.memory.set_here("last", file or "")
        self.memory.set_here("at_table", False)

    def ask(self, dialog: Dialog) -> None:
        self.dialogs.append(dialog)

    def say(self, message: str | Text, style: str = "") -> None:
        self.message = message if isinstance(message, Text) else text((_sentence(message), style))

    def saved(self, what: str, *, undoable: bool = False) -> None:
        """Say what `play` has just done, if it did anything."""
        if what:
            self.unsaved = False
            self.say(text(("✓ ", "good"), what, (f" · {self.keymap.key('undo')} undoes" * undoable, "faint")))

    def fail(self, error: str) -> None:
        """Where the user is looking."""
        if self.dialog:
            self.dialog.error = error
        else:
            self.say(f"✗ {_sentence(error)}", "bad")

    def action_label(self, number: int) -> str:
        """The name of one of the current game's actions, if it has that many."""
        sheet = self.sheet_if_any()
        rules = list(sheet.character.system.actions.values()) if sheet else []
        return rules[number].label if number < len(rules) else ""

    def attempt(self, work: Callable[[], object]) -> str:
        """Returns what went wrong, if anything."""
        try:
            work()
        except EXPECTED as error:
            if not isinstance(error, OSError):
                return explain(error).replace(f"{self.campaign.folder}/", "").replace("\n", " · ")
            self.unsaved = True
            return f"NOT SAVED: {error.strerror or error}" + (f" ({error.filename})" if error.filename else "")
        return ""

    def later(self, work: Callable[[], T], then: Callable[[T], object], group: str) -> None:
        """Do slow work off the keys' thread. Newer work of the same group takes the place of older."""

        def run() -> None:
            worker = get_current_worker()
            time.sleep(ECHO_SECONDS)  # Let the key that caused this be drawn first, and the next one arrive.
            with self._one_at_a_time[group]:
                if worker.is_cancelled:
                    return
                result = work()
            self.app.call_later(lambda: None if worker.is_cancelled else finish(result))

        def finish(result: T) -> object:
            then(result)
            return self.after_work()

        self.app.run_worker(run, group=group, exclusive=True, thread=True)

    def draft_name(self, sheet: Sheet, path: KeyPath) -> str:
        return " › ".join(map(str, (sheet.ref.file, *anchor(sheet.character, path))))

    def keep_drafts(self) -> None:
        for dialog in self.dialogs:
            if dialog.draft:
                self.memory.keep_draft(dialog.draft, dialog.text if dialog.text != dialog.saved else None)


def _sentence(message: str) -> str:
    """A file's name keeps its case."""
    return message if "." in message.partition(" ")[0] else message[:1].upper() + message[1:]
