"""Where each platform keeps a user's data, state and settings.

platformdirs gives the same folders, but importing it would take a tenth of every command's time.
"""

import os
import sys
from pathlib import Path

_APP = "sheetkeeper"


def data_folder() -> Path:
    return _user_folder("XDG_DATA_HOME", ".local/share")


def state_root() -> Path:
    return _user_folder("XDG_STATE_HOME", ".local/state")


def config_folder() -> Path:
    return _user_folder("XDG_CONFIG_HOME", ".config")


def _user_folder(variable: str, usual: str) -> Path:
    if sys.platform == "win32":
        variable = "LOCALAPPDATA"
        usual = "AppData/Local"
    elif sys.platform == "darwin":
        usual = "Library/Application Support"
    chosen = Path(os.environ.get(variable, "").strip())
    return (chosen if chosen.is_absolute() else Path.home() / usual) / _APP
