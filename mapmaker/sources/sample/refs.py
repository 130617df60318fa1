"""References to the sample's pictures: "sample:eiffel-tower/0/dusk/sharp/1234" holds all that is needed to draw one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.errors import SourceError
from mapmaker.photos import TEXT

SCHEME = "sample:"
LIGHTS = ("day", "golden", "dusk", "night")
FLAWS = {"sharp": 0.84, "blurred": 0.1, "dark": 0.06}
STRAYS = ("coffee", "pizza", "pigeon", "bicycle", "flowers", "balloons", "cat", "ice-cream")
STRAY_SHARE = 0.15
_LIGHT_BY_HOUR = np.repeat([3, 2, 1, 0, 1, 2, 3], [5, 1, 2, 8, 2, 2, 4])


class Shot(NamedTuple):
    subject: str  # a landmark's drawing, or one of STRAYS
    view: int
    light: str
    flaw: str
    number: int  # seeds the framing, the sky and the passers-by

    @classmethod
    def parse(cls, ref: str) -> "Shot":
        match ref.removeprefix(SCHEME).split("/"):
            case [subject, "0" | "1" | "2" as view, light, flaw, number] if (
                light in LIGHTS and flaw in FLAWS and number.isdecimal() and len(number) < 20
            ):
                return cls(subject, int(view), light, flaw, int(number))
        raise SourceError(f"{ref!r} is not a picture of the sample.")

    @property
    def ref(self) -> str:
        return SCHEME + "/".join(map(str, self))


def write_refs(
    rng: np.random.Generator, drawings: Sequence[str], landmark: np.ndarray, view: np.ndarray, taken: np.ndarray
) -> pa.Array:
    """A reference for each photo at a landmark that has a drawing, and null for the others."""
    pictured = np.array([*map(bool, drawings), False])[landmark]
    rows = np.flatnonzero(pictured)
    stray = len(drawings) + rng.integers(len(STRAYS), size=len(rows))
    subject = np.where(rng.random(len(rows)) < STRAY_SHARE, stray, landmark[rows])
    parts = (
        pa.array([SCHEME + name for name in (*drawings, *STRAYS)]).take(subject),
        pa.array(view[rows]),
        pa.array(LIGHTS).take(_LIGHT_BY_HOUR[taken[rows].astype(int) // 3600 % 24]),
        pa.array(list(FLAWS)).take(rng.choice(len(FLAWS), len(rows), p=list(FLAWS.values()))),
        pa.array(rows),
    )
    refs = pc.binary_join_element_wise(*(part.cast(TEXT) for part in parts), pa.scalar("/", TEXT))
    return refs.take(pa.array(np.cumsum(pictured) - 1, mask=~pictured))
