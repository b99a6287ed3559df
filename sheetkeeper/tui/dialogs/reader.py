"""A dialog that only shows something."""

from collections.abc import Sequence

from sheetkeeper.tui.dialogs.dialog import FULL_HEIGHT, Dialog
from sheetkeeper.tui.drawing.row import Row


class Reader(Dialog):
    escape_label = "Close"

    def __init__(self, title: str, rows: Sequence[Row], lines: int = FULL_HEIGHT) -> None:
        super().__init__(title, text=None)
        self.lines = lines
        self._rows = rows

    def rows(self) -> Sequence[Row]:
        return self._rows
