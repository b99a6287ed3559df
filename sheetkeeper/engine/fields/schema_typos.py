"""The part of a JSON Schema that tells a misspelt key from one of the user's own."""

import re
from collections.abc import Iterator, Sequence

from sheetkeeper.engine.fields.base import Schema

_LONGEST_NAME = 40
_SPECIAL = re.compile(r"[\\^$.|?*+()\[\]{}]")


def without_typos(spellings: Sequence[str], known_keys: list[str]) -> Schema:
    """While a field is absent, a key that is one slip from one of its spellings is a typo."""
    slips = dict.fromkeys(slip for name in spellings for slip in _slips(name[:_LONGEST_NAME]))
    is_no_slip = {"not": {"pattern": f"^({'|'.join(slips)})$"}}
    return {
        "if": {"anyOf": [{"required": [name]} for name in spellings]},
        "else": {"propertyNames": {"anyOf": [{"enum": known_keys}, is_no_slip]}},
    }


def _slips(name: str) -> Iterator[str]:
    """Patterns for a letter added, for one dropped or changed, and for two swapped."""
    letters = [_SPECIAL.sub(r"\\\g<0>", letter) for letter in name]
    for at in range(len(letters) + 1):
        yield "".join([*letters[:at], ".", *letters[at:]])
    for at in range(len(letters)):
        yield "".join([*letters[:at], ".?", *letters[at + 1 :]])
    for at in range(len(letters) - 1):
        yield "".join([*letters[:at], letters[at + 1], letters[at], *letters[at + 2 :]])
