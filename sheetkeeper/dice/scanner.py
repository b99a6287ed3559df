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
DIGITS = frozenset("0123456789")

Symbols = dict[str, list[str]]


def symbols(spellings: Iterable[str]) -> Symbols:
    """Symbols by their first character, longest first, so that finding the next one takes a single look-up."""
    table: Symbols = {}
    for spelling in sorted(spellings, key=len, reverse=True):
        table.setdefault(spelling[0], []).append(spelling)
    return table


DESCRIPTION_STARTS = symbols(_DESCRIPTION_ENDS)


class Scanner:
    """A place in a notation. `char` is the character there in lower case, or empty at the end."""

    def __init__(self, notation: str) -> None:
        check_length(len(notation))
        self.notation = notation
        self.text = notation.lower() if notation.isascii() else notation.translate(_FOLD_CASE)
        self.position = 0
        self.char = self.text[:1]

    def move_to(self, position: int) -> None:
        self.position = position
        self.char = self.text[position : position + 1]

    def take(self, char: str) -> bool:
        if self.char != char:
            return False
        self.move_to(self.position + 1)
        return True

    def peek(self, table: Symbols) -> str:
        """The longest of these symbols that comes next, or an empty text."""
        for symbol in table.get(self.char, ()):
            if self.text.startswith(symbol, self.position):
                return symbol
        return ""

    def take_any(self, table: Symbols) -> str:
        if self.char not in table:
            return ""
        symbol = self.peek(table)
        self.move_to(self.position + len(symbol))
        return symbol

    def skip_space(self) -> bool:
        spaced = False
        while self.char.isspace():
            spaced = self.take(self.char)
        return spaced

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
        if len(digits.replace(".", "")) > MAX_DIGITS:
            raise self.error(f"this number passes the limit of {MAX_DIGITS} digits; shorten it")
        self.move_to(found.end())
        return exact(Fraction(digits)) if "." in digits else int(digits)

    def name(self) -> str:
        found = _NAME.match(self.text, self.position)
        if not found:
            raise self.error("'@' needs a name straight after it, as in @body")
        self.move_to(found.end())
        return found[1].lower()

    def descriptions(self) -> str:
        """Any descriptions that come next, written so that more notation can follow them."""
        written = ""
        self.skip_space()
        while opening := self.take_any(DESCRIPTION_STARTS):
            closing, start = _DESCRIPTION_ENDS[opening], self.position
            end = (self.text.replace("\r", "\n") + "\n").find(closing, start)
            if end < 0:
                raise DiceError(f"this description is never closed; end it with '{closing}'", start - len(opening))
            if not self.text[start:end].strip():
                raise DiceError("this description is empty; write something in it or remove it", start - len(opening))
            written += f"{' #' if closing.isspace() else opening}{self.notation[start:end]}{closing}"
            self.move_to(min(end + len(closing), len(self.text)))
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
