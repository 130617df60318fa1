"""Scanning 10,000 full-size JPEGs, against ExifTool asked for the same fields. Both are whole processes.

Each file is one of the real camera files in `formats/cameras`, with its maker note, thumbnail, XMP and IPTC, grown
to 3 to 6 MB by a hole on disk where the pixels would be. Both readers find the files in the page cache.
"""

import io
import os
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import MAPMAKER, QUICK, data_folder, record, run_process, seconds

FIELDS = "GPSLatitude GPSLongitude DateTimeOriginal Artist Creator By-line Title ObjectName Subject Keywords Rating"


def header(jpeg: bytes) -> bytes:
    """Up to the first of the pixels."""
    at = 2
    while jpeg[at + 1] != 0xDA:
        at += 2 + int.from_bytes(jpeg[at + 2 : at + 4])
    return jpeg[: at + 20]


def make_library(folder: Path, count: int) -> None:
    cameras = sorted((data_folder() / "formats" / "cameras").glob("*.jpg"))
    headers = [header(path.read_bytes()) for path in cameras]
    for number, size in enumerate(random.Random(0).sample(range(3_000_000, 6_000_000), count)):
        path = folder / f"{100 + number // 500}CANON" / f"IMG_{number:05}.JPG"
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            file.write(headers[number % len(headers)])
            file.seek(size)
            file.write(b"\xff\xd9")


def main() -> None:
    if not shutil.which("exiftool"):
        sys.exit("This benchmark needs ExifTool on the PATH.")
    count = 300 if QUICK else 10_000
    with tempfile.TemporaryDirectory() as name:
        library, home = Path(name, "library"), Path(name, "home")
        make_library(library, count)
        ours = [MAPMAKER, "photos", str(library), "--format", "csv"]
        theirs = ["exiftool", "-r", "-n", "-csv", *(f"-{field}" for field in FIELDS.split()), str(library)]
        environment = os.environ | {"MAPMAKER_HOME": str(home)}
        tables = {}

        def read(who: str, command: list[str]) -> None:
            shutil.rmtree(home, ignore_errors=True)
            tables[who] = subprocess.run(command, env=environment, capture_output=True, check=True).stdout

        exiftool_s = seconds(lambda: read("exiftool", theirs), runs=1)
        scan_s = seconds(lambda: read("mapmaker", ours))
        rescan = run_process(*ours, env=environment)
    found = pd.read_csv(io.BytesIO(tables["mapmaker"])).sort_values("image")
    expected = pd.read_csv(io.BytesIO(tables["exiftool"])).sort_values("SourceFile")
    agree = np.allclose(
        found[["lat", "lon"]], expected[["GPSLatitude", "GPSLongitude"]], rtol=0, atol=1e-6, equal_nan=True
    )
    record(
        f"scan of {count:,} JPEGs",
        mapmaker_s=scan_s,
        exiftool_s=exiftool_s,
        times_faster=exiftool_s / scan_s,
        rescan_s=rescan.seconds,
        same_positions=agree,
    )


if __name__ == "__main__":
    main()
