"""Mean shift beside mlpack and scikit-learn, and `mapmaker places` beside TagMaps. Name cases to run only those."""

import shutil
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import MAPMAKER, QUICK, data_folder, peer_python, record, run_process, seconds
from mapmaker import geo, mean_shift


def world(size: int | None) -> pd.DataFrame:
    photos = pd.read_parquet(data_folder() / "tables" / "world-974k.parquet")
    return photos.sample(size, random_state=0) if size else photos


def ours(photos: pd.DataFrame, radius_m: float, *, by_voter: bool) -> float:
    voters = pd.factorize(photos.photographer)[0] if by_voter else None
    return seconds(partial(mean_shift, photos.lat.to_numpy(), photos.lon.to_numpy(), radius_m, voters), runs=5)


def metres(photos: pd.DataFrame) -> np.ndarray:
    return geo.EARTH_RADIUS_M * geo.unit_vectors(photos.lat, photos.lon)


def against_mlpack() -> None:
    import mlpack

    photos, times = world(5000 if QUICK else None), []
    for radius_m in geo.SCALES_M:
        theirs = seconds(partial(mlpack.mean_shift, input_=metres(photos), radius=radius_m), runs=1)
        times.append((ours(photos, radius_m, by_voter=True), theirs))
        record(
            f"mlpack, {geo.format_length(radius_m)}", ours_s=times[-1][0], peer_s=theirs, ratio=theirs / times[-1][0]
        )
    own, theirs = np.sum(times, axis=0)
    record(f"mlpack, four scales, {len(photos):,} photos", ours_s=own, peer_s=theirs, ratio=theirs / own)


def against_scikit_learn() -> None:
    from sklearn.cluster import MeanShift

    photos = world(2000 if QUICK else 100_000)
    theirs = seconds(partial(MeanShift(bandwidth=1000, bin_seeding=True).fit, metres(photos)), runs=1)
    own = ours(photos, 1000, by_voter=False)
    record(f"scikit-learn, 1 km, {len(photos):,} photos", ours_s=own, peer_s=theirs, ratio=theirs / own)


def against_tagmaps() -> None:
    table = data_folder() / "tables" / "dresden.csv"
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(data_folder() / "tagmaps-config", folder / "00_Config", copy_function=shutil.copyfile)
        (folder / "01_Input").mkdir()
        shutil.copyfile(table, folder / "01_Input" / table.name)
        theirs = run_process(Path(peer_python("tagmaps")).with_name("tagmaps"), "--auto_mode", cwd=folder).seconds
    for listed, options in (("the table", ()), ("every place as JSON", ("--format", "json"))):
        own = min(run_process(MAPMAKER, "places", table, *options).seconds for _ in range(3))
        record(f"TagMaps, Dresden, whole process, {listed}", ours_s=own, peer_s=theirs, ratio=theirs / own)


if __name__ == "__main__":
    cases = {"mlpack": against_mlpack, "scikit-learn": against_scikit_learn, "tagmaps": against_tagmaps}
    for case in [name for name in cases if name in sys.argv] or cases:
        cases[case]()
