"""`Record` is `typing.NamedTuple`, but quick to define.

Each named tuple compiles a constructor of its own. For our hundreds that took an eighth of a command's time, so
records of one size share a compiled one. A record can also have a `cached_property`.
"""

from collections import namedtuple
from functools import cache
from types import FunctionType
from typing import TYPE_CHECKING

__all__ = ["Record"]

if TYPE_CHECKING:
    from typing import NamedTuple as Record
else:
    _Getter = type(namedtuple("Any", "field").field)  # Quicker than a property.

    @cache
    def _constructor_of(size: int) -> FunctionType:
        fields = "".join(f"field_{position}," for position in range(size))
        return eval(f"lambda cls, {fields}: new(cls, ({fields}))", {"new": tuple.__new__})

    class Record(tuple):
        def __init_subclass__(cls) -> None:
            super().__init_subclass__()
            if Record not in cls.__bases__:
                return  # A kind of some other record has that one's fields.
            fields = tuple(cls.__annotations__)
            declared = vars(cls)
            defaults = {name: declared[name] for name in fields if name in declared}
            cls._fields = fields
            cls._field_defaults = defaults
            cls.__match_args__ = fields

            for position, name in enumerate(fields):
                setattr(cls, name, _Getter(position, None))
            shared = _constructor_of(len(fields))
            code = shared.__code__.replace(co_varnames=("_cls", *fields))
            cls.__new__ = FunctionType(code, shared.__globals__, argdefs=tuple(defaults.values()))
            cls.__new__.__qualname__ = f"{cls.__name__}.__new__"  # For the message about wrong arguments.

        def _replace(self, /, **changes: object) -> "Record":
            changed = tuple.__new__(type(self), map(changes.pop, self._fields, self))
            if changes:
                raise ValueError(f"{type(self).__name__} has no field {next(iter(changes))}")
            return changed

        def _asdict(self) -> dict[str, object]:
            return dict(zip(self._fields, self, strict=True))

        def __setattr__(self, name: str, value: object) -> None:
            """Unlike a named tuple it has a `__dict__`, which is only for its cached properties."""
            raise AttributeError(f"{name} cannot be set, for a {type(self).__name__} never changes")

        def __repr__(self) -> str:
            values = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
            return f"{type(self).__name__}({values})"

        def __getnewargs__(self) -> tuple[object, ...]:
            return tuple(self)
