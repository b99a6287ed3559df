"""Reads the small pieces of a notation: symbols, numbers, names and descriptions."""

import re
from collections.abc import Iterable
from fractions import Fraction

from .arithmetic import Exact, exact
from .errors import MAX_DIGITS, MAX_LENGTH, DiceError, quoted

_NUMBER = re.compile(r"[0-9]+(?:\.[0-9]+)?|\.[0-9]+")
_NAME = re.compile(r"@(\w+(?:\.\w+)*)")
# Only ASCII is folded: lowering some other letters would change the length, and so the columns.
_FOLD_CASE = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz")
_DESCRIPTION_ENDS = {"[": "]", "/*": "*/", "#": "\n", "//": "\n"}
DIGITS = frozenset("0123456789")

Symbols = dict[str, list[str]]


def symbols(spellings: Iterable[str]) -> Symbols:
    """Symbols by their first character, longest first, so that finding the next one takes a single look-up."""
    by_first_char: Symbols = {}
    for spelling in sorted(spellings, key=len, reverse=True):
        by_first_char.setdefault(spelling[0], []).append(spelling)
    return by_first_char


DESCRIPTION_STARTS = symbols(_DESCRIPTION_ENDS)


class Scanner:
    """Moves through a notation. `char` is the character at `position` in lower case, or empty at the end."""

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
        """Move past this character if it comes next, and say whether it did."""
        if self.char != char:
            return False
        self.move_to(self.position + 1)
        return True

    def peek(self, wanted: Symbols) -> str:
        """The longest of these symbols that comes next, or an empty text."""
        for symbol in wanted.get(self.char, ()):
            if self.text.startswith(symbol, self.position):
                return symbol
        return ""

    def take_any(self, wanted: Symbols) -> str:
        """Like `peek`, but move past the symbol."""
        if self.char not in wanted:
            return ""
        symbol = self.peek(wanted)
        self.move_to(self.position + len(symbol))
        return symbol

    def skip_space(self) -> bool:
        """Move past any white space, and say whether there was some."""
        spaced = False
        while self.char.isspace():
            self.move_to(self.position + 1)
            spaced = True
        return spaced

    def word(self) -> str:
        """The letters that come next, without taking them."""
        end = self.position
        while self.text[end : end + 1].isalpha():
            end += 1
        return self.text[self.position : end]

    def number(self) -> Exact | None:
        """Take a number, if one comes next."""
        found = _NUMBER.match(self.text, self.position)
        if not found:
            return None
        digits = found[0]
        if len(digits.replace(".", "")) > MAX_DIGITS:
            raise self.error(f"this number passes the limit of {MAX_DIGITS} digits; shorten it")
        self.move_to(found.end())
        if "." in digits:
            return exact(Fraction(digits))
        return int(digits)

    def name(self) -> str:
        """Take an `@name`, and give it in lower case without its `@`."""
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
            written += self._description(opening)
            self.skip_space()
        return written

    def _description(self, opening: str) -> str:
        """Take the rest of a description whose `opening` has just been taken."""
        closing = _DESCRIPTION_ENDS[opening]
        start = self.position
        opened_at = start - len(opening)
        # A line ends at either kind of line break, or with the notation.
        lines = self.text.replace("\r", "\n") + "\n"
        end = lines.find(closing, start)
        if end < 0:
            raise DiceError(f"this description is never closed; end it with '{closing}'", opened_at)
        words = self.notation[start:end]
        if not words.strip():
            raise DiceError("this description is empty; write something in it or remove it", opened_at)
        after = end + len(closing)
        self.move_to(min(after, len(self.text)))
        if closing == "\n":
            return f" #{words}\n"
        return f"{opening}{words}{closing}"

    def error(self, problem: str) -> DiceError:
        return DiceError(problem, self.position)

    def expected(self, what: str) -> DiceError:
        """The error for finding something other than `what` here."""
        length = len(self.word()) or 1
        found = self.notation[self.position : self.position + length]
        shown = quoted(found) if found else "the end"
        return self.error(f"found {shown} where there should be {what}")


def check_length(length: int) -> None:
    if length > MAX_LENGTH:
        raise DiceError(f"the notation passes the limit of {MAX_LENGTH:,} characters; shorten it")


def suggestion(word: str, known: Iterable[str], prefix: str = "") -> str:
    """The end of a message that offers the closest known word, if one is close."""
    from difflib import get_close_matches  # Slow to import, and only a mistake needs it.

    matches = get_close_matches(word, list(known), n=1)
    if not matches:
        return ""
    return f"did you mean {prefix}{matches[0]}?"
