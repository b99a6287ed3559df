"""Numbers that remember how their author wrote them, so that a height of 5.10 never becomes 5.1."""


class SpelledInt(int):
    spelling: str

    def __repr__(self) -> str:
        return self.spelling


class SpelledFloat(float):
    spelling: str

    def __repr__(self) -> str:
        return self.spelling


def with_spelling(value: object, spelling: str) -> object:
    """A number that prints as `spelling`. Any other value comes back as it is."""
    if isinstance(value, bool) or not isinstance(value, int | float) or str(value) == spelling:
        return value
    number = SpelledInt(value) if isinstance(value, int) else SpelledFloat(value)
    number.spelling = spelling
    return number


def without_spelling(value: object) -> object:
    """A value as the game's own fields take it."""
    if isinstance(value, SpelledInt):
        return int(value)
    if isinstance(value, SpelledFloat):
        return float(value)
    if isinstance(value, list):
        return [without_spelling(each) for each in value]
    return value
