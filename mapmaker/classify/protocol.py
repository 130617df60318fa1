"""The talk's protocol: equal photos a landmark, and each photographer only in training or only in test."""

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from mapmaker.classify import splits
from mapmaker.classify.classes import MAX_LANDMARKS, Labelled, has_image
from mapmaker.classify.examples import VISUAL, Examples, clock_seconds, read_examples
from mapmaker.classify.training import MIN_PHOTOS
from mapmaker.errors import DataError, OptionError
from mapmaker.photos import Photos
from mapmaker.places.voters import CROWD, count_photographers

MAX_RANK, MAX_ROWS = 100_000, 40
TALK_ROWS = "10,200-209,400-409,20,200-219,400-419,50,200-249,400-449,100,200,500"
USUAL_PICTURED = 50  # more landmarks mean many thousands of images, so they have to be asked for


class Ranks(NamedTuple):
    """The landmarks from rank `first` to rank `last`, counted from 1."""

    first: int
    last: int

    @property
    def size(self) -> int:
        return self.last - self.first + 1

    def __str__(self) -> str:
        return f"Top {self.last}" if self.first == 1 else f"{self.first}-{self.last}"


def parse_ranks(ranks: str | int | Iterable[str | int]) -> list[Ranks]:
    """From "10, 50, 200-209": the top 10, the top 50, and ten further down."""
    text = str(ranks) if isinstance(ranks, str | int) else ",".join(map(str, ranks))
    parsed = []
    for part in text.split(","):
        if not (match := re.fullmatch(r"\s*(?:(\d{1,9})\s*[-–]\s*)?(\d{1,9})\s*", part)):
            raise OptionError(f"{part.strip()!r} is neither a number of landmarks nor a range such as 200-209.")
        one = Ranks(int(match[1] or 1), int(match[2]))
        if not (one.first >= 1 and one.last <= MAX_RANK and 2 <= one.size <= MAX_LANDMARKS):
            raise OptionError(f"Choose 2 to {MAX_LANDMARKS:,} landmarks of rank 1 to {MAX_RANK:,}, not {part.strip()}.")
        parsed.append(one)
    if len(parsed) > MAX_ROWS:
        raise OptionError(f"One evaluation has at most {MAX_ROWS} sets of landmarks.")
    return list(dict.fromkeys(parsed))


def usual_rows(available: int, *, visual: bool) -> list[Ranks]:
    """The talk's rows that so many landmarks allow, and all of them where they are few."""
    limit = min(available, USUAL_PICTURED) if visual else available
    rows = [row for row in parse_ranks(TALK_ROWS) if row.last <= limit]
    return list(dict.fromkeys(rows + [Ranks(1, available)] * (available < USUAL_PICTURED)))


class Half(NamedTuple):
    examples: Examples
    labels: np.ndarray
    copies: np.ndarray
    rows: np.ndarray  # of the labelled photos


class Halves(NamedTuple):
    train: Half
    test: Half
    apart_by: str  # "photographer", "day" or "photo"


def divide(labelled: Labelled, features: Collection[str], most: int, seed: int = 0, *, cache: bool = True) -> Halves:
    """Training and test photos with their features: in each, as many for every landmark, and at most `most`.

    Where the images allow it, only photos with an image are used, so that all features are judged on the same ones.
    """
    photos, labels = labelled.photos, labelled.labels
    rows = np.arange(len(labels))
    if VISUAL.keys() & set(features):
        rows = _preferring(has_image(photos), labels, 2 * MIN_PHOTOS)
    sides, apart_by = choose_sides(labelled.take(rows), 2, seed)
    # A few to spare, for images that turn out unreadable or copied.
    chosen = _equal(labelled, rows, sides, most, seed, spare=True)
    rows, sides = rows[chosen], sides[chosen]

    sample = photos.take(rows)
    examples = read_examples(sample, features, cache=cache)
    copies = splits.linked(same_reference(sample), splits.find_copies(examples.thumbnails.tolist()))
    kept = np.flatnonzero((sides == 0) | ~np.isin(copies, copies[sides == 0]))
    kept = kept[_preferring(examples.pictured[kept], (2 * labels[rows] + sides)[kept], MIN_PHOTOS)]
    kept = kept[_equal(labelled, rows[kept], sides[kept], most, seed)]
    train, test = (
        Half(examples.take(half), labels[rows[half]], np.unique(copies[half], return_inverse=True)[1], rows[half])
        for half in (kept[sides[kept] == side] for side in (0, 1))
    )
    return Halves(train, test, apart_by)


def choose_sides(labelled: Labelled, count: int, seed: int = 0) -> tuple[np.ndarray, str]:
    """Deal the photos into `count` parts by photographer; by day in a personal library; else one by one."""
    photos, labels = labelled.photos, labelled.labels
    people = count_photographers(photos)
    if people:
        sides = splits.deal(splits.own_codes(photos.photographer), labels, count, seed)
        if people >= CROWD or splits.learnable(sides, labels).all():
            return sides, "photographer"
    if not np.isnat(photos.taken).all():
        seconds = np.where(np.isnat(photos.taken), np.nan, photos.taken.astype(np.int64))
        sides = splits.deal(splits.outings(photos.photographer, seconds), labels, count, seed)
        if people or splits.learnable(sides, labels).all():
            return sides, "day"
    return splits.deal(same_reference(photos), labels, count, seed), "photo"


def same_reference(photos: Photos) -> np.ndarray:
    """Codes shared by rows that name the same image."""
    return splits.own_codes(pc.dictionary_encode(photos.column("image")).indices.fill_null(-1).to_numpy())


def _preferring(wanted: np.ndarray, groups: np.ndarray, least: int) -> np.ndarray:
    """The wanted rows if every group has enough of them, or else all."""
    enough = (np.bincount(groups, wanted)[groups] >= least).all()
    return np.flatnonzero(wanted | ~enough)


def _equal(
    labelled: Labelled, rows: np.ndarray, sides: np.ndarray, most: int, seed: int, *, spare: bool = False
) -> np.ndarray:
    """A mask over `rows` that leaves each side as many photos of every landmark as of its scarcest."""
    labels, names = labelled.labels[rows], labelled.landmarks.names
    counts = np.bincount(2 * labels + sides, minlength=2 * len(names)).reshape(-1, 2)
    if len(short := np.flatnonzero((counts < (MIN_PHOTOS, 1)).any(axis=1))):
        more = f", nor do {len(short) - 1:,} more" if len(short) > 1 else ""
        raise DataError(
            f"“{names[short[0]]}” does not have enough different photos, by different photographers or on different "
            f"days, to both train and test{more}."
        )
    each = np.minimum(counts.min(axis=0), most)
    people, seconds = labelled.photos.photographer[rows], clock_seconds(labelled.photos)[rows]
    return splits.turn_order(2 * labels + sides, people, seconds, seed) < (each + spare * (2 + each // 10))[sides]
