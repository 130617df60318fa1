"""How the layout, the app's map and each export grow with their input. The collections are simulated."""

import json
from functools import partial
from itertools import count

import numpy as np
import pandas as pd

import mapmaker
from benchmarks.harness import QUICK, record, seconds
from mapmaker.atlas.mapping import KINDS
from mapmaker.atlas.mapping.live import Extras, frame
from mapmaker.atlas.mapping.scene import Scene
from mapmaker.geo import Box
from mapmaker.maps.layout import Picture, Spot, lay_out
from mapmaker.maps.theme import LIGHT
from mapmaker.maps.view import View

PLACES = (100, 1000) if QUICK else (1000, 10_000)
PHOTOS_A_PLACE = 10 if QUICK else 100
RUNS = 1 if QUICK else 3
EUROPE = Box(-10, 36, 30, 60)


def positions(places: int) -> np.ndarray:
    """Landmarks in towns of very different sizes."""
    rng = np.random.default_rng(0)
    towns = rng.uniform([EUROPE.south, EUROPE.west], [EUROPE.north, EUROPE.east], (places // 20, 2))
    return towns[(len(towns) * rng.random(places) ** 3).astype(int)] + rng.normal(0, 0.04, (places, 2))


def collection(places: int) -> "mapmaker.Atlas":
    rng = np.random.default_rng(1)
    place = rng.integers(places, size=places * PHOTOS_A_PLACE)
    lat, lon = (positions(places)[place] + rng.normal(0, 0.0002, (len(place), 2))).T
    return mapmaker.load(pd.DataFrame({"lat": lat, "lon": lon, "photographer": rng.integers(places, size=len(place))}))


def compare(name: str, jobs: list) -> None:
    for job in jobs:
        job()  # compiles, and finds and names the places, which other benchmarks time
    small, large = (seconds(job, RUNS) for job in jobs)
    record(name, places=f"{PLACES[0]} and {PLACES[1]}", small_s=small, large_s=large, ratio=large / small, target=13)


def layout_job(places: int) -> partial:
    """Every place asks for room from the first zoom on, which is the worst case."""
    spots = [
        Spot(
            str(n),
            f"Landmark number {n}",
            lat,
            lon,
            pictures=(Picture(b""),) * (n % 10 == 0),
            prominence=1 / (1 + n / 5),
        )
        for n, (lat, lon) in enumerate(positions(places))
    ]
    return partial(lay_out, spots, View.fitting(EUROPE, 1400, 800))


def next_frame(scene: Scene, moves: count) -> str:
    """After a small pan, so that the backdrop and the outlines are drawn again."""
    view = scene.home._replace(x=scene.home.x + next(moves) * 1e-4)
    return json.dumps(frame(scene, view, Extras(), LIGHT, camera="", sharpness=1))


def main() -> None:
    compare("layout", [layout_job(places) for places in PLACES])
    atlases = [collection(places) for places in PLACES]
    pans = [partial(next_frame, Scene(atlas, 1100, 800), count()) for atlas in atlases]
    compare("a pan in the app", pans)
    record("sent for a pan", small_kb=len(pans[0]()) // 1000, large_kb=len(pans[1]()) // 1000)
    charts = [
        atlas.map("100m", top=places, dpi=50 if QUICK else 300) for atlas, places in zip(atlases, PLACES, strict=True)
    ]
    for kind in KINDS:
        compare(f"export {kind}", [partial(chart.to_bytes, kind) for chart in charts])


if __name__ == "__main__":
    main()
