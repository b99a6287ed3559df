"""Where each key, table and list entry stands in TOML text. No TOML library reports this.

The text has been through a real parser already, so this only has to find boundaries, never to judge.
"""

import re
from operator import attrgetter
from typing import TypeAlias

import tomli

from sheetkeeper.engine.edits import KeyPath
from sheetkeeper.record import Record

Span: TypeAlias = tuple[int, int]  # A start and an end, as for a slice.

_GAP = re.compile(r"(?:[ \t\r\n]+|#[^\n]*)*+")
_ONE_LINE_STRING = r""""(?:[^"\\]++|\\.)*+"|'[^']*+'"""
_KEY = re.compile(rf"[ \t]*(?P<key>[A-Za-z0-9_-]+|{_ONE_LINE_STRING})[ \t]*(?:(?P<dot>\.)|=[ \t]*|\]\]?)")
_SCALAR = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}'
    r"|'''(?:[^']++|'(?!''))*+'{3,5}"
    rf"|{_ONE_LINE_STRING}"
    r"|[^\s,\]}#]+(?: [0-9][^\s,\]}#]*)?",  # A date and its time may have a space between them.
    re.DOTALL,
)


class Position(Record):
    """Where a `[header]`, a `key = value` pair, or an element of an array stands."""

    path: KeyPath
    start: int
    key_spans: tuple[Span, ...]  # One for each part of the dotted key, as written here.
    value_start: int | None  # A header has none.
    end: int
    owner: KeyPath  # The table or array that it is written in. A header owns itself.
    inline: bool  # Whether that is between braces or brackets.

    @property
    def is_header(self) -> bool:
        return self.value_start is None

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def value_span(self) -> Span:
        assert self.value_start is not None, "a header has no value"
        return self.value_start, self.end


def positions_in(text: str) -> dict[KeyPath, Position]:
    """The position of each path, in the order in which they start."""
    positions = sorted(_Scanner(text).scan(), key=attrgetter("start"))
    return {position.path: position for position in positions}


def lines_in(text: str) -> dict[KeyPath, int]:
    """The line of each path. A table with no header or braces of its own is where it is first named."""
    lines: dict[KeyPath, int] = {}
    line = 1
    counted_to = 0
    for path, position in positions_in(text).items():
        line += text.count("\n", counted_to, position.start)
        counted_to = position.start
        lines[path] = line
        parent = path[:-1]
        while parent and parent not in lines:
            lines[parent] = line
            parent = parent[:-1]
    return lines


def past_gap(text: str, at: int) -> int:
    """Where the text goes on after any space, line ends and comments."""
    return _match(_GAP, text, at).end()


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._found: list[Position] = []
        self._entry_counts: dict[KeyPath, int] = {}  # How many `[[entries]]` each list has had so far.

    def scan(self) -> list[Position]:
        table: KeyPath = ()
        at = past_gap(self._text, 0)
        while at < len(self._text):
            if self._text[at] == "[":
                position = self._header(at)
                table = position.path
            else:
                position = self._pair(at, table, inline=False)
            at = past_gap(self._text, position.end)
        return self._found

    def _header(self, start: int) -> Position:
        is_entry = self._text.startswith("[[", start)
        opener = "[[" if is_entry else "["
        keys, key_spans, end = self._dotted_key(start + len(opener))
        path = self._header_path(keys, is_entry=is_entry)
        return self._note(Position(path, start, key_spans, None, end, path, inline=False))

    def _header_path(self, keys: list[str], *, is_entry: bool) -> KeyPath:
        """The path that a header names. Each list on the way stands for its latest entry."""
        path: KeyPath = ()
        for depth, key in enumerate(keys, start=1):
            path = (*path, key)
            if is_entry and depth == len(keys):
                self._entry_counts[path] = self._entry_counts.get(path, 0) + 1
            if path in self._entry_counts:
                latest_index = self._entry_counts[path] - 1
                path = (*path, latest_index)
        return path

    def _pair(self, start: int, owner: KeyPath, *, inline: bool) -> Position:
        keys, key_spans, value_start = self._dotted_key(start)
        path = (*owner, *keys)
        end = self._value(value_start, path)
        return self._note(Position(path, start, key_spans, value_start, end, owner, inline))

    def _element(self, start: int, array: KeyPath, index: int) -> Position:
        path = (*array, index)
        end = self._value(start, path)
        return self._note(Position(path, start, (), start, end, array, inline=True))

    def _dotted_key(self, at: int) -> tuple[list[str], tuple[Span, ...], int]:
        """The keys between the dots, their spans, and where the text goes on after the `=` or `]`."""
        keys = []
        spans = []
        while True:
            part = _match(_KEY, self._text, at)
            keys.append(_unquoted(part["key"]))
            spans.append(part.span("key"))
            at = part.end()
            if not part["dot"]:
                return keys, tuple(spans), at

    def _value(self, start: int, path: KeyPath) -> int:
        """Scan a value with all that it holds, and return where it ends."""
        opener = self._text[start]
        if opener not in "[{":
            return _match(_SCALAR, self._text, start).end()
        index = 0
        at = past_gap(self._text, start + 1)
        while self._text[at] not in "]}":
            if self._text[at] == ",":
                at += 1
            elif opener == "{":
                at = self._pair(at, path, inline=True).end
            else:
                at = self._element(at, path, index).end
                index += 1
            at = past_gap(self._text, at)
        return at + 1

    def _note(self, position: Position) -> Position:
        self._found.append(position)
        return position


def _unquoted(key: str) -> str:
    if key[0] not in "\"'":
        return key
    unquoted: str = tomli.loads(f"k={key}")["k"]
    return unquoted


def _match(pattern: re.Pattern[str], text: str, at: int) -> re.Match[str]:
    found = pattern.match(text, at)
    assert found, "the text is valid TOML"
    return found
