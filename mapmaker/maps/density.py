"""The backdrop: every photo leaves a speck of light, and crowds of them glow."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageColor

from mapmaker.maps.sheet import Points
from mapmaker.maps.view import View

SHADES = 96
GLOW_PX, GLOW_SHARE = 7.0, 0.55
SPECK_PX, LONE_OPACITY = 5.6, 0.72


class Exposure(NamedTuple):
    speck_px: float
    brightest: float  # this many photos on one speck take the last colour

    @classmethod
    def of(cls, counts: np.ndarray) -> "Exposure":
        """From the photos on each lit pixel of a screenful: few photos get large specks, many get fine ones."""
        speck = float(np.clip(SPECK_PX / max(len(counts), 1) ** 0.22, 0.5, 2.4))
        crowd = float(np.quantile(counts, 0.995)) if len(counts) else 0
        return cls(speck, max(crowd * (1 + 3 * speck**2), 14.0))


def count_photos(points: Points, view: View, sharpness: float = 1) -> np.ndarray:
    """Photos on each pixel of an image with `sharpness` pixels to one of the view's."""
    width, height = image_size(view, sharpness)
    x, y = view.pixels(points.lat, points.lon)
    seen = (x >= 0) & (x <= view.width) & (y >= -1e-6) & (y <= view.height + 1e-6)
    columns = np.minimum((x[seen] * (width / view.width)).astype(np.intp), width - 1)
    rows = np.minimum((y[seen] * (height / view.height)).astype(np.intp), height - 1)
    counts = np.zeros(width * height, np.float32)
    weight = np.float32(1) if points.weight is None else points.weight[seen].astype(np.float32)
    np.add.at(counts, rows * width + columns, weight)
    return counts.reshape(height, width)


def image_size(view: View, sharpness: float) -> tuple[int, int]:
    return max(round(view.width * sharpness), 1), max(round(view.height * sharpness), 1)


def backdrop(points: Points, view: View, ramp: tuple[str, ...], sharpness: float = 1) -> Image.Image:
    counts = count_photos(points, view, sharpness)
    screen = cv2.resize(counts, image_size(view, 1), interpolation=cv2.INTER_AREA) * sharpness**2
    return develop(counts, Exposure.of(screen[screen > 0.4]), ramp, sharpness)


def develop(counts: np.ndarray, exposure: Exposure, ramp: tuple[str, ...], sharpness: float = 1) -> Image.Image:
    """Counts as a palette image with transparency. A lone photo has brightness 1."""
    speck = exposure.speck_px * sharpness
    light = cv2.GaussianBlur(counts, (0, 0), speck) * (2 * math.pi * speck**2)
    # The glow comes from compressed light, or one stack of photos on one coordinate would flood its surroundings.
    small = cv2.resize(np.sqrt(light), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    glow = cv2.GaussianBlur(small, (0, 0), GLOW_PX * sharpness / 4)
    return shade(
        light + GLOW_SHARE * cv2.resize(glow, counts.shape[::-1]), exposure.brightest, ramp, lone_opacity=LONE_OPACITY
    )


def shade(light: np.ndarray, brightest: float, ramp: tuple[str, ...], *, lone_opacity: float) -> Image.Image:
    """Light on a logarithmic ramp of colours that begins transparent."""
    top = math.log1p(brightest * 4)
    indices = np.minimum(cv2.log(light * 4 + 1) * ((SHADES - 1) / top) + 0.5, SHADES - 1).astype(np.uint8)
    levels = np.expm1(np.linspace(0, top, SHADES)) / 4
    along = np.log(np.maximum(levels, 0.4) / 0.4) / math.log(brightest / 0.4)
    stops = np.array([ImageColor.getrgb(colour) for colour in ramp])
    colours = [np.interp(along, np.linspace(0, 1, len(ramp)), channel) for channel in stops.T]
    image = Image.fromarray(indices)
    palette = np.column_stack([*colours, 255 * (1 - (1 - lone_opacity) ** levels)])
    image.putpalette(np.rint(palette).astype(np.uint8).tobytes(), "RGBA")
    return image
