"""Timing, memory and reporting shared by the benchmarks."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

MAPMAKER = str(Path(sys.executable).with_name("mapmaker"))
QUICK = "--quick" in sys.argv
# A child's peak memory starts from its parent's, so a small process starts it.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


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
    launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
    done = subprocess.run(launch, capture_output=True, text=True, check=False, **options)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr[-2000:]}")
    took, peak = map(float, done.stdout.split())
    return Run(took, peak / (2**20 if sys.platform == "darwin" else 2**10))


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
