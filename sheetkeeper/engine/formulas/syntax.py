"""From the text of a formula to a tree. Python's parser does the reading; nothing here gives it a meaning."""

import ast
import keyword
import re
import warnings

from sheetkeeper.engine.formulas.values import FormulaError
from sheetkeeper.words import quoted

MAX_LENGTH = 1000
MAX_DEPTH = 32
GRAMMAR = frozenset({"and", "or", "not", "in", "if", "else", "true", "false"})
DICE_HINT = "dice belong in a roll, or in an option of kind dice, not in a formula"

_WORD_OR_TEXT = re.compile(r"""'[^']*'|"[^"]*"|[^\W\d]\w*""")
_KEYWORD_PREFIX = "KEYWORD_"  # Lets a game call a field `class` or `def`.
# By the look of a formula that cannot be read. The first pattern that fits wins.
_HINTS = [
    (r"\b\d+[dD][\d%F]", DICE_HINT),
    (r"@", "@ belongs in dice; in a formula write the bare name"),
    (r"(?<![=<>!])=(?!=)", "compare with ==, <= or >="),
    (r"\bif\b(?!.*\belse\b)|\bthen\b", "write: this if condition else that"),
    (r"&&|\|\||!(?!=)", "join conditions with and, or, not"),
    (r"[×÷−≤≥]", "write * / - <= >= with plain keys"),
    (r"[“”‘’]", "use straight quotes"),
    (rf"\({{{MAX_DEPTH}}}", f"it can nest {MAX_DEPTH} levels at most"),
]


def parse(source: str) -> ast.expr:
    if len(source) > MAX_LENGTH:
        raise FormulaError(f"a formula can be {MAX_LENGTH:,} characters at most")
    one_line = " ".join(source.splitlines()).strip()
    python = _WORD_OR_TEXT.sub(_respelled, one_line)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(python, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise FormulaError(f"cannot read the formula {quoted(source)}; {_hint(source)}") from None


def dotted(node: ast.expr) -> str:
    """The name that a node spells, such as `target.speed`."""
    words = []
    while isinstance(node, ast.Attribute):
        words.append(node.attr)
        node = node.value
    if not isinstance(node, ast.Name):
        raise FormulaError("a name is needed here")
    words.append(node.id)
    words.reverse()
    return ".".join([word.removeprefix(_KEYWORD_PREFIX) for word in words])


def chain(node: ast.expr) -> tuple[list[type], list[ast.expr]]:
    """The operators and terms of `a + b + c`, which is long rather than deep."""
    operators: list[type] = []
    terms = []
    while isinstance(node, ast.BinOp):
        operators.append(type(node.op))
        terms.append(node.right)
        node = node.left
    terms.append(node)
    operators.reverse()
    terms.reverse()
    return operators, terms


def _respelled(found: re.Match[str]) -> str:
    """A word as Python's parser gets it: in lower case, and not a keyword that formulas lack. Texts stay as typed."""
    typed = found[0]
    if typed[0] in "'\"":
        return typed
    word = typed.lower()
    if keyword.iskeyword(word) and word not in GRAMMAR:
        return _KEYWORD_PREFIX + word
    return word


def _hint(source: str) -> str:
    for pattern, hint in _HINTS:
        if re.search(pattern, source):
            return hint
    return "look for a missing bracket or operator"
