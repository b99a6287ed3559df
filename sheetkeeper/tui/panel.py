"""A list drawn line by line. Launch time goes with the number of widgets, so nearly everything is one of these."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from sheetkeeper.tui.look import fitted, text

Draw = Callable[[int], Sequence[Text]]


class Row(NamedTuple):
    draw: Draw  # Called with the width, and only when the row comes into view.
    item: Any = None  # What the row stands for. The cursor passes over rows without one.
    key: Hashable = None  # By which the cursor finds the row again among new ones.


def line(*lines: Text) -> Row:
    return Row(lambda width: lines)


def strip(widget: Widget, content: Text, style: Style | None = None) -> Strip:
    base = widget.rich_style + style
    return Strip(content.render(widget.app.console)).adjust_cell_length(widget.size.width).apply_style(base)


class Panel(Widget):
    """Rows with a cursor. They are taken from their iterator only as far as they are looked at."""

    class Clicked(Message):
        def __init__(self, panel: "Panel", again: bool) -> None:
            super().__init__()
            self.panel = panel
            self.again = again  # On the row that the cursor was on already.

    def __init__(self, id: str, *, upward: bool = False) -> None:
        """An `upward` panel has its first row at the bottom."""
        super().__init__(id=id)
        self.cursor = -1
        self._upward = upward
        self._active = False
        self._title = ""
        self._more = ""  # Which ways there are more rows.
        self._heading: Draw = lambda width: []
        self._rows: list[Row] = []
        self._rest: Iterator[Row] = iter(())
        self._drawn: dict[int, Sequence[Text]] = {}
        self._width = 0
        self._top = 0
        self._follow = True
        self._stale = False
        self._seen: list[tuple[Text, str, bool]] = []
        self._lines: list[tuple[int, int, Text]] | None = None  # Row, line within it, and content.

    @property
    def item(self) -> Any:
        return self._rows[self.cursor].item if 0 <= self.cursor < len(self._rows) else None

    @property
    def key(self) -> Hashable:
        return self._rows[self.cursor].key if self.item is not None else None

    def show(self, rows: Iterable[Row], heading: Draw | None = None, *, keep: bool = True) -> None:
        key, index = (self.key, self.cursor) if keep else (None, 0)
        self._rest = iter(rows)
        self._rows = list(self._rest) if isinstance(rows, list) else []
        self._heading = heading or (lambda width: [])
        self._drawn = {}
        self._top = self._top if keep else 0
        self._load(index + 50)
        if key is None or not self.select(key):
            self._place(min(max(0, index), len(self._rows) - 1), 1)
        self._repaint()

    def entitle(self, title: str) -> None:
        if title != self._title:  # Setting it repaints the whole panel.
            self._title, self.border_title = title, text(title)

    def select(self, key: Hashable) -> bool:
        index = next((index for index, row in enumerate(self._rows) if row.key == key), None)
        if index is not None:
            self._place(index, 1)
        return index is not None

    def activate(self, active: bool) -> None:
        if active != self._active:
            self._active = active
            self.set_class(active, "active")
            self._repaint()

    def move(self, rows: int) -> None:
        """Down the screen, or up it. With nothing to select, this scrolls."""
        if self.item is None:
            self._scroll(rows)
            return
        rows = -rows if self._upward else rows
        self._load(self.cursor + rows + 1)
        self._place(max(0, min(len(self._rows) - 1, self.cursor + rows)), 1 if rows > 0 else -1)

    def page(self, pages: int) -> None:
        self.move(pages * max(1, len({row for row, _, _ in self._laid_out()}) - 1))

    def jump(self, direction: int) -> None:
        """To an end; or, where more rows wait, a long way on."""
        self.move(direction * (len(self._rows) + 500))

    def render_line(self, y: int) -> Strip:
        content, marker, current = self._appearance(y)
        return strip(self, text((marker, "head"), content), self.app.console.get_style("cursor") if current else None)

    def on_idle(self) -> None:
        """Textual is told only of the lines that look different now, since drawing them is most of a key's time."""
        if self._stale:
            self._stale = False
            before, self._seen = self._seen, [self._appearance(y) for y in range(self.size.height)]
            changed = [y for y, now in enumerate(self._seen) if y >= len(before) or now != before[y]]
            if self._more != (self.border_subtitle or ""):
                self.border_subtitle = self._more
            if changed:
                self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def _appearance(self, y: int) -> tuple[Text, str, bool]:
        lines = self._laid_out()
        row, within, content = lines[y] if y < len(lines) else (-1, 0, text())
        current = self._active and row == self.cursor >= 0
        return content, "▸" if current and not within else " ", current

    def on_resize(self) -> None:
        self._seen = []
        self._repaint()

    def on_click(self, event: events.Click) -> None:
        offset, lines = event.get_content_offset(self), self._laid_out()
        index = lines[offset.y][0] if offset is not None and offset.y < len(lines) else -1
        hit = index >= 0 and self._rows[index].item is not None
        again = hit and self._active and index == self.cursor
        if hit:
            self._place(index, 1)
        self.post_message(self.Clicked(self, again or (hit and self.id == "choices")))

    def on_mouse_scroll_down(self) -> None:
        self._scroll(2)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-2)

    def _scroll(self, rows: int) -> None:
        self._top = max(0, self._top + (-rows if self._upward else rows))
        self._follow = False
        self._repaint()

    def _place(self, index: int, direction: int) -> None:
        """Put the cursor on the nearest row that can take it."""
        ahead, behind = range(index, len(self._rows)), range(index, -1, -1)
        order = (ahead, behind) if direction > 0 else (behind, ahead)
        found = (at for span in order for at in span if at >= 0 and self._rows[at].item is not None)
        self.cursor = next(found, -1)
        self._follow = True
        self._repaint()

    def _repaint(self) -> None:
        self._lines, self._stale = None, True
        self.check_idle()

    def _load(self, count: int) -> None:
        self._rows += islice(self._rest, max(0, count - len(self._rows)))

    def _draw(self, index: int) -> Sequence[Text]:
        if index not in self._drawn:
            self._drawn[index] = [fitted(each, self._width) for each in self._rows[index].draw(self._width)]
        return self._drawn[index]

    def _first_that_fits(self, last: int, height: int) -> int:
        """The highest row from which `last` is still seen whole."""
        first, used = last, len(self._draw(last))
        while first > 0 and (used := used + len(self._draw(first - 1))) <= height:
            first -= 1
        return first

    def _laid_out(self) -> list[tuple[int, int, Text]]:
        if self._width != max(1, self.size.width - 2):
            self._width, self._drawn, self._lines = max(1, self.size.width - 2), {}, None
        if self._lines is None:
            heading = [(-1, 0, each) for each in self._heading(self._width)][: self.size.height // 2]
            self._lines = heading + self._visible(self.size.height - len(heading))
        return self._lines

    def _visible(self, height: int) -> list[tuple[int, int, Text]]:
        self._load(max(self._top, self.cursor) + height + 1)
        if not self._rows or height < 1:
            return []
        if self._follow and self.cursor >= 0:
            titled = self.cursor and self._rows[self.cursor - 1].item is None  # Keep a section's title with it.
            self._top = max(min(self._top, self.cursor - bool(titled)), self._first_that_fits(self.cursor, height))
        if self._top + height > len(self._rows):
            self._top = min(self._top, self._first_that_fits(len(self._rows) - 1, height))
        blocks, index = [], self._top
        while index < len(self._rows) and height > 0:
            blocks.append([(index, within, each) for within, each in enumerate(self._draw(index))][:height])
            height -= len(self._draw(index))
            index += 1
        before, after = self._top > 0, index < len(self._rows) or height < 0
        above, below = (after, before) if self._upward else (before, after)
        self._more = "↑" * above + "↓" * below
        return [each for block in (reversed(blocks) if self._upward else blocks) for each in block]
