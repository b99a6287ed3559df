"""The roomy text area. It is slow to import, so the app does that only when prose is edited."""

from rich.text import Text
from textual.widgets import TextArea

from sheetkeeper.words import clean


class ProseInput(TextArea):
    def __init__(self) -> None:
        super().__init__(soft_wrap=True, compact=True, highlight_cursor_line=False)
        self.cursor_blink = False
        self._loaded = ("", "")

    @property
    def typed(self) -> str:
        """The area evens out odd line breaks, which must not count as an edit."""
        given, held = self._loaded
        return given if self.text == held else self.text

    def load(self, text: str, *, selected: bool) -> None:
        self.load_text(text)
        self._loaded = text, self.text
        self.move_cursor(self.document.end)

    def type_in(self, text: str) -> None:
        self.replace(text, *self.selection, maintain_selection_offset=False)

    def on_resize(self) -> None:
        self.call_after_refresh(self.scroll_cursor_visible)

    def get_line(self, line_index: int) -> Text:
        line = self.document.get_line(line_index)
        return Text("\t".join(map(clean, line.split("\t"))), end="", no_wrap=True)
