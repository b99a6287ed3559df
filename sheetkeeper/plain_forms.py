"""What word processors and phones put in place of plain characters, and the way back."""

import unicodedata

_SIGNS = {
    "-": "‐‑‒–—―−﹣",
    "*": "×✕✖⨯∗",
    "/": "÷∕⁄",
    "'": "‘’‚‛′ʼ",
    '"': "“”„‟″«»",
    " ": "\xa0\u2007\u2009\u202f\u3000",
    "<=": "≤",
    ">=": "≥",
    "<>": "≠",
    "...": "…",
    "": "\xad\u200b\u200e\u200f\u2060\ufeff",
}
_FULL_WIDTH = {code: code - 0xFF00 + ord(" ") for code in range(0xFF01, 0xFF5F)}
_PLAIN_SIGNS = {ord(sign): plain for plain, signs in _SIGNS.items() for sign in signs} | _FULL_WIDTH

_ACCENTS = dict.fromkeys(range(0x300, 0x370))  # Not the vowel signs of Indic scripts, which are letters.
_STROKED_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_TIMES_AS_A_LETTER = {ord("×"): "x"}
_FOR_SEARCH = _PLAIN_SIGNS | _ACCENTS | _STROKED_LETTERS | _TIMES_AS_A_LETTER


def plain_signs(text: str) -> str:
    """A number, a roll or an assignment as it would have come from a plain keyboard. Letters stay as they are."""
    return text if text.isascii() else text.translate(_PLAIN_SIGNS)


def searchable(text: str) -> str:
    """The form in which text is searched: in lower case, with plain signs and without accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFKD", text.translate(_FOR_SEARCH)).casefold().translate(_FOR_SEARCH)
