"""Estimates odds by rolling, with the roller that makes real rolls."""

from collections import Counter
from random import Random

from ..arithmetic import Exact, as_total
from ..faces import Faces
from ..roller import Roller
from ..tree import Node
from .budget import Budget, TooMuchWork

_NODE_COST = 5.0
_DRAW_COST = 1.5
_FACE_COST = 0.7


def sample(tree: Node, budget: Budget) -> Counter[Exact]:
    """How often each total comes up in as many rolls as the budget allows, and at least one."""
    # A fixed seed keeps a chart still when it is drawn again.
    choices = Random(0).choices
    nodes = list(tree.walk())
    tree_cost = _NODE_COST * len(nodes)
    roll_cost = tree_cost

    def draw(die: Faces, count: int) -> list[int]:
        nonlocal roll_cost
        roll_cost += _DRAW_COST + _FACE_COST * count
        return choices(die.sides, k=count)

    counts: Counter[Exact] = Counter()
    try:
        while True:
            rolled = Roller(draw).roll(tree)
            total = as_total(rolled.value())
            counts[total] += 1
            budget.spend(roll_cost)
            roll_cost = tree_cost
    except TooMuchWork:
        return counts
