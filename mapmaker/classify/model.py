"""A trained classifier: its landmarks, an SVM for each feature, their calibration, and the stream weights."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mapmaker import geo
from mapmaker.classify.calibration import blend
from mapmaker.classify.examples import Examples
from mapmaker.classify.experts import Expert, Opinion
from mapmaker.classify.streams import Chain


@dataclass(frozen=True)
class Landmarks:
    names: list[str]
    lat: np.ndarray  # NaN where unknown
    lon: np.ndarray

    def __len__(self) -> int:
        return len(self.names)

    def take(self, rows: np.ndarray) -> "Landmarks":
        return Landmarks([self.names[row] for row in rows], self.lat[rows], self.lon[rows])

    @cached_property
    def apart(self) -> np.ndarray:
        """Distances for transitions: log(1 + metres / 100 m), and the median of those where one is unknown."""
        metres = geo.great_circle_m(self.lat[:, None], self.lon[:, None], self.lat, self.lon)
        known = metres[metres > 0]
        metres[np.isnan(metres)] = np.median(known) if len(known) else 0
        np.fill_diagonal(metres, 0)
        return np.log1p(metres / 100)


class Answers(NamedTuple):
    log_p: np.ndarray  # (photos, landmarks)
    familiar: np.ndarray  # False means "none of these"

    @property
    def best(self) -> np.ndarray:
        return self.log_p.argmax(axis=1)

    @property
    def confidence(self) -> np.ndarray:
        return np.exp(self.log_p.max(axis=1).astype(float))


@dataclass(frozen=True)
class Model:
    landmarks: Landmarks
    experts: dict[str, Expert]  # by feature
    blends: dict[tuple[str, ...], np.ndarray]  # slopes for each set of features that a photo can have
    chain: Chain
    photos: int  # how many it was trained on

    def __repr__(self) -> str:
        return f"<Model: {self.describe()}>"

    def describe(self) -> str:
        return f"{len(self.landmarks):,} landmarks, from the {' and '.join(self.experts)} of {self.photos:,} photos"

    def predict(self, examples: Examples) -> Answers:
        """Each photo on its own, from what it has."""
        return combine({name: expert.judge(examples) for name, expert in self.experts.items()}, self.blends)

    def in_streams(self, alone: Answers, people: np.ndarray, seconds: np.ndarray) -> Answers:
        """The answers again, each in the light of the photographer's photos just before and after it."""
        return alone._replace(log_p=self.chain.decode(alone.log_p, people, seconds, self.landmarks.apart))

    def save(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Write one file that `mapmaker.load_model` reads. Only an older model is replaced, unless `overwrite`."""
        from mapmaker.classify.storage import save_model

        save_model(self, Path(path), overwrite=overwrite)


def views_of(features: Mapping[str, object]) -> list[tuple[str, ...]]:
    """The sets of features that a photo can have, the fullest last."""
    textual = tuple(name for name in features if name == "tags")
    visual = tuple(name for name in features if name != "tags")
    return list(dict.fromkeys(filter(None, (textual, visual, tuple(features)))))


def combine(opinions: Mapping[str, Opinion], blends: Mapping[tuple[str, ...], np.ndarray]) -> Answers:
    """Blend the opinions of the features that each photo has. It is familiar if its tags or its image is."""
    shape = next(iter(opinions.values())).scores.shape
    log_p = np.full(shape, -np.log(shape[1]), np.float32)
    for view, slopes in blends.items():
        rows = holders_of(view, opinions)
        log_p[rows] = blend([opinions[name].scores[rows] for name in view], slopes)
    # Words find something familiar in any texture, so they judge only where there is no embedding.
    judges = [name for name in opinions if name != "words" or "embedding" not in opinions]
    return Answers(log_p, np.any([opinions[name].familiar for name in judges], axis=0))


def holders_of(view: tuple[str, ...], opinions: Mapping[str, Opinion]) -> np.ndarray:
    """The photos that a view can judge. Tags judge even an untagged photo: by the SVM's bias."""
    present = np.all([opinions[name].present for name in view], axis=0)
    return np.ones_like(present) if view == ("tags",) else present
