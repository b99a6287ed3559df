"""One user's work in a campaign: their history, and the files that were renamed meanwhile."""

from contextlib import AbstractContextManager, suppress
from typing import TYPE_CHECKING

from sheetkeeper.errors import EXPECTED
from sheetkeeper.play import renames
from sheetkeeper.play.rolls import ClockAndDice
from sheetkeeper.store.campaign import CampaignFolder, Missing, Sheet
from sheetkeeper.store.character_ref import CharacterRef

if TYPE_CHECKING:
    from sheetkeeper.play.results import Result
    from sheetkeeper.play.transaction import Transaction
    from sheetkeeper.play.undo_history import UndoHistory


class Session:
    def __init__(self, campaign: CampaignFolder, clock: ClockAndDice | None = None) -> None:
        self.campaign = campaign
        self.clock = clock or ClockAndDice(campaign.log)
        self._history: UndoHistory | None = None
        self._moved: dict[str, str] = {}  # The present name of each file that was renamed during this session.
        self._log_read_to = 0
        with suppress(OSError):
            self._log_read_to = campaign.log.size()
        self.follow_renames()

    @property
    def history(self) -> "UndoHistory":
        from sheetkeeper.play.undo_history import UndoHistory  # Looking and rolling need none of the code that saves.

        if not self._history:
            self._history = UndoHistory(self.campaign, self.clock, self)
        return self._history

    def transaction(self, result: "Result | None" = None) -> AbstractContextManager["Transaction"]:
        return self.history.transaction(result)

    def undo(self) -> "Result":
        return self.history.undo()

    def redo(self) -> "Result":
        return self.history.redo()

    def sheet(self, ref: CharacterRef) -> Sheet:
        """A character as it is now, even if its file has been renamed since `ref` was taken."""
        try:
            return self.campaign.sheet(ref)
        except Missing:
            self.follow_renames()
            return self.campaign.sheet(self.followed(ref))

    def followed(self, ref: CharacterRef) -> CharacterRef:
        """A reference under the name that its file has now."""
        if ref.file not in self._moved or self.campaign.has_file(ref.file):
            return ref
        return ref._replace(file=self._moved[ref.file])

    def renamed_to(self, file: str) -> str | None:
        """The name that a file has been given during this session, if any."""
        return self._moved.get(file)

    def follow_renames(self) -> None:
        """Catch up with sheets' files that were renamed, whichever program noticed that first."""
        with suppress(*EXPECTED):  # In a folder that cannot be written to, a renamed file is a missing one.
            renames.record(self.campaign, self.clock)
            size = self.campaign.log.size()
            if size > self._log_read_to:
                for entry in self.campaign.log.renames_since(self._log_read_to):
                    self._follow(entry.renamed_from, entry.sheet)
            self._log_read_to = size

    def _follow(self, old: str, new: str) -> None:
        self._moved = {file: new if now == old else now for file, now in self._moved.items()}
        self._moved[old] = new
        self.campaign.drafts.read()
        if self._history:
            self._history.follow(old, new)
