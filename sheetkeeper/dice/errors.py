"""The one error that dice raise, and the limits that keep any notation quick."""

MAX_LENGTH = 1_000
MAX_NESTING = 32
MAX_DICE = 999
MAX_DRAWS = 10_000
MAX_DIGITS = 100
MAX_SIDES = 2**53 - 1


class DiceError(ValueError):
    """What is wrong and how to mend it, in one line. `position` is an index into the notation, or None."""

    def __init__(self, problem: str, position: int | None = None) -> None:
        message = problem
        if position is not None:
            message = f"column {position + 1}: {problem}"
        super().__init__(message)
        self.problem = problem
        self.position = position

    def within(self, text: str, position: int | None = None) -> "DiceError":
        """This error, for a fault in `text`, which is not the notation that was typed."""
        if self.position is None:
            return DiceError(self.problem, position)
        return DiceError(f"in {quoted(text)}, {self}", position)


def quoted(text: str, longest: int = 40) -> str:
    """A piece of input made fit for a one-line message."""
    if len(text) > longest:
        text = text[:longest] + "..."
    return repr(text)
