"""The image embedding: DINOv2-small on ONNX Runtime, in int8 where this processor computes that rightly."""

import threading
import time
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from mapmaker import progress, settings
from mapmaker.errors import NetworkError, StoreError
from mapmaker.store.files import replacing

MODEL, WEIGHTS = "facebook/dinov2-small", "model.safetensors"
WIDTH, CROP, SHORT_SIDE = 384, 224, 256
LEAST_COSINE = 0.98  # of int8 to float32 on the probe: each kind of processor has its own int8 kernels
RETRY_S = 600

_lock, _downloading = threading.Lock(), threading.Lock()
_failed_at = [-np.inf]


def available() -> bool:
    """Whether the model is on this machine. If it is not, and the network may be used, this downloads it."""
    return _weights_file() is not None


def on_disk() -> bool:
    """Whether the model is on this machine already."""
    return _downloaded_file() is not None


def embed(image: Image.Image) -> np.ndarray:
    """A unit vector of 384 float32. One image a run: in int8, a vector would depend on the rest of its batch."""
    with _lock:
        session = _session()[0]
    return _run(session, crop(image))


def precision() -> str:
    """Which arithmetic `embed` uses here: "int8" or "float32"."""
    with _lock:
        return _session()[1]


def crop(image: Image.Image) -> np.ndarray:
    """The model's own preparation: the middle 224 pixels of the image at 256 on its shorter side."""
    size = np.array(image.size)
    scaled = SHORT_SIDE * size // size.min()
    corner = (scaled - CROP) // 2
    left, top, right, bottom = np.ravel([corner, corner + CROP] * size / scaled)
    return np.asarray(image.resize((CROP, CROP), Image.Resampling.BICUBIC, (left, top, right, bottom)))


def _downloaded_file() -> Path | None:
    import huggingface_hub as hub

    found = hub.try_to_load_from_cache(MODEL, WEIGHTS)
    return Path(found) if isinstance(found, str) else None


def _weights_file() -> Path | None:
    import huggingface_hub as hub

    if found := _downloaded_file():
        return found
    with _downloading:
        if found := _downloaded_file():  # by the thread that this one waited for
            return found
        if settings.offline() or time.monotonic() - _failed_at[0] < RETRY_S:
            return None
        progress.notice(f"Downloading the image model {MODEL} (88 MB), once.")
        try:
            return Path(hub.hf_hub_download(MODEL, WEIGHTS))
        except Exception:  # the hub's client raises its HTTP library's errors as well as its own
            _failed_at[0] = time.monotonic()
            return None


@cache
def _session() -> tuple[Any, str]:
    stored = settings.cache_home() / "models" / "dinov2-small-int8-1.onnx"
    try:
        session = _start(stored.read_bytes())
    except Exception:  # not built yet, or damaged
        session = _start(_build_int8(stored))
    # Checked at every start, since machines with different processors may share the cache.
    expected = np.frombuffer(bytes.fromhex(session.get_modelmeta().description), np.float32)
    if _run(session, _probe()) @ expected >= LEAST_COSINE:
        return session, "int8"
    return _start(_assemble(int8=False).SerializeToString()), "float32"


def _build_int8(stored: Path) -> bytes:
    model = _assemble(int8=True)
    model.doc_string = _run(_start(_assemble(int8=False).SerializeToString()), _probe()).tobytes().hex()
    data = model.SerializeToString()
    with suppress(StoreError), replacing(stored, durable=False) as scratch:
        scratch.write_bytes(data)
    return data


def _assemble(*, int8: bool) -> Any:
    from safetensors.numpy import load_file

    from mapmaker.vision.dinov2 import assemble

    if (file := _weights_file()) is None:
        raise NetworkError(f"The image model {MODEL} is not on this machine and could not be downloaded.")
    return assemble(load_file(file), int8=int8)


def _start(model: bytes) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # images run side by side instead
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _run(session: Any, pixels: np.ndarray) -> np.ndarray:
    vector = session.run(None, {"pixels": pixels})[0].ravel()
    return vector / np.linalg.norm(vector)


def _probe() -> np.ndarray:
    """A picture with edges, grain and flat parts that needs no file."""
    rng = np.random.default_rng(2)
    pixels = np.zeros((CROP, CROP, 3))
    for _ in range(60):
        (top, left), (height, width) = rng.integers(0, 200, 2), rng.integers(8, 80, 2)
        pixels[top : top + height, left : left + width] = rng.uniform(20, 235, 3)
    return (pixels + rng.normal(0, 5, pixels.shape)).clip(0, 255).astype(np.uint8)
