"""Links, permissions, and the names that a disk gives to files."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from sheetkeeper.errors import Refusal
from sheetkeeper.play import acting, restoring
from sheetkeeper.play.rolls import RollOptions
from sheetkeeper.play.session import Session
from sheetkeeper.store import files
from sheetkeeper.store.campaign import CampaignFolder
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.file_transaction import file_transaction

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")

KINDS = {
    "a.toml": b'# mine\nsystem = "mgs"\n',
    "encounter.toml": b"<<<<<<< ours\nround = 2\n",
    "campaign.toml": b"[rules.basic]\ntarget = 8\n",
    "systems/x.toml": b'title = "X"\n[fields.luck]\n',
}
OTHERS = [None, b"", b'[project]\nname = "x"\n[tool.x]\nround = 1\nsystem = "y"\nrules = []\n']


def overwrite(folder, name, before):
    with file_transaction(CampaignFolder(folder)) as pending:
        pending.write(folder / name, before, b"# written\n")


@pytest.mark.parametrize("name", [*KINDS, ".gitattributes"])
@pytest.mark.parametrize("content", [*KINDS.values(), *OTHERS])
def test_a_link_is_written_through_only_to_a_file_of_its_kind(folder, tmp_path, name, content):
    target = tmp_path / "pyproject.toml"
    if content is not None:
        target.write_bytes(content)
    (folder / "systems").mkdir()
    (folder / name).symlink_to(target)
    if content and KINDS.get(name) == content:
        overwrite(folder, name, content)
        assert target.read_bytes() == b"# written\n"
    else:
        with pytest.raises(Refusal, match="is a link"):
            overwrite(folder, name, content)
        assert files.read_bytes(target) == content


def test_nothing_is_created_through_a_link(run, party, tmp_path):
    away = tmp_path / "away"
    away.mkdir()
    (party / "systems").symlink_to(away)
    for name in ("rolls.jsonl", "wren.md"):
        (party / name).symlink_to(away / name)
    with pytest.raises(Refusal):
        overwrite(party, "systems/x.toml", None)
    assert run("roll", "d6").status == run("export", "wren", "-o", party / "wren.md").status == 1
    assert not list(away.iterdir())


def test_a_log_may_be_a_link_to_a_log_and_not_to_other_json(run, folder, tmp_path):
    run("roll", "d6")
    log = (folder / "rolls.jsonl").rename(tmp_path / "shared.jsonl")
    (folder / "rolls.jsonl").symlink_to(log)
    assert run("roll", "d6").status == 0
    log.write_text('{"prompt": "x"}\n')
    assert run("roll", "d6").status == 1


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_one_file_under_two_names_is_not_hit_twice_at_once(party, link):
    link(party / "twin.toml", party / "wren.toml")
    before = {path: path.read_bytes() for path in party.iterdir()}
    session = Session(CampaignFolder(party))
    given = acting.typed_options(session.sheet(CharacterRef("wren.toml")), "damage", ["6"])
    everyone = {CharacterRef(file): given for file in ("wren.toml", "twin.toml", "bandit.toml")}
    with pytest.raises(Refusal, match="are one file"):
        acting.act(session, "damage", everyone, RollOptions())
    assert {path: path.read_bytes() for path in party.iterdir()} == before


def test_a_private_sheet_comes_back_private(run, party):
    (party / "wren.toml").chmod(0o600)
    restoring.delete(Session(CampaignFolder(party)), "wren.toml")
    assert run("restore", "wren", "1").status == 0
    assert (party / "wren.toml").stat().st_mode & 0o777 == 0o600


def test_an_editors_save_while_the_new_file_is_staged_stays(run, party, monkeypatch):
    sheet = party / "wren.toml"
    edited = sheet.read_bytes() + b"# by hand\n"
    run("list")
    monkeypatch.setattr(files, "sync", lambda _: sheet.write_bytes(edited))
    assert "changed elsewhere" in run("do", "wren", "damage", "6").err
    assert sheet.read_bytes() == edited
    assert not (party / "rolls.jsonl").exists()


def test_macos_is_asked_to_empty_the_drives_cache(monkeypatch):
    asked = []
    monkeypatch.setattr(files, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setitem(sys.modules, "fcntl", SimpleNamespace(F_FULLFSYNC=51, fcntl=lambda *given: asked.append(given)))
    files.sync(7)
    assert asked == [(7, 51)]


def test_a_name_typed_in_another_case_is_the_same_character(run, party, monkeypatch):
    stat = os.stat
    typed = party / "WREN.toml"
    monkeypatch.setattr(os, "stat", lambda path, **how: stat(party / "wren.toml" if path == typed else path, **how))
    assert run("check", typed, "body", "--json").json["sheet"] == "wren.toml"


@pytest.mark.parametrize(("name", "file"), [("देवी", "देवी"), ("น้ำ ใจ", "น้ํา-ใจ"), ("Ash ❤️", "ash")])
def test_a_file_name_keeps_its_vowel_signs(run, folder, name, file):
    run("new", "mgs", name)
    assert [path.stem for path in folder.iterdir()] == [file]
