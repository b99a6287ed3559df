"""Works out the odds of a tree: exactly if the budget allows, or else by rolling it many times."""

from collections.abc import Mapping
from typing import cast

from ..arithmetic import Exact, as_total, checked
from ..tree import Node
from .budget import Budget, TooMuchWork, fraction_cost
from .estimate import sample
from .exact import Solver

_ROUNDING_COST = 15.0


def totals(tree: Node, depth: int, seconds: float) -> tuple[Mapping[Exact, int], int, int]:
    """The weight of each total, what the weights are out of, and the number of samples (0 when exact)."""
    budget = Budget(seconds)
    try:
        result = Solver(depth, budget).solve(tree)
        # The caller will want each chance in its lowest terms, which can be the slowest step of all.
        budget.spend(len(result.weights) * fraction_cost(result.out_of))
        if not result.is_whole():
            result = result.map(as_total, _ROUNDING_COST)
        if result.weights:
            checked(max(max(result.weights), -min(result.weights)))
            return cast("dict[Exact, int]", result.weights), result.out_of, 0
    except TooMuchWork:
        pass
    counts = sample(tree, Budget(seconds / 2))
    return counts, counts.total(), counts.total()
