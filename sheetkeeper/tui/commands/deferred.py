"""Commands that are imported only after the first frame, which keeps a dozen modules out of the launch."""

from collections.abc import Callable
from importlib import import_module

from sheetkeeper.tui.app_state import AppState

_names: set[str] = set()


def deferred(name: str, **arguments: object) -> Callable[..., object]:
    """The function `module.function` of this package, with some of its arguments given."""
    _names.add(name)

    def run(state: AppState, *more: object) -> object:
        return _function(name)(state, *more, **arguments)

    return run


def import_all() -> None:
    """Import them all, so that no key has to wait for that."""
    for name in _names:
        _function(name)


def _function(name: str) -> Callable[..., object]:
    module, _, function = name.partition(".")
    found: Callable[..., object] = getattr(import_module(f"{__package__}.{module}"), function)
    return found
