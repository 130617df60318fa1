"""Fetching Dresden from the local stand-ins for Commons and Flickr: in full, with half the requests, and killed."""

import os
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

import pandas as pd

import mapmaker
from benchmarks.harness import MAPMAKER, QUICK, data_folder, record
from mapmaker.atlas import Atlas
from mapmaker.geo import great_circle_m
from tests.support.services import StandIn

BOX = "13.5,50.9,14,51.2"


def dresden() -> pd.DataFrame:
    table = pd.read_csv(data_folder() / "tables" / "dresden.csv", nrows=4000 if QUICK else None)
    columns = {"lat": "lat", "lng": "lon", "user_guid": "photographer", "post_create_date": "taken"}
    return table.rename(columns=columns)[[*columns.values()]].assign(
        tags=table.hashtags.str.split(";"),
        uploaded=pd.to_datetime(table.post_publish_date).astype("datetime64[s]").astype("int64"),
    )


def fetched(service: str, table: pd.DataFrame, home: Path, *options: str, kill_at: int = 0) -> tuple[Atlas, int]:
    """The atlas, and how many requests it took. The command is killed during request `kill_at`, and run again."""
    shutil.rmtree(home, ignore_errors=True)
    command = [MAPMAKER, "fetch", service, BOX, "-o", str(home / "atlas"), *options]
    with StandIn(table) as server:
        quiet = {"stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        quiet["env"] = os.environ | server.environment | {"MAPMAKER_HOME": str(home)}
        if kill_at:
            started = threading.Event()
            server.interfere = lambda number, _: started.wait() and child.kill() if number == kill_at else None
            with subprocess.Popen(command, **quiet) as child:
                started.set()
        subprocess.run(command, check=True, **quiet)
        return mapmaker.load(home / "atlas"), len(server.requests)


def same(one: Atlas, other: Atlas) -> bool:
    """But for the images' addresses, which hold the stand-in's port."""
    first, second = (atlas.photo_table().drop(columns="image") for atlas in (one, other))
    return first.equals(second) and one.places("100m").equals(other.places("100m"))


def measure(service: str, table: pd.DataFrame, folder: Path) -> None:
    whole, requests = fetched(service, table, folder / "whole", "--complete")
    half, _ = fetched(service, table, folder / "half", "--budget", str(requests // 2))
    resumed, with_repeats = fetched(service, table, folder / "resumed", "--complete", kill_at=requests // 2)
    top, found = (atlas.places("100m", top=10)[["lat", "lon"]].to_numpy() for atlas in (whole, half))
    record(
        f"fetch from a stand-in for {service}",
        requests=requests,
        photos=f"{len(whole.photos)} of {len(table)}",
        top_ten_with_half=sum(great_circle_m(*found.T, lat, lon).min() <= 100 for lat, lon in top),
        same_when_resumed=same(whole, resumed),
        repeated_requests=with_repeats - requests,
    )


if __name__ == "__main__":
    for name in ("commons", "flickr"):
        with tempfile.TemporaryDirectory() as scratch:
            measure(name, dresden(), Path(scratch))
