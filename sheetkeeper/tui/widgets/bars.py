"""The single lines above and below the panels."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Size

from sheetkeeper.record import Record
from sheetkeeper.tui.drawing.lines import fitted, spread, text, wrapped
from sheetkeeper.tui.widgets.painted import Painted

MOST_STATUS_LINES = 3
_ALWAYS_SHOWN = 2  # The last hints of the key bar.


class _Bar(Painted[Text], inherit_css=False):
    def segments(self, look: Text, base: Style) -> Iterable[Segment]:
        return self.styled(look, base)


class TitleBar(_Bar, inherit_css=False):
    _left = text()
    _right = text()

    @staticmethod
    def room_beside(right: Text, width: int) -> int:
        """How many cells are left for the left end, with a space at each edge and three between."""
        return width - right.cell_len - 5

    def show(self, left: Text, right: Text) -> None:
        if left != self._left or right != self._right:
            self._left = left
            self._right = right
            self.look_again()

    def looks(self, size: Size) -> list[Text]:
        return [text(" ", spread(self._left, self._right, size.width - 2))]


class StatusLine(_Bar, inherit_css=False):
    """A message, or a hint about the highlighted row. Only a message that matters takes more than one line."""

    _lines: Sequence[Text] = ()

    def show(self, message: Text, *, whole: bool) -> None:
        width = max(4, self.app.size.width - 2)
        lines = wrapped(message, width)[:MOST_STATUS_LINES] if whole else [fitted(message, width)]
        if len(lines) != len(self._lines):
            self.styles.height = len(lines)
        if lines != self._lines:
            self._lines = lines
            self.look_again()

    def looks(self, size: Size) -> list[Text]:
        lines = [text(" ", line) for line in self._lines[: size.height]]
        return lines + [text()] * (size.height - len(lines))


class Hint(Record):
    key: str
    label: str
    run: Callable[[], object]
    is_joined: bool = False  # To the one before, with which it shares its label.

    @property
    def drawn(self) -> Text:
        return _drawn_hint(self.key, self.label, self.is_joined)


class KeyBar(_Bar, inherit_css=False):
    """As many hints as fit, and always the last two. Each can be clicked."""

    _hints: Sequence[Hint] = ()

    def show(self, hints: Sequence[Hint]) -> None:
        looks_the_same = _wording(hints) == _wording(self._hints)
        self._hints = hints
        if not looks_the_same:
            self.look_again()

    def looks(self, size: Size) -> list[Text]:
        return [text(*(hint.drawn for hint in self._fitting()))]

    def hint_at(self, x: int) -> Hint | None:
        end = 0
        for hint in self._fitting():
            end += hint.drawn.cell_len
            if x < end:
                return hint
        return None

    def _fitting(self) -> list[Hint]:
        hints = list(self._hints)
        width = sum(hint.drawn.cell_len for hint in hints)
        room = self.size.width + 1  # The last hint ends in a space.
        while len(hints) > _ALWAYS_SHOWN and width > room:
            width -= hints.pop(-_ALWAYS_SHOWN - 1).drawn.cell_len
        return hints


@lru_cache
def _drawn_hint(key: str, label: str, is_joined: bool) -> Text:
    gap = "" if is_joined else " "
    return text(gap, (key, "head"), f" {label} " if label else "")


def _wording(hints: Sequence[Hint]) -> list[tuple[str, str]]:
    return [(hint.key, hint.label) for hint in hints]
