"""The single lines above and below the panels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from sheetkeeper.tui.look import fitted, spread, text, wrapped
from sheetkeeper.tui.panel import strip

MOST_STATUS_LINES = 3


class TitleBar(Widget):
    _ends = (text(), text())

    def show(self, left: Text, right: Text) -> None:
        if (left, right) != self._ends:
            self._ends = left, right
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return strip(self, text(" ", spread(*self._ends, self.size.width - 2)))


class StatusLine(Widget):
    """A message, or a hint about the highlighted row. Only a message that matters takes more than one line."""

    _lines: Sequence[Text] = ()

    def show(self, message: Text, *, whole: bool) -> None:
        width = max(4, self.app.size.width - 2)
        lines = wrapped(message, width)[:MOST_STATUS_LINES] if whole else [fitted(message, width)]
        if len(lines) != len(self._lines):
            self.styles.height = len(lines)
        if lines != self._lines:
            self._lines = lines
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return strip(self, text(" ", *self._lines[y : y + 1]))


class Hint(NamedTuple):
    key: str
    label: str
    run: Callable[[], object]


class KeyBar(Widget):
    """As many hints as fit, and always the last two. Each can be clicked."""

    class Clicked(Message):
        def __init__(self, hint: Hint) -> None:
            super().__init__()
            self.hint = hint

    _hints: Sequence[Hint] = ()

    def show(self, hints: Sequence[Hint]) -> None:
        changed = [hint[:2] for hint in hints] != [hint[:2] for hint in self._hints]
        self._hints = hints
        if changed:
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return strip(self, text(*(drawn for _, drawn in self._fitting())))

    def on_click(self, event: events.Click) -> None:
        end = 0
        for hint, drawn in self._fitting():
            if event.x < (end := end + drawn.cell_len):
                self.post_message(self.Clicked(hint))
                return

    def _fitting(self) -> list[tuple[Hint, Text]]:
        drawn = [(hint, text(" ", (hint.key, "head"), f" {hint.label} " if hint.label else "")) for hint in self._hints]
        while len(drawn) > 2 and sum(each.cell_len for _, each in drawn) > self.size.width + 1:
            del drawn[-3]
        return drawn
