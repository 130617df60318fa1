"""A simulated collection of photos at real landmarks, with the truth that was planted in it."""

from typing import TYPE_CHECKING

from mapmaker.sources.sample.refs import Shot
from mapmaker.sources.sample.simulation import Sample, Truth, simulate

if TYPE_CHECKING:
    from PIL import Image

__all__ = ["Sample", "Shot", "Truth", "draw", "simulate"]


def draw(ref: str) -> "Image.Image":
    """The picture that an `image` of the sample refers to: 500 by 400 pixels, and the same every time."""
    from mapmaker.sources.sample.art.pictures import draw_shot

    return draw_shot(Shot.parse(ref))
