"""The baseline of Johnson and Berkiten (2020): photos by quality, each as unlike the earlier ones as it can be."""

from collections.abc import Sequence

import numpy as np

from mapmaker.ranking.roster import Roster, group_of
from mapmaker.ranking.space import Space

ALIKE = 0.75  # of the median distance


def choose(space: Space, quality: np.ndarray, top: int, chosen: Sequence[int] = ()) -> list[int]:
    """Extend `chosen` to `top` rows, each with the greatest quality times distance to the nearest earlier one."""
    picks, every = list(chosen), np.arange(len(space))
    nearest = np.full(len(space), space.median)
    for step in range(min(top, len(space)) if len(picks) < top else 0):
        if step == len(picks):
            worth = np.where(nearest[space.point_of] < 0, -1, (quality + 1e-9) * nearest[space.point_of])
            tied = np.flatnonzero(worth == worth.max())
            picks.append(int(tied[space.point_of[tied].argmin()]))
        point = space.point_of[picks[step]]
        nearest = np.minimum(nearest, space.distances(point, every))
        nearest[point] = -1
    return picks


def rank(space: Space, quality: np.ndarray, voters: np.ndarray, top: int) -> Roster:
    """The method forms no groups, so a pick's group is the photos that look like it and like no earlier pick."""
    picks = choose(space, quality, top)
    free = ~np.isin(space.point_of, space.point_of[picks])
    roster = []
    for pick in picks:
        distance = space.distances(space.point_of[pick], np.arange(len(space)))[space.point_of]
        members = np.flatnonzero((distance == 0) | (free & (distance < ALIKE * space.median)))
        free[members] = False
        roster.append(group_of(pick, members[np.argsort(distance[members], kind="stable")], voters))
    return roster
