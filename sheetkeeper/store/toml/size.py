"""Refusing, before it is parsed, TOML text that would cost far more than its length."""

import re

MAX_DEPTH = 32
MAX_TABLES = 50_000
MAX_VALUES = 200_000
TOO_DEEP = f"tables and lists can nest {MAX_DEPTH} levels at most"

_HARMLESS_LENGTH = 16_000
# The closing quotes are optional, so that a string that lacks them is passed only once.
_STRING_OR_COMMENT = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#[^\n]*+"
)
_DEEP_KEY = rf"\.(?:[\w \t-]++\.){{{MAX_DEPTH}}}"
_DOT_IN_KEY = r"\.(?=[\w \t-]++[.=\]])"


def size_problem(text: str) -> str:
    """The limit that the text is past, or "" for none."""
    if len(text) <= _HARMLESS_LENGTH:
        return ""
    bare = re.sub(_STRING_OR_COMMENT, "_", text, flags=re.DOTALL)
    if re.search(_DEEP_KEY, bare):
        return TOO_DEEP
    brackets = bare.count("{") + bare.count("[") - bare.count("[[")
    dots = len(re.findall(_DOT_IN_KEY, bare))
    if brackets + dots > MAX_TABLES:
        return f"a file can have {MAX_TABLES:,} tables, lists and dotted keys at most"
    if max(bare.count("="), bare.count(",")) > MAX_VALUES:
        return f"a file can have {MAX_VALUES:,} values at most"
    return ""
