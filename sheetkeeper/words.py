"""Small services for text that people typed or will read."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from sheetkeeper.errors import Refusal

T = TypeVar("T")

# One visible character for each that would steer a terminal, so that positions in the text still hold.
_VISIBLE = (
    {code: 0x2400 + code for code in range(0x20)}
    | {0x7F: 0x2421, ord("\t"): ord(" "), ord("\n"): ord("\n")}
    | dict.fromkeys(
        [*range(0x80, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000)], 0xFFFD
    )
)


def clean(text: str) -> str:
    """`text` with control characters made visible. Line breaks stay."""
    return text if text.isprintable() else text.translate(_VISIBLE)


def one_line(text: str) -> str:
    return clean(text).replace("\n", " ")


def fold(text: str) -> str:
    """The form in which two spellings of a name are equal."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def label_of(key: str) -> str:
    """`first_job` as `First job`."""
    return (key[:1].upper() + key[1:]).replace("_", " ")


def quoted(value: object) -> str:
    """A value for a message: short, and on one line."""
    text = one_line(str(value).lower() if isinstance(value, bool) else str(value))
    text = text if len(text) <= 40 else text[:39] + "…"
    return f'"{text}"' if isinstance(value, str) else text


def from_parting(text: str, other: str, lead: int) -> str:
    """`text`, from `lead` characters before it first differs from `other`."""
    start = max(0, _shared_length(text, other) - lead)
    return "…" * bool(start) + text[start:]


def _shared_length(a: str, b: str) -> int:
    return next((at for at, pair in enumerate(zip(a, b, strict=False)) if pair[0] != pair[1]), min(len(a), len(b)))


def listed(names: Iterable[object], last: str = "or", most: int = 12) -> str:
    """`a, b or c`."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most:] = [f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def percent(chance: Fraction) -> str:
    """A whole percentage that says 0% or 100% only for what is certain."""
    whole = int(chance * 100 + Fraction(1, 2))
    if 0 < chance < 1 and whole in (0, 100):
        return ">99%" if whole else "<1%"
    return f"{whole}%"


def one_slip(typed: str, known: str) -> bool:
    """Whether one letter added, dropped, changed or swapped with the next turns `known` into `typed`."""
    if typed == known or abs(len(typed) - len(known)) > 1:
        return False
    same = _shared_length(typed, known)
    a, b = typed[same:], known[same:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


def closest(typed: str, known: Iterable[str]) -> str | None:
    from difflib import get_close_matches  # Slow to import, and needed only after a mistake.

    typed, names = fold(typed)[:100], {fold(name): name for name in known}
    near = [name for name in names if one_slip(typed, name)] or get_close_matches(typed, names, 1, 0.7)
    return names[near[0]] if near else None


def suggestion(typed: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = list(known)
    if near := closest(typed, names):
        return f"; did you mean {near}?"
    return f"; use {listed(names)}" if names else ""


def matching(typed: str, candidates: Sequence[T], names: Callable[[T], Iterable[str]]) -> list[T]:
    """The candidates with that very name or, if there is none, with a name that starts so."""
    wanted = fold(typed)
    named = [(candidate, [fold(name) for name in names(candidate)]) for candidate in candidates] if wanted else []
    exact = [candidate for candidate, spellings in named if wanted in spellings]
    return exact or [candidate for candidate, spellings in named if any(s.startswith(wanted) for s in spellings)]


def choose(typed: str, names: Iterable[str], what: str) -> str:
    """The one name that `typed` is, or is the start of."""
    known = list(dict.fromkeys(names))
    found = [typed] if typed in known else matching(typed, known, lambda name: [name])
    if not found:
        raise Refusal(f"there is no {what} {quoted(typed)}{suggestion(typed, known)}")
    if len(found) > 1:
        raise Refusal(f"{quoted(typed)} could be {listed(found)}")
    return found[0]
