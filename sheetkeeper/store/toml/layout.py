"""Which lines and comments of TOML text belong to which key or entry."""

import re
from functools import cached_property

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.store.toml.positions import Place, past_gap, places_in

Span = tuple[int, int]
Splice = tuple[int, int, str]  # A span, and the text that takes its place.

_SWITCHED_OFF = re.compile(r"\s*#+\s*(\[|\{|[\w.\"'-]+\s*=)")  # A line of TOML that was commented out.
_CLOSING = re.compile(r"(?:[ \t]*#(?![ \t#]*\[)[^\n]*\n)++(?=[ \t]*\r?\n|\Z)")
_REST_OF_LINE = re.compile(r"(?:[ \t]*,)?([ \t]*(?:#[^\r\n]*)?)\r?\n")


class Layout:
    """`text` ends in a line end, unless it is empty."""

    def __init__(self, text: str, newline: str) -> None:
        self.text = text
        self.newline = newline
        self.places = places_in(text)
        # The last place written directly in each table or array.
        self.last = {place.owner: place for place in self.places.values()}

    def under(self, path: KeyPath) -> list[Place]:
        return [place for place in self.places.values() if place.path[: len(path)] == path]

    def spans(self, places: list[Place], *, above: bool = False, below: bool = False) -> list[Span]:
        """The whole lines of one key or entry, with or without the comments right above and right below them."""
        spans: list[Span] = []
        for place in outermost(places):
            is_header = place.value is None
            start = self.comments_above(place) if above else self.line_start(place.start)
            end = self.line_end((self.last[place.path] if is_header else place).end)
            # Comments close a section only if a blank line follows: otherwise they are about the next one.
            if below and is_header and (closing := _CLOSING.match(self.text, end)):
                end = closing.end()
            spans.append((start, end))
        return spans

    def comments_above(self, place: Place) -> int:
        """Where the comments start that stand right above a place that starts its line."""
        start, before = self.line_start(place.start), self._ends_before[place.path]
        # A block string's last line may look like a comment, so go no further up than the end of the last value.
        floor = self.line_end(before) if before else 0
        while start > floor:
            line = self.text[self.line_start(start - 1) : start]
            if not line.lstrip().startswith("#") or _SWITCHED_OFF.match(line):
                break
            start -= len(line)
        return start

    @cached_property
    def _ends_before(self) -> dict[KeyPath, int]:
        """For each place, where the text ahead of its comments ends."""
        ends: dict[KeyPath, int] = {}
        latest: dict[KeyPath | None, int] = {None: 0}  # Within each pair of brackets, and outside them all.
        for path, place in self.places.items():
            within = place.owner if place.inline else None
            ends[path], latest[within] = latest[within], place.end
            latest[path] = place.value or 0
        return ends

    def remark(self, member: Place) -> Span | None:
        """What follows a member of an array and its comma, if it has its lines to itself: a comment, or nothing."""
        rest = _REST_OF_LINE.match(self.text, member.end)
        return rest.span(1) if rest and not self.indent(member).strip() else None

    def comma_after(self, member: Place) -> int | None:
        at = past_gap(self.text, member.end)
        return at if self.text[at] == "," else None

    def indent(self, place: Place) -> str:
        return self.text[self.line_start(place.start) : place.start]

    def line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def line_end(self, at: int) -> int:
        return self.text.find("\n", at) + 1 or len(self.text)

    def cut(self, *spans: Span) -> str:
        return "".join(self.text[start:end] for start, end in spans)

    def after(self, splices: list[Splice]) -> str:
        """The text with the splices made, in its own line ends."""
        pieces, at = [], 0
        for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
            pieces += [self.text[at:start], new.replace("\r\n", "\n").replace("\n", self.newline)]
            at = max(at, end)
        return "".join([*pieces, self.text[at:]])


def outermost(places: list[Place]) -> list[Place]:
    """Without those that are written inside another's brackets, or under its header."""
    paths = {place.path for place in places}
    return [place for place in places if place.value is None or place.owner not in paths]
