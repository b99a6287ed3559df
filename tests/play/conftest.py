import pytest

from sheetkeeper.play.lookup import find
from sheetkeeper.play.session import Session
from sheetkeeper.store.campaign import CampaignFolder


@pytest.fixture
def session(party):
    return Session(CampaignFolder(party))


@pytest.fixture
def sheet(session):
    """A character as its file is now."""
    return lambda name: session.campaign.sheet(find(session.campaign, name))


@pytest.fixture
def pools(run):
    """What is left of a character's Health and Focus."""
    return lambda name: tuple(run("show", name, "--json").json["current"].values())


@pytest.fixture
def retype(party):
    """Change a file as an editor would."""

    def retype(file, old, new):
        text = (party / file).read_text("utf-8")
        assert old in text
        (party / file).write_text(text.replace(old, new, 1), "utf-8", newline="")

    return retype
