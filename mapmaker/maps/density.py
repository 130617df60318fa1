"""The backdrop: every photo leaves a speck of light, and crowds of them glow."""

import math

import cv2
import numpy as np
from PIL import Image, ImageColor

from mapmaker.maps.sheet import Points
from mapmaker.maps.view import View

SHADES = 96
SPECK_PX, LONE_OPACITY = 5.0, 0.8
GLOW_PX, GLOW_SHARE = 6.0, 0.3
HAZE_PX, HAZE_LIGHT = 15.0, 0.65


def backdrop(points: Points, view: View, ramp: tuple[str, ...], sharpness: float = 1) -> Image.Image:
    """A palette image with transparency, of `sharpness` pixels to one of the view's. A lone photo has brightness 1."""
    light = count_photos(points, view, sharpness)
    lit = np.flatnonzero(light)
    light.flat[lit] = np.sqrt(light.flat[lit])  # or a stack of photos on one coordinate would swell into a blot
    speck = sharpness * float(np.clip(SPECK_PX / max(len(lit), 1) ** 0.22, 0.45, 2.2))  # few photos, large specks
    light = cv2.GaussianBlur(light, (0, 0), speck) * (2 * math.pi * speck**2)
    brightest = max(float(np.quantile(light.flat[lit], 0.997)) if len(lit) else 0, 5)
    small = cv2.resize(light, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    glow = GLOW_SHARE * cv2.GaussianBlur(np.sqrt(small), (0, 0), GLOW_PX * sharpness / 4)
    # A wider haze gives a city's crowds a body. Where the specks have already merged, it would only smear the coasts.
    haze = cv2.GaussianBlur(small, (0, 0), HAZE_PX * sharpness / 4)
    glow += haze * (HAZE_LIGHT / (0.3 + float(haze.max()) ** 2))
    return shade(light + cv2.resize(glow, light.shape[::-1]), brightest, ramp, lone_opacity=LONE_OPACITY)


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
