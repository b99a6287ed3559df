"""Using the app as a person does: keys in, screen and files out."""

import asyncio
import json
import tomllib
from datetime import UTC, datetime
from xml.etree import ElementTree

from rich.cells import cell_len
from textual import events

from sheetkeeper import dice
from sheetkeeper.play.rolls import ClockAndDice
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.tui.app import Sheetkeeper


class Loaded(ClockAndDice):
    """A stopped clock, and dice that show the given faces or else follow a seed."""

    def __init__(self, faces=None):
        self._faces = iter(faces) if faces else None
        self._seeded = dice.Source(seed="tests").draw

    def where(self):
        return "here"

    def now(self):
        return datetime(2027, 1, 2, 20, 14, tzinfo=UTC)

    def fair(self):
        source = dice.Source()
        source.draw = self._seeded if self._faces is None else lambda die, n: [next(self._faces) for _ in range(n)]
        return source


def make_app(folder, file=None, faces=None):
    return Sheetkeeper(Session(CampaignFolder(folder), Loaded(faces)), CharacterRef(file) if file else None)


class Driver:
    def __init__(self, pilot, folder=None):
        self.pilot = pilot
        self.app = pilot.app
        self.folder = folder

    def send(self, *keys):
        """All in one burst, as from quick fingers. A word in <angle brackets> is a key's name; the rest is typed."""
        for text in keys:
            if len(text) > 2 and text[0] + text[-1] == "<>":
                self.app.post_message(events.Key(text[1:-1], None))
            else:
                for character in text:
                    self.app.post_message(events.Key(character, character))

    async def press(self, *keys):
        self.send(*keys)
        await self.settle()

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.settle()

    async def settle(self):
        for _ in range(2):
            done = asyncio.Event()
            if self.app.call_later(done.set):
                while not done.is_set() and self.app.is_running and self.app.return_code is None:
                    await asyncio.sleep(0.001)
            while self.app.state.background.is_busy and self.app.return_code is None:
                await asyncio.sleep(0.005)
        if self.app.return_code is None:
            await self.pilot.pause()

    async def go_to(self, label):
        """Walk the cursor down from the top to the first row that holds `label`."""
        await self.press("<home>")
        for _ in range(80):
            if label in self.cursor:
                return
            await self.press("<down>")
        raise AssertionError(f"no row holds {label}:\n{self.screen}")

    async def notice(self):
        """Give the app the few looks at its files that it needs."""
        for _ in range(3):
            self.app.call_later(self.app.poll)
        await self.settle()

    @property
    def screen(self):
        """What is on the screen, line by line, as read back from a screenshot."""
        lines = {}
        for text in ElementTree.fromstring(self.app.export_screenshot()).iter("{http://www.w3.org/2000/svg}text"):
            if "clip-path" in text.attrib:
                lines.setdefault(float(text.attrib["y"]), []).append((float(text.attrib["x"]), text.text or ""))
        return "\n".join(_joined(lines[y]) for y in sorted(lines))

    @property
    def cursor(self):
        """The line that has the cursor. Of a sheet in several columns, it is only that column's part."""
        line = next((line for line in reversed(self.screen.splitlines()) if "▸" in line), "").partition("││")[0]
        state = self.app.state
        main = state.panels.main
        columns = main.column_count
        if (
            columns == 1
            or state.dialogs.top
            or state.screen is not state.sheet_screen
            or state.panels.active is not main
        ):
            return line
        return line[line.find("▸") :][: main.size.width // columns]

    def line(self, holding):
        """The first line that holds some text, with single spaces."""
        found = [line for line in self.screen.splitlines() if holding in line]
        assert found, f"{holding} is not on the screen:\n{self.screen}"
        return " ".join(found[0].split())

    def data(self, file):
        return tomllib.loads((self.folder / file).read_text(encoding="utf-8-sig"))

    @property
    def log(self):
        return [json.loads(line) for line in (self.folder / "rolls.jsonl").read_text(encoding="utf-8").splitlines()]


def _joined(pieces):
    line = ""
    for x, text in pieces:
        line += " " * (round(x / 12.2) - cell_len(line)) + text.replace("\xa0", " ").rstrip("\n")
    return line
