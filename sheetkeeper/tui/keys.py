"""Which key does what. One table of actions feeds the keys, the key bar, the palette and the help."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from sheetkeeper.words import suggestion

if TYPE_CHECKING:
    from sheetkeeper.tui.desk import Desk

SHEET, TABLE, BOTH = ("sheet",), ("table",), ("sheet", "table")


class Action(NamedTuple):
    id: str  # What the config file calls it.
    keys: str  # With spaces between them.
    label: str
    run: Callable[["Desk"], object]
    where: tuple[str, ...] = BOTH


class Keymap:
    def __init__(self, actions: Sequence[Action], remapped: Mapping[str, Any]) -> None:
        """`remapped` gives some actions other keys, which they take from any action that had them."""
        self.actions = {action.id: action for action in actions}
        self.problems = [
            f"there is no action {name}{suggestion(name, self.actions)}"
            for name in remapped
            if name not in self.actions
        ]
        own = {name: _keys(keys) for name, keys in remapped.items() if name in self.actions}
        self._by_key = {
            (place, key): action for action in actions for key in action.keys.split() for place in action.where
        }
        self._by_key = {slot: action for slot, action in self._by_key.items() if action.id not in own}
        for name, keys in own.items():
            self._by_key |= {(place, key): self.actions[name] for key in keys for place in self.actions[name].where}

    def action(self, place: str, key: str) -> Action | None:
        return self._by_key.get((place, key))

    def keys(self, name: str) -> list[str]:
        return list(dict.fromkeys(key for (_, key), action in self._by_key.items() if action.id == name))

    def key(self, name: str) -> str:
        """The key to name in a hint. The palette reaches an action that has none."""
        return next(iter(self.keys(name)), "ctrl+p")


def _keys(keys: Any) -> list[str]:
    words = [word for each in (keys if isinstance(keys, list) else [keys]) for word in str(each).split()]
    return [word if len(word) == 1 else word.lower() for word in words]
