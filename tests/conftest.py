import json
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from sheetkeeper.cli import main

FIXTURES = Path(__file__).parent / "fixtures"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Hide the developer's own settings, backups and terminal from every test."""
    home = tmp_path / "home"
    for kind in ("config", "data", "state"):
        monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(home / kind))
    monkeypatch.setenv("LOCALAPPDATA", str(home / "config"))
    for name in ("SHEETKEEPER_DIR", "NO_COLOR", "TEXTUAL_THEME", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    return home


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty campaign folder, which is the one that commands use."""
    folder = tmp_path / "campaign"
    folder.mkdir()
    monkeypatch.setenv("SHEETKEEPER_DIR", str(folder))
    return folder


@pytest.fixture
def party(folder):
    """That folder, with characters of both games, two monsters and a catalogue."""
    return Path(shutil.copytree(FIXTURES / "campaign", folder, dirs_exist_ok=True))


@pytest.fixture
def as_typed(folder):
    """That folder, with sheets as people really write them, bad ones included."""
    return Path(shutil.copytree(FIXTURES / "sheets", folder, dirs_exist_ok=True))


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        assert self.status == 0, self.err
        (only,) = self.lines
        return only


@pytest.fixture
def run(capsys):
    """Run a command in this process."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as leaving:
            status = leaving.code
        return Ran(status, *capsys.readouterr())

    return run
