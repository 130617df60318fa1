"""Photos taken at a few famous landmarks, labelled by where they were taken, to train a first classifier on."""

import csv
from collections import Counter

import numpy as np

from mapmaker import progress, settings
from mapmaker.errors import DataError
from mapmaker.photos import Photos
from mapmaker.report import Report
from mapmaker.sources.areas import Area
from mapmaker.sources.services import commons
from mapmaker.sources.tables.joining import concat

REQUESTS_EACH = 6
PHOTOS_A_PHOTOGRAPHER = 4  # a classifier should learn the landmark, not one person's afternoon


def famous_landmarks() -> list[Area]:
    with settings.bundled("data", "famous.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return [Area.around(row["name"], float(row["lat"]), float(row["lon"]), float(row["radius_m"])) for row in rows]


def fetch_landmarks(landmarks: list[Area], photos_each: int) -> Photos:
    """Up to `photos_each` photos of each, with a `landmark` column. They are equal shares, so they have no weights."""
    report = Report("famous landmarks", "Wikimedia Commons")
    parts = []
    for landmark in landmarks:
        try:
            photos = _varied(commons.fetch_photos(landmark, REQUESTS_EACH), photos_each)
        except DataError:
            progress.notice(f"Wikimedia Commons returned no photo at {landmark.name}.")
            report.skipped["landmarks with no photos"] += 1
            continue
        parts.append(photos.replace(landmark=[landmark.name] * len(photos), weight=[None] * len(photos)))
    if not parts:
        raise DataError("Wikimedia Commons returned no photo at any of the landmarks.")
    found = concat(parts)
    report.photos = len(found)
    return Photos(found.columns, [report])


def _varied(photos: Photos, most: int) -> Photos:
    """Everyone's first photo before anyone's second."""
    taken: Counter[int] = Counter()
    turns = np.full(len(photos), PHOTOS_A_PHOTOGRAPHER)
    for row in np.random.default_rng(0).permutation(np.flatnonzero(photos.column("image").is_valid())):
        turns[row] = taken[photos.photographer[row]]
        taken[photos.photographer[row]] += 1
    rows = np.argsort(turns, kind="stable")[:most]
    return photos.take(np.sort(rows[turns[rows] < PHOTOS_A_PHOTOGRAPHER]))
