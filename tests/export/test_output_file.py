import os
import sys
from pathlib import Path

import pytest

from sheetkeeper.errors import Refusal
from sheetkeeper.export.output_file import write_export

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs symbolic links or pipes")


def test_an_earlier_export_is_replaced(tmp_path):
    path = tmp_path / "party.md"
    write_export(path, b"%PDF")
    write_export(path, "Zoë 李雷\n")
    assert path.read_bytes() == "Zoë 李雷\n".encode()
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("broken.toml", 'name = "no end'),
        ("LOUD.TOML", ""),
        ("campaign.toml", "[rules.basic]"),
        ("rolls.jsonl", "{}"),
        ("mailed.txt", '# mine\nSystem = "mgs"\nname = "no end'),
    ],
)
def test_campaign_files_are_never_overwritten(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    with pytest.raises(Refusal, match="never"):
        write_export(tmp_path / name, "export")
    assert (tmp_path / name).read_text() == content


def test_no_new_file_poses_as_a_sheet(tmp_path):
    with pytest.raises(Refusal, match="choose another name"):
        write_export(tmp_path / "new.toml", "export")
    assert list(tmp_path.iterdir()) == []


@posix
def test_a_link_does_not_lead_to_a_sheet(tmp_path):
    (tmp_path / "wren.toml").write_text("broken")
    (tmp_path / "wren.md").symlink_to("wren.toml")
    with pytest.raises(Refusal, match="never"):
        write_export(tmp_path / "wren.md", "export")
    assert (tmp_path / "wren.toml").read_text() == "broken"


@posix
def test_a_pipe_is_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(Refusal, match="not an ordinary file"):
        write_export(tmp_path / "pipe", "export")


def test_a_device_is_not_replaced():
    with pytest.raises(Refusal, match="not an ordinary file"):
        write_export(Path(os.devnull), "export")


def test_places_that_cannot_be_written(tmp_path):
    with pytest.raises(IsADirectoryError):
        write_export(tmp_path, "export")
    with pytest.raises(FileNotFoundError, match="no such folder"):
        write_export(tmp_path / "missing" / "a.md", "export")
    (tmp_path / "kept.md").write_text("old")
    (tmp_path / "kept.md").chmod(0o444)
    with pytest.raises(PermissionError, match="read-only"):
        write_export(tmp_path / "kept.md", "export")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.md", "old")]


def test_an_export_never_replaces_its_template(party, run):
    template = party / "layout.md"
    template.write_text("mine")
    assert run("export", "wren", "--template", template, "-o", template).status == 1
    assert template.read_text() == "mine"
