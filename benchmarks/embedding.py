"""The embedding beside transformers on PyTorch (MAPMAKER_PEER_TORCH), and what each feature costs an image."""

import io
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.harness import QUICK, data_folder, peer_python, record, run_process
from mapmaker import workers
from mapmaker.vision import embedding, features

COUNT = 16 if QUICK else 200
ALL = [features.THUMBNAIL, features.QUALITY, features.EMBEDDING, features.SIFT]


def timed(work: Callable[[], object]) -> np.ndarray:
    """Wall and processor seconds, the least of two runs."""
    runs = []
    for _ in range(2):
        start = time.perf_counter(), time.process_time()
        work()
        runs.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    return np.min(runs, axis=0)


def against_torch(files: list[str]) -> None:
    """From files to vectors, on all cores. The peer gets the better of batches of 1 and of 8."""
    embed = partial(features.extract_one, features.EMBEDDING, files, cache=False)
    vectors, ours = features.stack(embed(), embedding.WIDTH), timed(embed)
    with tempfile.TemporaryDirectory() as folder:
        script, output = Path(__file__).with_name("embedding_peer.py"), Path(folder, "peer.npz")
        # -P keeps this folder's modules from shadowing the peer's imports.
        run_process(peer_python("torch"), "-P", script, output, workers.core_count(), *files)
        with np.load(output) as peer:
            reference, theirs = peer["vectors"], peer["seconds"]
    cosine = (vectors * reference).sum(axis=1) / np.linalg.norm(reference, axis=1)
    record(
        f"embedding ({embedding.precision()})",
        images_per_s=len(files) / ours[0],
        peer_images_per_s=len(files) / theirs[0],
        ratio=theirs[0] / ours[0],
        processor_time_ratio=theirs[1] / ours[1],
        mean_cosine=float(cosine.mean()),
        least_cosine=float(cosine.min()),
    )


def rates(files: list[str]) -> None:
    """Each line includes reading and decoding. Images a core-second are what a cluster's estimate needs."""
    camera = io.BytesIO()
    Image.open(files[0]).resize((4000, 3000)).save(camera, "JPEG", quality=92)
    cases = [(kind, [kind], files) for kind in ALL] + [("all four", ALL, files)]
    cases.append(("all four, 12-megapixel JPEG", ALL, [camera.getvalue() + bytes(n) for n in range(len(files) // 8)]))
    for name, kinds, sources in cases:
        wall, processor = timed(partial(features.extract, sources, kinds, cache=False))
        record(f"features, {name}", images_per_s=len(sources) / wall, images_per_core_s=len(sources) / processor)


if __name__ == "__main__":
    photos = [str(file) for file in sorted(data_folder().glob("photos/oxford/*/*.jpg"))[::2][:COUNT]]
    against_torch(photos)
    rates(photos)
