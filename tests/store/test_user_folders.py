"""The folders are those of platformdirs, where the first release put them."""

import sys

import platformdirs
import pytest

from sheetkeeper.store import user_folders


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere it gives one folder for all three")
@pytest.mark.parametrize("are_set", [True, False])
def test_the_folders_are_the_usual_ones(monkeypatch, are_set):
    if not are_set:
        for kind in ("CONFIG", "DATA", "STATE"):
            monkeypatch.delenv(f"XDG_{kind}_HOME")
    assert user_folders.data_folder() == platformdirs.user_data_path("sheetkeeper", appauthor=False)
    assert user_folders.state_root() == platformdirs.user_state_path("sheetkeeper", appauthor=False)
    assert user_folders.config_folder() == platformdirs.user_config_path("sheetkeeper", appauthor=False)
