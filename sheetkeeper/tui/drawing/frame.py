"""The rounded frame of a panel."""

from functools import lru_cache

from rich.text import Text

from sheetkeeper.tui.drawing.lines import cut, text

_AROUND_A_LABEL = 6  # At each end a corner, a stroke and a space.


@lru_cache
def top(title: str, width: int, *, is_active: bool) -> Text:
    ink = _ink(is_active)
    label = _label(title, "head" if is_active else "faint", width)
    strokes = "─" * (width - label.cell_len - len("╭─╮"))
    return text(("╭─", ink), label, (f"{strokes}╮", ink))


@lru_cache
def bottom(arrows: str, width: int, *, is_active: bool) -> Text:
    ink = _ink(is_active)
    label = _label(arrows, "accent", width)
    strokes = "─" * (width - label.cell_len - len("╰─╯"))
    return text((f"╰{strokes}", ink), label, ("─╯", ink))


@lru_cache
def side(*, is_active: bool) -> Text:
    return text(("│", _ink(is_active)))


def _ink(is_active: bool) -> str:
    return "accent" if is_active else "rule"


def _label(words: str, style: str, width: int) -> Text:
    room = width - _AROUND_A_LABEL
    if not words or room < 1:
        return text()
    return text((f" {cut(text(words), room).plain} ", style))
