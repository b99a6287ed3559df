from pathlib import Path

import bbcode
import html5lib
import pytest
from markdown_it import MarkdownIt

from sheetkeeper.engine.sheet.character import Character
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef

FIXTURES = Path(__file__).parent.parent / "fixtures"

_FORUM = bbcode.Parser()
_FORUM.REPLACE_COSMETIC = ()
_FORUM.add_simple_formatter("size", "<big>%(value)s</big>")  # Stock phpBB knows it, and this parser does not.

_MARKDOWN = MarkdownIt("commonmark", {"linkify": True}).enable(["table", "strikethrough", "linkify"])
_MARKDOWN.linkify.set({"fuzzy_link": False, "fuzzy_email": False})  # Guessing at a.b is a forum's own affair.

_TO_HTML = {
    "markdown": _MARKDOWN.render,
    "bbcode": _FORUM.format,
    "html": str,
}


class Page:
    """What a reader gets from an export, by way of a real parser."""

    def __init__(self, source, format):
        self.body = html5lib.parse(_TO_HTML[format](source), namespaceHTMLElements=False).find("body")
        for line_break in self.body.iter("br"):
            line_break.text = "\n"
        self.text = " ".join("".join(self.body.itertext()).split())
        # Line breaks, paragraphs and the empty pair that escapes BBCode are not formatting.
        self.tags = [
            each.tag
            for each in self.body.iter()
            if each.tag not in ("body", "br", "p") and (each.tag != "em" or each.text or len(each))
        ]

    def within(self, tag):
        return ["".join(each.itertext()) for each in self.body.iter(tag)]


@pytest.fixture(scope="session")
def read_back():
    return Page


@pytest.fixture(scope="session")
def load():
    """A character from a fixture such as `campaign/wren`, with some of its keys replaced."""
    campaigns = {name: CampaignFolder(FIXTURES / name) for name in ("campaign", "sheets")}

    def load(fixture, /, **changes):
        folder, stem = fixture.split("/")
        found = campaigns[folder].sheet(CharacterRef(f"{stem}.toml")).character
        return Character(found.system, {**found.data, **changes}, found.rules, stem)

    return load


@pytest.fixture
def pilot(tmp_path):
    """A character of a game that is not built in."""
    (tmp_path / "systems").mkdir()
    (tmp_path / "systems" / "void.toml").write_text("""
        title = "Void Runners"
        help = "Roll a d20 under your nerve."
        fields.callsign = { kind = "text" }
        fields.nerve = { kind = "number" }
        fields.crew = { kind = "number" }
        fields.ship = { kind = "group", fields.hull = { kind = "number" }, fields.story = { kind = "prose" } }
        fields.scars = { kind = "list", fields.cause = { kind = "prose" }, fields.cure = { kind = "prose" } }
        derived.stress = { pool = "empty", value = "nerve" }
        derived.share = { value = "100 / crew" }
        check = { roll = "1d20", outcomes = [{ name = "success", when = "total <= nerve" }, { name = "failure" }] }
    """)
    (tmp_path / "ash.toml").write_text("""
        system = "void"
        callsign = "Cinder"
        nerve = 9
        ship = { hull = 12, story = "Won at cards", paint = "green" }
        scars = [{ cause = "Airlock", cure = "Time", aches = true }]
    """)
    return CampaignFolder(tmp_path).sheet(CharacterRef("ash.toml")).sound().character
