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
_ESCAPE = "KEYWORD_"  # Lets a game call a field `class` or `def`.
_CAUSES = [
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
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(_WORD_OR_TEXT.sub(_respelled, " ".join(source.splitlines()).strip()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        causes = (cause for pattern, cause in _CAUSES if re.search(pattern, source))
        cause = next(causes, "look for a missing bracket or operator")
        raise FormulaError(f"cannot read the formula {quoted(source)}; {cause}") from None


def dotted(node: ast.expr) -> str:
    """The name that a node spells, such as `target.speed`."""
    words = []
    while isinstance(node, ast.Attribute):
        words.append(node.attr)
        node = node.value
    if not isinstance(node, ast.Name):
        raise FormulaError("a name is needed here")
    return ".".join(word.removeprefix(_ESCAPE) for word in [node.id, *reversed(words)])


def chain(node: ast.expr) -> tuple[list[type], list[ast.expr]]:
    """The operators and terms of `a + b + c`, which is long rather than deep."""
    operators: list[type] = []
    terms = []
    while isinstance(node, ast.BinOp):
        operators.append(type(node.op))
        terms.append(node.right)
        node = node.left
    return operators[::-1], [node, *reversed(terms)]


def _respelled(found: re.Match[str]) -> str:
    word = found[0] if found[0][0] in "'\"" else found[0].lower()
    return _ESCAPE + word if keyword.iskeyword(word) and word not in GRAMMAR else word
