"""Spending a budget without bending the map: all is taken with a known chance, and weighted by its inverse."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")
Weighted = list[tuple[Item, float]]

EXPLORING_SHARE = 0.75  # of the budget, at most; the rest reads what was found


def thin(items: Weighted[Item], count: float, rng: np.random.Generator) -> Weighted[Item]:
    """At most `count` of the items, evenly spaced along their order, with weights as equal as they can be made."""
    if len(items) <= count:
        return items
    count = math.floor(count)
    weights = np.array([weight for _, weight in items])
    chances = np.zeros(len(items))
    while (uncertain := chances < 1).any():  # in proportion to weight, but never above one
        chances[uncertain] = weights[uncertain] * (count - (~uncertain).sum()) / weights[uncertain].sum()
        if chances.max() <= 1:
            break
        chances = np.minimum(chances, 1)
    chosen = np.searchsorted(np.cumsum(chances), rng.random() + np.arange(count))
    return [(items[row][0], float(weights[row] / chances[row])) for row in np.minimum(chosen, len(items) - 1)]


def explore(
    queries: Sequence[Item], read: Callable[[Item, float], Sequence[Item]], allowance: float, rng: np.random.Generator
) -> int:
    """Call `read(query, weight)`, which returns the narrower queries that a full answer needs, level by level.

    A level that would take over half of what is left is sampled. Returns how many queries were left with no
    sample to stand for them.
    """
    level: Weighted[Item] = [(query, 1.0) for query in queries]
    while level and allowance >= 1:
        level = thin(level, max(1, allowance / 2), rng)
        allowance -= len(level)
        level = [(narrower, weight) for query, weight in level for narrower in read(query, weight)]
    return len(level)
