"""How many known places get their name, by default and by the talk's ratio.

The sample is scored against its planted landmarks. Real tables are scored if a key is given: a CSV with the columns
`table radius_m lat lon accepted`, the last a regular expression over the folded name.
"""

import re
import sys

import pandas as pd

import mapmaker
from benchmarks.harness import QUICK, data_folder, record
from mapmaker.geo import LANDMARK_M, great_circle_m
from mapmaker.places.naming.names import LABELS
from mapmaker.sources.folding import fold
from mapmaker.sources.sample.world import cities


def score(atlas: mapmaker.Atlas, key: pd.DataFrame, radius_m: float, top: int) -> pd.Series:
    """How many of the key's places are found at all, and how many of those each kind of label names right."""
    counts = {}
    for labels in LABELS:
        places = atlas.places(radius_m, top=top, labels=labels)
        gaps_m = great_circle_m(key[["lat"]].to_numpy(), key[["lon"]].to_numpy(), *places[["lat", "lon"]].to_numpy().T)
        found = gaps_m.min(axis=1) <= radius_m
        pairs = zip(key.accepted[found], places.name.iloc[gaps_m.argmin(axis=1)[found]], strict=True)
        counts |= {"found": found.sum(), labels: sum(bool(re.search(wanted, fold(name))) for wanted, name in pairs)}
    return pd.Series(counts)


def simulated() -> None:
    marks = [landmark for city in cities() for landmark in city.landmarks]
    accepted = [f"^({fold(mark.name)}|{fold(mark.alias or mark.name)})$" for mark in marks]
    key = pd.DataFrame(marks).assign(accepted=accepted)
    for photos in (2000,) if QUICK else (100_000, 10_000, 2000):
        record(f"simulated, {photos} photos", **score(mapmaker.sample(photos=photos), key, LANDMARK_M, 1000))


def real(key: pd.DataFrame) -> None:
    """Each table whole, and dealt by photographer into three thin collections."""
    for _, known in key.groupby(["table", "radius_m"]):
        table, radius_m = known.table.iloc[0], float(known.radius_m.iloc[0])
        photos = mapmaker.load(next(data_folder().glob(f"tables/{table}.*"))).photos
        for parts in (1, 3):
            atlases = (mapmaker.Atlas(photos.take(photos.photographer % parts == part)) for part in range(parts))
            counts = pd.DataFrame([score(atlas, known, radius_m, 300) for atlas in atlases]).sum()
            record(f"{table}, in {parts} parts", listed=parts * len(known), **counts)


if __name__ == "__main__":
    simulated()
    for path in (argument for argument in sys.argv[1:] if not argument.startswith("-")):
        real(pd.read_csv(path))
