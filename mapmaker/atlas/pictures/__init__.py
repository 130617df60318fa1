"""The photos that show a place best: ranked on request, or chosen for many places as their thumbnails."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mapmaker import progress
from mapmaker.errors import DataError, OptionError
from mapmaker.ranking import BANDWIDTH, MOST_PHOTOS

if TYPE_CHECKING:
    import pandas as pd
    from numpy.typing import ArrayLike

    from mapmaker.atlas import Atlas
    from mapmaker.atlas.pictures.choice import Pick
    from mapmaker.places.place import Place

COLUMNS = ("rank", "id", "image", "group_size", "photos", "quality", "guess", "repeat")
CREDITS = ("title", "author", "licence", "page")


def rank(
    atlas: "Atlas",
    place: "Place | str | None" = None,
    top: int = 5,
    method: str = "density-tree",
    *,
    most: int | None = MOST_PHOTOS,
    bandwidth: float = BANDWIDTH,
    published: bool = False,
    embeddings: "ArrayLike | str | Path | None" = None,
) -> "pd.DataFrame":
    """The `top` photos of a place, or of the whole atlas as one place, by "density-tree", "canonical" or "greedy".

    It looks at `most` photos, spread over the voters; at all of them if that is None. `group_size` counts the voters
    of a pick's group and `photos` its photos. `embeddings` takes the model's place: an array or a .npy file with a row
    for each of `atlas.photos`, or a Parquet file with the columns `id` and `embedding`.
    """
    import numpy as np

    from mapmaker.atlas.pictures import choice
    from mapmaker.ranking import arrays, candidates, methods, roster
    from mapmaker.vision import features

    methods.check_options(method, top, bandwidth)
    place = atlas.place(place) if place else None
    photos = atlas.photos_of(place) if place else atlas.photos
    methods.check_size(method, min(most or len(photos), len(photos)))
    vectors = None if embeddings is None else arrays.embeddings_of(photos, embeddings, atlas.photos)
    if vectors is not None and not photos.has("image"):
        voters, quality = candidates.count_voters(photos)[0], candidates.merit(photos)
        frame = arrays.rank_embeddings(
            vectors, top, method=method, quality=quality, voters=voters, bandwidth=bandwidth, published=published
        )
        picked = photos.take(frame["row"].to_numpy())
    else:
        gallery = choice.gallery_of(atlas, place, most, vectors)
        features.report(gallery.faults)
        if len(gallery) + gallery.faults.total() < gallery.total:
            progress.notice(f"Ranked on {len(gallery):,} of {gallery.total:,} photos; --all looks at every one.")
        groups = methods.roster(gallery, method, top, bandwidth=bandwidth, published=published)
        if method == "canonical" and groups[0].guess:
            progress.notice("These photos share no canonical view, so the pick is a guess.")
        frame = roster.to_frame(groups, gallery.quality())
        picked = photos.take(np.array([gallery.photos[row].row for row in frame["row"]]))
    credits = [name for name in CREDITS if name in atlas.summary.columns]
    return frame.assign(**{name: picked.texts(name) for name in ("id", "image", *credits)})[[*COLUMNS, *credits]]


def rank_each(
    atlas: "Atlas",
    places: int = 20,
    radius: str | float = "100m",
    *,
    inside: "Place | str | None" = None,
    **options: Any,
) -> "pd.DataFrame":
    """`rank`, with its options, for each of the best `places` of a radius: the columns `place*` say whose pick it is.

    Private and hidden places are left out, as from an export, since these are the photos that get passed on.
    """
    import pandas as pd

    from mapmaker.places.place import places_of
    from mapmaker.report import counted_reason

    shared, left_out = atlas.shareable()
    if left_out.photos:
        progress.notice(f"Left out: {counted_reason(left_out.photos, 'photos of private or hidden places')}.")
    if options.get("embeddings") is not None:
        raise OptionError("Embeddings of your own rank one place at a time.")
    tables = []
    for number, place in enumerate(places_of(shared.places(radius, top=places, inside=inside)), 1):
        try:
            picks = rank(shared, place, **options)
        except DataError as error:
            progress.notice(str(error))
        else:
            tables.append(picks.assign(place_rank=number, place=place.id, place_name=place.name))
    if not tables:
        raise DataError(f"No place in {atlas.summary.title} has photos to rank.")
    return pd.concat(tables, ignore_index=True)


def thumbnails(
    atlas: "Atlas", places: "Sequence[Place]", *, wait: bool = True, most: int = MOST_PHOTOS
) -> "dict[str, list[Pick]]":
    """Each place's best few photos, by its id; a larger place has its top landmark's. Places without any are left out.

    `wait=False` returns what is ready, provisional picks included, and works on the rest in the background, in the
    order given, for as long as someone keeps asking. With `wait`, a smaller `most` gives a quicker, rougher choice.
    """
    if "image" not in atlas.summary.columns:
        return {}
    from mapmaker.atlas.pictures import background, choice

    found = choice.choose_all(atlas, places, most) if wait else background.ask(atlas, places)
    return {place_id: picks for place_id, picks in found.items() if picks}


def pending(atlas: "Atlas", places: "Sequence[Place]") -> int:
    """For how many of the places `thumbnails(wait=False)` has no final answer yet."""
    from mapmaker.atlas.pictures import background

    return background.unfinished(atlas, places) if "image" in atlas.summary.columns else 0


def prepare(atlas: "Atlas", top: int) -> int:
    """Rank the `top` landmarks and those of the `top` cities, so that a stored atlas keeps their pictures.

    Returns how many of those places have pictures.
    """
    from mapmaker import geo
    from mapmaker.atlas.pictures import choice
    from mapmaker.places.place import places_of

    if "image" not in atlas.summary.columns:
        raise DataError(f"The photos of {atlas.summary.title} have no images, so there are no pictures to prepare.")
    if not atlas.summary.located:
        choice.gallery_of(atlas, None)
        return 1
    places = [place for radius in (geo.LANDMARK_M, geo.CITY_M) for place in places_of(atlas.places(radius, top=top))]
    return len(thumbnails(atlas, places))
