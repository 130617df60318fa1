"""Signs that a table's positions are projected, swapped or no degrees at all."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from mapmaker.errors import SourceError
from mapmaker.sources.tables.times import zones_at

PROBES_A_CHUNK = 200
LEAST_PROBES = 50


@dataclass
class Symptoms:
    """Those of several chunks add up."""

    counts: Counter[str] = field(default_factory=Counter)
    probes: list[np.ndarray] = field(default_factory=list)  # a few (lat, lon) rows from all over the table

    @classmethod
    def of(cls, lat: np.ndarray, lon: np.ndarray) -> "Symptoms":
        across, along = np.abs(lat), np.abs(lon)
        found = {
            "numbers": across + along > 2,
            "projected": (across > 360) | (along > 360),
            "swapped": (across > 90) & (across <= 180) & (along <= 90),
            "far east or west": (across <= 90) & (along > 90),
        }
        rows = np.flatnonzero(found["numbers"] & (across <= 90) & (along <= 90))
        rows = rows[:: len(rows) // PROBES_A_CHUNK + 1]
        counts = Counter({name: int(np.count_nonzero(where)) for name, where in found.items()})
        return cls(counts, [np.column_stack([lat[rows], lon[rows]])])

    def add(self, other: "Symptoms") -> None:
        self.counts += other.counts
        self.probes += other.probes

    def check_range(self, lat_name: str, lon_name: str) -> None:
        seen = self.counts
        where = repr(lat_name) if lat_name == lon_name else f"{lat_name!r} and {lon_name!r}"
        if seen["projected"] > seen["numbers"] / 2:
            raise SourceError(
                f"the numbers in {where} are too large for degrees: they look projected (metres, as in UTM or "
                "Web Mercator) or have lost their decimal point, so export them as WGS 84 degrees (EPSG:4326)"
            )
        if seen["unreadable"] > max(2, seen["numbers"]):
            raise SourceError(f"most values in {where} are not degrees, so write them like 51.0519 or 51°3'7\"N")
        many = seen["swapped"] >= max(2, 0.02 * seen["numbers"]) or 0 < seen["swapped"] == seen["numbers"]
        if many and seen["swapped"] > 10 * seen["far east or west"]:
            raise SourceError(
                f"latitude and longitude look swapped, as there are latitudes beyond 90°, so {_fix(lat_name, lon_name)}"
            )

    def check_land(self, lat_name: str, lon_name: str) -> None:
        """Swapping Europe or eastern America leaves every number in range, but moves the photos to where nobody is."""
        if not self.probes or self.counts["far east or west"]:
            return
        spots = np.unique(np.concatenate(self.probes).round(3), axis=0)
        lat, lon = spots[:: len(spots) // 1000 + 1].T
        if len(lat) >= LEAST_PROBES and _share_on_land(lat, lon) < 0.02 and _share_on_land(lon, lat) > 0.9:
            keep = "the other order" if lat_name == lon_name else f"--column lat={lat_name}"
            raise SourceError(
                "latitude and longitude look swapped, as the photos lie at sea or in Antarctica and would lie on land "
                f"the other way round, so {_fix(lat_name, lon_name)} (or {keep} if they are right)"
            )


def _fix(lat_name: str, lon_name: str) -> str:
    if lat_name == lon_name:
        return "add --column order=lon-lat or order=lat-lon"
    return f"add --column lat={lon_name} --column lon={lat_name}"


def _share_on_land(lat: np.ndarray, lon: np.ndarray) -> float:
    """The open sea has only nautical time zones."""
    names, zones = zones_at(lat, lon)
    return float(np.array([not name.startswith(("Etc/", "Antarctica/")) for name in names])[zones].mean())
