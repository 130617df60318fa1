"""A place's picks, thumbnails and features, kept in the atlas's `pictures` folder (docs/methods/pictures.md).

The atlas may be someone else's. Safetensors holds no code and no compression, and all that is read is checked.
"""

import io
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from mapmaker import geo
from mapmaker.errors import StoreError
from mapmaker.places.place import parse_place_id
from mapmaker.ranking.gallery import Features, Gallery
from mapmaker.store.files import replacing
from mapmaker.vision import cache, embedding, images, quality
from mapmaker.vision.features import EMBEDDING, QUALITY, THUMBNAIL, stack

VERSION = f"1 {THUMBNAIL} {QUALITY} {EMBEDDING}"
SUFFIX = ".safetensors"
MAX_BYTES = 64 << 20


class Shelved(NamedTuple):
    """`key` is that of the candidates that were ranked, or empty if the ranking should be tried again."""

    key: str
    picks: list[str]
    features: dict[str, Features]  # by image reference; none for a file that has changed since


def load(folder: Path, name: str, *, picks_only: bool = False) -> Shelved:
    """What is kept for a place's id, or for the place that lay there before a rebuild. Damage counts as nothing."""
    for path in _files_at(folder, name):
        with suppress(OSError, ValueError, TypeError, LookupError, RecursionError, SafetensorError):
            if not path.is_symlink() and path.is_file() and path.stat().st_size <= MAX_BYTES:
                return _read(path, picks_only)
    return Shelved("", [], {})


def store(folder: Path, name: str, gallery: Gallery, picks: list[int], key: str) -> None:
    """Keep a gallery, unless the atlas cannot be written."""
    refs = [photo.image or "" for photo in gallery.photos]
    thumbnails = [found[THUMBNAIL] for found in gallery.features]
    tensors = {
        "thumbnails": np.frombuffer(b"".join(thumbnails), np.uint8),
        "offsets": np.cumsum([0, *map(len, thumbnails)]),
        "aspects": gallery.aspects(),
        "picks": np.array(picks, np.int64),
    }
    if gallery.embedder == "model":
        tensors["embeddings"] = stack([found[EMBEDDING] for found in gallery.features], embedding.WIDTH)
    about = {"version": VERSION, "key": key, "images": json.dumps(refs), "stamps": json.dumps([*map(_stamp, refs)])}
    target = folder / f"{name}{SUFFIX}"
    with suppress(StoreError, OSError):
        if not folder.is_symlink() and folder.parent.is_dir():
            with replacing(target, durable=False) as scratch:
                scratch.write_bytes(save(tensors, about))
            for path in _nearby(folder, name):
                if path != target:
                    path.unlink()


def _stamp(ref: str) -> str | None:
    return cache.stamp(ref, portable=True)


def _files_at(folder: Path, name: str) -> list[Path]:
    own = folder / f"{name}{SUFFIX}"
    return [own] if own.exists() else _nearby(folder, name)


def _nearby(folder: Path, name: str) -> list[Path]:
    """Places of one radius lie a radius apart, so a nearer file is the same place's."""
    if not (here := parse_place_id(name)):
        return []
    found = {path: at for path in folder.glob(f"*{SUFFIX}") if (at := parse_place_id(path.stem)) and at[0] == here[0]}
    _, lat, lon = np.reshape(list(found.values()), (-1, 3)).T
    return [path for path, gap in zip(found, geo.great_circle_m(lat, lon, *here[1:]), strict=True) if gap < here[0] / 2]


def _read(path: Path, picks_only: bool) -> Shelved:
    with safe_open(path, "numpy") as file:
        about, tensors = file.metadata(), {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    if about["version"] != VERSION:
        raise ValueError("another version")
    refs, stamps, picks = json.loads(about["images"]), json.loads(about["stamps"]), tensors["picks"][:100].tolist()
    arrays = {QUALITY: tensors["aspects"].reshape(len(refs), len(quality.ASPECTS))}
    if "embeddings" in tensors:
        arrays[EMBEDDING] = tensors["embeddings"].reshape(len(refs), embedding.WIDTH)
    offsets = tensors["offsets"]
    in_order = offsets[0] == 0 and (np.diff(offsets) > 0).all()
    if not (in_order and all((abs(each) <= 1).all() for each in arrays.values()) and {*map(type, refs)} == {str}):
        raise ValueError("not features")
    features: dict[str, Features] = {}
    for row in picks if picks_only else range(len(refs)):
        if _stamp(refs[row]) in (None, stamps[row]):
            found = {kind: array[row].astype(np.float32).tobytes() for kind, array in arrays.items()}
            features[refs[row]] = found | {
                THUMBNAIL: _plain_jpeg(tensors["thumbnails"][offsets[row] : offsets[row + 1]])
            }
    chosen = [refs[row] for row in picks]
    return Shelved(about["key"] if all(ref in features for ref in chosen) else "", chosen, features)


def _plain_jpeg(values: np.ndarray) -> bytes:
    data = values.tobytes()
    try:
        image = Image.open(io.BytesIO(data), formats=["JPEG"])
    except Image.DecompressionBombError as error:
        raise ValueError("not a thumbnail") from error
    if max(image.size) > images.THUMBNAIL_SIZE or image.mode != "RGB" or "exif" in image.info or len(data) > 1 << 17:
        raise ValueError("not a thumbnail")
    image.load()
    return data
