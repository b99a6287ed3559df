"""What the log says of one pool, or of the count of one thing, where people have changed it apart.

Each logged change names the latest ones that its author had: one as a rule, and one from each side after a merge. So it
is known what every side should have held, and what a merge should have made of that.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations

from sheetkeeper.engine.fields.track import Bounds
from sheetkeeper.engine.sheet.gauges import thing_counted
from sheetkeeper.record import Record
from sheetkeeper.store.log_entry import Change, LogEntry, Pool, changes_by_pool
from sheetkeeper.words import fold

_MOST_SIDES = 6  # Of which every choice is tried.
_MOST_CHANGES = 300  # Of one pool. Each merge among them costs a pass over all.

# Some changes and all that came before them, as a bit for each change's position.
_Past = int


class Miscount(Record):
    error: int  # What the pool lacks.
    sides: Sequence[LogEntry]  # The last change of each side that was merged.


class Overdraft(Record):
    """More of a thing has gone than there was."""

    lack: int
    sides: Sequence[LogEntry]
    contested: Sequence[Change]  # All that has happened to it since the sides parted, each cause once.


class PoolHistory:
    def __init__(self, changes: Sequence[Change]) -> None:
        """`changes` are in the order of the log."""
        self.changes = changes
        self.is_count = changes[0].name not in changes[0].entry.pools
        self._first = changes[0].before
        if self.is_count:  # Where the sides began with different counts, the higher was raised by hand.
            self._first = min([self._first, *(change.before for change in changes if not change.follows)])
        self._causes: list[Hashable] = []
        self._gifts: dict[Hashable, dict[int, int]] = {}  # Of like gifts, the number of each by its position.
        self._positions: dict[str, int] = {}
        self._pasts: list[_Past] = []
        self._found: list[int] = []  # What each change should have found in the pool, by the log.
        self._left: list[int] = []
        self._parents: list[list[int]] = []
        followed: set[str] = set()
        for position, change in enumerate(changes):
            parents = self._standing(self._positions[id] for id in change.follows if id in self._positions)
            self._found.append(self._due(parents))
            self._left.append(self._found[-1] if change.is_undone else change.after)
            self._pasts.append(self._past_of(parents) | 1 << position)
            self._causes.append(self._cause_of(position))
            self._parents.append(parents)
            self._positions[change.entry.id] = position
            followed.update(change.follows)
        self._ends = self._standing(at for at, change in enumerate(changes) if change.entry.id not in followed)

    @property
    def has_fork(self) -> bool:
        return len(self._ends) > 1 or any(len(parents) > 1 for parents in self._parents)

    @property
    def is_removed(self) -> bool:
        """Whether it is a track whose entry someone is known to have removed."""
        ends = [self.changes[end] for end in self._ends]
        return any(end.entry.is_only_for_merges and not end.was and not end.is_undone for end in ends)

    def common_start(self, ours: int, theirs: int) -> int | None:
        """The amount from which two sides came to theirs, if logged changes lead from one amount to both."""
        latest = [(set(sides), self._due(sides)) for sides in _choices(self._ends)]
        for our_sides, our_amount in latest:
            for their_sides, their_amount in latest:
                if (our_amount, their_amount) == (ours, theirs) and not our_sides & their_sides:
                    return self._start_of(our_sides, their_sides)
        return None

    def left_behind(self, ours: int, theirs: int) -> int | None:
        """The amount of one side, if logged changes lead from that to the other's."""
        earlier = {change.before for change in self.changes}
        for ahead, behind in ((ours, theirs), (theirs, ours)):
            if ahead != behind and ahead == self._due(self._ends) and behind in earlier:
                return behind
        return None

    def miscounts(self, now: int, bounds: Bounds) -> list[Miscount]:
        """The merges that left a wrong amount, unless it has been corrected or set by hand since."""
        found: dict[tuple[int, ...], Miscount] = {}
        for parents, amount in reversed(self._looks(now)):
            due = bounds.clamp(self._due(parents))
            sides = [self.changes[parent].entry for parent in parents]
            if amount == due or self._is_corrected(parents):
                continue
            if len(sides) < 2 or amount not in self._wrong_results(parents, bounds):
                break  # It was set by hand, which settles all that came before.
            found[tuple(parents)] = Miscount(due - amount, sides)
        return list(found.values())

    def explains(self, now: int, bounds: Bounds) -> bool:
        """Whether the changes lead to this amount, by a right merge or a wrong one."""
        return now == bounds.clamp(self._due(self._ends)) or bool(self.miscounts(now, bounds))

    def overdraft(self, now: int, bounds: Bounds) -> Overdraft | None:
        """What the sides took beyond what there was, with what has been taken since of a count that was too high."""
        merges = {tuple(parents) for parents, _ in self._looks(now) if len(parents) > 1}
        lacks = {parents: -self._due(parents) for parents in merges if not self._is_corrected(parents)}
        lacks = {parents: lack for parents, lack in lacks.items() if lack > 0}
        miscounts = self.miscounts(now, bounds)
        taken_since = max(0, -now - sum(each.error for each in miscounts)) if miscounts else 0
        if not lacks and not taken_since:
            return None
        sides = {side for parents in lacks for side in parents}
        sides.update(self._positions[side.id] for each in miscounts for side in each.sides)
        shared = set.intersection(
            *({self._causes[each] for each in _positions_in(self._pasts[side])} for side in sides)
        )
        by_cause: dict[Hashable, Change] = {}
        for cause, change in zip(self._causes, self.changes, strict=True):
            if cause not in shared and not change.is_undone:
                by_cause[cause] = change
        entries = [self.changes[side].entry for side in sides]
        return Overdraft(sum(lacks.values()) + taken_since, entries, list(by_cause.values()))

    def changes_after(self, id: str) -> list[Change]:
        """Those that stand, and were made by someone who had seen that entry."""
        position = self._positions[id]
        later = [change for change, past in zip(self.changes, self._pasts, strict=True) if past >> position & 1]
        return [change for change in later[1:] if not change.is_undone]

    def _standing(self, positions: Iterable[int]) -> list[int]:
        """In a count, an undone change stands for those before it, so that an undone settlement is asked for again."""
        standing = []
        for position in positions:
            is_passed_over = self.is_count and self.changes[position].is_undone
            standing += self._parents[position] if is_passed_over else [position]
        return list(dict.fromkeys(standing))

    def _cause_of(self, position: int) -> Hashable:
        """What must not count twice: the check that a change applies, the changes that it makes up for, or its gift.

        Like gifts are numbered, so that one side's first is the other side's first, and a second is another gift.
        """
        change = self.changes[position]
        entry = change.entry
        if not is_gift(change) or change.is_undone:
            return entry.applies or tuple(entry.steps) or entry.id
        encounters = frozenset(pool.encounter for pool, _ in entry.changes)
        thing = counterpart(change.name, entry.gave)
        gift = (entry.giver_ref, entry.ref, encounters, thing, change.after - change.before)
        numbers = self._gifts.setdefault(gift, {})
        seen = [number for earlier, number in numbers.items() if self._pasts[position] >> earlier & 1]
        numbers[position] = max(seen, default=0) + 1
        return gift, numbers[position]

    def _looks(self, now: int) -> list[tuple[Sequence[int], int]]:
        """Each amount that was found, with the changes that led up to it."""
        looks: list[tuple[Sequence[int], int]] = []
        for parents, change, due in zip(self._parents, self.changes, self._found, strict=True):
            is_put_right = change.entry.is_only_for_merges and change.after == due
            if not change.is_undone:
                looks.append((parents, due if is_put_right else change.before))
        return [*looks, (self._ends, now)]

    def _is_corrected(self, sides: Sequence[int]) -> bool:
        return len(sides) > 1 and all(self.changes[side].entry.id in self._corrected for side in sides)

    @cached_property
    def _corrected(self) -> set[str]:
        return {id for change in self.changes if not change.is_undone for id in change.entry.steps}

    def _wrong_results(self, sides: Sequence[int], bounds: Bounds) -> Iterator[int]:
        """What git makes of these sides, where it adds up a hit that both applied, or takes equal changes for one."""
        due = self._due(sides)
        yield bounds.clamp(self._sum(self._past_of(sides), each_cause_once=False))
        for kept in _choices(sides):
            others = [side for side in sides if side not in kept]
            amount = self._due(kept)
            if self._due(others) == amount:
                yield amount
            # The others may have had some of these changes already. A hand edit can look just the same as that.
            own = self._past_of(kept) & ~self._past_of(others)
            if not self._has_hand_edits and amount - (due - amount) in self._amounts_in(own):
                yield amount

    @cached_property
    def _has_hand_edits(self) -> bool:
        looks = zip(self.changes, self._found, strict=True)
        return any(change.before != found and not change.entry.steps for change, found in looks)

    def _amounts_in(self, past: _Past) -> set[int]:
        return {self.changes[position].before for position in _positions_in(past)}

    def _start_of(self, ours: Iterable[int], theirs: Iterable[int]) -> int:
        """What two sides last had in common. A hand edit that both found was made before they parted."""
        our_past = self._past_of(ours)
        their_past = self._past_of(theirs)
        return self._sum(our_past) + self._sum(their_past) - self._sum(our_past | their_past)

    def _past_of(self, positions: Iterable[int]) -> _Past:
        past = 0
        for position in positions:
            past |= self._pasts[position]
        return past

    def _due(self, sides: Sequence[int]) -> int:
        return self._left[sides[0]] if len(sides) == 1 else self._sum(self._past_of(sides))

    def _sum(self, past: _Past, *, each_cause_once: bool = True) -> int:
        """The amount after some changes, and after the hand edits that they came upon."""
        by_hand = {}
        logged = {}
        for position in _positions_in(past):
            change = self.changes[position]
            if not change.is_undone:
                by_hand[change.follows, change.before] = change.before - self._found[position]
                logged[self._causes[position] if each_cause_once else position] = change.after - change.before
        return self._first + sum(by_hand.values()) + sum(logged.values())


def pool_histories(entries: Iterable[LogEntry]) -> dict[Pool, PoolHistory]:
    """From entries that come oldest first."""
    return {pool: PoolHistory(changes[-_MOST_CHANGES:]) for pool, changes in changes_by_pool(entries).items()}


def is_gift(change: Change) -> bool:
    """Whether it is either end of one. A merge that takes a gift back names its giver too."""
    return bool(change.entry.giver_ref) and not change.entry.steps


def counterpart(name: str, names: Collection[str]) -> str:
    """What the other end of a gift calls the same thing, which it may spell otherwise or have several kinds of."""
    if name in names:
        return name
    thing = list(map(fold, thing_counted(name)))
    return next((other for other in names if list(map(fold, thing_counted(other))) == thing), name)


def _choices(sides: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Each choice of some but not all."""
    for size in range(1, min(len(sides), _MOST_SIDES + 1)):
        yield from combinations(sides[-_MOST_SIDES:], size)


def _positions_in(past: _Past) -> list[int]:
    return [position for position, bit in enumerate(reversed(f"{past:b}")) if bit == "1"]
