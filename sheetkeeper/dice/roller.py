"""Draws the faces of a tree, in the order that entered faces are given."""

from collections.abc import Callable

from .arithmetic import Number
from .errors import MAX_DRAWS, DiceError
from .modifiers import Modifiers, Trigger
from .rolled_tree import Member, Pool, RolledGroup
from .source import Draw
from .tree import Dice, Group, Node, OpenDice, Operation


class Roller:
    """One roll. `faces` holds what it has drawn."""

    def __init__(self, draw: Draw) -> None:
        self._draw_faces = draw
        self.faces: list[int] = []

    def roll(self, node: Node) -> Node:
        """The same tree, with results instead of dice and groups."""
        if isinstance(node, Dice):
            return self._roll_dice(node)
        if not node.parts:
            return node
        parts = [self.roll(part) for part in node.parts]
        if isinstance(node, Operation):
            return node.with_parts(parts)
        if isinstance(node, Group):
            return RolledGroup(node, parts)
        assert isinstance(node, OpenDice)
        return self._roll_open_dice(node, parts)

    def _roll_open_dice(self, dice: OpenDice, sizes: list[Node]) -> Pool:
        """Roll dice whose count and sides, in `sizes`, have just been rolled."""
        term = dice.sized([size.value() for size in sizes])
        pool = self._roll_dice(term)
        count = sizes[0]
        sides = dice.faces.name if dice.faces else sizes[1]
        pool.sizes = sizes
        pool.heading = f"{count}d{sides}"
        return pool

    def _roll_dice(self, term: Dice) -> Pool:
        modifiers = term.modifiers
        dice = [Member(face) for face in self._draw(term, term.count)]
        _clamp(dice, modifiers)
        if modifiers.explode:
            dice = self._explode(dice, modifiers.explode, term)
        if modifiers.reroll:
            self._reroll(dice, modifiers.reroll, term)
        if modifiers.unique:
            self._make_unique(dice, modifiers.unique, term)
        return Pool(term, dice)

    def _explode(self, dice: list[Member], trigger: Trigger, term: Dice) -> list[Member]:
        """The dice, each followed by those that its explosions add."""
        matches = trigger.point_on(term.faces).matches
        enlarged = []
        for die in dice:
            enlarged.append(die)
            face = die.value
            while matches(face):
                [face] = self._draw(term, 1)
                last = enlarged[-1]
                if not last.flags.endswith(trigger.word):
                    last.flags += trigger.word
                added = face - trigger.penalty
                if trigger.compounds:
                    last.value += added
                else:
                    enlarged.append(Member(added))
        return enlarged

    def _reroll(self, dice: list[Member], trigger: Trigger, term: Dice) -> None:
        matches = trigger.point_on(term.faces).matches
        for die in dice:
            if matches(die.value):
                self._redraw(die, matches, trigger, term)

    def _make_unique(self, dice: list[Member], trigger: Trigger, term: Dice) -> None:
        point = trigger.point_on(term.faces)
        taken: set[Number] = set()
        for die in dice:
            if die.value in taken:
                self._redraw(die, taken.__contains__, trigger, term)
            if point.matches(die.value):
                taken.add(die.value)

    def _redraw(self, die: Member, unwanted: Callable[[Number], bool], trigger: Trigger, term: Dice) -> None:
        """Draw the die again, and go on while it is unwanted unless the trigger acts only once."""
        die.flags += trigger.word
        [die.value] = self._draw(term, 1)
        while not trigger.once and unwanted(die.value):
            [die.value] = self._draw(term, 1)

    def _draw(self, term: Dice, count: int) -> list[int]:
        if len(self.faces) + count > MAX_DRAWS:
            problem = f"the roll passes the limit of {MAX_DRAWS:,} draws and may never end"
            raise DiceError(f"{problem}; use fewer dice, or explode and reroll on fewer faces", term.position)
        faces = self._draw_faces(term.faces, count)
        self.faces += faces
        return faces


def _clamp(dice: list[Member], modifiers: Modifiers) -> None:
    lowest = modifiers.minimum
    highest = modifiers.maximum
    if lowest is None and highest is None:
        return
    for die in dice:
        if lowest is not None and die.value < lowest:
            die.value = lowest
            die.flags += "^"
        if highest is not None and die.value > highest:
            die.value = highest
            die.flags += "v"
