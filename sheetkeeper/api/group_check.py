"""A check that several characters made at once, for bots and scripts."""

from sheetkeeper.api.character import RolledCheck
from sheetkeeper.api.refusals import refusing
from sheetkeeper.export.forums import FORUMS
from sheetkeeper.export.roll_line import roll_block
from sheetkeeper.play import (
    roll_notes,
)
from sheetkeeper.play.results import GroupChecked
from sheetkeeper.play.session import Session
from sheetkeeper.words import choose


class GroupCheck(list[RolledCheck]):
    """The checks that several characters made at once, in the order in which they were named."""

    def __init__(self, session: Session, checked: GroupChecked) -> None:
        super().__init__(RolledCheck(session, each.entry) for each in checked.checks)
        self._session = session
        self.passed_over = list(checked.passed_over)  # Each has a `name` and a `reason`.

    @refusing
    def note(self, text: str) -> None:
        """Give them all one note, in place of any that they have."""
        noted = roll_notes.set_note(self._session, [check.entry for check in self], text)
        for check, entry in zip(self, noted.entries, strict=True):
            check.entry = entry

    @refusing
    def block(self, format: str = "text") -> str:
        """The results as one post, in a format that `check --format` takes."""
        return roll_block([check.entry for check in self], choose(format, FORUMS, "format"))
