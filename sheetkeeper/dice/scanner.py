"""Reads the small pieces of a notation: symbols, numbers, names and descriptions."""

import re
from collections.abc import Iterable
from fractions import Fraction

from .arithmetic import Exact, exact
from .errors import MAX_DIGITS, MAX_LENGTH, DiceError, quoted

_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+")
_NAME = re.compile(r"@(\w+(?:\.\w+)*)")
# Only ASCII is folded: lowering some other letters would change the length, and so the columns.
_FOLD_CASE = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_DESCRIPTION_ENDS = {"[": "]", "/*": "*/", "#": "\n", "//": "\n"}
DESCRIPTION_STARTS = tuple(_DESCRIPTION_ENDS)
DIGITS = tuple("0123456789")


class Scanner:
    def __init__(self, notation: str) -> None:
        check_length(len(notation))
        self.notation = notation
        self.text = notation.lower() if notation.isascii() else notation.translate(_FOLD_CASE)
        self.position = 0

    def at_end(self) -> bool:
        return self.position == len(self.text)

    def sees(self, symbols: str | tuple[str, ...]) -> bool:
        return self.text.startswith(symbols, self.position)

    def take(self, symbol: str) -> bool:
        found = self.text.startswith(symbol, self.position)
        if found:
            self.position += len(symbol)
        return found

    def take_any(self, symbols: tuple[str, ...]) -> str:
        """The first of these symbols that comes next, or an empty text."""
        if self.text.startswith(symbols, self.position):
            for symbol in symbols:
                if self.take(symbol):
                    return symbol
        return ""

    def skip_space(self) -> bool:
        start = self.position
        while self.text[self.position : self.position + 1].isspace():
            self.position += 1
        return self.position > start

    def word(self) -> str:
        """The letters that come next, without taking them."""
        end = self.position
        while self.text[end : end + 1].isalpha():
            end += 1
        return self.text[self.position : end]

    def number(self) -> Exact | None:
        found = _NUMBER.match(self.text, self.position)
        if not found:
            return None
        digits = found[0]
        if len(digits) - ("." in digits) > MAX_DIGITS:
            raise self.error(f"this number passes the limit of {MAX_DIGITS} digits; shorten it")
        self.position = found.end()
        return exact(Fraction(digits)) if "." in digits else int(digits)

    def name(self) -> str:
        found = _NAME.match(self.text, self.position)
        if not found:
            raise self.error("'@' needs a name straight after it, as in @body")
        self.position = found.end()
        return found[1].lower()

    def descriptions(self) -> str:
        """Any descriptions that come next, written so that more notation can follow them."""
        written = ""
        self.skip_space()
        while opening := self.take_any(DESCRIPTION_STARTS):
            closing, start = _DESCRIPTION_ENDS[opening], self.position
            end = (self.text + "\n").find(closing, start)
            if end < 0:
                raise DiceError(f"this description is never closed; end it with '{closing}'", start - len(opening))
            if not self.text[start:end].strip():
                raise DiceError("this description is empty; write something in it or remove it", start - len(opening))
            written += f"{' ' if closing.isspace() else ''}{opening}{self.notation[start:end]}{closing}"
            self.position = min(end + len(closing), len(self.text))
            self.skip_space()
        return written

    def error(self, problem: str) -> DiceError:
        return DiceError(problem, self.position)

    def expected(self, what: str) -> DiceError:
        found = self.notation[self.position : self.position + (len(self.word()) or 1)]
        return self.error(f"found {quoted(found) if found else 'the end'} where there should be {what}")


def check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise DiceError(f"the notation passes the limit of {MAX_LENGTH:,} characters; shorten it")


def suggestion(word: str, known: Iterable[str], prefix: str = "") -> str:
    """The end of a message that offers the closest known word, if one is close."""
    from difflib import get_close_matches  # Slow to import, and only a mistake needs it.

    return "".join(f"did you mean {prefix}{match}?" for match in get_close_matches(word, list(known), n=1))
