"""Web Mercator, in which the Earth is the unit square, and a window onto it."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mapmaker.geo import METRES_PER_DEGREE, Box, wrap_lon

TILE = 256
MAX_ZOOM = 19.0
MAX_LAT = 85.0511287798


def project(lat: ArrayLike, lon: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """x grows east and y south. What lies beyond 85° is drawn on the map's edge."""
    phi = np.radians(np.clip(lat, -MAX_LAT, MAX_LAT))
    return np.asarray(lon) / 360 + 0.5, 0.5 - np.log(np.tan(np.pi / 4 + phi / 2)) / (2 * np.pi)


def unproject(x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Longitudes are not wrapped: x = 1.25 is 270°."""
    return np.degrees(np.arctan(np.sinh((0.5 - np.asarray(y)) * 2 * np.pi))), (np.asarray(x) - 0.5) * 360


def zoom_showing(metres: float, pixels: float, lat: float) -> float:
    """The zoom at which a length on the ground takes this many pixels."""
    equator = 360 * METRES_PER_DEGREE * math.cos(math.radians(min(abs(lat), MAX_LAT)))
    return math.log2(pixels * equator / (metres * TILE))


class View(NamedTuple):
    """A window of `width` by `height` pixels. Its centre `x` may lie outside 0..1, past 180°."""

    x: float
    y: float
    zoom: float
    width: float
    height: float

    @classmethod
    def fitting(cls, box: Box, width: float, height: float, margin: float = 0) -> "View":
        """The closest view that holds the box inside a margin of pixels."""
        (left, right), (top, bottom) = project([box.north, box.south], [box.west, box.west + box.width])
        across = min((width - 2 * margin) / max(right - left, 1e-12), (height - 2 * margin) / max(bottom - top, 1e-12))
        zoom = min(max(math.log2(across / TILE), math.log2(width / TILE)), MAX_ZOOM - 2)
        half = min(height / (2 * TILE * 2**zoom), 0.5)
        return cls(float(left + right) / 2, float(np.clip((top + bottom) / 2, half, 1 - half)), zoom, width, height)

    @property
    def scale(self) -> float:
        """Pixels round the Earth."""
        return TILE * 2**self.zoom

    @property
    def lat(self) -> float:
        return float(unproject(self.x, self.y)[0])

    @property
    def edges(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom in the unit square."""
        across, down = self.width / self.scale / 2, self.height / self.scale / 2
        return self.x - across, self.y - down, self.x + across, self.y + down

    @property
    def box(self) -> Box:
        left, top, right, bottom = self.edges
        (north, south), (west, east) = unproject([left, right], [top, bottom])
        west, east = (-180, 180) if right - left > 0.9999 else wrap_lon([west, east])
        return Box(float(west), -90 if bottom >= 1 else float(south), float(east), 90 if top <= 0 else float(north))

    def grown(self, factor: float) -> "View":
        return self._replace(width=round(self.width * factor), height=round(self.height * factor))

    def pixels(self, lat: ArrayLike, lon: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Pixels from the top left corner, going the short way round the Earth from the centre."""
        x, y = project(lat, lon)
        x = x - self.x
        return (x - np.rint(x)) * self.scale + self.width / 2, (y - self.y) * self.scale + self.height / 2

    def holds(self, lat: ArrayLike, lon: ArrayLike) -> np.ndarray:
        x, y = self.pixels(lat, lon)
        return (x >= 0) & (x <= self.width) & (y >= -1e-6) & (y <= self.height + 1e-6)

    def near_lon(self, lon: ArrayLike) -> np.ndarray:
        """Longitudes within 180° of the centre's, so that nothing near it is torn."""
        centre = (self.x - 0.5) * 360
        return centre + wrap_lon(np.asarray(lon) - centre)
