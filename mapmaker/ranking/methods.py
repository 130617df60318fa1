"""The three methods on a gallery. What they compute along the way is kept, for the page that shows it."""

from typing import TYPE_CHECKING

import numpy as np

from mapmaker.errors import OptionError
from mapmaker.memo import remember
from mapmaker.ranking import BANDWIDTH, METHODS, density_tree, greedy
from mapmaker.ranking.gallery import Gallery
from mapmaker.ranking.roster import Roster
from mapmaker.ranking.space import Space, squared

if TYPE_CHECKING:
    from scipy import sparse

MOST_MATCHED = 10_000  # photos, whose SIFT points take about 1.5 GB
LEAST_BANDWIDTH, MOST_BANDWIDTH = 0.05, 5.0


def check_options(method: str, top: int, bandwidth: float) -> None:
    if method not in METHODS:
        raise OptionError(f"The method is one of {', '.join(METHODS)}, not {method!r}.")
    if top < 1:
        raise OptionError(f"The number of picks must be at least 1, not {top}.")
    if not LEAST_BANDWIDTH <= bandwidth <= MOST_BANDWIDTH:
        raise OptionError(f"The bandwidth must be from {LEAST_BANDWIDTH} to {MOST_BANDWIDTH:g}, not {bandwidth:g}.")


def check_size(method: str, photos: int) -> None:
    if method == "canonical" and photos > MOST_MATCHED:
        raise OptionError(f"The canonical view compares at most {MOST_MATCHED:,} photos, not {photos:,}.")


def roster(gallery: Gallery, method: str, top: int, *, bandwidth: float = BANDWIDTH, published: bool = False) -> Roster:
    quality, voters = gallery.quality(), gallery.voters()
    if method == "greedy":
        return greedy.rank(space(gallery), quality, voters, top)
    if method == "density-tree":
        return density_tree.rank(forest(gallery, bandwidth), quality, voters, top, published=published)
    found = views(gallery, published)[:top]
    if len(found) < top:  # the density tree guesses the rest
        point_of = space(gallery).point_of
        shown = {point for view in found for point in point_of[view.members].tolist()}
        guesses = roster(gallery, "density-tree", top + len(shown), bandwidth=bandwidth, published=published)
        found += [group._replace(guess=True) for group in guesses if point_of[group.pick] not in shown]
    return found[:top]


def at_a_glance(gallery: Gallery, top: int) -> Roster:
    """For too few photos to form clusters: good ones that are not unlike the rest."""
    points = space(gallery).at(space(gallery).point_of)
    oddness = np.sqrt(squared(points, points)).mean(axis=1)
    return greedy.rank(space(gallery), gallery.quality() / np.sqrt(oddness + 1e-9), gallery.voters(), top)


@remember()
def space(gallery: Gallery) -> Space:
    return Space(gallery.vectors(), gallery.voters())


@remember(4)
def forest(gallery: Gallery, bandwidth: float) -> density_tree.Forest:
    return density_tree.plant(space(gallery), bandwidth)


@remember()
def graph(gallery: Gallery) -> "sparse.csr_array":
    from mapmaker.ranking import canonical

    check_size("canonical", len(gallery))
    return canonical.match_graph(gallery.points(), space(gallery), gallery.voters())


@remember(2)
def views(gallery: Gallery, published: bool) -> Roster:
    from mapmaker.ranking import canonical

    return canonical.rank(graph(gallery), gallery.quality(), gallery.voters(), published=published)
