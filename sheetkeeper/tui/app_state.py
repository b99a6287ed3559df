"""The parts of the running app, as a command sees them. Each part owns its own state."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from textual.app import App

from sheetkeeper.errors import EXPECTED
from sheetkeeper.play.session import Session
from sheetkeeper.record import Record
from sheetkeeper.store import folders
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.preferences import Preferences
from sheetkeeper.store.watcher import Watcher
from sheetkeeper.tui.background import Background, Ending
from sheetkeeper.tui.clipboard import Clipboard
from sheetkeeper.tui.dialogs.dialog import Dialog
from sheetkeeper.tui.dialogs.stack import DialogStack
from sheetkeeper.tui.keymap import ENCOUNTER, AppCommand, Keymap
from sheetkeeper.tui.merge_notice import MergeNotice
from sheetkeeper.tui.screens.log_pane import LogPane
from sheetkeeper.tui.screens.screen import Screen
from sheetkeeper.tui.screens.sheet_screen import SheetScreen
from sheetkeeper.tui.status import Status
from sheetkeeper.tui.widgets.panels import Panels

if TYPE_CHECKING:
    from sheetkeeper.play.amending import Offer
    from sheetkeeper.play.combatants import Combatant
    from sheetkeeper.play.results import Result
    from sheetkeeper.tui.screens.encounter_screen import EncounterScreen

# What config.toml calls them.
LAST_SHEET = "last"
WAS_IN_ENCOUNTER = "at_table"


class Attack(Record):
    weapon: object = None  # The identity of a subject.
    target: CharacterRef | None = None


class Recall:
    """What the prompts offer again during this run."""

    def __init__(self) -> None:
        self.dice: list[str] = []
        self.attacks: dict[CharacterRef, Attack] = {}  # Each character's last.
        self.follow_ups: dict[str, str] = {}  # What the last check still allows, for the key bar.
        self.follow_ups_for: object = None  # What that rests on.
        self.offers: Sequence[Offer] = ()  # The amendments that could last be paid for.
        self.offers_for: object = None
        self.names: dict[str, str] = {}  # Everyone's by file, as last read, for the first frame of their list.


class AppState:
    def __init__(
        self,
        app: App[None],
        session: Session,
        commands: Sequence[AppCommand["AppState"]],
        in_turn: Callable[[Ending], object],
    ) -> None:
        """`in_turn` is handed the ending of each piece of work in the background."""
        self.app = app
        self.session = session
        self.campaign = session.campaign
        self.preferences = Preferences(self.campaign.folder)
        self.keymap = Keymap(commands, self.preferences.keys)
        self.status = Status(self.campaign.folder, self.campaign.log.path)
        self.dialogs = DialogStack(self.campaign.drafts, self.status)
        self.background = Background(in_turn)
        self.clipboard = Clipboard()
        self.recall = Recall()
        self.panels = Panels()
        self.log = LogPane(session, self.panels, self.keymap, self.background)
        self.sheet_screen = SheetScreen(session, self.panels, self.keymap, self.background)
        self.screen: Screen = self.sheet_screen
        self.watcher = Watcher(self.campaign)
        self.merge_notice = MergeNotice(self.campaign, self.watcher, self.background)
        self.is_under_way = False  # Whether the launch, which puts off all that it can, is over.
        self.offered_folder: Path | None = None  # Where the app begins by offering to start a campaign.
        self.next_folder: Path | None = None  # The campaign that is to be opened once this app has ended.

    @cached_property
    def encounter_screen(self) -> "EncounterScreen":
        from sheetkeeper.tui.screens.encounter_screen import EncounterScreen  # Kept out of the launch.

        return EncounterScreen(self.session, self.panels, self.keymap, self.background)

    @property
    def is_in_encounter(self) -> bool:
        return self.screen.name == ENCOUNTER

    @property
    def combatants_shown(self) -> "Sequence[Combatant] | None":
        return self.encounter_screen.combatants if self.is_in_encounter else None

    def open(self, ref: CharacterRef | None) -> None:
        """Show a character."""
        if ref != self.sheet_screen.ref:
            self.status.is_unsaved = False
        self.sheet_screen.open(ref)
        self.switch_to(self.sheet_screen)

    def switch_to(self, screen: Screen) -> None:
        if screen is not self.screen:
            self.screen = screen
            screen.start_afresh()
        self.panels.active = self.panels.main

    def keep_place(self) -> None:
        """Note where the next launch is to begin. No key waits for this."""
        ref = self.sheet_screen.ref
        self.preferences.set_here(LAST_SHEET, ref.file if ref else "")
        self.preferences.set_here(WAS_IN_ENCOUNTER, self.is_in_encounter)

    def reload(self) -> None:
        """Read again what the screen shows, and watch those files from now on."""
        lists_folder = any(dialog.on_folder_change for dialog in self.dialogs)
        with self.campaign.access.reading_together():
            files = self.screen.files()
            self.watcher.showing(files, whole_folder=lists_folder or not files)
            self.screen.reload()
            is_one_renamed = self.screen.files() != files
        if is_one_renamed:
            self.reload()

    def read_names(self) -> dict[str, str]:
        from sheetkeeper.play import roster  # Kept out of the launch.

        with suppress(*EXPECTED):
            self.recall.names = roster.names(self.campaign)
        return self.recall.names

    def read_encounter(self) -> None:
        """Work out the combatants before their screen is first shown. That is reused while their files stay so."""
        if not self.is_in_encounter and self.campaign.has_file(folders.ENCOUNTER):
            with self.campaign.access.reading_together():
                self.encounter_screen.reload()

    def ask(self, dialog: Dialog) -> None:
        self.dialogs.open(dialog)

    def saved(self, result: "Result | None", *, undoable: bool = False) -> None:
        """Say what `play` has just done, if it did anything."""
        from sheetkeeper.play.wording import told  # Kept out of the launch.

        if result is not None:
            self.status.say_saved(told(result), f"{self.keymap.key('undo')} undoes" if undoable else "")

    def fail(self, error: str) -> None:
        """Say what went wrong, where the user is looking."""
        if self.dialogs.top:
            self.dialogs.top.error = error
        else:
            self.status.say_failed(error)
