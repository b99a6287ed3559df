"""The base of our widgets, which paint whole lines themselves.

Textual would take every line through the widget's styles, and that was the greater part of painting a key.
"""

from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

Look = TypeVar("Look")


class Painted(Widget, Generic[Look], inherit_css=False):
    """It says how each line looks, and a line is painted again only when that has changed."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._is_stale = False
        self._painted_size: Size | None = None
        self._looks: Sequence[Look] = ()
        self._strips: dict[int, Strip] = {}

    def looks(self, size: Size) -> Sequence[Look]:
        """One for each line, those of its padding included."""
        raise NotImplementedError

    def segments(self, look: Look, base: Style) -> Iterable[Segment]:
        raise NotImplementedError

    def look_again(self) -> None:
        self._is_stale = True
        self.check_idle()

    def start_afresh(self) -> None:
        """Be painted whole, and work out the looks only then. Its size may be about to change."""
        self._painted_size = None
        self.refresh()

    def on_idle(self) -> None:
        if self._is_stale and self._painted_size is not None:
            self._catch_up()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self.start_afresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        size = self.region.size
        if self._is_stale or size != self._painted_size:
            self._catch_up()
        for y in crop.line_range:
            if y not in self._strips:
                self._strips[y] = self._strip(self._looks[y], size.width)
        return [self._strips[y].crop(*crop.column_span) for y in crop.line_range]

    def styled(self, line: Text, base: Style) -> Iterable[Segment]:
        """Rich's own way is slow, and is needed only where styles overlap."""
        console = self.app.console
        plain = line.plain
        segments = []
        done = 0
        for start, end, style in line.spans:
            if start < done:
                return Segment.apply_style(line.render(console), base)
            segments += [Segment(plain[done:start], base), Segment(plain[start:end], base + console.get_style(style))]
            done = end
        segments.append(Segment(plain[done:], base))
        return [segment for segment in segments if segment.text]

    def _catch_up(self) -> None:
        before = self._looks
        size = self.region.size
        self._is_stale = False
        self._looks = self.looks(size)[: size.height] if size else ()
        if size != self._painted_size:  # Textual paints all of it then.
            self._painted_size = size
            self._strips = {}
        elif changed := [y for y, look in enumerate(self._looks) if look != before[y]]:
            for y in changed:
                self._strips.pop(y, None)
            left, top = self.content_offset
            self.refresh(*(Region(-left, y - top, size.width, 1) for y in changed))

    def _strip(self, look: Look, width: int) -> Strip:
        base = self.visual_style.rich_style  # The widget's own `rich_style` is worked out anew each time.
        strip = Strip(self.segments(look, base)).adjust_cell_length(width, base)
        for each in self.get_line_filters():  # Such as that for NO_COLOR.
            strip = strip.apply_filter(each, self.background_colors[1])
        return strip
