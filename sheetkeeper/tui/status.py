"""What the app has to say about the last key, and whether the last save went through."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.text import Text

from sheetkeeper.errors import EXPECTED, Refusal, explain
from sheetkeeper.tui.drawing.lines import text


class Status:
    def __init__(self, folder: Path, log: Path) -> None:
        self.message = text()
        self.failure = ""  # What went wrong, if that is what the message says.
        self.is_unsaved = False
        self._folder = folder
        self._log = log

    def clear(self) -> None:
        self.failure = ""
        self.message = text()

    def say(self, message: str | Text, style: str = "") -> None:
        self.message = message if isinstance(message, Text) else text((_sentence(message), style))

    def say_saved(self, what: str, hint: str = "") -> None:
        self.is_unsaved = False
        self.message = text(("✓ ", "good"), what, (f" · {hint}" if hint else "", "faint"))

    def say_failed(self, error: str) -> None:
        self.failure = error
        self.say(f"✗ {_sentence(error)}", "bad")

    def attempt(self, work: Callable[[], object], *, saves: bool = True) -> str:
        """Do something that may be refused, and return what went wrong, if anything.

        With `saves`, a file that cannot be written is a sheet or the encounter, unless it is the log.
        """
        try:
            work()
        except EXPECTED as error:
            if saves and isinstance(error, OSError) and str(error.filename) != str(self._log):
                self.is_unsaved = True
                where = f" ({error.filename})" if error.filename else ""
                return f"NOT SAVED: {error.strerror or error}{where}"
            return explain(error).replace(f"{self._folder}/", "").replace("\n", " · ")
        return ""


@contextmanager
def failing_as(what: str) -> Iterator[None]:
    """Write something that is not a sheet or the encounter. If that fails, `what` is said in place of NOT SAVED."""
    try:
        yield
    except OSError as error:
        raise Refusal(f"{what}: {explain(error)}") from error


def _sentence(message: str) -> str:
    """A message with a capital, unless it starts with a file's name."""
    first_word = message.partition(" ")[0]
    return message if "." in first_word else message[:1].upper() + message[1:]
