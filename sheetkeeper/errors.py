"""What can go wrong without being a bug."""

from sheetkeeper.dice import DiceError


class Refusal(Exception):
    """Bad input, or an action that cannot be done. The message is for the user, and nothing has changed."""


EXPECTED = (Refusal, DiceError, OSError)


def explain(error: Exception) -> str:
    """An expected error in the user's terms."""
    if not isinstance(error, OSError) or not error.strerror:
        return str(error)
    if error.filename:
        return f"{error.filename}: {error.strerror}"
    return error.strerror
