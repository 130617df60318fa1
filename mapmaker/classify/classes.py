"""Which landmark each photo shows: by a column, by its folder, or by the place where it was taken."""

from collections import Counter
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from mapmaker import geo
from mapmaker.classify.model import Landmarks
from mapmaker.photos import Photos
from mapmaker.sources.archives import is_url
from mapmaker.vision.images import is_drawn

MAX_LANDMARKS = 1000


class Labelled(NamedTuple):
    """Photos of known landmarks; landmark 0 is the best ranked, or the most photographed."""

    photos: Photos
    labels: np.ndarray
    landmarks: Landmarks

    def take(self, rows: np.ndarray) -> "Labelled":
        return Labelled(self.photos.take(rows), self.labels[rows], self.landmarks)

    def only(self, chosen: np.ndarray) -> "Labelled":
        """These landmarks and their photos."""
        renumbered = renumber(self.labels, chosen)
        kept = renumbered >= 0
        return Labelled(self.photos.take(kept), renumbered[kept], self.landmarks.take(chosen))

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.labels, minlength=len(self.landmarks))


def renumber(labels: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Each label's position among the `chosen`, or -1."""
    position = np.full(max(labels.max(initial=0), chosen.max(initial=0)) + 2, -1)
    position[chosen] = np.arange(len(chosen))
    return position[labels]


def has_image(photos: Photos) -> np.ndarray:
    return photos.column("image").is_valid().to_numpy(zero_copy_only=False)


def by_name(photos: Photos, given: Sequence[str | None]) -> Labelled:
    """Landmarks from a name for each photo. Names that differ only in case or spacing are one."""
    spellings: dict[str, Counter[str]] = {}
    for name, count in Counter(given).items():
        if name and name.strip():
            spellings.setdefault(" ".join(name.casefold().split()), Counter())[name] = count
    ranked = sorted(spellings.values(), key=lambda uses: (-uses.total(), min(uses)))
    label_of = {name: label for label, uses in enumerate(ranked) for name in uses}
    labels = np.array([label_of.get(name or "", -1) for name in given], np.int64)
    names = [max(sorted(uses), key=uses.__getitem__).strip() for uses in ranked]
    return Labelled(
        photos.take(labels >= 0), labels[labels >= 0], Landmarks(names, *_centres(photos, labels, len(names)))
    )


def folder_names(photos: Photos) -> list[str | None]:
    """Each image's first folder below the one that holds them all; None for an image that lies directly in that."""
    refs = photos.texts("image")
    folders = [PurePath(ref).parent.parts if ref and not (is_url(ref) or is_drawn(ref)) else None for ref in refs]
    levels = zip(*set(filter(None, folders)), strict=False)
    depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    return [parts[depth].removesuffix(".zip!") if parts and len(parts) > depth else None for parts in folders]


def distinct(names: Sequence[str]) -> list[str]:
    """Two places may share a name, but a classifier's answers may not."""
    seen: Counter[str] = Counter()
    numbered = []
    for name in names:
        seen[name] += 1
        numbered.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return numbered


def _centres(photos: Photos, labels: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The median position of each landmark's photos, NaN where none has one."""
    import pandas as pd

    rows = photos.located & (labels >= 0)
    points = pd.DataFrame(geo.unit_vectors(photos.lat[rows], photos.lon[rows]))
    return geo.lat_lon(points.groupby(labels[rows]).median().reindex(range(count)).to_numpy())
