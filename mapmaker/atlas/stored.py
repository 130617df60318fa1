"""A collection in an atlas folder: written once, and read back only as far as a question needs."""

from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from mapmaker import __version__, geo, progress
from mapmaker.atlas.collection import Collection, Named
from mapmaker.atlas.summary import Summary
from mapmaker.geo import Box
from mapmaker.memo import remember
from mapmaker.photos import Photos
from mapmaker.places import naming
from mapmaker.places.level import Level
from mapmaker.report import Report
from mapmaker.sources.tables.joining import concat
from mapmaker.store import parts
from mapmaker.store.folder import AtlasFolder, new_generation
from mapmaker.workers import meanwhile

LEVEL_COLUMNS = ("lat", "lon", "votes", "photographers", "photos")
NAMED_PLACES = 20_000  # of each scale; those below are named when they are asked for
DENSITY_PARTS = 16  # a view of more parts than this is drawn from the overview


def write_atlas(collection: Collection, path: Path, about: dict[str, Any], named_places: int = NAMED_PLACES) -> None:
    """Store the photos, the places of the four scales and `about`, which says what they were made from."""
    summary = collection.summary()
    scales = geo.SCALES_M if summary.located else ()
    # Each step has stretches on one core, which the other thread fills.
    with new_generation(path) as generation, meanwhile(collection.level, scales):
        parts.write_photos(collection.photos(), generation)
        generation.write("terms", collection.terms().to_table())
        for radius_m in progress.track(scales, "Finding and naming places", len(scales)):
            level = collection.level(radius_m)
            named = collection.named(radius_m, min(named_places, len(level)))
            unnamed = len(level) - len(named.names)
            columns = {name: getattr(level, name) for name in LEVEL_COLUMNS}
            for name, values, kind in (("name", named.names, pa.string()), ("tags", named.tags, pa.list_(pa.string()))):
                columns[name] = pa.chunked_array([pa.array(values, kind), pa.nulls(unnamed, kind)])
            generation.write(_places_name(radius_m), pa.table(columns), use_dictionary=False)
        generation.manifest |= {
            "written_by": __version__,
            **about,
            "summary": asdict(summary),
            "scales_m": scales,
            "regular_spots": collection.regular_spots().tolist(),
            "reports": [vars(report) for report in collection.reports()],
        }


class StoredCollection(Collection):
    def __init__(self, folder: AtlasFolder) -> None:
        self.folder = folder
        with folder.reading():
            self._summary = Summary.from_json(folder.manifest["summary"])
            self._scales = tuple(folder.manifest["scales_m"])
            self._spots = np.array(folder.manifest["regular_spots"], float).reshape(-1, 2)
            reports = [
                Report(**stored | {counts: Counter(stored[counts]) for counts in ("skipped", "emptied")})
                for stored in folder.manifest["reports"]
            ]
            self._is_large = self._summary.photos > parts.LARGE_PHOTOS
        super().__init__(Photos({}, reports), self._summary, folder.generation.removeprefix("data-"))

    @remember()
    def photos(self) -> Photos:
        parts.check_fits(self.folder)
        return Photos(concat(parts.read_parts(self.folder)).columns, self.reports())

    def summary(self) -> Summary:
        return self._summary

    def regular_spots(self) -> np.ndarray:
        return self._spots

    @remember()
    def terms(self) -> naming.TermCounts:
        with self.folder.reading():
            return naming.TermCounts.from_table(self.folder.read("terms"))

    def level(self, radius_m: float) -> Level:
        return self._stored_level(radius_m) if radius_m in self._scales else super().level(radius_m)

    def named(self, radius_m: float, count: int, labels: str = "names") -> Named:
        if labels == "names" and radius_m in self._scales and len(self._stored_names(radius_m).names) >= count:
            return self._stored_names(radius_m)
        return super().named(radius_m, count, labels)

    def density_points(self, box: Box) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if not self._is_large:
            return super().density_points(box)
        numbers = tuple(parts.parts_in(self.folder, box))
        lat, lon, weight = self._overview() if len(numbers) > DENSITY_PARTS else self._positions(numbers)
        rows = np.flatnonzero(box.contains(lat, lon))
        return lat[rows], lon[rows], weight[rows]

    def _photos_in(self, box: Box) -> Photos:
        if not self._is_large:
            return super()._photos_in(box)
        return Photos({"id": []} | concat(parts.read_parts(self.folder, box)).columns, self.reports())

    @remember(4)
    def _stored_level(self, radius_m: float) -> Level:
        table = self.folder.read(_places_name(radius_m), list(LEVEL_COLUMNS))
        with self.folder.reading():
            return Level(radius_m, *(table[name].to_numpy() for name in LEVEL_COLUMNS))

    @remember(4)
    def _stored_names(self, radius_m: float) -> Named:
        table = self.folder.read(_places_name(radius_m), ["name", "tags"])
        with self.folder.reading():
            table = table.slice(0, len(table) - table["name"].null_count)
            return Named(table["name"].to_pylist(), table["tags"].to_pylist())

    @remember()
    def _overview(self) -> tuple[np.ndarray, ...]:
        table = self.folder.read("overview")
        with self.folder.reading():
            return tuple(table[name].to_numpy().astype(float) for name in ("lat", "lon", "photos"))

    @remember(4)
    def _positions(self, numbers: tuple[int, ...]) -> tuple[np.ndarray, ...]:
        table = parts.read_positions(self.folder, numbers)
        return table["lat"].to_numpy(), table["lon"].to_numpy(), np.ones(len(table))


def _places_name(radius_m: float) -> str:
    return f"places-{geo.format_length(radius_m).replace(' ', '')}"
