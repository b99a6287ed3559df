"""Only what has changed is painted, and yet a terminal always ends up showing what painting it all would."""

import asyncio
import random

import pyte
import pytest

from sheetkeeper.tui.widgets.painted import Painted
from tests.tui.scenes import ADD_TEN
from tests.tui.test_random_keys import KEYS

SIZES = [(80, 24), (120, 40), (200, 50), (45, 11)]
FRAME_SECONDS = 1 / 60


class Glass:
    """A terminal that is sent the app's frames, which a headless app would drop."""

    def __init__(self, app, monkeypatch):
        self._app = app
        self._frames = 0
        self._screen = pyte.Screen(*max(SIZES))
        self._stream = pyte.Stream(self._screen)
        monkeypatch.setattr(app, "_display", self._take)

    def _take(self, screen, frame):
        if frame and not self._app._batch_count:
            self._frames += 1
            self._stream.feed(frame.render_segments(self._app.console).replace("\n", "\r\n"))

    async def cells(self):
        """What it shows once no more frames come."""
        seen = None
        while seen != self._frames:
            seen = self._frames
            for _ in range(3):
                await asyncio.sleep(FRAME_SECONDS)
        width, height = self._app.size
        return [[self._screen.buffer[y][x] for x in range(width)] for y in range(height)]

    async def painted_afresh(self):
        for widget in self._app.query(Painted):
            widget.start_afresh()
        self._app.screen.refresh()
        return await self.cells()


@pytest.mark.parametrize("seed", range(4))
async def test_the_frames_add_up_to_the_whole_screen(party, launch, monkeypatch, seed):
    monkeypatch.chdir(party)
    chance = random.Random(seed)
    narrow_keys = [key for key in KEYS if key.isascii()]
    async with launch(["wren.toml", "vesper.toml"][seed % 2], size=SIZES[seed % 2]) as app:
        glass = Glass(app.app, monkeypatch)
        await glass.painted_afresh()
        if seed > 1:
            await app.press(*ADD_TEN)
        for _ in range(20):
            keys = chance.choices(narrow_keys, k=chance.randint(1, 3))
            await app.press(*keys)
            if chance.randrange(10) == 0:
                await app.pilot.resize_terminal(*chance.choice(SIZES))
                await app.settle()
            assert await glass.cells() == await glass.painted_afresh(), keys
