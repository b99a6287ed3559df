"""Where each key, table and list entry stands in TOML text. No TOML library reports this.

The text has been through a real parser already, so this only has to find boundaries, never to judge.
"""

import re
from typing import NamedTuple

import tomli

from sheetkeeper.engine.edits import KeyPath

GAP = re.compile(r"(?:[ \t\r\n]+|#[^\n]*)*+")
_ONE_LINE_STRING = r""""(?:[^"\\]++|\\.)*+"|'[^']*+'"""
_KEY = re.compile(rf"[ \t]*([A-Za-z0-9_-]+|{_ONE_LINE_STRING})[ \t]*(\.?)")
_SCALAR = re.compile(
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{3,5}'
    r"|'''(?:[^']++|'(?!''))*+'{3,5}"
    rf"|{_ONE_LINE_STRING}"
    r"|[^\s,\]}#]+(?: [0-9][^\s,\]}#]*)?",  # A date and its time may have a space between them.
    re.DOTALL,
)
_AFTER_KEY = re.compile(r"=[ \t]*|\]\]?")


class Place(NamedTuple):
    """A `[header]`, a `key = value` pair, or an element of an array."""

    path: KeyPath
    start: int
    keys: tuple[tuple[int, int], ...]  # The span of each part of the key as written here.
    value: int | None  # Where the value starts. A header has none.
    end: int
    owner: KeyPath  # The table or array that it is written in. A header owns itself.
    inline: bool  # Whether that is between braces or brackets.


def places_in(text: str) -> dict[KeyPath, Place]:
    """In the order in which they start."""
    return dict(sorted(_Scanner(text).scan().items(), key=lambda item: item[1].start))


def lines_in(text: str) -> dict[KeyPath, int]:
    """The line of each path. A table with no header or braces of its own is where it is first named."""
    lines: dict[KeyPath, int] = {}
    line, at = 1, 0
    for path, place in places_in(text).items():
        line, at = line + text.count("\n", at, place.start), place.start
        lines[path] = line
        while (path := path[:-1]) and path not in lines:
            lines[path] = line
    return lines


def past_gap(text: str, at: int) -> int:
    """Past any space, line ends and comments."""
    return _match(GAP, text, at).end()


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        self._found: dict[KeyPath, Place] = {}
        self._entries: dict[KeyPath, int] = {}  # How many `[[entries]]` each list has had so far.

    def scan(self) -> dict[KeyPath, Place]:
        table: KeyPath = ()
        at = 0
        while (at := past_gap(self._text, at)) < len(self._text):
            place = self._header(at) if self._text[at] == "[" else self._pair(at, table, inline=False)
            table, at = place.owner, place.end
        return self._found

    def _header(self, start: int) -> Place:
        is_entry = self._text.startswith("[[", start)
        names, spans, end = self._key(start + 1 + is_entry)
        path: KeyPath = ()
        for depth, name in enumerate(names, start=1):
            path = (*path, name)
            if is_entry and depth == len(names):
                self._entries[path] = self._entries.get(path, 0) + 1
            if path in self._entries:
                path = (*path, self._entries[path] - 1)
        return self._note(Place(path, start, spans, None, end, path, inline=False))

    def _pair(self, start: int, owner: KeyPath, *, inline: bool) -> Place:
        names, spans, value = self._key(start)
        path = (*owner, *names)
        return self._note(Place(path, start, spans, value, self._value(value, path), owner, inline))

    def _key(self, at: int) -> tuple[list[str], tuple[tuple[int, int], ...], int]:
        parts = [_match(_KEY, self._text, at)]
        while parts[-1][2]:
            parts.append(_match(_KEY, self._text, parts[-1].end()))
        names = [tomli.loads(f"k={part[1]}")["k"] if part[1][0] in "\"'" else part[1] for part in parts]
        return names, tuple(part.span(1) for part in parts), _match(_AFTER_KEY, self._text, parts[-1].end()).end()

    def _value(self, at: int, path: KeyPath) -> int:
        """Where the value that starts at `at` ends."""
        opener = self._text[at]
        if opener not in "[{":
            return _match(_SCALAR, self._text, at).end()
        index, at = 0, at + 1
        while self._text[at := past_gap(self._text, at)] not in "]}":
            if self._text[at] == ",":
                at += 1
            elif opener == "{":
                at = self._pair(at, path, inline=True).end
            else:
                element = (*path, index)
                at = self._note(Place(element, at, (), at, self._value(at, element), path, inline=True)).end
                index += 1
        return at + 1

    def _note(self, place: Place) -> Place:
        self._found[place.path] = place
        return place


def _match(pattern: re.Pattern[str], text: str, at: int) -> re.Match[str]:
    found = pattern.match(text, at)
    assert found, "the text is valid TOML"
    return found
