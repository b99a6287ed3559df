"""Numbers and times that remember how their author wrote them, so that a height of 5.10 never becomes 5.1."""

from datetime import datetime, time


class Spelled:
    spelling: str

    def __repr__(self) -> str:
        return self.spelling

    __str__ = __repr__


class _Int(Spelled, int):
    pass


class _Float(Spelled, float):
    pass


class _Time(Spelled, time):
    pass


class _DateTime(Spelled, datetime):
    pass


def with_spelling(value: object, spelling: str) -> object:
    """A number or a time that prints as `spelling`. Any other value comes back as it is."""
    spelled: Spelled
    match value:
        case _ if str(value) == spelling:
            return value
        case int():
            spelled = _Int(value)
        case float():
            spelled = _Float(value)
        case time():
            spelled = _Time.fromisoformat(value.isoformat())
        case datetime():
            spelled = _DateTime.fromisoformat(value.isoformat())
        case _:
            return value
    spelled.spelling = spelling
    return spelled


def without_spelling(value: object) -> object:
    """A value as the game's own fields take it."""
    if isinstance(value, _Int):
        return int(value)
    if isinstance(value, _Float):
        return float(value)
    if isinstance(value, list):
        return [without_spelling(each) for each in value]
    return value
