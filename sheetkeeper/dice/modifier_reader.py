"""Reads the modifiers after a dice term or group."""

from collections.abc import Callable

from .arithmetic import Exact, exact
from .errors import DiceError
from .modifiers import COMPARISONS, Point, Trigger
from .scanner import DIGITS, Scanner, symbols
from .tree import Constant, Name, Negation, Node, WrittenModifiers

COMPARISON_SYMBOLS = symbols(COMPARISONS)

# Each word and the attribute of Modifiers that it sets.
_CLAMPS = {"min": "minimum", "max": "maximum"}
_TRIGGERS = {
    "!!p": "explode",
    "!!": "explode",
    "!p": "explode",
    "!": "explode",
    "ro": "reroll",
    "r": "reroll",
    "uo": "unique",
    "u": "unique",
    "cs": "critical_success",
    "cf": "critical_failure",
}
_RANKS = {
    "kh": "keep_high",
    "k": "keep_high",
    "kl": "keep_low",
    "dl": "drop_low",
    "d": "drop_low",
    "dh": "drop_high",
}
_SORTS = {"sa": "sort", "sd": "sort", "s": "sort"}
# `!=` reads as explode on a number, unless something before it wants a compare point.
_COUNTS = {symbol: "success" for symbol in COMPARISONS if symbol != "!="}
_KINDS = _CLAMPS | _TRIGGERS | _RANKS | _SORTS | _COUNTS
MODIFIER_WORDS = symbols(_KINDS)
_AMOUNT_STARTS = DIGITS | {"@", "(", "-"}


class ModifierReader:
    """Reads one run of modifiers. `read_value` reads a number, an `@name` or a bracketed calculation."""

    def __init__(self, scanner: Scanner, read_value: Callable[[], Node | None]) -> None:
        self._scanner = scanner
        self._read_value = read_value
        self._modifiers = WrittenModifiers()
        self._written: list[str | Node] = []
        self._modifiers.written = self._written

    def read(self, *, on_group: bool, ends_sum: bool) -> WrittenModifiers:
        """Read modifiers until something else comes.

        `ends_sum` says that other terms come before, so that a loose comparison might be meant for them all.
        """
        scanner = self._scanner
        while True:
            spaced = scanner.skip_space()
            position = scanner.position
            word = scanner.take_any(MODIFIER_WORDS)
            if not word:
                return self._modifiers
            if on_group and (word in _CLAMPS or word in _TRIGGERS):
                raise DiceError(f"'{word}' works on dice, not on a group; move it inside the braces", position)
            kind = _KINDS[word]
            if kind in vars(self._modifiers):
                raise DiceError(f"'{word}' repeats an earlier modifier of its kind; keep only one", position)
            if spaced:
                self._check_plain_after_space(word, position, ends_sum)
            # A lone `s` is written in full, or `s dl1` would read back as `sd`.
            spelling = "sa" if word == "s" else word
            self._written.append(spelling)
            setting = self._setting(word, position)
            setattr(self._modifiers, kind, setting)

    def read_test(self) -> WrittenModifiers:
        """The comparison that ends a test of a sum."""
        self._modifiers.success = self._point()
        if self._written[0] == "!=":
            self._written[0] = "<>"  # After braces, `!=` would read as explode.
        return self._modifiers

    def _check_plain_after_space(self, word: str, position: int, ends_sum: bool) -> None:
        """Refuse a modifier that has two readings because of the space before it."""
        if word == "d":
            raise DiceError("a lone 'd' could be more dice or a drop; put '+' before it, or write 'dl'", position)
        if word == "!" and self._scanner.char == "=":
            mend = "write '<>' for 'differs from', or remove the space"
            raise DiceError(f"'!=' here would mean explode; {mend}", position)
        if word not in _COUNTS:
            return
        before = self._written[-1] if self._written else ""
        if before in _TRIGGERS:
            mend = f"remove the space to give it to '{before}', or put it first to count"
            raise DiceError(f"this comparison has two meanings; {mend}", position)
        if ends_sum:
            mend = "bracket the sum to test it, or remove the space to count the last term"
            raise DiceError(f"this comparison has two meanings; {mend}", position)

    def _setting(self, word: str, position: int) -> Exact | Trigger | Point | str:
        """Read what follows `word`, and give the value for its attribute of Modifiers."""
        if word in _CLAMPS:
            return self._amount(f"a number, as in {word}3")
        if word in _RANKS:
            return self._how_many(word)
        if word in _TRIGGERS:
            return Trigger(word, self._trigger_point(), position)
        if word in _COUNTS:
            return self._count(word)
        if self._scanner.char in DIGITS:
            raise self._scanner.error("sorting takes no number; to sort and drop, write 'sa' or 'sd' and then 'dl1'")
        return word

    def _how_many(self, word: str) -> int:
        """How many to keep or drop, which is 1 if no number follows."""
        scanner = self._scanner
        # `kh-1` could be a bad count or `kh1` less 1, and `4d6d` is only half typed.
        if word != "d" and scanner.char not in _AMOUNT_STARTS:
            self._written.append("1")
            return 1
        position = scanner.position
        wanted = f"a whole number from 1 up, as in {word}1"
        amount = self._amount(wanted)
        if not isinstance(amount, int) or amount < 1:
            raise DiceError(f"'{word}' needs {wanted}", position)
        return amount

    def _trigger_point(self) -> Point | None:
        """A trigger's compare point, if it has one. A bare number stands for `=` and that number."""
        if self._scanner.peek(COMPARISON_SYMBOLS):
            return self._point()
        # Written out in full, the `!4` of `r!4` would become the reroll's `!=4`.
        if self._scanner.char in DIGITS and not self._follows_bare_trigger():
            self._written.append("=")
            return self._point_after("=")
        return None

    def _follows_bare_trigger(self) -> bool:
        """Whether the word just read comes straight after a trigger that has no compare point."""
        return len(self._written) >= 2 and self._written[-2] in _TRIGGERS

    def _count(self, symbol: str) -> Point:
        """The compare point of successes. That of failures is read and set too, if it follows."""
        success = self._point_after(symbol)
        self._scanner.skip_space()
        if self._scanner.take("f"):
            self._written.append("f")
            self._modifiers.failure = self._point()
        return success

    def _point(self) -> Point:
        symbol = self._scanner.take_any(COMPARISON_SYMBOLS)
        if not symbol:
            raise self._scanner.expected("a compare point, as in f<2")
        self._written.append(symbol)
        return self._point_after(symbol)

    def _point_after(self, symbol: str) -> Point:
        self._scanner.skip_space()
        number = self._amount(f"a number to compare with, as in {symbol}4")
        return Point(symbol, number)

    def _amount(self, wanted: str) -> Exact:
        """Read a modifier's number. `wanted` describes it in the error if there is none."""
        position = self._scanner.position
        negative = self._scanner.take("-")
        node = self._read_value()
        if node is None:
            raise self._scanner.expected(wanted)
        if negative:
            node = Negation(node, position)
        self._written.append(node)
        if isinstance(node, Constant) or not node.holds(Name):
            return amount_of(node, position)
        # The notation is read again once its names are filled in.
        self._modifiers.has_names = True
        return 1


def amount_of(node: Node, position: int | None) -> Exact:
    """The number that a modifier's amount works out to."""
    if isinstance(node, Constant):
        return node.number
    if not node.is_constant():
        raise DiceError("a modifier or comparison cannot take dice; give it a number", position)
    return exact(node.value())
