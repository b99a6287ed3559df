"""The dialog for text that may run to many lines. A short one starts on one line, and grows when it must."""

from sheetkeeper.tui.dialogs.dialog import LONGEST_PASTED_LINE, DialogKey
from sheetkeeper.tui.dialogs.prompt import DraftPrompt

LONGEST_LINE = 70


class ProseEditor(DraftPrompt):
    def fit(self, *, is_usually_long: bool) -> None:
        """Start with the room that the text needs."""
        if is_usually_long or "\n" in self.answer or len(self.answer) > LONGEST_LINE:
            self.grow()
        else:
            self.keys["tab"] = DialogKey("More room", self.grow)

    def takes_lines(self, pasted: str) -> bool:
        return self.is_roomy or "\n" in pasted.strip() or len(pasted) > LONGEST_PASTED_LINE

    def grow(self) -> None:
        self.is_roomy = True
        self.keys.pop("tab", None)
