"""Every feature through the command line and the library, on a small and a ten times larger sample.

Each is a new process with empty caches (but compiled kernels), so a command's time includes starting it and the
library's does not. The samples' seed is used nowhere else.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq

import mapmaker
from benchmarks.harness import MAPMAKER, QUICK, record, run_process

PHOTOS, IMAGES, SEED = (2_000, 30, 77) if QUICK else (100_000, 100, 77)
# A feature's source, command, and library call on `atlas`.
FEATURES = {
    "read a table": ("table", "photos {} --top 5", "atlas.photo_table(top=5)"),
    "places, top 300": ("table", "places {} --top 300", "atlas.places(top=300)"),
    "places of visitors": (
        "table",
        "places {} --top 300 --who visitors",
        "atlas.select(who='visitors').places(top=300)",
    ),
    "cities": ("table", "cities {}", "atlas.cities()"),
    "build": ("table", "build {} -o atlas", "mapmaker.build(atlas, output='atlas')"),
    "flows": ("table", "paths {}", "atlas.flows(top=30)"),
    "export GeoJSON": ("table", "export {} -o out.geojson", "atlas.export('out.geojson')"),
    "export HTML": ("table", "export {} -o out.html", "atlas.export('out.html')"),
    "export poster": ("table", "export {} -o out.png", "atlas.export('out.png')"),
    "train on tags": ("table", "train {} -o model --landmarks 50", "atlas.train(landmarks=50).save('model')"),
    "classify by tags": ("table", "classify ../tags.model {} --format csv", "atlas.classify('../tags.model')"),
    "evaluate on tags": ("table", "evaluate {} --landmarks 10,50", "atlas.evaluate(landmarks='10,50')"),
    "rank, density tree": ("images", "rank {} --all", "atlas.rank(most=None)"),
    "rank, canonical view": ("images", "rank {} --all --method canonical", "atlas.rank(most=None, method='canonical')"),
    "train on pixels": ("images", "train {} -o model", "atlas.train().save('model')"),
}
TIMED_CALL = """
import sys, time, mapmaker.atlas, pandas
start = time.perf_counter()
atlas = mapmaker.load(sys.argv[1])
{call}
open("seconds", "w").write(str(time.perf_counter() - start))
"""


def write_inputs(folder: Path, times: int) -> dict[str, Path]:
    import pyarrow as pa

    from mapmaker.sources.sample import Shot, draw

    photos = mapmaker.sample(PHOTOS * times, SEED).photos
    table = {name: photos.column(name) for name in ("id", "lat", "lon", "photographer", "taken", "title", "tags")}
    pq.write_table(pa.table(table), folder / "photos.parquet")
    refs = [ref for ref in mapmaker.sample(100_000, SEED).photos.texts("image") if ref]
    subjects = list(dict.fromkeys(Shot.parse(ref).subject for ref in refs))[:3]
    for number, ref in enumerate([ref for ref in refs if Shot.parse(ref).subject in subjects][: IMAGES * times]):
        (subject := folder / "images" / Shot.parse(ref).subject).mkdir(parents=True, exist_ok=True)
        draw(ref).save(subject / f"{number}.jpg", quality=90)
    train = [MAPMAKER, "train", folder / "photos.parquet", "-o", folder / "tags.model", "--landmarks", "50"]
    subprocess.run(train, check=True, capture_output=True)
    return {"table": folder / "photos.parquet", "images": folder / "images"}


def measure(folder: Path, source: Path, command: str, call: str) -> dict[str, float]:
    def fresh() -> dict:
        scratch = tempfile.mkdtemp(dir=folder)
        return {"cwd": scratch, "env": os.environ | {"MAPMAKER_HOME": f"{scratch}/home"}}

    by_command = run_process(MAPMAKER, *(word.format(source) for word in command.split()), **fresh())
    where = fresh()
    run_process(sys.executable, "-c", TIMED_CALL.format(call=call), source, **where)
    library_s = float(Path(where["cwd"], "seconds").read_text())
    return {"command_s": by_command.seconds, "library_s": library_s, "peak_mib": by_command.peak_mib}


if __name__ == "__main__":
    record("mapmaker --help", command_s=min(run_process(MAPMAKER, "--help").seconds for _ in range(3)))
    for times in (1, 10):
        with tempfile.TemporaryDirectory() as name:
            sources = write_inputs(Path(name), times)
            for feature, (kind, command, call) in FEATURES.items():
                size = f"{PHOTOS * times:,} photos" if kind == "table" else f"{IMAGES * times:,} images"
                record(f"{feature}, {size}", **measure(Path(name), sources[kind], command, call))
