"""Where each platform keeps a user's data, state and settings.

platformdirs knows these folders too, but importing it would take a tenth of every command's time.
"""

import os
import sys
from pathlib import Path

_APP = "sheetkeeper"


def data_folder() -> Path:
    return _user_folder("XDG_DATA_HOME", ".local/share")


def state_root() -> Path:
    return _apart_from_data(_user_folder("XDG_STATE_HOME", ".local/state"), "state")


def config_folder() -> Path:
    return _apart_from_data(_user_folder("XDG_CONFIG_HOME", ".config"), "config")


def settings_file() -> Path:
    return config_folder() / "config.toml"


def is_moved_aside(folder: Path) -> bool:
    """Whether the state root or the config folder is not the platform's own, because that is the data folder."""
    return folder.name != _APP


def _apart_from_data(folder: Path, purpose: str) -> Path:
    """The data folder is a campaign, and Windows and macOS have one folder for everything."""
    if folder == data_folder():
        return folder.with_name(f"{_APP}-{purpose}")
    return folder


def _user_folder(variable: str, usual: str) -> Path:
    if sys.platform == "win32":
        variable = "LOCALAPPDATA"
        usual = "AppData/Local"
    elif sys.platform == "darwin":
        usual = "Library/Application Support"
    chosen = Path(os.environ.get(variable, "").strip())
    return (chosen if chosen.is_absolute() else Path.home() / usual) / _APP
