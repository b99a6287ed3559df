"""How the encounter screen shares its lines between the combatants, the stat block and the log."""

from collections.abc import Iterable

from textual.geometry import Size

from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.record import Record
from sheetkeeper.tui.screens.screen import BARS

_BORDERS = 2
_FRAME = 3  # The list's border and headings.
_LEAST_ROWS = 6
_ROWS_KEPT_IN_VIEW = 10
_LEAST_WIDTH_BESIDE = 112
_LEAST_BLOCK = 3
_MOST_BLOCK = 6
_LEAST_LOG = 5
_LEAST_WIDE_BLOCK = 11
_MOST_WIDE_BLOCK = 22
_LINES_PER_ENTRY = 2
_LINES_FOR_TITLES = 6  # With the gaps before them, and the notes.


class Layout(Record):
    log: int  # 0 leaves its height to the screen's usual rule.
    block_beneath: int = 0
    is_beside: bool = False
    is_wide: bool = False  # Whether the block beneath has a frame and columns, or is packed into a few lines.


def layout(size: Size, rows: int, characters: Iterable[Character]) -> Layout:
    """Up to ten combatants come first, then the last rolls, and then the stat block."""
    spare = size.height - BARS - _FRAME - max(_LEAST_ROWS, rows)
    if not rows:
        return Layout(min(spare, size.height // 3))
    if size.width >= _LEAST_WIDTH_BESIDE:
        return _wide_layout(size, spare, max(map(_block_height, characters), default=0))
    if rows > _ROWS_KEPT_IN_VIEW:
        at_most = size.height - BARS - _FRAME - _ROWS_KEPT_IN_VIEW
        spare = max(spare, min(at_most, _LEAST_BLOCK + _LEAST_LOG))
    if spare < _LEAST_BLOCK + _LEAST_LOG:
        return Layout(spare)
    block = min(_MOST_BLOCK, spare // 2, spare - _LEAST_LOG)
    return Layout(spare - block, block)


def _wide_layout(size: Size, spare: int, tallest: int) -> Layout:
    """The block lies beneath the list while there is room for that, so that neither is mostly blank.

    It is as tall as the `tallest` needs, whoever is highlighted, so that the log stays where it is.
    """
    shared = spare - 1  # The list keeps a line for a row that wraps.
    block = min(max(_LEAST_WIDE_BLOCK, tallest), _MOST_WIDE_BLOCK, shared - size.height // 5)
    if block < _LEAST_WIDE_BLOCK:
        return Layout(min(spare, size.height // 3), is_beside=True)
    return Layout(shared - block, block, is_wide=True)


def _block_height(character: Character) -> int:
    """Roughly, by the longest of its three columns. Effects come and go too often to be counted."""
    system = character.system
    stats = len(system.stat_groups) + len(system.stats)
    in_play = 1 + len(system.derived) + len(character.tracked)
    entries = sum(len(character.entries(key)) for key in system.game_lists)
    return _BORDERS + max(stats, in_play, _LINES_FOR_TITLES + _LINES_PER_ENTRY * entries)
