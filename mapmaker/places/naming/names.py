"""The names and distinctive tags of a list of places."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mapmaker.errors import OptionError
from mapmaker.photos import Photos
from mapmaker.places.members import Members
from mapmaker.places.naming.background import TermCounts
from mapmaker.places.naming.clues import gather_clues
from mapmaker.places.naming.namer import Namer

LABELS = ("names", "ratio")


class Names(NamedTuple):
    names: list[str]
    tags: list[list[str]]  # distinctive tags, best first


def name_places(
    photos: Photos,
    voters: np.ndarray,
    members: Members,
    lat: np.ndarray,
    lon: np.ndarray,
    radius_m: float,
    background: TermCounts,
    *,
    parent_names: Sequence[Sequence[str]] | None = None,
    labels: str = "names",
    personal: bool = False,
) -> Names:
    """Name places given best first. A name depends only on better-ranked places, so a longer list starts alike."""
    if labels not in LABELS:
        raise OptionError(f"The labels must be {' or '.join(LABELS)}, not {labels!r}.")
    namer, found = Namer(radius_m, background, labels, personal), Names([], [])
    lat, lon = np.asarray(lat, float), np.asarray(lon, float)
    for place, clues in enumerate(
        gather_clues(photos, voters, members, lat, lon, radius_m, background, labels, personal)
    ):
        found.names.append(namer.name(clues, tuple(parent_names[place] or ()) if parent_names else ()))
        found.tags.append(clues.tags)
    return found
