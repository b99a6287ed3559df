"""How Markdown, BBCode and plain text spell a few kinds of emphasis, and how each keeps text as text."""

import re
from collections.abc import Callable
from typing import NamedTuple

# Stock phpBB's tags, and those that forums commonly add. Some Markdown forums read them too.
_TAGS = (
    "attachment|b|code|color|email|flash|i|img|list|quote|size|u|url|align|audio|background|br|center|centre|date|"
    "details|font|h[1-6]?|hide|highlight|hr|indent|justify|left|li|media|mention|noparse|offtopic|ol|plain|poll|pre|"
    "right|s|spoiler|strike|sub|sup|table|td|th|tr|ul|user|video|youtube"
)
# What follows the `[` of brackets that are only brackets, like [Fire] or [2, 5d, 4].
_PLAIN_BRACKETS = rf"(?!\s*+/?\s*+(?:\*|(?i:{_TAGS})[\s\]:/]))[^\[\]=\n]*+\]"

_BBCODE = rf"\[(?!{_PLAIN_BRACKETS})"

# Each match gets a backslash before every character. No branch looks past where it could next start again,
# which keeps the cost linear.
_MARKDOWN = rf"""(?mx)
      \\(?![^\W_]|[ ]\S)                                # a backslash that could escape something
    | `
    | (?<![^\n\S])\*++ | \*(?=\S|$)\**+                 # stars, but not the one in 2 * 3
    | (?<!\w)_++ | (?<!_)_++(?!\w)                      # underscores, but not those inside a word
    | (?<=\S)~ | ~(?=~)                                 # strike-through, but not ~30
    | \[(?!{_PLAIN_BRACKETS}(?![(:]))                   # a link, a link's definition or a tag
    | (?<!\S)\#(?=\#*+$) | ^\#(?=\#{{0,5}}[ ])          # either end of a heading
    | ^> | ^[-+](?=[ ]|$)                               # a quotation or a list
    | ^[-=|:](?=[-=|: ]*+$)                             # a rule, or the line under a heading or in a table
    | (?<!\w):(?=[a-z_+-][\w+-]*+:) | (?<![\w/])@(?=\w) # an emoji's name, or a mention
"""
_NUMBERED = r"(?m)^([0-9]{1,9})(?=[.)](?: |$))"
_ENTITY = r"&(?=#?\w++;)"
_HTML = r"<(?=[A-Za-z/!?]|[^\s<>@]*+@)"
_BREAK_IN_PARAGRAPH = r"(?<=.)\n(?=.)"


def escape_markdown(text: str) -> str:
    """Text that Markdown shows as it is. Line breaks are kept; indents are not, since they would make code."""
    text = "\n".join(line.strip() for line in text.split("\n"))
    text = re.sub(_MARKDOWN, _with_backslashes, text)
    text = re.sub(_NUMBERED, r"\1\\", text)
    # Entities, because older dialects know no backslash before these two.
    text = re.sub(_ENTITY, "&amp;", text)
    text = re.sub(_HTML, "&lt;", text)
    return re.sub(_BREAK_IN_PARAGRAPH, "  \n", text)


def _with_backslashes(found: re.Match[str]) -> str:
    return "".join(f"\\{character}" for character in found[0])


def escape_bbcode(text: str) -> str:
    """Break up each would-be tag with an empty pair of tags, which adds nothing to read. BBCode has no escapes."""
    return re.sub(_BBCODE, "[[i][/i]", text)


class Markup(NamedTuple):
    """All but `escape` are patterns for `str.format`."""

    escape: Callable[[str], str]
    strong: str = "{}"
    title: str = "{}"
    heading: str = "{}"
    bullets: str = "{}"
    bullet: str = "{}"

    def bold(self, text: str) -> str:
        return self.strong.format(self.escape(text)) if text.strip() else ""


MARKUPS = {
    "markdown": Markup(escape_markdown, strong="**{}**", title="# {}", heading="## {}", bullet="- {}"),
    "bbcode": Markup(
        escape_bbcode,
        strong="[b]{}[/b]",
        title="[size=200][b]{}[/b][/size]",
        heading="[size=150][b]{}[/b][/size]",
        bullets="[list]\n{}\n[/list]",
        bullet="[*]{}",
    ),
    "text": Markup(str),
}
