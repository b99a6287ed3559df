"""Chances as whole weights over one denominator, which is far quicker than a fraction for each."""

import math
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from .budget import Budget, product_cost

A = TypeVar("A", bound=Hashable)
B = TypeVar("B", bound=Hashable)
C = TypeVar("C", bound=Hashable)

_INT_COST = 0.4
_OTHER_COST = 4.0
_SETUP_COST = 3


class Distribution(Generic[A]):
    """Outcomes and their weights. These fall short of `out_of` by the explosions that were not followed.

    Each method charges `budget`, taking `cost` for each call of the function that it is given.
    """

    __slots__ = ("budget", "out_of", "weights")

    def __init__(self, weights: dict[A, int], out_of: int, budget: Budget) -> None:
        self.weights = weights
        self.out_of = out_of
        self.budget = budget

    def certain(self, outcome: B) -> "Distribution[B]":
        """A sure outcome, on the same budget."""
        return Distribution({outcome: 1}, 1, self.budget)

    def is_whole(self) -> bool:
        """Whether every outcome is an int."""
        types = set(map(type, self.weights))
        return types <= {int}

    def cost_each(self) -> float:
        """The cost of simple arithmetic on one outcome."""
        return _INT_COST if self.is_whole() else _OTHER_COST

    def where(self, wanted: Callable[[A], bool]) -> "Distribution[A]":
        """Only the wanted outcomes, each as likely as it was."""
        self.budget.spend(len(self.weights) * self.cost_each())
        weights = {outcome: weight for outcome, weight in self.weights.items() if wanted(outcome)}
        return Distribution(weights, self.out_of, self.budget)

    def map(self, change: Callable[[A], B], cost: float = _INT_COST) -> "Distribution[B]":
        """Every outcome changed. Those that become equal pool their weights."""
        self.budget.spend(len(self.weights) * cost)
        weights: dict[B, int] = {}
        for outcome, weight in self.weights.items():
            changed = change(outcome)
            weights[changed] = weights.get(changed, 0) + weight
        return Distribution(weights, self.out_of, self.budget)

    def combine(self, other: "Distribution[B]", join: Callable[[A, B], C], cost: float) -> "Distribution[C]":
        """Every pair of an outcome of this and an independent one of `other`."""
        cost += product_cost(self.out_of.bit_length(), other.out_of.bit_length())
        pairs = len(self.weights) * len(other.weights)
        self.budget.spend(pairs * cost)
        weights: dict[C, int] = {}
        for left, left_weight in self.weights.items():
            for right, right_weight in other.weights.items():
                joined = join(left, right)
                weights[joined] = weights.get(joined, 0) + left_weight * right_weight
        return Distribution(weights, self.out_of * other.out_of, self.budget)

    def then(self, follow: Callable[[A], "Distribution[B]"]) -> "Distribution[B]":
        """Follow each outcome with a distribution that depends on it."""
        branches = []
        for outcome, weight in self.weights.items():
            branch = follow(outcome)
            self.budget.spend(_SETUP_COST + len(branch.weights) * _INT_COST)
            branches.append((weight, branch))
        denominators = {branch.out_of for _, branch in branches}
        common = math.lcm(*denominators)
        common_bits = common.bit_length()
        cost = product_cost(self.out_of.bit_length() + common_bits, common_bits)
        weights: dict[B, int] = {}
        for weight, branch in branches:
            self.budget.spend(len(branch.weights) * cost)
            scale = weight * (common // branch.out_of)
            for result, result_weight in branch.weights.items():
                weights[result] = weights.get(result, 0) + scale * result_weight
        return Distribution(weights, self.out_of * common, self.budget)

    def either(self, other: "Distribution[A]") -> "Distribution[A]":
        """This and `other` together, when each holds a different share of the same roll."""
        bits = max(self.out_of, other.out_of).bit_length()
        outcomes = len(self.weights) + len(other.weights)
        outcome_cost = _INT_COST + product_cost(bits, 0)
        self.budget.spend(_SETUP_COST + outcomes * outcome_cost)
        out_of = math.lcm(self.out_of, other.out_of)
        scale = out_of // self.out_of
        other_scale = out_of // other.out_of
        weights = {outcome: weight * other_scale for outcome, weight in other.weights.items()}
        for outcome, weight in self.weights.items():
            weights[outcome] = weights.get(outcome, 0) + weight * scale
        return Distribution(weights, out_of, self.budget)
