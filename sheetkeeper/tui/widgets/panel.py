"""A list drawn line by line. Launch time goes with the number of widgets, so nearly everything is one of these."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.events import MouseEvent
from textual.geometry import Offset, Size

from sheetkeeper.record import Record
from sheetkeeper.tui.drawing import frame
from sheetkeeper.tui.drawing.columns import NARROWEST, Columns, column_count, height_up_to
from sheetkeeper.tui.drawing.lines import cut, text
from sheetkeeper.tui.drawing.row import Draw, Row
from sheetkeeper.tui.widgets.painted import Painted
from sheetkeeper.tui.widgets.viewport import NO_ROW, Line, Viewport

_ROWS_AHEAD = 50  # Taken beyond the cursor, so that it can find its row again among new ones.
_LONG_JUMP = 500
_WHEEL_ROWS = 2
_MARGINS = 2
_NO_LINE = Line(text())


class _Cell(Record):
    """How one line of one column looks."""

    content: Text
    width: int
    marker: str = " "
    arrow: str = " "
    is_highlighted: bool = False


class _Inside(Record):
    """How a line between the top and the bottom of the frame looks."""

    side: Text
    cells: Sequence[_Cell]


class _Layout(Record):
    size: Size
    heading: Sequence[Text]  # It runs across all the columns.
    columns: list[list[Line]]


class Panel(Painted[Text | _Inside], inherit_css=False):
    """Rows with a cursor. They are taken from their iterator only as far as they are looked at.

    Rows that come in sections flow into columns, as the width allows. Each column scrolls by itself.
    With padding all round, a frame is drawn in that.
    """

    def __init__(self, id: str, *, upward: bool = False) -> None:
        """An `upward` panel has its first row at the bottom."""
        super().__init__(id)
        self.cursor = NO_ROW
        self.has_arrows_in_margin = False  # For one that has no frame to show them in.
        self._upward = upward
        self._active = False
        self._title = ""
        self._heading: Draw | None = None
        self._rows: list[Row] = []
        self._untaken: Iterator[Row] = iter(())
        self._drawn: dict[int, Sequence[Text]] = {}
        self._width = 0
        self._narrowest = NARROWEST
        self._columns = Columns(1)
        self._viewports: list[Viewport] = []
        self._follows_cursor = True
        self._starts_at_cursor = False
        self._layout: _Layout | None = None

    @property
    def item(self) -> object:
        return self._rows[self.cursor].item if 0 <= self.cursor < len(self._rows) else None

    @property
    def key(self) -> object:
        return None if self.item is None else self._rows[self.cursor].key

    @property
    def column_count(self) -> int:
        return len(self._laid_out().columns)

    def show(
        self, rows: Iterable[Row], heading: Draw | None = None, *, keep: bool = True, narrowest: int = NARROWEST
    ) -> None:
        """Replace the rows. With `keep`, the cursor stays on its row or, if that has gone, where it was.

        `narrowest` is the least width of a column.
        """
        key = self.key if keep else None
        position = max(0, self.cursor) if keep else 0
        if not keep:
            self._viewports = []
        self._untaken = iter(rows)
        self._rows = list(self._untaken) if isinstance(rows, list) else []
        self._heading = heading
        self._narrowest = narrowest
        self._drawn = {}
        self._take(position + 1)
        is_at_hand = key is None and bool(self._rows) and self._rows[-1].item is not None
        if not is_at_hand:
            self._take(position + _ROWS_AHEAD)
        if key is None or not self.select(key):
            self._put_cursor(min(position, len(self._rows) - 1))

    def lines_needed(self, width: int, most: int) -> int:
        """How tall its tallest column is at some width, as far as `most`."""
        self._fit_columns(width)
        spans = self._columns.spans(self._rows, self._height_of)
        return max(height_up_to(most, span, self._height_of) for span in spans)

    def redraw(self) -> None:
        """Draw the same rows again, where they are."""
        self._drawn = {}
        self._repaint()

    def entitle(self, title: str) -> None:
        if title != self._title:
            self._title = title
            self.look_again()

    def select(self, key: object) -> bool:
        """Put the cursor on the row with that key, and say whether there is one."""
        for position, row in enumerate(self._rows):
            if row.key == key:
                self._put_cursor(position)
                return True
        return False

    def scroll_to_cursor(self) -> None:
        """Have the cursor's row at the top, to show as much as can be of what follows it."""
        self._starts_at_cursor = True
        self._repaint()

    def point_at(self, on_screen: Offset) -> bool:
        """Put the cursor on the row that is drawn there, and say whether there is one."""
        region = self.content_region
        if not region.contains_point(on_screen):
            return False
        position = self._line_at(self._column_at(on_screen), on_screen.y - region.y).row
        if position == NO_ROW or self._rows[position].item is None:
            return False
        self._put_cursor(position)
        return True

    def activate(self, active: bool) -> None:
        if active != self._active:
            self._active = active
            self._repaint()

    def move(self, rows: int) -> None:
        """Move down the screen, or up it. With nothing to select, this scrolls."""
        if self.item is None:
            self._laid_out()  # In a burst of keys, it may have no viewport yet.
            self._scroll(rows, self._viewports)
            return
        rows = -rows if self._upward else rows
        self._take(self.cursor + rows + 1)
        position = max(0, min(len(self._rows) - 1, self.cursor + rows))
        self._put_cursor(position, onward=rows > 0)

    def page(self, pages: int) -> None:
        columns = self._laid_out().columns
        rows_in_view = len({line.row for line in columns[self._column_of(self.cursor)]})
        self.move(pages * max(1, rows_in_view - 1))

    def jump(self, direction: int) -> None:
        """Move to an end or, where more rows wait, a long way on."""
        self.move(direction * (len(self._rows) + _LONG_JUMP))

    def on_mouse_scroll_down(self, event: MouseEvent) -> None:
        self._turn_wheel(_WHEEL_ROWS, event)

    def on_mouse_scroll_up(self, event: MouseEvent) -> None:
        self._turn_wheel(-_WHEEL_ROWS, event)

    def _turn_wheel(self, rows: int, event: MouseEvent) -> None:
        column = self._column_at(event.screen_offset)
        self._scroll(rows, [self._viewports[column]])

    def _scroll(self, rows: int, viewports: Iterable[Viewport]) -> None:
        for viewport in viewports:
            viewport.scroll(-rows if self._upward else rows)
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
        self._layout = None
        self.look_again()

    def _take(self, count: int) -> None:
        """Have at least that many rows at hand, if there are so many."""
        self._rows += islice(self._untaken, max(0, count - len(self._rows)))

    # ---- Laying out ----

    @property
    def _column_width(self) -> int:
        return self._width // self._columns.count

    def _column_at(self, on_screen: Offset) -> int:
        last = self.column_count - 1
        column = (on_screen.x - self.content_region.x) // max(1, self._column_width)
        return max(0, min(last, column))

    def _column_of(self, position: int) -> int:
        return next((column for column, viewport in enumerate(self._viewports) if position in viewport.span), 0)

    def _line_at(self, column: int, y: int) -> Line:
        layout = self._laid_out()
        lines = layout.columns[column]
        y -= len(layout.heading)
        return lines[y] if 0 <= y < len(lines) else _NO_LINE

    def _draw(self, position: int) -> Sequence[Text]:
        if position not in self._drawn:
            gutter = 1 if self._columns.count > 1 else 0
            width = max(1, self._column_width - _MARGINS - gutter)
            self._drawn[position] = [cut(each, width) for each in self._rows[position].draw(width)]
        return self._drawn[position]

    def _height_of(self, position: int) -> int:
        return len(self._draw(position))

    def _laid_out(self) -> _Layout:
        size = self.size
        if self._layout is None or self._layout.size != size:
            self._fit_columns(size.width)
            room = max(1, size.width - _MARGINS)
            heading = self._heading(room)[: size.height // 2] if self._heading else []
            columns = self._visible(size.height - len(heading))
            self._layout = _Layout(size, [cut(each, room) for each in heading], columns)
        return self._layout

    def _fit_columns(self, width: int) -> None:
        has_sections = bool(self._rows) and self._rows[0].section is not None
        count = column_count(width, self._narrowest) if has_sections else 1
        if count == len(self._viewports) and width == self._width:
            return
        if count != len(self._viewports):
            self._viewports = [Viewport(self._draw, upward=self._upward) for _ in range(count)]
        self._width = width
        self._columns = Columns(count)
        self._drawn = {}

    def _visible(self, height: int) -> list[list[Line]]:
        self._take(max(self._viewports[0].rows_passed, self.cursor) + height + 1)
        spans = self._columns.spans(self._rows, self._height_of)
        for viewport, span in zip(self._viewports, spans, strict=True):
            viewport.span = span
        if self._follows_cursor and self.cursor != NO_ROW and height > 0:
            self._show_cursor(height)
        return [viewport.lines(height) for viewport in self._viewports]

    def _show_cursor(self, height: int) -> None:
        viewport = self._viewports[self._column_of(self.cursor)]
        if self._starts_at_cursor:
            self._starts_at_cursor = False
            viewport.rows_passed = self.cursor - viewport.span.start
        first = self.cursor
        if first > viewport.span.start and self._rows[first - 1].item is None:
            first -= 1  # Keep a section's title with it.
        viewport.bring_into_view(first, self.cursor, height)

    # ---- Painting ----

    def looks(self, size: Size) -> Sequence[Text | _Inside]:
        padding = self.styles.padding
        lines = self._lines_of_cells()
        if not padding.top:
            margin = text(" " * padding.left)
            return [_Inside(margin, cells) for cells in lines]
        side = frame.side(is_active=self._active)
        top = frame.top(self._title, size.width, is_active=self._active)
        bottom = frame.bottom(self._arrows(), size.width, is_active=self._active)
        return [top, *(_Inside(side, cells) for cells in lines), bottom]

    def segments(self, look: Text | _Inside, base: Style) -> Iterable[Segment]:
        if isinstance(look, Text):
            return self.styled(look, base)
        side = list(self.styled(look.side, base))
        inside = [segment for cell in look.cells for segment in self._segments_of(cell, base)]
        left_over = self._width - sum(cell.width for cell in look.cells)
        return [*side, *inside, Segment(" " * left_over, base), *side]

    def _arrows(self) -> str:
        """Which ways there are more rows."""
        above = "↑" if any(viewport.has_more_above for viewport in self._viewports) else ""
        below = "↓" if any(viewport.has_more_below for viewport in self._viewports) else ""
        return above + below

    def _lines_of_cells(self) -> list[Sequence[_Cell]]:
        layout = self._laid_out()
        heading = [[_Cell(line, self._width)] for line in layout.heading]
        height = layout.size.height - len(heading)
        columns = [self._cells(*column, height) for column in zip(layout.columns, self._viewports, strict=True)]
        return [*heading, *zip(*columns, strict=True)]

    def _cells(self, lines: Sequence[Line], viewport: Viewport, height: int) -> list[_Cell]:
        """Those of one column. Among several, each shows in its own margin that it has more rows."""
        width = self._column_width
        arrows = {}
        if self._columns.count > 1 or self.has_arrows_in_margin:
            if viewport.has_more_below:
                arrows[len(lines) - 1] = "↓"
            if viewport.has_more_above:
                arrows[0] = "↑"
        cells = []
        for y, line in enumerate(lines):
            is_highlighted = self._active and line.row == self.cursor
            marker = "▸" if is_highlighted and line.is_first else " "
            arrow = "…" if line.is_cut_off else arrows.get(y, " ")
            cells.append(_Cell(line.content, width, marker, arrow, is_highlighted))
        return cells + [_Cell(_NO_LINE.content, width)] * (height - len(cells))

    def _segments_of(self, cell: _Cell, base: Style) -> Iterable[Segment]:
        console = self.app.console
        style = base + console.get_style("cursor") if cell.is_highlighted else base
        gap = " " * (cell.width - cell.content.cell_len - _MARGINS)
        head = style + console.get_style("head")
        marker, arrow = (Segment(sign, style if sign == " " else head) for sign in (cell.marker, cell.arrow))
        return [marker, *self.styled(cell.content, style), Segment(gap, style), arrow]
