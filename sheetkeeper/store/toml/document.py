"""One TOML file: reading it, saying where it is wrong, and editing it."""

import codecs
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import tomli

from sheetkeeper.engine.edits import Edit, KeyPath, Put, applied, same
from sheetkeeper.engine.formulas.values import MAX_DIGITS, TOO_BIG
from sheetkeeper.engine.sheet.reading import Problem
from sheetkeeper.errors import Refusal
from sheetkeeper.store.files import MAX_BYTES
from sheetkeeper.store.toml.positions import lines_in

FORMAT = 1
MAX_DEPTH = 32

# What people really get wrong, by the look of the line at which the parser gives up.
_CAUSES = [
    (r"^\s*(```|~~~)", "this is a code fence from a post or chat; remove the ``` lines"),
    (r"^(<{7}|={7}|>{7})", "this is a merge conflict; keep one version, and remove the marker lines"),
    (r"^[^\"'#]*[“”„‘’«»]|^[^\"#]*\"[^\"]*[“”]\s*$", 'curly quotes are not TOML; use straight ones (")'),
    (r"^[^\"'#]*[\xa0\u2007\u202f]|[\"'][ \t]*[\xa0\u202f]\s*(#|$)", "there is a no-break space; retype it as a space"),
    (r"^[^\"'#]*[\u200b-\u200f\u2060\ufeff]", "there is an invisible character; retype the line"),
    (r"\r.", "the lines end in a bare carriage return; save the file with LF or CRLF line ends"),
    (r"^\s*[\w. -]+:", "write key = value, with = instead of a colon"),
    (r"^\s*[\w-]+( +[\w-]+)+\s*=", 'a key with spaces needs quotes, like "first job" = …'),
    (r"^\s*[\w.-]*[^\W\x00-\x7f][\w.-]*\s*=", 'a key with letters beyond A to Z needs quotes, like "âge" = …'),
    (r"^[^\"'#]*=\s*(#|$)", 'the value is missing; give one, or "" for none'),
    (r"^[^\"'#]*=\s*(?i:true|false|yes|no)\s*(#|$)", "write true or false, in lower case"),
    (r"^[^\"'#]*=\s*0\d+\s*(#|$)", "a number cannot start with 0; remove it"),
    (r"^[^\"'#]*=\s*[−–]\d", "this is a dash; type a plain minus (-)"),
    (r"^[^\"'#\[{=]*=\s*[^\s\"'\[{=]", 'text needs quotes, like name = "Lark"'),
    (r'^[^"#]*"[^"]*$', 'the closing quote is missing; text on several lines goes between """ and """'),
    (r'^[^"#]*=\s*"(?!"")[^"]*"[^#]*"', 'a quote inside text needs a backslash (\\"), or put """ around the text'),
]
_CAUSES_BY_MESSAGE = {
    "Cannot overwrite": "this key is given twice; remove one",
    "Cannot declare": "this table is given twice; join the two, or write [[double brackets]] for a list",
    "Unescaped": "a backslash in text must be doubled (\\\\)",
    "Invalid hex": "a backslash in text must be doubled (\\\\)",
}


class FileError(Refusal):
    """All that is wrong with one file, each with its line."""

    def __init__(self, path: Path, problems: Iterable[tuple[int, str]]) -> None:
        self.path = path
        self.problems = sorted(problems, key=lambda problem: problem[0])
        super().__init__("\n".join(f"{path}:{line}: {message}" for line, message in self.problems))

    @property
    def brief(self) -> str:
        """The first problem, without the folder."""
        line, message = self.problems[0]
        return f"{self.path.name}:{line}: {message}"


class TooNew(FileError):
    """A file from a later release, which is never written to."""


class Document:
    """A valid TOML file in a format that this release knows."""

    def __init__(self, path: Path, raw: bytes) -> None:
        self.path = path
        self.raw = raw
        self.text = _decode(path, raw)
        self.data = _parse(path, self.text)
        for key, value in self.data.items():
            if key.lower() == "format" and re.fullmatch(r"\d{1,100}(\.\d+)?", str(value)) and float(value) > FORMAT:
                message = f"format {value} is too new for this sheetkeeper, which reads format {FORMAT}; upgrade it"
                raise TooNew(path, [(self.line((key,)), message)])

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        return lines_in(self.text)

    def line(self, path: KeyPath) -> int:
        """The line of a path or, if the file does not hold it, of the nearest table around it."""
        return self._lines.get(path) or (self.line(path[:-1]) if path else 1)

    def error(self, problems: Iterable[Problem]) -> FileError:
        return FileError(self.path, [(self.line(problem.path), problem.message) for problem in problems])

    def edited(self, edits: Sequence[Edit]) -> tuple["Document", list[Edit]]:
        """This file after some edits, and the edits that would take it back."""
        from sheetkeeper.store.toml.splice import spliced  # Most commands only read.

        text, expected, inverses = self.text, applied(self.data, []), []
        unsafe = Refusal(f"{self.path.name} is laid out in a way that this change would upset; make it in your editor")
        try:
            for edit in edits:
                landed = edit.apply(expected)
                text, removed = spliced(text, landed)
                inverse = landed.inverse()
                inverses.append(inverse._replace(source=removed) if isinstance(inverse, Put) else inverse)
            raw = text.encode("utf-8-sig" if self.raw.startswith(codecs.BOM_UTF8) else "utf-8")
            if len(raw) > MAX_BYTES:
                raise Refusal(f"this would take {self.path.name} past the limit of 2 MB")
            document = Document(self.path, raw)
        except (ValueError, AssertionError, FileError):
            raise unsafe from None
        # The text is trusted only once a real parser finds in it just what the edits should give.
        if not same(_pruned(document.data), _pruned(expected)):
            raise unsafe
        return document, inverses[::-1]


def _decode(path: Path, raw: bytes) -> str:
    if len(raw) > MAX_BYTES:
        raise FileError(path, [(1, "the file is past the limit of 2 MB; move some of its text elsewhere")])
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(path, [(line, "the file is not UTF-8; save it again with that encoding")]) from None


def _parse(path: Path, text: str) -> dict[str, Any]:
    try:
        data = tomli.loads(text)
        _check_size(data, 0)
    except tomli.TOMLDecodeError as error:
        raise FileError(path, [_syntax_problem(text, error)]) from None
    except RecursionError:
        raise FileError(path, [(1, f"tables and lists can nest {MAX_DEPTH} levels at most")]) from None
    except ValueError:
        found = re.search(rf"[0-9a-fA-F_]{{{MAX_DIGITS * 3 // 4}}}", text)
        line = text.count("\n", 0, found.start() if found else 0) + 1
        raise FileError(path, [(line, f"a number can have {MAX_DIGITS} digits at most")]) from None
    return data


def _check_size(holder: dict[str, Any] | list[Any], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise RecursionError
    for value in holder.values() if isinstance(holder, dict) else holder:
        if isinstance(value, dict | list):
            _check_size(value, depth + 1)
        elif isinstance(value, int) and abs(value) >= TOO_BIG:
            raise ValueError


def _syntax_problem(text: str, error: tomli.TOMLDecodeError) -> tuple[int, str]:
    if "\0" in text:
        return 1, "the file is not UTF-8 text; save it again with that encoding"
    for quotes in ('"""', "'''"):
        if text.count(quotes) % 2 and error.pos >= len(error.doc):
            return text.count("\n", 0, text.rfind(quotes)) + 1, f"this text is never closed; end it with {quotes}"
    line = text.split("\n")[error.lineno - 1][:2000]
    causes = [cause for start, cause in _CAUSES_BY_MESSAGE.items() if error.msg.startswith(start)]
    causes += [cause for pattern, cause in _CAUSES if re.search(pattern, line)]
    return error.lineno, causes[0] if causes else f"this is not valid TOML: {error.msg[:1].lower()}{error.msg[1:]}"


def _pruned(value: Any) -> Any:
    """Without empty tables and lists, which come and go with their last member."""
    if isinstance(value, dict):
        members = {key: _pruned(inner) for key, inner in value.items()}
        return {key: inner for key, inner in members.items() if inner not in ({}, [])}
    return [_pruned(inner) for inner in value] if isinstance(value, list) else value
