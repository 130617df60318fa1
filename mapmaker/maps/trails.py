"""Photographers' paths, drawn so faintly that only the common routes stand out."""

import math

import cv2
import numpy as np
from numba import njit
from PIL import Image

from mapmaker.maps import density
from mapmaker.maps.view import View

_FULL_INK_PX = 60.0  # a longer step says less about the way taken, so it is drawn thinner


def trails(segments: np.ndarray, view: View, ramp: tuple[str, ...], sharpness: float = 1) -> Image.Image:
    """An image of segments given as rows of lat0, lon0, lat1, lon1."""
    x0, y0 = view.pixels(segments[:, 0], segments[:, 1])
    x1, y1 = view.pixels(segments[:, 2], segments[:, 3])
    x1 -= np.rint((x1 - x0) / view.scale) * view.scale
    ink = np.zeros(density.image_size(view, sharpness)[::-1], np.float32)
    drawn = _draw(ink, np.column_stack([x0, y0, x1, y1]) * sharpness, _FULL_INK_PX * sharpness)
    ink = cv2.GaussianBlur(ink, (0, 0), 0.4 * sharpness) * sharpness
    crowd = float(np.quantile(ink[ink > 0][::7], 0.999)) if ink.any() else 0
    opacity = float(np.interp(math.log10(max(drawn, 1)), [1.5, 3, 4.5], [0.85, 0.4, 0.12]))
    return density.shade(ink, max(crowd, 8), ramp, lone_opacity=opacity)


@njit(nogil=True, cache=True)
def _draw(ink: np.ndarray, segments: np.ndarray, full_ink_px: float) -> int:
    """Add each segment's visible part, anti-aliased, and count the segments that have one."""
    height, width = ink.shape
    drawn = 0
    for row in range(len(segments)):
        x, y = segments[row, 0] - 0.5, segments[row, 1] - 0.5
        dx, dy = segments[row, 2] - segments[row, 0], segments[row, 3] - segments[row, 1]
        start, end = 0.0, 1.0
        for origin, step, size in ((x, dx + 1e-9, width), (y, dy + 1e-9, height)):
            enter, leave = -origin / step, (size - 1.001 - origin) / step
            start, end = max(start, min(enter, leave)), min(end, max(enter, leave))
        if not start < end:
            continue
        drawn += 1
        length = math.hypot(dx, dy)
        samples = int((end - start) * length) + 1
        amount = (end - start) * length / samples * math.sqrt(full_ink_px / max(length, full_ink_px))
        for sample in range(samples):
            along = start + (end - start) * (sample + 0.5) / samples
            column, line = int(x + along * dx), int(y + along * dy)
            right, down = x + along * dx - column, y + along * dy - line
            ink[line, column] += amount * (1 - right) * (1 - down)
            ink[line, column + 1] += amount * right * (1 - down)
            ink[line + 1, column] += amount * (1 - right) * down
            ink[line + 1, column + 1] += amount * right * down
    return drawn
