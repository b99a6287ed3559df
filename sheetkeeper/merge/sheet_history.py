"""What the log can add to the versions of one character."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from sheetkeeper.merge.pool_history import PoolHistory
from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log_entry import Pool


class SheetHistory:
    def __init__(
        self, ref: CharacterRef, read: Callable[[], Mapping[Pool, PoolHistory]], *, is_guess: bool, encounter: str = ""
    ) -> None:
        """`read` is called only if the log is needed. `is_guess` is whether the log knows better than the base."""
        self.is_guess = is_guess
        self._ref = ref
        self._encounter = encounter
        self._read = read

    def start(self, name: str, ours: int, theirs: int, *, may_be_behind: bool) -> int | None:
        """The amount that both sides began with, if that is known. A side that `may_be_behind` can be there still."""
        for history in self._histories_of(name):
            start = history.common_start(ours, theirs)
            if start is None and may_be_behind:
                start = history.left_behind(ours, theirs)
            if start is not None:
                return start
        return None

    def newest_name(self, name: str) -> str:
        """What a track or a count is called after its renames."""
        return self._newest_names.get(name, name)

    def _histories_of(self, name: str) -> Iterator[PoolHistory]:
        for each in dict.fromkeys([name, self.newest_name(name)]):
            if history := self._read().get(Pool(self._ref, each, self._encounter)):
                yield history

    @cached_property
    def _newest_names(self) -> dict[str, str]:
        newest: dict[str, str] = {}
        for (ref, name, encounter), history in self._read().items():
            if (ref, encounter) != (self._ref, self._encounter):
                continue
            renames = [change for change in history.changes if change.was and not change.is_undone]
            if renames and renames[-1].name == name:
                newest |= {rename.was: name for rename in renames}
        return newest
