"""The roster: the picks, large, each with its group and the reason for it; and the three methods side by side."""

from typing import TYPE_CHECKING, Any

import numpy as np
import streamlit as st

from mapmaker.atlas.pictures import choice
from mapmaker.places.place import Place
from mapmaker.ranking import METHODS, density_tree, methods
from mapmaker.ranking.gallery import Gallery
from mapmaker.ranking.roster import Group
from mapmaker.ui.landmark_parts import LARGE, draw, photo
from mapmaker.ui.text import counted, plain
from mapmaker.vision import features, images, quality

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator

    from mapmaker.atlas import Atlas

TOP, MOST_MEMBERS, MEDIUM = 5, 60, images.WORKING_SIZE
METHOD_NAMES = {"density-tree": "Density tree", "canonical": "Canonical view", "greedy": "Greedy"}
_IDEAS = {
    "density-tree": "The best photo near the heart of each large cluster.",
    "canonical": "The photo that shares the most points with others of its view.",
    "greedy": "Good photos that are unlike one another, whatever they show.",
}


def show_first_look(atlas: "Atlas", place: Place | None, most: int | None) -> None:
    """Something to look at while the features of a place's photos are computed."""
    if not choice.is_gathered(atlas, place, most) and (gallery := choice.glance(atlas, place)):
        cards = [
            photo(gallery, group.pick, MEDIUM) | {"verdict": "Provisional"} for group in choice.best_groups(gallery)
        ]
        draw("roster", "first-look", cards=cards)


def show_roster(gallery: Gallery, method: str, bandwidth: float, *, replacing: "DeltaGenerator") -> None:
    groups = methods.roster(gallery, method, TOP, bandwidth=bandwidth)
    replacing.empty()  # only now: with visual words, ranking is most of the wait
    if method == "canonical" and groups[0].guess:
        st.info("These photos share no canonical view, so the picks are the density tree's guesses.")
    cards = [
        photo(gallery, group.pick, MEDIUM if number else LARGE) | _details(gallery, group, method)
        for number, group in enumerate(groups)
    ]
    draw("roster", "roster", cards=cards)
    st.caption(plain(_basis(gallery)))


def show_methods(gallery: Gallery, bandwidth: float) -> None:
    rows = []
    for method in METHODS:
        groups = methods.roster(gallery, method, TOP, bandwidth=bandwidth)
        cards = [photo(gallery, group.pick, MEDIUM) | {"verdict": _verdict(gallery, group)} for group in groups]
        rows.append({"name": METHOD_NAMES[method], "idea": _IDEAS[method], "cards": cards})
    draw("methods", "methods", rows=rows)


def _basis(gallery: Gallery) -> str:
    looked = counted(len(gallery), "photo")
    if len(gallery) + gallery.faults.total() < gallery.total:
        how = "chosen by lot" if gallery.voter == "photo" else f"spread over the {gallery.voter}s"
        looked = f"{len(gallery):,} of the {gallery.total:,} photos with an image, {how}"
    parts = [f"Ranked on {looked}."]
    if gallery.voter == "burst":
        parts.append("There are few photographers, so a group is counted in bursts: frames within a minute.")
    if gallery.faults:
        parts.append(f"Passed over: {features.describe(gallery.faults)}.")
    if gallery.embedder == "words":
        parts.append("The image model is not on this machine, so photos are compared by their visual words.")
    return " ".join(parts)


def _verdict(gallery: Gallery, group: Group) -> str:
    support = counted(group.size, gallery.voter)
    return f"A guess · {support}" if group.guess else f"{support} · another view" if group.repeat else support


def _details(gallery: Gallery, group: Group, method: str) -> dict[str, Any]:
    scores, members = gallery.quality(), group.members
    by_tree = method == "density-tree" or (method == "canonical" and group.guess)
    near = np.ones(len(members), bool)
    if by_tree:
        space = methods.space(gallery)
        near = density_tree.within_median(space.distances(space.point_of[members[0]], space.point_of[members]))
    shown = dict.fromkeys([*range(min(len(members), MOST_MEMBERS - 1)), members.tolist().index(group.pick)])
    marks = {members[0]: "root"} if by_tree else {}
    marks[group.pick] = "pick"
    aspects = dict(zip(quality.ASPECTS, gallery.aspects()[group.pick].tolist(), strict=True))
    if any(each.merit != 1 for each in gallery.photos):
        aspects["metadata"] = gallery.photos[group.pick].merit
    return {
        "verdict": _verdict(gallery, group),
        "why": _reason(gallery, group, "density-tree" if by_tree else method, int(near.sum())),
        "quality": float(scores[group.pick]),
        "aspects": aspects,
        "members": [
            photo(gallery, members[n])
            | {"mark": marks.get(members[n], ""), "far": not near[n], "quality": float(scores[members[n]])}
            for n in shown
        ],
        "more": len(members) - len(shown),
    }


def _reason(gallery: Gallery, group: Group, method: str, near: int) -> str:
    photos = counted(len(group.members), "photo")
    if gallery.voter != "photo":
        photos += f" from {counted(group.size, gallery.voter)}"
    if method == "greedy":
        return f"Of the photos left, it has the best quality times distance to the earlier picks. Like it: {photos}."
    if method == "canonical":
        weights = methods.graph(gallery)[[group.pick]][:, group.members]
        return (
            f"This view joins {photos}. Spoiled photos aside, the pick is the best connected: it shares "
            f"{int(weights.sum()):,} verified points with {weights.nnz:,} of the others."
        )
    if len(group.members) == 1:
        return "No other photo is in its cluster, so only its quality speaks for it."
    return (
        f"This cluster holds {photos}, shown from its root outward. Of the {near:,} within the median distance of the "
        "root, the pick has the best quality (near ties go to the nearer); the faded ones lie farther out."
    ) + " It resembles an earlier pick, so its size counts for less." * group.repeat
