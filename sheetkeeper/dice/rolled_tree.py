"""Dice and groups once their faces are known: keeping, counting, sorting, and how they are shown."""

from collections.abc import Sequence
from operator import attrgetter

from .arithmetic import Number, checked, number_text
from .modifiers import Modifiers
from .tree import Dice, Group, Node

_BY_VALUE = attrgetter("value")
_SCORE_FLAGS: dict[Number, str] = {1: "*", 0: "", -1: "_"}


class Member:
    """One die of a pool or one part of a group, with the flags that it has gained."""

    __slots__ = ("dropped", "flags", "value")

    def __init__(self, value: Number) -> None:
        self.value = value
        self.flags = ""
        self.dropped = False


class Pool(Node):
    """The dice of one term. `heading` shows the rolls that gave their count or sides, which are in `sizes`."""

    heading = ""
    sizes: Sequence[Node] = ()

    def __init__(self, term: Dice, dice: list[Member]) -> None:
        """Finish `dice`, for which nothing is left to draw."""
        self.dice = dice
        self.modifiers = modifiers = term.modifiers
        _drop(dice, modifiers)
        _flag_scores(dice, modifiers)
        for trigger, flag in ((modifiers.critical_success, "**"), (modifiers.critical_failure, "__")):
            if trigger:
                point = trigger.point_on(term.faces)
                for die in dice:
                    die.flags += flag if point.matches(die.value) else ""
        _sort(dice, modifiers)

    def value(self) -> Number:
        return _total(self.dice, self.modifiers)

    def __str__(self) -> str:
        return f"{self.heading}[{', '.join([number_text(die.value) + die.flags for die in self.dice])}]"


class RolledGroup(Node):
    def __init__(self, group: Group, parts: Sequence[Node]) -> None:
        """Finish `group`, whose parts have been rolled."""
        self.parts = parts
        self.modifiers = modifiers = group.modifiers
        if group.ranks_dice:
            _drop([die for pool in _pools(self) for die in pool.dice], modifiers)
        self.part_of = {Member(part.value()): part for part in parts}
        self.entries = list(self.part_of)
        if not group.ranks_dice:
            _drop(self.entries, modifiers)
        _flag_scores(self.entries, modifiers)
        if modifiers.sort:
            for entries in (self.entries, *(pool.dice for pool in _pools(self))):
                _sort(entries, modifiers)

    def value(self) -> Number:
        return _total(self.entries, self.modifiers)

    def __str__(self) -> str:
        shown = [(self.part_of[entry], entry.flags) for entry in self.entries]
        return "{" + ", ".join([f"({part}){flags}" if flags else str(part) for part, flags in shown]) + "}"


def all_dice(node: Node, dropped: bool = False) -> list[tuple[Member, bool]]:
    """Every die in the order shown, and whether it or a group part around it is dropped."""
    if isinstance(node, RolledGroup):
        return [die for entry in node.entries for die in all_dice(node.part_of[entry], dropped or entry.dropped)]
    if isinstance(node, Pool):
        sizes = [die for size in node.sizes for die in all_dice(size, dropped)]
        return sizes + [(die, dropped or die.dropped) for die in node.dice]
    return [die for part in node.parts for die in all_dice(part, dropped)]


def _pools(node: Node) -> list[Pool]:
    return [inner for inner in node.walk() if isinstance(inner, Pool)]


def _drop(entries: list[Member], modifiers: Modifiers) -> None:
    if not modifiers.ranks:
        return
    kept = modifiers.kept(len(entries))
    for rank, entry in enumerate(sorted(entries, key=_BY_VALUE)):
        if rank not in kept and not entry.dropped:
            entry.dropped = True
            entry.flags += "d"


def _flag_scores(entries: list[Member], modifiers: Modifiers) -> None:
    if modifiers.success:
        for entry in entries:
            entry.flags += _SCORE_FLAGS[modifiers.score(entry.value)]


def _sort(entries: list[Member], modifiers: Modifiers) -> None:
    if modifiers.sort:
        entries.sort(key=_BY_VALUE, reverse=modifiers.sort == "sd")


def _total(entries: list[Member], modifiers: Modifiers) -> Number:
    values = [entry.value for entry in entries if not entry.dropped]
    return checked(sum(map(modifiers.score, values) if modifiers.success else values))
