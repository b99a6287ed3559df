"""Backups, drafts and settings follow their campaign, and stay out of it."""

import json
import os
import shutil
import zlib
from pathlib import Path
from types import SimpleNamespace

import pytest

from sheetkeeper.api import Campaign, Refusal
from sheetkeeper.store import user_folders
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.preferences import Preferences


def play(folder, word):
    Campaign(folder).character("wren").set({"notes": word})
    CampaignFolder(folder).drafts.keep(f"wren.toml › {word}", word)


def kept(folder):
    """The words that the backups have, and those that the drafts have."""
    campaign = CampaignFolder(folder)
    backups = b"".join(backup.path.read_bytes() for backup in campaign.backups.of("wren.toml"))
    return {word for word in ("uno", "dos", "tres") if word.encode() in backups}, set(campaign.drafts.texts.values())


def to_another_disk(source, target):
    shutil.copytree(source, target)
    shutil.rmtree(source)


MOVES = pytest.mark.parametrize("move", [Path.rename, to_another_disk])


@MOVES
def test_they_follow_a_campaign_there_and_back(party, tmp_path, move):
    play(party, "uno")
    move(party, tmp_path / "moved")
    play(tmp_path / "moved", "dos")
    move(tmp_path / "moved", party)
    assert kept(party) == ({"uno", "dos"}, {"uno", "dos"})


@MOVES
def test_copies_keep_their_own_even_when_both_move(party, tmp_path, move):
    play(party, "uno")
    clone = shutil.copytree(party, tmp_path / "clone")
    assert kept(clone) == (set(), set())
    play(clone, "dos")
    play(party, "tres")
    move(party, tmp_path / "first")
    move(clone, tmp_path / "second")
    assert kept(tmp_path / "second") == ({"uno", "dos"}, {"dos"})
    assert kept(tmp_path / "first") == ({"uno", "tres"}, {"uno", "tres"})


@pytest.mark.parametrize("name", ["campaign", "clone"])
def test_a_clone_that_is_opened_first_does_not_rob_the_one_that_moved(party, tmp_path, name):
    play(party, "uno")
    moved = party.rename(tmp_path / "moved")
    clone = shutil.copytree(moved, tmp_path / name)
    kept(clone)
    play(moved, "dos")
    assert kept(moved) == ({"uno", "dos"}, {"uno", "dos"})
    assert "dos" not in kept(clone)[0]


def test_another_campaign_gets_nothing_of_a_deleted_one(party, tmp_path):
    play(party, "uno")
    shutil.rmtree(party)
    Campaign(tmp_path / "other").new("mgs", "Ash")
    assert kept(tmp_path / "other") == (set(), set())


@MOVES
def test_a_folder_that_is_moved_while_open_is_not_made_again(party, tmp_path, move):
    campaign = Campaign(party)
    wren = campaign.character("wren")
    wren.set({"notes": "uno"})
    drafts = CampaignFolder(party).drafts
    move(party, tmp_path / "moved")
    for attempt in (lambda: campaign.roll("d6"), lambda: campaign.new("mgs", "Ash"), lambda: wren.name, campaign.undo):
        with pytest.raises(Refusal):
            attempt()
    drafts.keep("wren.toml › notes", "dos")
    assert not party.exists()
    assert kept(tmp_path / "moved") == ({"uno"}, {"dos"})


def test_reading_writes_nothing_into_the_campaign(run, party):
    before = party.stat().st_mtime_ns
    for words in (["list"], ["show", "wren"], ["log"], ["validate"], ["restore", "wren"], ["export", "wren"]):
        run(*words)
    assert party.stat().st_mtime_ns == before


@pytest.fixture(params=[("win32", "AppData/Local"), ("darwin", "Library/Application Support")])
def default(request, home, monkeypatch):
    """The default campaign of a platform that has one folder for data, state and settings."""
    platform, usual = request.param
    monkeypatch.setattr(user_folders, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(Path, "home", lambda: home)
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name)
    monkeypatch.chdir(home.parent)
    return home / usual / "sheetkeeper"


def test_nothing_of_the_users_own_lies_in_the_default_campaign(run, default):
    Preferences(default).set("theme", to="light")
    assert run("new", "mgs", "Config").status == run("new", "mgs", "Wren").status == 0
    play(default, "uno")
    assert sorted(path.name for path in default.iterdir()) == ["config.toml", "wren.toml"]
    assert Preferences(default).choice("theme", ["dark", "light"]) == "light"


def leave_as_first_release(root, campaign):
    tag = os.fsencode(os.path.normcase(campaign.resolve()))
    state = root / f"{campaign.name}-{zlib.crc32(tag):08x}{zlib.adler32(tag):08x}"
    (state / "backups" / "wren.toml").mkdir(parents=True)
    (state / "backups" / "wren.toml" / "1700000000000000.toml").write_text("uno")
    (state / "drafts").mkdir()
    (state / "drafts" / "0.json").write_text(json.dumps({"wren.toml › notes": "dos"}))
    (state / "lock").touch()


def test_what_the_first_release_left_in_the_default_campaign_is_brought_over(run, default, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    for campaign in (default, other):
        leave_as_first_release(default, campaign)
    (default / "config.toml").write_text('theme = "light"\n')
    (default / ".lock").touch()
    run("list")
    assert not list(default.iterdir())
    assert kept(default) == kept(other) == ({"uno"}, {"dos"})
    assert Preferences(default).choice("theme", ["dark", "light"]) == "light"


def test_a_character_called_config_is_not_taken_for_the_settings(run, default):
    default.mkdir(parents=True)
    (default / "config.toml").write_text('system = "mgs"\n')
    Preferences(default)
    assert run("show", "config").status == 0


def test_what_the_first_release_left_on_linux_is_found(party):
    leave_as_first_release(user_folders.state_root(), party)
    assert kept(party) == ({"uno"}, {"dos"})
