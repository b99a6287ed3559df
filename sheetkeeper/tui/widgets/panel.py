"""A list drawn line by line. Launch time goes with the number of widgets, so nearly everything is one of these."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from rich.style import Style
from rich.text import Text
from textual.geometry import Offset, Region
from textual.strip import Strip
from textual.widget import Widget

from sheetkeeper.tui.drawing.lines import fitted, text
from sheetkeeper.tui.drawing.row import Draw, Row

NO_ROW = -1
_ROWS_AHEAD = 50  # Taken beyond the cursor, so that it can find its row again among new ones.
_LONG_JUMP = 500
_WHEEL_ROWS = 2
_MARGINS = 2


class _Line(NamedTuple):
    content: Text
    row: int = NO_ROW
    is_first: bool = False  # Of its row.


class _Appearance(NamedTuple):
    content: Text
    marker: str
    is_highlighted: bool


def strip(widget: Widget, content: Text, style: Style | None = None) -> Strip:
    """A line as Textual draws it, across the whole widget."""
    segments = content.render(widget.app.console)
    return Strip(segments).adjust_cell_length(widget.size.width).apply_style(widget.rich_style + style)


class Panel(Widget):
    """Rows with a cursor. They are taken from their iterator only as far as they are looked at."""

    def __init__(self, id: str, *, upward: bool = False) -> None:
        """An `upward` panel has its first row at the bottom."""
        super().__init__(id=id)
        self.cursor = NO_ROW
        self._upward = upward
        self._active = False
        self._title = ""
        self._arrows = ""  # Which ways there are more rows.
        self._heading: Draw | None = None
        self._rows: list[Row] = []
        self._untaken: Iterator[Row] = iter(())
        self._drawn: dict[int, Sequence[Text]] = {}
        self._width = 0
        self._top = 0
        self._follows_cursor = True
        self._is_stale = False
        self._on_screen: list[_Appearance] = []
        self._lines: list[_Line] | None = None

    @property
    def item(self) -> object:
        return self._rows[self.cursor].item if 0 <= self.cursor < len(self._rows) else None

    @property
    def key(self) -> object:
        return None if self.item is None else self._rows[self.cursor].key

    def show(self, rows: Iterable[Row], heading: Draw | None = None, *, keep: bool = True) -> None:
        """Replace the rows. With `keep`, the cursor stays on its row or, if that has gone, where it was."""
        key = self.key if keep else None
        position = max(0, self.cursor) if keep else 0
        if not keep:
            self._top = 0
        self._untaken = iter(rows)
        self._rows = list(self._untaken) if isinstance(rows, list) else []
        self._heading = heading
        self._drawn = {}
        self._take(position + _ROWS_AHEAD)
        if key is None or not self.select(key):
            self._put_cursor(min(position, len(self._rows) - 1))

    def redraw(self) -> None:
        """Draw the same rows again, where they are."""
        self._drawn = {}
        self._repaint()

    def entitle(self, title: str) -> None:
        if title != self._title:  # Setting it repaints the whole panel.
            self._title = title
            self.border_title = text(title)

    def select(self, key: object) -> bool:
        """Put the cursor on the row with that key, and say whether there is one."""
        for position, row in enumerate(self._rows):
            if row.key == key:
                self._put_cursor(position)
                return True
        return False

    def point_at(self, on_screen: Offset) -> bool:
        """Put the cursor on the row that is drawn there, and say whether there is one."""
        region = self.content_region
        if not region.contains_point(on_screen):
            return False
        position = self._line_at(on_screen.y - region.y).row
        if position == NO_ROW or self._rows[position].item is None:
            return False
        self._put_cursor(position)
        return True

    def activate(self, active: bool) -> None:
        if active != self._active:
            self._active = active
            self.set_class(active, "active")
            self._repaint()

    def move(self, rows: int) -> None:
        """Move down the screen, or up it. With nothing to select, this scrolls."""
        if self.item is None:
            self._scroll(rows)
            return
        rows = -rows if self._upward else rows
        self._take(self.cursor + rows + 1)
        position = max(0, min(len(self._rows) - 1, self.cursor + rows))
        self._put_cursor(position, onward=rows > 0)

    def page(self, pages: int) -> None:
        rows_in_view = len({line.row for line in self._laid_out()})
        self.move(pages * max(1, rows_in_view - 1))

    def jump(self, direction: int) -> None:
        """Move to an end or, where more rows wait, a long way on."""
        self.move(direction * (len(self._rows) + _LONG_JUMP))

    def render_line(self, y: int) -> Strip:
        content, marker, is_highlighted = self._appearance(y)
        style = self.app.console.get_style("cursor") if is_highlighted else None
        return strip(self, text((marker, "head"), content), style)

    def on_idle(self) -> None:
        """Tell Textual only of the lines that look different now, since drawing them is most of a key's time."""
        if not self._is_stale:
            return
        self._is_stale = False
        before = self._on_screen
        self._on_screen = [self._appearance(y) for y in range(self.size.height)]
        changed = [y for y, now in enumerate(self._on_screen) if y >= len(before) or now != before[y]]
        if self._arrows != (self.border_subtitle or ""):
            self.border_subtitle = self._arrows
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def on_resize(self) -> None:
        self._on_screen = []
        self._repaint()

    def on_mouse_scroll_down(self) -> None:
        self._scroll(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-_WHEEL_ROWS)

    def _scroll(self, rows: int) -> None:
        rows = -rows if self._upward else rows
        self._top = max(0, self._top + rows)
        self._follows_cursor = False
        self._repaint()

    def _put_cursor(self, position: int, *, onward: bool = True) -> None:
        """Put the cursor on the nearest row that can take it, looking first the way that it is moving."""
        ahead = range(max(0, position), len(self._rows))
        behind = range(position, -1, -1)
        candidates = chain(ahead, behind) if onward else chain(behind, ahead)
        self.cursor = next((at for at in candidates if self._rows[at].item is not None), NO_ROW)
        self._follows_cursor = True
        self._repaint()

    def _repaint(self) -> None:
        self._lines = None
        self._is_stale = True
        self.check_idle()

    def _take(self, count: int) -> None:
        """Have at least that many rows at hand, if there are so many."""
        self._rows += islice(self._untaken, max(0, count - len(self._rows)))

    def _appearance(self, y: int) -> _Appearance:
        line = self._line_at(y)
        is_highlighted = self._active and line.row != NO_ROW and line.row == self.cursor
        marker = "▸" if is_highlighted and line.is_first else " "
        return _Appearance(line.content, marker, is_highlighted)

    def _line_at(self, y: int) -> _Line:
        lines = self._laid_out()
        return lines[y] if y < len(lines) else _Line(text())

    def _draw(self, position: int) -> Sequence[Text]:
        if position not in self._drawn:
            self._drawn[position] = [fitted(each, self._width) for each in self._rows[position].draw(self._width)]
        return self._drawn[position]

    def _laid_out(self) -> list[_Line]:
        width = max(1, self.size.width - _MARGINS)
        if width != self._width:
            self._width = width
            self._drawn = {}
            self._lines = None
        if self._lines is None:
            heading = self._heading(width) if self._heading else []
            lines = [_Line(each) for each in heading[: self.size.height // 2]]
            self._lines = lines + self._visible(self.size.height - len(lines))
        return self._lines

    def _visible(self, height: int) -> list[_Line]:
        self._take(max(self._top, self.cursor) + height + 1)
        if not self._rows or height < 1:
            return []
        self._settle_top(height)
        blocks = []
        position = self._top
        room = height
        while position < len(self._rows) and room > 0:
            drawn = self._draw(position)
            blocks.append([_Line(each, position, is_first=not at) for at, each in enumerate(drawn[:room])])
            room -= len(drawn)
            position += 1
        self._note_more(before=self._top > 0, after=position < len(self._rows) or room < 0)
        if self._upward:
            blocks.reverse()
        return list(chain.from_iterable(blocks))

    def _settle_top(self, height: int) -> None:
        """Scroll no further than keeps the cursor in view and the panel full."""
        if self._follows_cursor and self.cursor != NO_ROW:
            highest = self.cursor
            if highest and self._rows[highest - 1].item is None:
                highest -= 1  # Keep a section's title with it.
            self._top = max(min(self._top, highest), self._first_that_fits(self.cursor, height))
        if self._top + height > len(self._rows):
            self._top = min(self._top, self._first_that_fits(len(self._rows) - 1, height))

    def _first_that_fits(self, last: int, height: int) -> int:
        """The highest row from which `last` is still seen whole."""
        first = last
        used = len(self._draw(last))
        while first > 0:
            used += len(self._draw(first - 1))
            if used > height:
                break
            first -= 1
        return first

    def _note_more(self, *, before: bool, after: bool) -> None:
        above = after if self._upward else before
        below = before if self._upward else after
        self._arrows = "↑" if above else ""
        if below:
            self._arrows += "↓"
