"""The roomy text area. It is slow to import, so the app does that only when prose is edited."""

from collections.abc import Hashable
from typing import ClassVar

from rich.text import Text
from textual.binding import BindingType
from textual.cache import LRUCache
from textual.geometry import Offset
from textual.strip import Strip
from textual.widgets import TextArea

from sheetkeeper.words import clean


class ProseInput(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [*TextArea.BINDINGS, ("ctrl+home", "to_start"), ("ctrl+end", "to_end")]

    def __init__(self) -> None:
        super().__init__(soft_wrap=True, compact=True, highlight_cursor_line=False)
        self.cursor_blink = False
        self._loaded = ("", "")
        self._settled: LRUCache[Hashable, Strip] = LRUCache(512)

    @property
    def typed(self) -> str:
        """The area evens out odd line breaks, which must not count as an edit."""
        given, held = self._loaded
        return given if (now := self.text) == held else now

    def load(self, text: str, *, selected: bool) -> None:
        self.load_text(text)
        self._loaded = text, self.text
        self.action_to_end()

    def action_to_start(self) -> None:
        self.move_cursor(self.document.start)

    def action_to_end(self) -> None:
        self.move_cursor(self.document.end)

    def type_in(self, text: str) -> None:
        self.replace(text, *self.selection, maintain_selection_offset=False)

    def on_resize(self) -> None:
        self.call_after_refresh(self.scroll_cursor_visible)

    def render_line(self, y: int) -> Strip:
        """Textual draws every line again for each key; only the paragraph with the cursor needs that."""
        down = self.scroll_offset.y + y
        if down >= self.virtual_size.height:
            return Strip.blank(self.size.width, self.rich_style)
        paragraph, start = self.wrapped_document.offset_to_location(Offset(0, down))
        if paragraph == self.cursor_location[0] or not self.selection.is_empty:
            return super().render_line(y)
        breaks = tuple(self.wrapped_document.get_offsets(paragraph))
        key = (self.document.get_line(paragraph), start, breaks, self.size.width, self.app.theme)
        if key not in self._settled:
            self._settled[key] = super().render_line(y)
        return self._settled[key]

    def get_line(self, line_index: int) -> Text:
        line = self.document.get_line(line_index)
        return Text("\t".join(map(clean, line.split("\t"))), end="", no_wrap=True)
