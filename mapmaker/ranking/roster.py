"""What every ranking method returns."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

POOR_QUALITY = 0.4  # of the upper quartile


class Group(NamedTuple):
    """Photos that look alike, and the one that stands for them. Photos are rows of the ranked array."""

    pick: int
    members: np.ndarray
    size: int  # in voters
    guess: bool = False  # too few voters agree on this view
    repeat: bool = False  # another view of a subject that is listed above


Roster = list[Group]


def group_of(pick: int, members: np.ndarray, voters: np.ndarray) -> Group:
    size = len(np.unique(voters[members]))
    return Group(int(pick), members, size, guess=size < 2)


def soundness(quality: np.ndarray) -> np.ndarray:
    """1 for a photo that is good enough beside the others, and less for one that is blurred, dark or a screenshot."""
    fair = POOR_QUALITY * np.quantile(quality, 0.75)
    return np.minimum(quality / fair, 1) if fair > 0 else np.ones(len(quality))


def to_frame(roster: Roster, quality: np.ndarray) -> "pd.DataFrame":
    import pandas as pd

    picks = np.array([group.pick for group in roster], int)
    return pd.DataFrame(
        {
            "rank": np.arange(1, len(roster) + 1),
            "row": picks,
            "group_size": np.array([group.size for group in roster], int),
            "photos": np.array([len(group.members) for group in roster], int),
            "quality": quality[picks].astype(float).round(3),
            "guess": np.array([group.guess for group in roster], bool),
            "repeat": np.array([group.repeat for group in roster], bool),
        }
    )
