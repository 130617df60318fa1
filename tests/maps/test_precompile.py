import os
import subprocess
import sys


def test_a_real_layout_reuses_what_the_second_process_compiled(tmp_path):
    script = """
from mapmaker.maps import placement, precompile
from mapmaker.maps.layout import Spot, lay_out
from mapmaker.maps.view import View

assert precompile.start().wait() == 0
assert precompile.start() is None
assert lay_out([Spot("p", "Paris", 48.9, 2.3), Spot("r", "Rome", 41.9, 12.5)], View(0.5, 0.4, 3.5, 1200.0, 800.0))
for kernel in (placement.place_level, placement.overlap_ends):
    assert kernel.stats.cache_hits and not kernel.stats.cache_misses, kernel
"""
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}, check=True)
