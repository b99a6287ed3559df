"""The exact odds of a whole tree. Its terms are independent, so each is solved alone and then combined."""

from collections.abc import Iterator
from functools import partial, reduce

from ..arithmetic import calculate
from ..rolled_tree import Member, Pool, RolledGroup
from ..tree import SUM, Brackets, Chain, Constant, Dice, Group, Negation, Node, OpenDice, Operation, Unary
from .budget import Budget, TooMuchWork
from .dice_term import Term
from .distribution import A, Distribution
from .keep_drop import Hand, kept_of_any, scored, singly
from .sums import Numbers, add

_WHOLE_COST = 1.0
_FRACTION_COST = 6.0
_KEEPS_WHOLE = ("+", "-", "*", "%", "min", "max", "negate", "abs")


class Solver:
    def __init__(self, depth: int, budget: Budget) -> None:
        self._depth = depth
        self._budget = budget

    def solve(self, node: Node) -> Numbers:
        if isinstance(node, Dice):
            return self._term(node).total()
        if isinstance(node, Constant):
            return Distribution({node.number: 1}, 1, self._budget)
        if isinstance(node, Group):
            return self._group(node)
        parts = [self.solve(part) for part in node.parts]
        result = parts[0]
        if isinstance(node, Chain):
            for (symbol, position), part in zip(node.links, parts[1:], strict=True):
                result = _apply(symbol, position, result, part)
        elif isinstance(node, Unary):
            result = result.map(partial(calculate, node.function, node.position), _cost(node.function, result))
        elif isinstance(node, OpenDice):
            result = self._every_choice(parts).then(lambda sizes: self.solve(node.sized(sizes)))
        return result

    def _term(self, dice: Dice) -> Term:
        return Term(dice, self._depth, self._budget)

    def _group(self, group: Group) -> Numbers:
        modifiers = group.modifiers
        if group.ranks_dice:
            return self._kept_from_plain_sum(group) or self._kept_from_every_pool(group)
        parts = [self.solve(part) for part in group.parts]
        if modifiers.ranks:
            return kept_of_any([singly(part) for part in parts], modifiers)
        return reduce(add, [scored(part, modifiers) for part in parts])

    def _kept_from_plain_sum(self, group: Group) -> Numbers | None:
        """The quick way for a group like `{2d6+1d8+3}kh2`, whose dice all go into one pool and are added."""
        hands, results = [], []
        for addend in _addends(group.parts[0]):
            if addend.is_constant():
                results.append(self.solve(addend))
            elif isinstance(addend, Dice) and _is_plain(addend):
                hands += [self._term(addend).one_hand()] * addend.count
            else:
                return None
        if hands:
            results.append(kept_of_any(hands, group.modifiers.without_count()))
        return scored(reduce(add, results), group.modifiers)

    def _kept_from_every_pool(self, group: Group) -> Numbers:
        """The way for any other arithmetic: finish the group as the roller does, for every choice of pools."""
        nodes = list(group.parts[0].walk())
        if any(isinstance(node, OpenDice) for node in nodes):
            raise TooMuchWork
        terms = [node for node in nodes if isinstance(node, Dice)]
        choices = self._every_choice([self._term(term).pools() for term in terms])
        most_dice = max((sum(map(len, pools)) for pools in choices.weights), default=0)
        return choices.map(
            lambda pools: RolledGroup(group, [_with_pools(group.parts[0], iter(pools))]).value(),
            15 + 4 * len(nodes) + 1.5 * most_dice,
        )

    def _every_choice(self, distributions: list[Distribution[A]]) -> Distribution[tuple[A, ...]]:
        choices: Distribution[tuple[A, ...]] = Distribution({(): 1}, 1, self._budget)
        for distribution in distributions:
            choices = choices.combine(distribution, lambda chosen, outcome: (*chosen, outcome), 2)
        return choices


def _apply(symbol: str, position: int, left: Numbers, right: Numbers) -> Numbers:
    if symbol in ("+", "-"):
        return add(left, right if symbol == "+" else right.map(lambda value: -value, right.cost_each()))
    return left.combine(right, partial(calculate, symbol, position), _cost(symbol, left, right))


def _cost(symbol: str, *operands: Numbers) -> float:
    whole = symbol in _KEEPS_WHOLE and all(operand.is_whole() for operand in operands)
    return _WHOLE_COST if whole else _FRACTION_COST


def _addends(node: Node) -> Iterator[Node]:
    """The nodes whose sum this is."""
    if isinstance(node, Brackets):
        yield from _addends(node.parts[0])
    elif isinstance(node, Chain) and node.precedence == SUM:
        yield from _addends(node.parts[0])
        for (symbol, position), part in node.steps():
            yield from _addends(part) if symbol == "+" else [Negation(part, position)]
    else:
        yield node


def _is_plain(dice: Dice) -> bool:
    return not (dice.modifiers.ranks or dice.modifiers.success or dice.modifiers.unique)


def _with_pools(node: Node, pools: Iterator[Hand]) -> Node:
    if isinstance(node, Dice):
        return Pool(node, [Member(value) for value in next(pools)])
    return node.with_parts([_with_pools(part, pools) for part in node.parts]) if isinstance(node, Operation) else node
