"""What can go wrong without being a bug."""

from sheetkeeper.dice import DiceError


class Refusal(Exception):
    """Bad input, or an action that cannot be done. The message is for the user, and nothing has changed."""


EXPECTED = (Refusal, DiceError, OSError)


def explain(error: Exception) -> str:
    """An expected error in the user's terms."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)
