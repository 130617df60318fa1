"""On the first launch, compiles the layout's kernels into Numba's cache while the app compiles those that find places.

Numba compiles one function at a time in a process, so this takes a second process.
"""

import subprocess
import sys
from pathlib import Path

from mapmaker.maps import placement
from mapmaker.maps.layout import Spot, lay_out
from mapmaker.maps.view import View


def start() -> subprocess.Popen[bytes] | None:
    """Nobody need wait for the process: a layout that comes before it has finished compiles for itself."""
    if any(Path(placement.place_level.stats.cache_path or "").glob("placement.place_level-*")):
        return None
    command = [sys.executable, "-P", "-m", __name__]  # -P keeps the user's folder off the import path
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


if __name__ == "__main__":
    lay_out([Spot("a", "A", 0, 0), Spot("b", "B", 0, 5)], View(0.5, 0.5, 5, 800, 600))
