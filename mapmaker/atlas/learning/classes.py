"""An atlas's photos as classes to learn: by its `landmark` column, its subfolders, or its top places."""

from typing import TYPE_CHECKING

import numpy as np

from mapmaker import progress
from mapmaker.classify.classes import Labelled, by_name, distinct, folder_names, has_image, renumber
from mapmaker.classify.model import Landmarks
from mapmaker.errors import DataError, OptionError
from mapmaker.geo import LANDMARK_M

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

ORIGINS = ("column", "folders", "places")
LEAST_PICTURES = 4  # for a place to count as pictured


def origin_of(atlas: "Atlas", classes: str = "auto") -> str:
    summary = atlas.summary
    if classes != "auto":
        if classes not in ORIGINS:
            raise OptionError(f"The classes come from {', '.join(ORIGINS[:-1])} or {ORIGINS[-1]}, not {classes!r}.")
        return classes
    if "landmark" in summary.columns:
        return "column"
    # Photos gathered from the web into a folder a landmark often include a few with a position.
    if summary.located <= summary.photos / 2 and len(set(folder_names(atlas.photos)) - {None}) > 1:
        return "folders"
    if summary.located:
        return "places"
    raise DataError(
        f"The photos in “{summary.title}” form a single class: a classifier needs a `landmark` column, "
        "a subfolder for each of two or more landmarks, or positions."
    )


def is_pictured(atlas: "Atlas") -> bool:
    """Whether there are images to learn from: of two places at least, where places are the classes."""
    if "image" not in atlas.summary.columns:
        return False
    return origin_of(atlas) != "places" or len(_usable_places(atlas.shareable()[0], pictured=True)[1]) > 1


def labelled_photos(atlas: "Atlas", origin: str, count: int | None, *, pictured: bool = False) -> Labelled:
    """The photos of the first `count` landmarks. With `pictured`, places that have next to no images are skipped."""
    if origin == "places":
        return _by_place(atlas, count, pictured)
    photos = atlas.photos
    labelled = by_name(photos, photos.texts("landmark") if origin == "column" else folder_names(photos))
    if not len(labelled.labels):
        where = "has a `landmark`" if origin == "column" else "lies in one of several subfolders"
        raise DataError(f"No photo in {atlas.summary.title} {where}.")
    if unlabelled := len(photos) - len(labelled.labels):
        progress.notice(f"Photos left out for naming no landmark: {unlabelled:,}.")
    return labelled.only(np.arange(len(labelled.landmarks))[:count])


def _by_place(atlas: "Atlas", count: int | None, pictured: bool) -> Labelled:
    atlas, left_out = atlas.shareable()  # a model holds its landmarks' names and positions, and may be passed on
    if left_out.places:
        progress.notice(f"Private and hidden places left out: {left_out.places:,}.")
    labels, chosen = _usable_places(atlas, pictured=pictured)
    chosen = chosen[:count]
    if len(chosen) < 2:
        kind = f"landmarks with {LEAST_PICTURES} images or more" if pictured else "landmarks"
        raise DataError(f"A classifier needs at least two {kind}, and {atlas.summary.title} has {len(chosen)}.")
    places = atlas.places(LANDMARK_M, top=int(chosen[-1]) + 1).iloc[chosen]
    labels = renumber(labels, chosen)
    landmarks = Landmarks(distinct(places["name"].tolist()), places["lat"].to_numpy(), places["lon"].to_numpy())
    return Labelled(atlas.photos.take(labels >= 0), labels[labels >= 0], landmarks)


def _usable_places(atlas: "Atlas", *, pictured: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each usable photo's place or -1, and the places that have enough such photos, best first."""
    labels = atlas.labels(LANDMARK_M)
    if pictured:
        labels = np.where(has_image(atlas.photos), labels, -1)
    return labels, np.flatnonzero(np.bincount(labels[labels >= 0]) >= (LEAST_PICTURES if pictured else 1))
