"""Giving parsed numbers and times back the spelling that they have in the text."""

import re
from collections.abc import Mapping
from typing import Any

from sheetkeeper.engine.edits import applied, value_at
from sheetkeeper.engine.spelled_values import with_spelling

# The start of any value that is a number or a time, and may not be in its plainest form. Most files have none.
_FANCY_VALUE = re.compile(r"[=,\[\n][ \t]*+(?=[-+0-9])(?:\+|-0|-?[0-9]+[._xobeE][0-9a-fA-F+-]|[0-9][0-9Tt -]{0,12}:)")


def with_spellings(data: Mapping[str, Any], text: str) -> Mapping[str, Any]:
    """The `data` of some TOML `text`, with numbers and times that print as they are written there."""
    if not _FANCY_VALUE.search(text):
        return data
    from sheetkeeper.store.toml.positions import positions_in  # Slow to import, and seldom needed here.

    spelled = applied(data, [])  # A copy.
    for path, position in positions_in(text).items():
        if position.value_start is not None and text[position.value_start] in "+-0123456789":
            holder = value_at(spelled, path[:-1])
            holder[path[-1]] = with_spelling(holder[path[-1]], text[position.value_start : position.end])
    return spelled
