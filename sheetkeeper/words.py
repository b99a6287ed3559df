"""Small services for text that people typed or will read."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TypeVar

from sheetkeeper.errors import Refusal
from sheetkeeper.plain_forms import searchable

T = TypeVar("T")

_MAX_QUOTED_LENGTH = 40
_MAX_COMPARED_LENGTH = 100
_MIN_LIKENESS = 0.7  # From 0 to 1, as difflib measures it.

_C0_CONTROLS = range(0x20)
_DELETE = 0x7F
_C1_CONTROLS = range(0x80, 0xA0)
_SEPARATORS_AND_BIDI_OVERRIDES = range(0x2028, 0x202F)
_BIDI_ISOLATES = range(0x2066, 0x206A)
_SURROGATES = range(0xD800, 0xE000)


def _visible_forms() -> dict[int, int]:
    """One visible character for each that would steer a terminal, so that offsets in the text still hold."""
    forms = {code: ord("␀") + code for code in _C0_CONTROLS}
    forms[_DELETE] = ord("␡")
    forms[ord("\t")] = ord(" ")
    forms[ord("\n")] = ord("\n")
    for codes in (_C1_CONTROLS, _SEPARATORS_AND_BIDI_OVERRIDES, _BIDI_ISOLATES, _SURROGATES):
        forms |= dict.fromkeys(codes, ord("\ufffd"))
    return forms


_VISIBLE_FORMS = _visible_forms()


def clean(text: str) -> str:
    """`text` with control characters made visible. Line breaks stay."""
    if text.isprintable():
        return text
    return text.translate(_VISIBLE_FORMS)


def one_line(text: str) -> str:
    return clean(text).replace("\n", " ")


def fold(text: str) -> str:
    """The form in which two spellings of a name are equal."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def plain(text: str) -> str:
    """As `fold`, but also without accents or curly quotes, for a name that may have been typed on any keyboard."""
    return searchable(text).strip()


def label_of(key: str) -> str:
    """`first_job` as `First job`."""
    capitalised = key[:1].upper() + key[1:]
    return capitalised.replace("_", " ")


def yes_or_no(flag: bool) -> str:
    return "yes" if flag else "no"


def quoted(value: object) -> str:
    """A value for a message: short, and on one line."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "a table"
    text = one_line(str(value))
    if len(text) > _MAX_QUOTED_LENGTH:
        text = text[: _MAX_QUOTED_LENGTH - 1] + "…"
    return f'"{text}"' if isinstance(value, str) else text


def from_first_difference(text: str, other: str, lead: int) -> str:
    """`text`, from `lead` characters before it first differs from `other`."""
    start = _shared_length(text, other) - lead
    if start <= 0:
        return text
    return "…" + text[start:]


def _shared_length(text: str, other: str) -> int:
    """How many characters two texts have in common at their start."""
    shortest = min(len(text), len(other))
    for at in range(shortest):
        if text[at] != other[at]:
            return at
    return shortest


def listed(names: Iterable[object], last: str = "or", most: int = 12) -> str:
    """`a, b or c`."""
    words = [str(name) for name in names]
    if len(words) > most:
        words[most:] = [f"{len(words) - most} more"]
    if len(words) <= 1:
        return "".join(words)
    all_but_last = ", ".join(words[:-1])
    return f"{all_but_last} {last} {words[-1]}"


def counted(names: Iterable[str]) -> str:
    """`4 × Bandit and Mire Hound`."""
    return listed([name if count == 1 else f"{count} × {name}" for name, count in Counter(names).items()], "and")


def percent(chance: Fraction) -> str:
    """A whole percentage that says 0% or 100% only for what is certain."""
    ways, total = chance.as_integer_ratio()
    whole = (200 * ways + total) // (2 * total)  # A half is rounded up.
    if whole == 0 and ways > 0:
        return "<1%"
    if whole == 100 and ways < total:
        return ">99%"
    return f"{whole}%"


def is_one_slip_from(typed: str, known: str) -> bool:
    """Whether one letter added, dropped, changed or swapped with the next turns `known` into `typed`."""
    if typed == known or abs(len(typed) - len(known)) > 1:
        return False
    shared = _shared_length(typed, known)
    typed = typed[shared:]
    known = known[shared:]
    added = typed[1:] == known
    dropped = typed == known[1:]
    changed = typed[1:] == known[1:]
    if added or dropped or changed:
        return True
    swapped = known[1:2] + known[:1] + known[2:]
    return typed == swapped


def closest(typed: str, known: Iterable[str]) -> str | None:
    """The known name that `typed` was most likely meant to be, if any is near enough."""
    from difflib import get_close_matches  # Slow to import, and needed only after a mistake.

    wanted = fold(typed)[:_MAX_COMPARED_LENGTH]
    by_folded = {fold(name): name for name in known}
    for folded, name in by_folded.items():
        if is_one_slip_from(wanted, folded):
            return name
    near = get_close_matches(wanted, by_folded, n=1, cutoff=_MIN_LIKENESS)
    return by_folded[near[0]] if near else None


def suggestion(typed: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    names = list(known)
    if near := closest(typed, names):
        return f"; did you mean {near}?"
    if names:
        return f"; use {listed(names)}"
    return ""


def matching(typed: str, candidates: Sequence[T], names: Callable[[T], Iterable[str]]) -> list[T]:
    """The candidates with that very name; or else with that name in plain letters; or else with one that starts so."""
    wanted = plain(typed)
    if not wanted:
        return []
    whole = []
    by_start = []
    for candidate in candidates:
        spellings = [plain(name) for name in names(candidate)]
        if wanted in spellings:
            whole.append(candidate)
        elif not whole and any(spelling.startswith(wanted) for spelling in spellings):
            by_start.append(candidate)
    exact = [candidate for candidate in whole if fold(typed) in map(fold, names(candidate))]
    return exact or whole or by_start


def choose(typed: str, names: Iterable[str], what: str) -> str:
    """The one name that `typed` is, or is the start of."""
    known = list(dict.fromkeys(names))
    if typed in known:
        return typed
    found = matching(typed, known, lambda name: [name])
    if not found:
        raise Refusal(f"there is no {what} {quoted(typed)}{suggestion(typed, known)}")
    if len(found) > 1:
        raise Refusal(f"{quoted(typed)} could be {listed(found)}")
    return found[0]
