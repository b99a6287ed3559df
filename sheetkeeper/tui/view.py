"""What the app is looking at: one sheet or the table, as last read."""

from collections.abc import Hashable
from contextlib import suppress

from sheetkeeper.errors import EXPECTED, explain
from sheetkeeper.play import fight, restoring
from sheetkeeper.play.lookup import name_in
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import Missing, Sheet
from sheetkeeper.store.encounter import Ref
from sheetkeeper.store.toml.document import FileError
from sheetkeeper.store.watcher import Watch, identity


class View:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.campaign = session.campaign
        self.watch = Watch(self.campaign)
        self.file: str | None = None
        self.at_table = False
        # While a file is empty, missing or broken, these keep its last good state, and `trouble` says what is wrong.
        self.sheet: Sheet | None = None
        self.seats: list[fight.Seat] = []
        self.round = 1
        self.trouble: Exception | None = None
        self.unfolded: set[Hashable] = set()
        self.marked: set[Ref] = set()
        self.just_renamed = False
        self._identity: object = None
        self._backed_up: object = None
        self._old_names: set[str] = set()

    @property
    def problem(self) -> str:
        return (
            self.trouble.brief if isinstance(self.trouble, FileError) else explain(self.trouble) if self.trouble else ""
        )

    @property
    def file_error(self) -> FileError | None:
        """The first thing to mend in an editor."""
        if isinstance(self.trouble, FileError):
            return self.trouble
        if self.at_table:
            return next((seat.sheet.rules_error for seat in self.seats if seat.sheet and seat.sheet.rules_error), None)
        return (self.sheet.error or self.sheet.rules_error) if self.sheet else None

    def next_to_act(self, after: int) -> Ref | None:
        """The first past that place, going round, who has not acted and is able to."""
        for seat in [*self.seats[after + 1 :], *self.seats[: max(0, after)]]:
            if not seat.combatant.acted and seat.sheet and not seat.sheet.character.is_out:
                return seat.combatant.ref
        return None

    def open(self, file: str | None) -> None:
        if file != self.file:
            self.file, self.sheet, self._identity = file, None, None
            self.unfolded.clear()
            self._old_names.clear()
        self.at_table = False

    def back_up(self) -> None:
        """So that what was on the screen can be had back, whoever wrote it."""
        if self.sheet and self.sheet.document is not self._backed_up:
            self._backed_up = self.sheet.document
            restoring.keep_seen(self.campaign, self.sheet)

    def names(self) -> dict[str, str]:
        """Every character's name by its file, in the order of the names."""
        named = [(file, name_in(self.campaign, file)) for file in self.campaign.sheet_files()]
        return dict(sorted(((file, name) for file, name in named if name), key=lambda pair: pair[1].casefold()))

    def followed(self, seen: Sheet) -> Sheet:
        """A sheet as it was seen, under the name that its file has now."""
        now = self.sheet if seen.ref.file in self._old_names else None
        return now._replace(character=seen.character) if now else seen

    def read(self, *, whole_folder: bool = False) -> None:
        self.trouble, self.just_renamed = None, False
        try:
            if self.at_table:
                self._read_table(whole_folder)
            else:
                self._read_sheet(whole_folder)
        except EXPECTED as error:
            self.trouble = error

    def _read_table(self, whole_folder: bool) -> None:
        files: list[str] = []
        with suppress(FileError):
            files = [combatant.ref.file for combatant in self.campaign.encounter().combatants]
        self.watch.showing(files, everything=whole_folder)
        self.seats, self.round = fight.seats(self.campaign), self.campaign.encounter().round
        self.marked &= {seat.combatant.ref for seat in self.seats}

    def _read_sheet(self, whole_folder: bool) -> None:
        self.watch.showing([self.file] if self.file else [], everything=whole_folder or not self.file)
        if not self.file:
            return
        folder = self.campaign.folder
        try:
            self.sheet = self.campaign.sheet(Ref(self.file))
        except Missing:
            same = (file for file in self.campaign.sheet_files() if identity(folder / file) == self._identity)
            if not self._identity or not (renamed := next(same, None)) or renamed == self.file:
                raise
            self.session.renamed(folder / self.file, folder / renamed)
            self._old_names.add(self.file)
            self.file, self.just_renamed = renamed, True
            self._read_sheet(whole_folder)
        self._identity = identity(folder / self.file)
