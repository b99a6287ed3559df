"""Turns a notation into a tree, by recursive descent."""

from collections.abc import Callable
from functools import lru_cache

from .arithmetic import FUNCTIONS, ONE_ARGUMENT
from .errors import MAX_DRAWS, MAX_NESTING, DiceError, quoted
from .faces import SPECIAL, Faces, numbered
from .modifier_reader import COMPARISON_SYMBOLS, MODIFIER_WORDS, ModifierReader
from .scanner import DESCRIPTION_STARTS, DIGITS, Scanner, Symbols, suggestion, symbols
from .tree import (
    NO_MODIFIERS,
    Brackets,
    Call,
    Chain,
    Constant,
    Described,
    Dice,
    Group,
    Link,
    Name,
    Negation,
    Node,
    OpenDice,
    Unary,
    WrittenModifiers,
    dice_count,
)

_SPECIAL_SIDES = symbols(SPECIAL)
_SUM_SIGNS = symbols("+-")
_PRODUCT_SIGNS = symbols("*/%")
_POWER_SIGNS = symbols(("^", "**"))
_ONE = Constant(1)
# Text that can only be meant as a modifier, wherever it stands.
_PLAIN_MODIFIERS = ("kh", "kl", "dh", "dl", "!")
_LONGEST_NAME_SHOWN = 40


def parse(notation: str) -> Node:
    """The tree to roll, of a notation whose names are already filled in."""
    return _Parser(notation, 0, keep_descriptions=False).whole()


@lru_cache(maxsize=256)  # A game's roll is filled in for every row that shows its odds.
def parse_template(notation: str, nesting: int = 0) -> Node:
    """The tree to fill in and write out again, of a notation that lies `nesting` levels inside another."""
    return _Parser(notation, nesting, keep_descriptions=True).whole()


class _Parser(Scanner):
    def __init__(self, notation: str, nesting: int, *, keep_descriptions: bool) -> None:
        super().__init__(notation)
        self._outer_nesting = nesting
        self._nesting = nesting
        self._keep_descriptions = keep_descriptions
        self._dice_so_far = 0
        self._past_first_term = False

    def whole(self) -> Node:
        self._check_nesting()
        if not self.text.strip():
            raise self.error("there is nothing to roll; type some dice, such as 2d6+3")
        node = self._sum()
        if self.peek(COMPARISON_SYMBOLS):
            node = self._test_of(node)
        if self.char in (")", "}"):
            raise self.error(f"this '{self.char}' closes nothing; remove it")
        if self.char:
            raise self._stray("an operator such as '+', or the end")
        return node

    def _test_of(self, total: Node) -> Node:
        """Read the comparison that ends `2d6+3>=8`, which stands for `{2d6+3}>=8`."""
        modifiers = ModifierReader(self, self._value).read_test()
        test = self._described(Group([total], modifiers))
        if self.char:
            raise self.expected("nothing more, as a test ends with one number")
        return test

    def _sum(self) -> Node:
        self.skip_space()
        self.take("+")
        return self._chain(_SUM_SIGNS, self._product)

    def _product(self) -> Node:
        return self._chain(_PRODUCT_SIGNS, self._signed)

    def _chain(self, signs: Symbols, read_part: Callable[[], Node]) -> Node:
        """One part, or several with these signs between them."""
        first = read_part()
        if self.char not in signs:
            return first
        parts = [first]
        links: list[Link] = []
        self._past_first_term = True
        while symbol := self.take_any(signs):
            links.append((symbol, self.position - 1))
            parts.append(read_part())
        return Chain(parts, links)

    def _signed(self) -> Node:
        """A term, with any minus signs before it and any power after it."""
        self.skip_space()
        position = self.position
        if self.take("-"):
            operand = self._nested(self._signed)
            return Negation(operand, position)
        base = self._described(self._term())
        position = self.position
        if self.take_any(_POWER_SIGNS):
            exponent = self._nested(self._signed)
            return Chain([base, exponent], [("^", position)])
        return base

    def _term(self) -> Node:
        position = self.position
        value = self._value()
        if value is not None:
            if self.take("d"):
                return self._dice(value, position)
            return value
        if self.take("{"):
            return self._group(position)
        word = self.word()
        if word in FUNCTIONS:
            return self._function(word)
        if word == "d" or word.startswith("df"):
            self.take("d")
            return self._dice(_ONE, position)
        if word:
            raise self._unknown_word(word)
        raise self.expected("a number or dice, such as 3 or 2d6")

    def _unknown_word(self, word: str) -> DiceError:
        mend = suggestion(word, FUNCTIONS)
        if not mend:
            mend = f"a character's value is written with '@', as in @{word[:_LONGEST_NAME_SHOWN]}"
        return self.error(f"{quoted(word)} is not dice or a function; {mend}")

    def _value(self) -> Node | None:
        """What can stand wherever a number can: a number, an `@name`, or brackets."""
        number = self.number()
        if number is not None:
            return Constant(number)
        position = self.position
        if self.char == "@":
            return Name(self.name(), position, self._nesting)
        if self.take("("):
            inner = self._nested(self._sum)
            self._close(")", position)
            return Brackets(inner)
        return None

    def _dice(self, count: Node, position: int) -> Node:
        """Read what follows the `d` of a dice term."""
        known_count = 0  # Stays 0 if the count waits for a roll or an @name.
        if _is_known(count):
            known_count = dice_count(_size(count, position), position)
        sides = self._sides()
        modifiers = self._modifiers(on_group=False)
        if isinstance(sides, Faces) and not modifiers.has_names:
            modifiers.check_can_end(known_count or 1, sides)
        self._dice_so_far += known_count
        if self._dice_so_far > MAX_DRAWS:
            raise DiceError(f"these dice pass the limit of {MAX_DRAWS:,} draws in a roll; roll fewer", position)
        if not known_count:
            return OpenDice(count, sides, modifiers, position)
        if isinstance(sides, Faces):
            return Dice(known_count, sides, modifiers, position)
        return OpenDice(Constant(known_count), sides, modifiers, position)

    def _sides(self) -> Node | Faces:
        """The kind of die, or the node that will give its number of sides."""
        position = self.position
        if special := self.take_any(_SPECIAL_SIDES):
            if self.char == "." or self.char in DIGITS:
                raise DiceError("there is no such die; the special ones are d%, dF, dF.1 and dF.2", position)
            return SPECIAL[special]
        sides = self._value()
        if sides is None:
            raise self.expected("the number of sides, as in d6, d% or dF")
        if _is_known(sides):
            return numbered(_size(sides, position), position)
        return sides

    def _group(self, position: int) -> Node:
        parts = self._list("}", position)
        modifiers = self._modifiers(on_group=True)
        group = Group(parts, modifiers)
        if group.ranks_dice and parts[0].holds(Group):
            mend = "split it into parts with commas, or remove the inner braces"
            raise DiceError(f"keep and drop cannot reach the dice of an inner group; {mend}", position)
        return group

    def _modifiers(self, *, on_group: bool) -> WrittenModifiers:
        if self.char not in MODIFIER_WORDS and not self.char.isspace():
            return NO_MODIFIERS
        ends_sum = self._past_first_term and self._nesting == self._outer_nesting
        return ModifierReader(self, self._value).read(on_group=on_group, ends_sum=ends_sum)

    def _function(self, name: str) -> Node:
        position = self.position
        self.move_to(position + len(name))
        self.skip_space()
        if not self.take("("):
            raise self.expected(f"'(' and what to take the {name} of")
        arguments = self._list(")", opened_at=self.position - 1)
        if name in ONE_ARGUMENT:
            if len(arguments) != 1:
                raise DiceError(f"'{name}' takes one number; remove the others", position)
            return Unary(name, arguments[0], position)
        too_few = len(arguments) < 2
        too_many = name == "pow" and len(arguments) > 2
        if too_few or too_many:
            raise DiceError(f"'{name}' takes two numbers, as in {name}(1d6, 2)", position)
        links = [(name, position)] * (len(arguments) - 1)
        return Call(arguments, links)

    def _list(self, closing: str, opened_at: int) -> list[Node]:
        """Sums with commas between them, up to and including `closing`."""
        items = [self._nested(self._sum)]
        while self.take(","):
            items.append(self._nested(self._sum))
        self._close(closing, opened_at)
        return items

    def _described(self, term: Node) -> Node:
        """Read any descriptions that follow `term`."""
        self.skip_space()
        if not self.peek(DESCRIPTION_STARTS):
            return term
        takes_modifiers = isinstance(term, Dice | OpenDice | Group)
        if not takes_modifiers and self._looks_like_floor_division():
            raise self.error("'//' starts a description; to divide and round down, write floor(a/b)")
        descriptions = self.descriptions()
        if takes_modifiers and self.peek(MODIFIER_WORDS):
            raise self.error("a modifier cannot follow a description; put the description last")
        if self._keep_descriptions:
            return Described(term, descriptions)
        return term

    def _looks_like_floor_division(self) -> bool:
        rest = self.text[self.position :]
        if not rest.startswith("//"):
            return False
        divisor = rest.removeprefix("//").lstrip()
        return divisor[:1] in DIGITS

    def _nested(self, read: Callable[[], Node]) -> Node:
        """Call `read` one level of nesting further in."""
        past_first_term = self._past_first_term
        self._nesting += 1
        self._check_nesting()
        node = read()
        self._nesting -= 1
        self._past_first_term = past_first_term
        return node

    def _check_nesting(self) -> None:
        if self._nesting > MAX_NESTING:
            raise self.error(f"this passes the limit of {MAX_NESTING} levels of nesting; flatten it")

    def _close(self, closing: str, opened_at: int) -> None:
        if not self.char:
            raise DiceError(f"this '{self.text[opened_at]}' is never closed; add '{closing}'", opened_at)
        if not self.take(closing):
            raise self._stray(f"an operator such as '+', or '{closing}'")

    def _stray(self, wanted: str) -> DiceError:
        """The error for whatever follows a complete term and does not belong there."""
        if self.peek(COMPARISON_SYMBOLS):
            return self.error("a sum can be compared only at the very end, or after braces, as in {2d6+3}>=8")
        if self.word() == "f":
            return self.error("'f' counts failures only straight after a count of successes, as in 4d6>=5f=1")
        if self.char == ",":
            return self.error("a comma belongs between the parts of a group, as in {2d6, 1d4}")
        if self.text.startswith(_PLAIN_MODIFIERS, self.position):
            return self.error("a modifier must follow dice or a group, as in 2d6kh1 or {2d6+1}kh1")
        return self.expected(wanted)


def _is_known(size: Node) -> bool:
    return isinstance(size, Constant) or size.is_constant()


def _size(size: Node, position: int) -> int:
    """A count or number of sides. A calculation is cut down, but a fraction written out is a slip."""
    number = size.value()
    if isinstance(size, Constant) and not isinstance(number, int):
        raise DiceError(f"dice need a whole number here; round {size} up or down", position)
    return int(number)
