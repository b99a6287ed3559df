"""The one-line text field."""

from rich.highlighter import Highlighter
from rich.text import Text
from textual.widgets import Input

from sheetkeeper.words import one_line

_STRIDE = 32


class _Visible(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = one_line(text.plain)


class LineInput(Input):
    def __init__(self) -> None:
        super().__init__(highlighter=_Visible(), select_on_focus=False, compact=True)
        self.cursor_blink = False

    @property
    def content_width(self) -> int:
        """In strides, because each change of it lays out the whole screen again, which would triple a key's echo."""
        return (super().content_width // _STRIDE + 1) * _STRIDE

    @property
    def typed(self) -> str:
        return self.value

    def load(self, text: str, *, selected: bool) -> None:
        self.value = text
        self.cursor_position = len(text)
        if selected:
            self.select_all()

    def type_in(self, text: str) -> None:
        self.replace(text, *self.selection)
