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
    tree_cost = cost = _NODE_COST * sum(1 for _ in tree.walk())

    def draw(die: Faces, count: int) -> list[int]:
        nonlocal cost
        cost += _DRAW_COST + _FACE_COST * count
        return choices(die.sides, k=count)

    counts: Counter[Exact] = Counter()
    try:
        while True:
            counts[as_total(Roller(draw).roll(tree).value())] += 1
            budget.spend(cost)
            cost = tree_cost
    except TooMuchWork:
        return counts
