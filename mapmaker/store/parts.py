"""Photos in an atlas: Parquet parts that each cover a patch of the Earth, so that one city reads alone."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker import memory, progress
from mapmaker.geo import Box
from mapmaker.photos import Photos
from mapmaker.store.folder import AtlasFolder, Generation
from mapmaker.workers import core_count, in_threads

PART_PHOTOS = 200_000
LARGE_PHOTOS = 2_000_000  # a larger collection is stored by position and is never loaded whole without need
PATCH_DEGREES = 1.5
OVERVIEW_DEGREES = 0.04


def write_photos(photos: Photos, generation: Generation) -> None:
    """Write the parts, and for a large collection the overview that stands in for it on a world map."""
    large = len(photos) > LARGE_PHOTOS
    order = _by_position(photos) if large else np.arange(len(photos))
    count = max(1, -(-len(photos) // PART_PHOTOS))

    def write(number: int) -> tuple[dict, pa.Table]:
        part = photos.take(order[number * PART_PHOTOS : (number + 1) * PART_PHOTOS])
        columns = {name: _own_dictionary(part.column(name)) for name in dict.fromkeys(("id", *part.columns))}
        repetitive = [
            f"{name}.list.element" if name == "tags" else name for name in columns if _is_coded(columns[name])
        ]
        generation.write(_name(number), pa.table(columns), use_dictionary=repetitive, write_statistics=False)
        lat, lon = part.lat[part.located], part.lon[part.located]
        box = [lon.min(), lat.min(), lon.max(), lat.max()] if len(lat) else None
        entry = {"photos": len(part), "bytes": sum(array.nbytes for array in columns.values()), "box": box}
        return entry, _overview(lat, lon) if large else None

    rounds = [range(start, min(start + 4 * core_count(), count)) for start in range(0, count, 4 * core_count())]
    written = [
        each for numbers in progress.track(rounds, "Storing photos", len(rounds)) for each in in_threads(write, numbers)
    ]
    generation.manifest["parts"] = [entry for entry, _ in written]
    if large:
        generation.write("overview", pa.concat_tables(overview for _, overview in written))


def parts_in(folder: AtlasFolder, box: Box | None = None) -> list[int]:
    """The parts that may hold photos in a box; all of them for None."""
    with folder.reading():
        boxes = [part["box"] and Box(*part["box"]) for part in folder.manifest["parts"]]
        return [number for number, own in enumerate(boxes) if box is None or (own and _overlap(own, box))]


def check_fits(folder: AtlasFolder) -> None:
    with folder.reading():
        sizes = [(part["photos"], part["bytes"]) for part in folder.manifest["parts"]]
        photos, size = map(sum, zip(*sizes, strict=True))
    memory.check_fits(f"Loading all {photos:,} photos of {folder.path.name}", 2 * size)


def read_parts(folder: AtlasFolder, box: Box | None = None) -> list[Photos]:
    def read(number: int) -> Photos:
        table = folder.read(_name(number))
        with folder.reading():
            part = Photos({name: table[name] for name in table.column_names})
        return part if box is None else part.take(box.contains(part.lat, part.lon))

    return in_threads(read, parts_in(folder, box))


def read_positions(folder: AtlasFolder, numbers: Sequence[int]) -> pa.Table:
    tables = in_threads(lambda number: folder.read(_name(number), ["lat", "lon"]), numbers)
    return pa.concat_tables(tables) if tables else _overview(np.empty(0), np.empty(0))


def _name(number: int) -> str:
    return f"photos/part-{number:05d}"


def _overlap(own: Box, box: Box) -> bool:
    after, before = own.east >= box.west, own.west <= box.east
    return (
        own.north >= box.south
        and own.south <= box.north
        and (after or before if box.west > box.east else after and before)
    )


def _by_position(photos: Photos) -> np.ndarray:
    row = np.nan_to_num((photos.lat + 90) // PATCH_DEGREES, nan=255).astype(np.uint16)
    column = np.nan_to_num((photos.lon + 180) // PATCH_DEGREES).astype(np.uint16)
    return np.argsort(row << 8 | column, kind="stable")  # a radix sort, for 16 bits


def _overview(lat: np.ndarray, lon: np.ndarray) -> pa.Table:
    cells = (np.floor(lat / OVERVIEW_DEGREES) * 2**20 + np.floor(lon / OVERVIEW_DEGREES)).astype(np.int64)
    cell = pc.dictionary_encode(pa.array(cells)).indices.to_numpy()
    count = np.bincount(cell)
    return pa.table({"lat": np.bincount(cell, lat) / count, "lon": np.bincount(cell, lon) / count, "photos": count})


def _is_coded(array: pa.Array) -> bool:
    return pa.types.is_dictionary(array.type) or pa.types.is_large_list(array.type)


def _own_dictionary(array: pa.Array) -> pa.Array:
    """Keep only the words that a part uses; Parquet would repeat the whole collection's in each."""
    if pa.types.is_large_list(array.type):
        return pa.LargeListArray.from_arrays(array.offsets, _own_dictionary(array.values))
    if not pa.types.is_dictionary(array.type):
        return array
    used = pc.dictionary_encode(array.indices)
    return pa.DictionaryArray.from_arrays(used.indices, array.dictionary.take(used.dictionary))
