"""What the app has to say about the last key, and whether the last save went through."""

from collections.abc import Callable
from pathlib import Path

from rich.text import Text

from sheetkeeper.errors import EXPECTED, explain
from sheetkeeper.tui.drawing.lines import text


class Status:
    def __init__(self, folder: Path) -> None:
        self.message = text()
        self.is_unsaved = False
        self._folder = folder

    def clear(self) -> None:
        self.message = text()

    def say(self, message: str | Text, style: str = "") -> None:
        self.message = message if isinstance(message, Text) else text((_sentence(message), style))

    def say_saved(self, what: str, hint: str = "") -> None:
        self.is_unsaved = False
        self.message = text(("✓ ", "good"), what, (f" · {hint}" if hint else "", "faint"))

    def say_failed(self, error: str) -> None:
        self.say(f"✗ {_sentence(error)}", "bad")

    def attempt(self, work: Callable[[], object]) -> str:
        """Do something that may be refused, and return what went wrong, if anything."""
        try:
            work()
        except OSError as error:
            self.is_unsaved = True
            where = f" ({error.filename})" if error.filename else ""
            return f"NOT SAVED: {error.strerror or error}{where}"
        except EXPECTED as error:
            return explain(error).replace(f"{self._folder}/", "").replace("\n", " · ")
        return ""


def _sentence(message: str) -> str:
    """A message with a capital, unless it starts with a file's name."""
    first_word = message.partition(" ")[0]
    return message if "." in first_word else message[:1].upper() + message[1:]
