"""Telling a click that is meant from one that was aimed at something which has gone."""

from textual import events
from textual.message import Message

_DOUBLE_CLICK_SECONDS = 0.4


class Clicks:
    def __init__(self) -> None:
        self._scene: object = None
        self._changed_at = 0.0
        self._last: events.MouseEvent | None = None

    def showing(self, scene: object) -> None:
        """Note what there is to click on from now on."""
        if scene != self._scene:
            self._scene = scene
            self._changed_at = Message().time  # By the clock that events are timed with.

    def is_meant(self, click: events.MouseEvent) -> bool:
        """Whether the user can have seen what they hit. The second of a double click is aimed as the first was."""
        last = self._last
        self._last = click
        aimed_at = click.time
        if last and last.screen_offset == click.screen_offset and click.time - last.time < _DOUBLE_CLICK_SECONDS:
            aimed_at = last.time
        return aimed_at >= self._changed_at
