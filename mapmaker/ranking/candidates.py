"""A place's photos in the order in which they are looked at, with what their metadata says about them."""

import hashlib
import re
from pathlib import PurePath
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from mapmaker.photos import Photos

FEW_PHOTOGRAPHERS, FEW_BURSTS, BURST_S = 5, 3, 60
_NO_SCENE = re.compile(r"selfie|self[ _-]?portrait|screen[ _-]?shot", re.IGNORECASE)


class Candidate(NamedTuple):
    row: int  # in the place's photos
    id: str
    image: str | None
    voter: int
    merit: float  # from 0 to 1; it multiplies the quality of the pixels
    title: str | None
    author: str | None
    licence: str | None
    page: str | None


class Candidates(NamedTuple):
    """Plain values, small enough to send to a worker. `total` counts the photos that could have been listed."""

    listed: list[Candidate]
    total: int
    voter: str  # "photographer", "burst" or "photo"

    @property
    def key(self) -> str:
        """Changes with anything that could change the ranking, but not with the order of the rows."""
        facts = [(each.id, each.image, round(each.merit, 4)) for each in self.listed]
        return hashlib.sha256(repr((facts, self.voter)).encode()).hexdigest()[:32]


def line_up(photos: Photos, most: int | None) -> Candidates:
    """Up to `most` photos with an image: everyone's first, then everyone's second, and so on, each chosen by lot."""
    rows = np.flatnonzero(photos.column("image").is_valid().to_numpy(zero_copy_only=False))
    if not len(rows):
        return Candidates([], 0, "photo")
    pictured = photos.take(rows)
    voters, voter = count_voters(pictured)
    lots = _lots(pictured)
    by_voter = np.lexsort((lots, voters))
    turn = np.empty(len(rows), int)
    turn[by_voter] = np.arange(len(rows)) - np.searchsorted(voters[by_voter], voters[by_voter])
    order = np.lexsort((lots, turn))[:most]
    return Candidates(describe(pictured.take(order), rows[order], voters[order]), len(rows), voter)


def describe(photos: Photos, rows: np.ndarray, voters: np.ndarray) -> list[Candidate]:
    texts = [photos.texts(name) for name in ("id", "image", "title", "author", "licence", "page")]
    columns = rows.tolist(), *texts[:2], voters.tolist(), merit(photos).tolist(), *texts[2:]
    return [Candidate(*values) for values in zip(*columns, strict=True)]


def count_voters(photos: Photos) -> tuple[np.ndarray, str]:
    """Who votes for a view: photographers; where they are few, bursts of frames; and failing that, photos."""
    person, alone = photos.photographer.astype(np.int64), -2 - np.arange(len(photos))
    if len(np.unique(person[person >= 0])) >= FEW_PHOTOGRAPHERS:
        return _coded(np.where(person >= 0, person, alone)), "photographer"
    seconds = photos.taken.astype(np.int64)
    timed = np.flatnonzero(photos.timed)
    timed = timed[np.lexsort((seconds[timed], person[timed]))]
    starts = (np.diff(seconds[timed], prepend=seconds[timed[:1]]) > BURST_S) | (np.diff(person[timed], prepend=-2) != 0)
    bursts = alone.copy()
    bursts[timed] = starts.cumsum()
    if len(timed) and len(np.unique(bursts)) >= FEW_BURSTS:
        return _coded(bursts), "burst"
    return np.arange(len(photos)), "photo"


def merit(photos: Photos) -> np.ndarray:
    """Ratings and views raise a photo; a title, tag or file name that says selfie or screenshot lowers it."""
    worth = np.ones(len(photos))
    if photos.has("rating"):
        stars = np.nan_to_num(photos.numbers("rating"))
        worth *= np.interp(np.where(stars == 0, 3, stars), [1, 3, 5], [0.4, 0.75, 1])  # cameras write 0 for unrated
    if photos.has("views"):
        views = photos.numbers("views")
        known = np.sort(views[np.isfinite(views)])
        worth *= 0.8 + 0.2 * np.where(np.isfinite(views), np.searchsorted(known, views, "right") / len(known), 0.5)
    if photos.has("title") or photos.has("tags") or photos.has("image"):
        for row, (title, tags, image) in enumerate(zip(*map(photos.texts, ("title", "tags", "image")), strict=True)):
            if _NO_SCENE.search(f"{title} {tags} {PurePath(image or '').name}"):
                worth[row] *= 0.3
    return worth


def _coded(keys: np.ndarray) -> np.ndarray:
    return np.unique(keys, return_inverse=True)[1]


def _lots(photos: Photos) -> np.ndarray:
    """A number that looks random but depends on the photo's id alone, so that more photos leave most of a choice."""
    import pandas as pd

    names = pc.coalesce(photos.column("id"), photos.column("image"))
    return pd.util.hash_array(names.to_numpy(zero_copy_only=False), categorize=False)
