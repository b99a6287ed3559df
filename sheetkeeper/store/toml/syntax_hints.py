"""Saying what a person got wrong in text that is not valid TOML, and how to put it right."""

import re

import tomli

_MAX_LINE_LENGTH = 2000  # Bounds the time that the patterns take.

_DOUBLE_THE_BACKSLASH = "a backslash in text must be doubled (\\\\)"
# By how the parser's own message starts.
_HINTS_BY_MESSAGE = {
    "Cannot overwrite": "this key is given twice; remove one",
    "Cannot declare": "this table is given twice; join the two, or write [[double brackets]] for a list",
    "Unescaped": _DOUBLE_THE_BACKSLASH,
    "Invalid hex": _DOUBLE_THE_BACKSLASH,
}
# By the look of the line at which the parser gives up. The first pattern that fits wins.
_HINTS_BY_LINE = [
    (
        r"^\s*(```|~~~)",
        "this is a code fence from a post or chat; remove the ``` lines",
    ),
    (
        r"^(<{7}|={7}|>{7})",
        "this is a merge conflict; run sheetkeeper merge, or press M in the app",
    ),
    (
        r"^[^\"'#]*[“”„‘’«»]|^[^\"#]*\"[^\"]*[“”]\s*$",
        'curly quotes are not TOML; use straight ones (")',
    ),
    (
        r"^[^\"'#]*[\xa0\u2007\u202f]|[\"'][ \t]*[\xa0\u202f]\s*(#|$)",
        "there is a no-break space; retype it as a space",
    ),
    (
        r"^[^\"'#]*[\u200b-\u200f\u2060\ufeff]",
        "there is an invisible character; retype the line",
    ),
    (
        r"\r.",
        "the lines end in a bare carriage return; save the file with LF or CRLF line ends",
    ),
    (
        r"^\s*[\w. -]+:",
        "write key = value, with = instead of a colon",
    ),
    (
        r"^\s*[\w-]+( +[\w-]+)+\s*=",
        'a key with spaces needs quotes, like "first job" = …',
    ),
    (
        r"^\s*[\w.-]*[^\W\x00-\x7f][\w.-]*\s*=",
        'a key with letters beyond A to Z needs quotes, like "âge" = …',
    ),
    (
        r"^[^\"'#]*=\s*(#|$)",
        'the value is missing; give one, or "" for none',
    ),
    (
        r"^[^\"'#]*=\s*(?i:true|false|yes|no)\s*(#|$)",
        "write true or false, in lower case",
    ),
    (
        r"^[^\"'#]*=\s*[+-]?0\d+(\.\d+)?\s*(#|$)",
        "a number cannot start with 0; remove it",
    ),
    (
        r"^[^\"'#]*=\s*[−–—‑]\d",
        "this is a dash; type a plain minus (-)",
    ),
    (
        r"^[^\"'#]*=\s*\d{1,4}([-/.])\d{1,2}\1\d{1,4}\s*(#|$)",
        "this is no date that TOML knows; write a real one as 2027-01-31, or put it in quotes as text",
    ),
    (
        r"^[^\"'#]*=\s*\d{1,2}:\d[\d:]*\s*(#|$)",
        "this is no time that TOML knows; write it as 09:30, or put it in quotes as text",
    ),
    (
        r"^[^\"'#]*=\s*[+-]?(\.\d+|\d+\.)\s*(#|$)",
        "a decimal point needs a digit on each side, like 0.5 or 5.0",
    ),
    (
        r"^[^\"'#\[]*=\s*[+-]?\d+(,\d+)+\s*(#|$)",
        "a number has no comma; write 1000 or 1.5, or put a list in [brackets]",
    ),
    (
        r"^[^\"'#\[{=]*=\s*[^\s\"'\[{=]",
        'text needs quotes, like name = "Lark"',
    ),
    (
        r'^[^"#]*"[^"]*$',
        'the closing quote is missing; text on several lines goes between """ and """',
    ),
    (
        r'^[^"#]*=\s*"(?!"")[^"]*"[^#]*"',
        'a quote inside text needs a backslash (\\"), or put """ around the text',
    ),
]


def syntax_problem(text: str, error: tomli.TOMLDecodeError) -> tuple[int, str]:
    """The line of the mistake that stopped the parser, and a message about it."""
    if "\0" in text:
        return 1, "the file is not UTF-8 text; save it again with that encoding"
    if quotes := _unclosed_quotes(text, error):
        line_number = text.count("\n", 0, text.rfind(quotes)) + 1
        return line_number, f"this text is never closed; end it with {quotes}"
    line = text.split("\n")[error.lineno - 1]
    return error.lineno, _hint(error.msg, line[:_MAX_LINE_LENGTH])


def _unclosed_quotes(text: str, error: tomli.TOMLDecodeError) -> str | None:
    """The quotes of a block string that ran on to the end of the text."""
    if error.pos < len(error.doc):
        return None
    for quotes in ('"""', "'''"):
        if text.count(quotes) % 2 == 1:
            return quotes
    return None


def _hint(parser_message: str, line: str) -> str:
    for start, hint in _HINTS_BY_MESSAGE.items():
        if parser_message.startswith(start):
            return hint
    for pattern, hint in _HINTS_BY_LINE:
        if re.search(pattern, line):
            return hint
    reason = parser_message[:1].lower() + parser_message[1:]
    return f"this is not valid TOML: {reason}"
