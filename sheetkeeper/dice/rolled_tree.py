"""Dice and groups once their faces are known: keeping, counting, sorting, and how they are shown."""

from collections.abc import Sequence
from operator import attrgetter

from .arithmetic import Number, checked, number_text
from .faces import Faces
from .modifiers import Modifiers, Trigger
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
        modifiers = term.modifiers
        self.dice = dice
        self.modifiers = modifiers
        if modifiers.ranks:
            _drop(dice, modifiers)
        if modifiers.success:
            _flag_scores(dice, modifiers)
        if modifiers.critical_success:
            _flag_criticals(dice, modifiers.critical_success, term.faces, "**")
        if modifiers.critical_failure:
            _flag_criticals(dice, modifiers.critical_failure, term.faces, "__")
        if modifiers.sort:
            _sort(dice, modifiers)

    def value(self) -> Number:
        return _total(self.dice, self.modifiers)

    def __str__(self) -> str:
        shown = [number_text(die.value) + die.flags for die in self.dice]
        listed = ", ".join(shown)
        return f"{self.heading}[{listed}]"


class RolledGroup(Node):
    """The parts of one group. `members` has one for each part, in the order shown, and `part_of` leads back to it."""

    def __init__(self, group: Group, parts: Sequence[Node]) -> None:
        """Finish `group`, whose parts have been rolled."""
        modifiers = group.modifiers
        self.parts = parts
        self.modifiers = modifiers
        # Dice are dropped first, since that changes the value of their part.
        if group.ranks_dice:
            _drop(self._dice_of_all_pools(), modifiers)
        self.part_of = {Member(part.value()): part for part in parts}
        self.members = list(self.part_of)
        if modifiers.ranks and not group.ranks_dice:
            _drop(self.members, modifiers)
        if modifiers.success:
            _flag_scores(self.members, modifiers)
        if modifiers.sort:
            _sort(self.members, modifiers)
            for pool in self._pools():
                _sort(pool.dice, modifiers)

    def value(self) -> Number:
        return _total(self.members, self.modifiers)

    def __str__(self) -> str:
        shown = []
        for member in self.members:
            part = self.part_of[member]
            if member.flags:
                shown.append(f"({part}){member.flags}")
            else:
                shown.append(str(part))
        return "{" + ", ".join(shown) + "}"

    def _pools(self) -> list[Pool]:
        return [node for node in self.walk() if isinstance(node, Pool)]

    def _dice_of_all_pools(self) -> list[Member]:
        dice = []
        for pool in self._pools():
            dice += pool.dice
        return dice


def all_dice(node: Node, dropped: bool = False) -> list[tuple[Member, bool]]:
    """Every die in the order shown, and whether it or a group part around it is dropped."""
    found = []
    if isinstance(node, RolledGroup):
        for member in node.members:
            found += all_dice(node.part_of[member], dropped or member.dropped)
    elif isinstance(node, Pool):
        for size in node.sizes:
            found += all_dice(size, dropped)
        for die in node.dice:
            found.append((die, dropped or die.dropped))
    else:
        for part in node.parts:
            found += all_dice(part, dropped)
    return found


def _drop(members: list[Member], modifiers: Modifiers) -> None:
    kept = modifiers.kept(len(members))
    ascending = sorted(members, key=_BY_VALUE)
    for rank, member in enumerate(ascending):
        if rank not in kept and not member.dropped:
            member.dropped = True
            member.flags += "d"


def _flag_scores(members: list[Member], modifiers: Modifiers) -> None:
    for member in members:
        score = modifiers.score(member.value)
        member.flags += _SCORE_FLAGS[score]


def _flag_criticals(dice: list[Member], trigger: Trigger, faces: Faces, flag: str) -> None:
    point = trigger.point_on(faces)
    for die in dice:
        if point.matches(die.value):
            die.flags += flag


def _sort(members: list[Member], modifiers: Modifiers) -> None:
    descending = modifiers.sort == "sd"
    members.sort(key=_BY_VALUE, reverse=descending)


def _total(members: list[Member], modifiers: Modifiers) -> Number:
    values = [member.value for member in members if not member.dropped]
    if modifiers.success:
        scores = map(modifiers.score, values)
        return checked(sum(scores))
    return checked(sum(values))
