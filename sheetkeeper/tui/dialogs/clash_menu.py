"""Showing both sides of a clash, and asking which to keep."""

from collections.abc import Callable

from sheetkeeper.merge.versions import Clash, Keep
from sheetkeeper.tui.dialogs.menu import Choice, Menu
from sheetkeeper.tui.drawing.lines import prose
from sheetkeeper.tui.drawing.row import Row
from sheetkeeper.words import from_first_difference

_EXCERPT_LEAD = 40
_EXCERPT_LENGTH = 200
_EXCERPT_LINES = 3


class ClashMenu(Menu[Keep]):
    def __init__(
        self, title: str, clash: Clash, on_pick: Callable[[Keep], object], *, ours: str, theirs: str, origin: str = ""
    ) -> None:
        """`ours` and `theirs` are what to call the sides, and `origin` is where theirs comes from."""
        choices: list[Choice[Keep]] = [Choice(f"Keep {ours}", "ours"), Choice(f"Keep {theirs}", "theirs", origin)]
        if clash.is_text:
            choices.append(Choice("Keep both", "both", "one after the other"))
        texts = {ours: clash.ours, theirs: clash.theirs}
        shown = {label: "(removed)" if text is None else text for label, text in texts.items()}
        super().__init__(title, choices, on_pick, compared(shown))


def compared(texts: dict[str, str]) -> list[Row]:
    """Two texts by their labels, each from just before where it parts from the other."""
    width = max(map(len, texts)) + 1
    others = reversed(texts.values())
    return [_excerpt(f"{label.capitalize()}:".ljust(width), text, next(others)) for label, text in texts.items()]


def _excerpt(label: str, text: str, other: str) -> Row:
    words = from_first_difference(text, other, _EXCERPT_LEAD)[:_EXCERPT_LENGTH].split()
    return Row(lambda width: prose(f"{label} {' '.join(words)}", width)[:_EXCERPT_LINES])
