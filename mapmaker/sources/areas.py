"""Areas as people type them: a town's name, a box, or a point and a radius."""

import re
from dataclasses import dataclass

import numpy as np

from mapmaker.errors import OptionError
from mapmaker.geo import Box, great_circle_m, parse_radius
from mapmaker.sources import gazetteer
from mapmaker.sources.folding import fold

FORMS = "a town such as 'Dresden' or 'Portland, Oregon', a box 'WEST,SOUTH,EAST,NORTH', or 'LAT,LON,5km'"
DWARFS = 4  # a town with this many times the weight of its namesakes is the one meant
LEAST_TOWN_RADIUS_M = 5_000.0
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)"


@dataclass(frozen=True)
class Area:
    """A box, or the disc `(lat, lon, radius_m)` inside it."""

    name: str
    box: Box
    disc: tuple[float, float, float] | None = None

    @classmethod
    def around(cls, name: str, lat: float, lon: float, radius_m: float) -> "Area":
        return cls(name, Box.around(lat, lon, radius_m), (lat, lon, radius_m))

    def contains(self, lat: np.ndarray, lon: np.ndarray) -> np.ndarray:
        inside = self.box.contains(lat, lon)
        if self.disc:
            inside[inside] = great_circle_m(lat[inside], lon[inside], *self.disc[:2]) <= self.disc[2]
        return inside


def parse_area(text: "str | Area | Box") -> Area:
    """The area that "Rome", "Rome, Georgia", "Rome, 30km", "12.4,41.8,12.6,42" or "41.9,12.5,3km" stands for."""
    if isinstance(text, Area):
        return text
    if not isinstance(text, str):
        text = ",".join(f"{edge:f}" for edge in text)
    name = text.strip().strip("[]()").replace("−", "-")
    parts = re.split(r"\s*[,;]\s*|\s+(?=[-+.\d])", name)
    if not re.fullmatch(_NUMBER, parts[0]):
        return _town_area(name)
    if len(parts) == 4 and all(re.fullmatch(_NUMBER, part) for part in parts):
        return Area(name, _box(*map(float, parts)))
    if len(parts) == 3 and re.fullmatch(_NUMBER, parts[1]):
        lat, lon = float(parts[0]), float(parts[1])
        if abs(lat) > 90 or abs(lon) > 180:
            raise OptionError(f"{lat:g},{lon:g} is not on the Earth: give the latitude first, then the longitude.")
        return Area.around(name, lat, lon, parse_radius(parts[2]))
    raise OptionError(f"{text!r} is not an area: give {FORMS}.")


def _box(west: float, south: float, east: float, north: float) -> Box:
    if max(abs(west), abs(east)) > 180 or not -90 <= south < north <= 90 or west == east:
        raise OptionError(
            f"{west:g},{south:g},{east:g},{north:g} is not a box: give WEST,SOUTH,EAST,NORTH in degrees, "
            "with the south edge below the north edge."
        )
    return Box(west, south, east, north)


def _town_area(text: str) -> Area:
    name, *regions = (part.strip() for part in text.split(","))
    radius_m = parse_radius(regions.pop()) if regions and regions[-1][:1].isdigit() else None
    if not regions and " " in name and not gazetteer.towns_called(name) and not len(gazetteer.towns_of_region(name)):
        shorter, region = name.rsplit(maxsplit=1)  # "Cambridge MA"
        name, regions = (shorter, [region]) if fold(region) in gazetteer.region_names() else (name, [])
    town = _town(name, regions)
    return Area.around(town.name, town.lat, town.lon, radius_m or max(town.reach_m, LEAST_TOWN_RADIUS_M))


def _town(name: str, regions: list[str]) -> gazetteer.Town:
    found = gazetteer.towns_called(name) if fold(name) else []
    found = [town for town in found if all(fold(region) in town.region.aliases for region in regions if region)]
    if fold(name) and not regions and len(region := gazetteer.towns_of_region(name)):
        # "Georgia" must not quietly become a village of that name, but "Singapore" and "New York" are cities.
        inhabitants = gazetteer.towns().population[region].sum()
        if not found or found[0].population * 20 < inhabitants:
            lat, lon, *_ = gazetteer.towns()
            box = ",".join(f"{edge:.1f}" for edge in Box.of_points(lat[region], lon[region]))
            raise OptionError(f"{name!r} is a region, and only towns are known by name: give a box, such as '{box}'.")
    if not found:
        raise OptionError(f"No town called {', '.join([name, *regions])!r} is in the gazetteer: give {FORMS}.")

    def weight(town: gazetteer.Town) -> float:
        return town.weight * (1 if fold(town.name) == fold(name) else 0.1)

    found.sort(key=weight, reverse=True)
    best = found[0]
    rivals = [town for town in found[1:] if weight(town) * DWARFS > weight(best) and town.region != best.region]
    if rivals:
        choices = " or ".join(repr(town.full_name) for town in [best, *rivals][:5])
        raise OptionError(f"Several towns are called {name!r}: say which, such as {choices}.")
    return best
