"""What the app can ask, as plain descriptions. `DialogBox` shows them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sheetkeeper.tui.look import fitted, prose, text, widest
from sheetkeeper.tui.panel import Row
from sheetkeeper.words import fold


class Key(NamedTuple):
    """A key of one dialog. `run` gets the highlighted row's item."""

    label: str
    run: Callable[[Any], object]


@dataclass(eq=False)
class Dialog:
    title: str
    # Gets the text and the highlighted row's item. The dialog closes, unless this raises a Refusal.
    submit: Callable[[str, Any], object] = lambda typed, item: None
    rows: Callable[[str], Iterable[Row]] = lambda typed: []  # What stands under the text, as it is typed.
    text: str | None = ""  # None where nothing is typed.
    verb: str = "OK"
    placeholder: str = ""
    lines: int = 0  # How many rows to make room for.
    prose: bool = False  # A roomy text area instead of one line.
    can_grow: bool = False  # Whether the text may take several lines.
    at_top: bool = False  # Out of the log's way.
    escape: str = ""  # What escape does, if that is not to cancel or close.
    bare: bool = False  # Without side borders, so that its text can be selected in the terminal.
    keys: dict[str, Key] = field(default_factory=dict)
    cancel: Callable[[], object] = lambda: None
    reread: Callable[[], object] | None = None  # For a dialog that lists the folder, when that changes.
    draft: str = ""  # The name under which unsaved text is kept.
    saved: str = ""  # The text that needs no draft.
    precious: bool = False  # Whether it began from a draft, which cancelling must not throw away.
    error: str = ""
    start: Any = None  # The key of the row to start on.
    steady: bool = False  # Whether the cursor stays on its row while typing, rather than going to the best match.

    def grow(self) -> None:
        self.prose, self.keys = True, {}


class Choice(NamedTuple):
    label: str
    run: Callable[[], object]
    detail: str = ""


def note(words: str, style: str = "faint") -> Row:
    return Row(lambda width: prose(words, width, style=style))


def narrowed(labelled: Sequence[tuple[str, Any]], typed: str) -> list[Any]:
    """The items whose label holds every typed word: first an exact one, then those that start so."""
    wanted = fold(typed)
    if not wanted:
        return [item for _, item in labelled]
    folded = [(fold(label), item) for label, item in labelled]
    found = [(label, item) for label, item in folded if all(word in label for word in wanted.split())]
    found.sort(key=lambda pair: (pair[0].partition("\n")[0] != wanted, not pair[0].startswith(wanted)))
    return [item for _, item in found]


def choice_rows(choices: Sequence[Choice]) -> list[Row]:
    column = widest([choice.label for choice in choices[:200] if choice.detail], 34)

    def row(choice: Choice) -> Row:
        label = fitted(text(choice.label), column) if choice.detail else text(choice.label)
        return Row(lambda width: [text(label, "  ", (choice.detail, "faint"))], choice, choice.label)

    return [row(choice) for choice in choices]


def menu(
    title: str,
    choices: Sequence[Choice],
    *,
    about: Sequence[Row] = (),
    more: Callable[[str], list[Choice]] | None = None,
) -> Dialog:
    """Pick one, with typing to narrow them down. `more` gives choices that are made from the typed text."""

    def rows(typed: str) -> list[Row]:
        found = narrowed([(f"{choice.label}\n{choice.detail}", choice) for choice in choices], typed)
        found += more(typed.strip()) if more else []
        return [*about, *(choice_rows(found) or [note("Nothing matches." if typed else "Type a name.")])]

    lines = len(choices) + 3 * len(about) + bool(more)
    return Dialog(title, run_choice, rows, verb="Choose", placeholder="type to search", lines=lines)


def run_choice(typed: str, choice: Choice | None) -> None:
    if choice:
        choice.run()


def reader(title: str, rows: Sequence[Row], lines: int = 999, *, bare: bool = False) -> Dialog:
    return Dialog(title, rows=lambda typed: rows, text=None, verb="", lines=lines, bare=bare)
