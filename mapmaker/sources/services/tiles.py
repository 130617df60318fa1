"""Boxes to ask a service about: none crosses 180°."""

import math

import numpy as np

from mapmaker.errors import OptionError
from mapmaker.geo import METRES_PER_DEGREE, Box, great_circle_m, wrap_lon
from mapmaker.sources.areas import Area

MAX_TILES = 50_000


def sides_m(box: Box) -> tuple[float, float]:
    """Width and height, measured as Commons does: across the middle."""
    width = box.width * math.cos(math.radians((box.south + box.north) / 2))
    return width * METRES_PER_DEGREE, (box.north - box.south) * METRES_PER_DEGREE


def split_at_180(box: Box) -> list[Box]:
    halves = [box._replace(east=180), box._replace(west=-180)] if box.west > box.east else [box]
    return [half for half in halves if half.width > 0]


def grid(box: Box, columns: int, rows: int) -> list[Box]:
    xs = np.linspace(box.west, box.east, columns + 1).tolist()
    ys = np.linspace(box.south, box.north, rows + 1).tolist()
    return [Box(xs[x], ys[y], xs[x + 1], ys[y + 1]) for y in range(rows) for x in range(columns)]


def halves(box: Box) -> list[Box]:
    width, height = sides_m(box)
    return grid(box, 2, 1) if width > height else grid(box, 1, 2)


def cover(area: Area, side_m: float) -> list[Box]:
    """Tiles no longer or wider than `side_m` that cover the area."""
    tiles: list[Box] = []
    for part in split_at_180(area.box):
        for strip in grid(part, 1, math.ceil(sides_m(part)[1] / side_m)):
            tiles += grid(strip, math.ceil(sides_m(strip)[0] / side_m), 1)
            if len(tiles) > MAX_TILES:
                limit = MAX_TILES * (side_m / 1000) ** 2
                raise OptionError(f"{area.name} is too large to fetch: the limit is about {limit:,.0f} km².")
    return [tile for tile in tiles if touches(tile, area)]


def touches(tile: Box, area: Area) -> bool:
    """May say yes for a tile that is just outside a disc."""
    if area.disc is None:
        return True
    lat, lon, reach_m = circle_around(tile)
    return bool(great_circle_m(lat, lon, *area.disc[:2]) <= area.disc[2] + reach_m)


def circle_around(box: Box) -> tuple[float, float, float]:
    """A latitude, a longitude and a radius in metres that hold the box."""
    lat, lon = (box.south + box.north) / 2, float(wrap_lon(box.west + box.width / 2))
    reach = great_circle_m(lat, lon, [box.south, lat, box.north], [box.west] * 3)
    return lat, lon, float(reach.max()) * 1.001
