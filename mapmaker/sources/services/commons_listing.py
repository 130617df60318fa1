"""Which files Commons has in an area, and where: all of them tile by tile, or else a random sample."""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from mapmaker.geo import METRES_PER_DEGREE, Box
from mapmaker.report import Report
from mapmaker.sources.areas import Area
from mapmaker.sources.services import sampling, tiles
from mapmaker.sources.services.client import Client, Refused

QUERY = {"action": "query", "format": "json", "formatversion": 2, "maxlag": 5}
FILE_NAMESPACE = 6
LIST_LIMIT, DETAIL_LIMIT = 500, 50
FULL = LIST_LIMIT - 20  # files deleted since they were indexed are dropped after the limit is applied
LARGEST_SIDE_M, SMALLEST_M2 = 19_500, 110  # the service takes 100 m² to 400 km²
FILES_PER_TILE = 130  # about what one request adds, counting the full answers that have to be split
TILING_SHARE = 0.35  # of the budget; if tiles would cost more, the details could not all be read anyway
STACK_FILES, STACK_GAP_DEGREES = 100, 5e-7


class Listed(NamedTuple):
    title: str
    lat: float
    lon: float
    weight: float


class Tile(NamedTuple):
    box: Box
    beside_stack: bool = False


def list_files(client: Client, area: Area, report: Report, rng: np.random.Generator) -> dict[int, Listed]:
    """By page id."""
    cover = tiles.cover(area, LARGEST_SIDE_M)
    if client.budget < math.inf:
        try:
            if (drawn := _draw(client, area, len(cover))) is not None:
                return drawn
        except Refused:  # the search is unavailable, and tiles can be sampled too
            pass
    return _Tiling(client, area, report).read(cover, rng)


def _draw(client: Client, area: Area, tile_count: int) -> dict[int, Listed] | None:
    """Independent draws from the search engine, which give every file the same chance. None if tiles are better.

    Sampling tiles instead would leave whole landmarks out of a large city.
    """
    lat, lon, radius_m = area.disc or tiles.circle_around(area.box)
    near = f"nearcoord:{math.ceil(radius_m) + 1}m,{lat:.6f},{lon:.6f}"
    count = {"list": "search", "srsearch": near, "srnamespace": FILE_NAMESPACE, "srlimit": 1, "srinfo": "totalhits"}
    total = client.ask(QUERY | count).get("query", {}).get("searchinfo", {}).get("totalhits")
    if total is None:
        return None
    search = {"generator": "search", "gsrsearch": near, "gsrnamespace": FILE_NAMESPACE, "gsrsort": "random"}
    search |= {"gsrlimit": LIST_LIMIT, "prop": "coordinates", "colimit": LIST_LIMIT}
    found: dict[int, Listed] = {}
    seen: set[int] = set()
    missed, share_inside = 1.0, 1.0  # a file's chance of being in no draw; the circle can be wider than the area
    while total and missed > 0.01 and len(found) < DETAIL_LIMIT * (client.left - 1) and client.left > client.spent:
        if tile_count + total * share_inside / FILES_PER_TILE <= TILING_SHARE * client.budget:
            return None
        pages = client.ask(QUERY | search, draw=client.spent).get("query", {}).get("pages", [])
        if total * missed > LIST_LIMIT and seen.issuperset(page["pageid"] for page in pages):
            return None  # these are no random draws
        seen.update(page["pageid"] for page in pages)
        missed *= max(0.0, 1 - len(pages) / total)
        _add(found, [page | page["coordinates"][0] for page in pages if page.get("coordinates")], area, 1.0)
        share_inside = (len(found) + 10) / (len(seen) + 10)
    if not found:
        return None if tile_count <= TILING_SHARE * client.budget else {}
    return {page: file._replace(weight=1 / (1 - missed)) for page, file in found.items()}


class _Tiling:
    """An answer holds only the files nearest to a tile's centre, so a full tile is split."""

    def __init__(self, client: Client, area: Area, report: Report) -> None:
        self._client, self._area, self._report = client, area, report
        self._found: dict[int, Listed] = {}
        self._stacks: set[tuple[float, float]] = set()

    def read(self, cover: list[Box], rng: np.random.Generator) -> dict[int, Listed]:
        roots = [Tile(box if _size_m2(box) >= SMALLEST_M2 else _padded(box)) for box in cover]
        unread = sampling.explore(roots, self._read_tile, sampling.EXPLORING_SHARE * self._client.left, rng)
        self._report.skipped["crowded tiles that the budget left unread"] += unread
        self._report.skipped["spots with more files than Commons will list (500), in part"] += len(self._stacks)
        return self._found

    def _read_tile(self, tile: Tile, weight: float) -> list[Tile]:
        west, south, east, north = box = tile.box
        search = {"list": "geosearch", "gsnamespace": FILE_NAMESPACE, "gslimit": LIST_LIMIT}
        answer = self._client.ask(QUERY | search | {"gsbbox": f"{north:.7f}|{west:.7f}|{south:.7f}|{east:.7f}"})
        files = answer.get("query", {}).get("geosearch", [])
        # Wider tiles are read first, so a file keeps the weight of the likeliest tile that shows it.
        _add(self._found, files, self._area, weight)
        if len(files) < FULL or tile.beside_stack:
            return []
        if _size_m2(box) >= 2 * SMALLEST_M2:
            return [Tile(half) for half in tiles.halves(box) if tiles.touches(half, self._area)]
        (lat, lon), count = Counter((file["lat"], file["lon"]) for file in files).most_common(1)[0]
        if (lat, lon) in self._stacks:
            return []
        self._stacks.add((lat, lon))
        return [Tile(side, True) for side in _beside(box, lat, lon)] if count >= STACK_FILES else []


def _add(found: dict[int, Listed], files: list[dict[str, Any]], area: Area, weight: float) -> None:
    lat, lon = (np.array([file[axis] for file in files], float) for axis in ("lat", "lon"))
    for row in np.flatnonzero(area.contains(lat, lon)).tolist():
        found.setdefault(files[row]["pageid"], Listed(files[row]["title"], float(lat[row]), float(lon[row]), weight))


def _beside(box: Box, lat: float, lon: float) -> list[Box]:
    """Four boxes that cover a smallest tile but for one point, whose stack of files hides its neighbours."""
    outer, gap = _padded(box), STACK_GAP_DEGREES
    sides = (
        outer._replace(east=lon - gap),
        outer._replace(west=lon + gap),
        outer._replace(north=lat - gap),
        outer._replace(south=lat + gap),
    )
    return [side for side in sides if side.west < side.east and _size_m2(side) >= SMALLEST_M2]


def _padded(box: Box) -> Box:
    rise = math.sqrt(SMALLEST_M2) / METRES_PER_DEGREE
    run = rise / max(math.cos(math.radians(box.south)), 1e-3)
    return Box(
        max(box.west - run, -180), max(box.south - rise, -90), min(box.east + run, 180), min(box.north + rise, 90)
    )


def _size_m2(box: Box) -> float:
    return math.prod(tiles.sides_m(box))
