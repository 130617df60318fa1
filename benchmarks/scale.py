"""Building the talk's 35 million photos, from Parquet and from YFCC100M shards, and then browsing the atlas.

The photos are copies of the national parks table turned about the globe, each with its own people and rare tags.
"""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

import mapmaker
from benchmarks.harness import MAPMAKER, QUICK, data_folder, record, run_process, seconds
from mapmaker.geo import wrap_lon

PHOTOS = 400_000 if QUICK else 35_000_000
SHARDS = 10


def copies(total: int) -> Iterator[pa.Table]:
    parks = pq.read_table(data_folder() / "tables" / "parks.parquet").combine_chunks()
    tags = parks["tags"].chunk(0)
    words = tags.flatten().dictionary_encode()
    is_rare = np.bincount(words.indices) < 200
    rng = np.random.default_rng(1)
    for number, start in enumerate(range(0, total, len(parks))):
        marked = partial(_suffixed, suffix=f"v{number}")
        vocabulary = pc.if_else(is_rare, marked(words.dictionary), words.dictionary)
        columns = {
            "id": pa.array(start + np.arange(len(parks))).cast(pa.string()),
            "photographer": marked(parks["photographer"]),
            "lat": (parks["lat"].to_numpy() - rng.uniform(0, 70)).round(6),
            "lon": wrap_lon(parks["lon"].to_numpy() + rng.uniform(0, 360)).round(6),
            "title": parks["title"].cast(pa.string()),
            "tags": pa.ListArray.from_arrays(tags.offsets, vocabulary.take(words.indices)),
        }
        yield pa.table(columns).slice(0, total - start)


def _suffixed(texts: pa.Array, suffix: str) -> pa.Array:
    return pc.binary_join_element_wise(texts.cast(pa.string()), suffix, "")


def write_parquet(total: int, folder: Path) -> Path:
    tables = copies(total)
    first = next(tables)
    with pq.ParquetWriter(folder / "photos.parquet", first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
    return folder / "photos.parquet"


def write_yfcc(total: int, folder: Path) -> Path:
    """The 23-field layout, with made-up dates and links of the real length."""
    shards = folder / "shards"
    shards.mkdir()
    plain = pyarrow.csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
    for number, table in enumerate(copies(total)):
        encoded = partial(pc.replace_substring_regex, pattern=r'[\s"%\\]', replacement="+")
        link = partial(pc.binary_join_element_wise, table["photographer"], table["id"])
        fields = {
            0: table["id"],
            1: table["photographer"],
            3: "2011-04-11 10:20:13.0",
            4: "1302531613",
            6: encoded(table["title"]),
            8: encoded(pc.binary_join(table["tags"], ",")),
            10: table["lon"],
            11: table["lat"],
            12: "16",
            13: pc.binary_join_element_wise("http://www.flickr.com/photos", link("/"), "/"),
            14: pc.binary_join_element_wise("http://farm6.staticflickr.com/", link("_"), ".jpg", ""),
            15: "Attribution License",
            16: "http://creativecommons.org/licenses/by/2.0/",
            21: "jpg",
            22: "0",
        }
        columns = (fields.get(field, "") for field in range(23))
        filled = [pa.repeat(each, len(table)) if isinstance(each, str) else each for each in columns]
        with (shards / f"yfcc100m_dataset-{number % SHARDS}").open("ab") as shard:
            pyarrow.csv.write_csv(pa.table(filled, names=list(map(str, range(23)))), shard, plain)
    return shards


def browse(folder: Path) -> None:
    record("list the top 100 landmarks", **run_process(MAPMAKER, "places", folder, "--top", 100)._asdict())
    atlas = mapmaker.load(folder)
    world_s = seconds(lambda: (atlas.places("100km", top=300), atlas.density_points()), runs=1)
    city = atlas.place(atlas.places("100km", top=1).id[0])
    radii = iter((100, 130, 170, 220))
    enter_s, slide_s = (seconds(lambda: atlas.places(next(radii), top=300, inside=city), runs) for runs in (1, 3))
    record("browse through the library", world_s=world_s, enter_city_s=enter_s, new_bandwidth_s=slide_s)


if __name__ == "__main__":
    sort_s = seconds(np.random.default_rng(0).integers(0, 1 << 48, PHOTOS).argsort)
    writers = {"parquet": write_parquet, "yfcc": write_yfcc}
    for kind in [name for name in writers if name in sys.argv] or writers:
        with tempfile.TemporaryDirectory() as name:
            run = run_process(MAPMAKER, "build", writers[kind](PHOTOS, Path(name)), "-o", Path(name, "atlas"))
            record(f"build {PHOTOS:,} photos from {kind}", **run._asdict(), argsorts=run.seconds / sort_s)
            browse(Path(name, "atlas"))
