"""What the log says of one pool, where two people changed it apart.

Each logged change names the one before it. Two that name the same one were made in different copies of the campaign,
and the history forks there.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sheetkeeper.store.character_ref import CharacterRef
from sheetkeeper.store.log_entry import LogEntry

_MOST_BRANCHES = 10  # Of which every choice is tried.


class Change(NamedTuple):
    entry: LogEntry
    before: int
    after: int
    follows: str

    @property
    def id(self) -> str:
        return self.entry.id

    @property
    def amount(self) -> int:
        return self.after - self.before

    @property
    def is_correction(self) -> bool:
        """Whether it only made up for the changes that it names."""
        return bool(self.entry.steps)


class Miscount(NamedTuple):
    due: int  # What the pool should hold.
    changes: Sequence[Change]  # Those that were missed, or counted twice.


class PoolHistory:
    def __init__(self, changes: Sequence[Change]) -> None:
        """`changes` are in the order of the log."""
        self._changes = changes
        self._by_id = {change.id: change for change in changes}
        self._sequels: dict[str, list[Change]] = defaultdict(list)
        positions = {change.id: position for position, change in enumerate(changes)}
        for position, change in enumerate(changes):
            if positions.get(change.follows, -1) < position:  # Otherwise a clock was wrong, and order tells nothing.
                self._sequels[change.follows].append(change)

    @property
    def has_fork(self) -> bool:
        return any(len(sequels) > 1 for sequels in self._sequels.values())

    def common_start(self, ours: int, theirs: int) -> int | None:
        """The amount from which two sides came to theirs, if logged changes lead from one amount to both."""
        our_line = self._line_to_amount(ours)
        their_line = self._line_to_amount(theirs)
        shared = {change.id for change in our_line} & {change.id for change in their_line}
        our_amounts = [ours, *(change.before for change in our_line if change.id not in shared)]
        their_amounts = [theirs, *(change.before for change in their_line if change.id not in shared)]
        if our_amounts[-1] == their_amounts[-1]:
            return our_amounts[-1]
        if not our_line and ours in their_amounts:
            return ours
        if not their_line and theirs in our_amounts:
            return theirs
        return None

    def miscount(self, now: int, maximum: int) -> Miscount | None:
        """What is wrong with the amount, if the log explains it fully and yet adds up to another.

        Git takes the same change on both sides for one, and adds up a hit that both sides applied. Where the amount
        may come from a hand edit, nothing is said.
        """
        line = self._live_line(now)
        branches = [self._branch(root) for root in self._rivals(line)]
        if not branches:
            return None
        counted = _adding_up_to(now - line[0].after, branches)
        if counted is None:
            return None
        amounts = {now, *(change.after for change in line)}
        missed = [branch for branch in branches if branch not in counted]
        if any(_net(branch) and branch[-1].after not in amounts for branch in missed):
            return None

        forked = self._since_first_fork(line, branches)
        repeats = _repeats(forked)
        suspects = [change for branch in missed for change in branch if change not in repeats]
        suspects += [change for branch in counted for change in branch if _has_twin(change, repeats)]
        due = forked[0].before
        for change in forked:
            if not change.is_correction and change not in repeats:
                due = max(0, min(maximum, due + change.amount))
        return Miscount(due, suspects) if suspects and due != now else None

    def _live_line(self, now: int) -> list[Change]:
        """The changes that lead without a gap to the amount, or to the newest one that nothing follows."""
        corrected = {id for change in self._changes if change.amount for id in change.entry.steps}
        ends = [each for each in reversed(self._changes) if each.id not in self._sequels and each.id not in corrected]
        fitting = [end for end in ends if end.after == now]
        return self._line_to((fitting or ends or self._changes)[0])

    def _line_to_amount(self, amount: int) -> list[Change]:
        fitting = [change for change in self._changes if change.after == amount]
        return self._line_to(fitting[-1]) if fitting else []

    def _line_to(self, last: Change) -> list[Change]:
        """Newest first, back to where the amount was changed in some other way."""
        line = [last]
        while (earlier := self._by_id.get(line[-1].follows)) and earlier.after == line[-1].before:
            if line[-1] not in self._sequels.get(earlier.id, ()):
                break
            line.append(earlier)
        return line

    def _rivals(self, line: Sequence[Change]) -> Iterator[Change]:
        for change in line:
            for other in self._sequels.get(change.follows, ()):
                if other is not change and other.before == change.before:
                    yield other

    def _branch(self, root: Change) -> list[Change]:
        branch = [root]
        for change in branch:
            branch += self._sequels.get(change.id, ())
        return branch

    def _since_first_fork(self, line: Sequence[Change], branches: Sequence[Sequence[Change]]) -> list[Change]:
        """The changes of all sides from the oldest fork on, in the order of the log."""
        forks = {branch[0].follows for branch in branches}
        length = max(index for index, change in enumerate(line, start=1) if change.follows in forks)
        ids = {change.id for changes in (line[:length], *branches) for change in changes}
        return [change for change in self._changes if change.id in ids]


def pool_histories(entries: Iterable[LogEntry]) -> dict[tuple[CharacterRef, str], PoolHistory]:
    """By character and pool, from entries that come oldest first. A change that was undone comes to nothing."""
    unique = {entry.id: entry for entry in entries}.values()
    is_undone = {id: entry.kind == "undo" for entry in unique if entry.kind in ("undo", "redo") for id in entry.steps}
    changes: dict[tuple[CharacterRef, str], list[Change]] = defaultdict(list)
    for entry in unique:
        for pool, (before, after, follows) in entry.pools.items():
            change = Change(entry, before, before if is_undone.get(entry.id) else after, follows)
            changes[CharacterRef(entry.sheet, entry.copy), pool].append(change)
    return {key: PoolHistory(each) for key, each in changes.items()}


def _net(branch: Sequence[Change]) -> int:
    return sum(change.amount for change in branch)


def _adding_up_to(total: int, branches: Sequence[list[Change]]) -> list[list[Change]] | None:
    """Some of the branches whose changes come to `total`: all of them if they do, or else the first that are found."""
    if total and total == sum(map(_net, branches)):
        return list(branches)
    by_total: dict[int, list[list[Change]]] = {0: []}
    for branch in branches[:_MOST_BRANCHES]:
        for so_far, chosen in list(by_total.items()):
            by_total.setdefault(so_far + _net(branch), [*chosen, branch])
    return by_total.get(total)


def _cause(change: Change) -> object:
    """The check that a change applies, or the changes that it corrects. Neither should happen twice."""
    if not change.amount:
        return None
    return (change.follows,) if change.is_correction else change.entry.applies


def _repeats(changes: Sequence[Change]) -> list[Change]:
    firsts: dict[object, Change] = {}
    return [change for change in changes if _cause(change) and firsts.setdefault(_cause(change), change) is not change]


def _has_twin(change: Change, repeats: Sequence[Change]) -> bool:
    return any(_cause(change) == _cause(repeat) for repeat in repeats)
