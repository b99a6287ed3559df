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


def sample(tree: Node, budget: Budget) -> Counter[Exact]:
    """How often each total comes up in as many rolls as the budget allows, and at least one."""
    # A fixed seed keeps a chart still when it is drawn again.
    choice = Random(0).choice

    def draw(faces: Faces) -> int:
        return choice(faces.sides)

    tree_cost = _NODE_COST * sum(1 for _ in tree.walk())
    counts: Counter[Exact] = Counter()
    try:
        while True:
            roller = Roller(draw)
            counts[as_total(roller.roll(tree).value())] += 1
            budget.spend(tree_cost + _DRAW_COST * len(roller.faces))
    except TooMuchWork:
        return counts
