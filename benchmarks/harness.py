"""Timing, memory and reporting shared by the benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

MAPMAKER = str(Path(sys.executable).with_name("mapmaker"))
QUICK = "--quick" in sys.argv


class Run(NamedTuple):
    seconds: float
    peak_mib: float


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    """The fastest of a few runs."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def run_process(*command: object, **options: Any) -> Run:
    """Wall time and peak memory of a whole process, which must succeed."""
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors, **options)
        _, status, usage = os.wait4(child.pid, 0)
        took = time.perf_counter() - start
        if status:
            errors.seek(0)
            raise RuntimeError(f"{command} failed: {errors.read()[-2000:]}")
    return Run(took, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def record(name: str, **figures: object) -> None:
    """Print one measured line."""
    shown = (f"{key}={value:.4g}" if isinstance(value, float) else f"{key}={value}" for key, value in figures.items())
    print(f"{name}: {', '.join(shown)}", flush=True)


def data_folder() -> Path:
    """The real collections, which the project cannot ship; docs/performance.md lists them."""
    if not (folder := os.environ.get("MAPMAKER_BENCH_DATA")):
        sys.exit("Set MAPMAKER_BENCH_DATA to the folder of real collections described in docs/performance.md.")
    return Path(folder)


def peer_python(name: str) -> str:
    """The Python that has a peer installed: MAPMAKER_PEER_<NAME>, or this one."""
    return os.environ.get(f"MAPMAKER_PEER_{name.upper()}", sys.executable)
