"""The model file: safetensors, so numbers and one JSON header, and nothing that runs when it is read."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from mapmaker.classify.calibration import SEGMENTS
from mapmaker.classify.encoders import EmbeddingEncoder, Encoder, TagEncoder, WordEncoder
from mapmaker.classify.examples import VISUAL
from mapmaker.classify.experts import Expert
from mapmaker.classify.model import Landmarks, Model, views_of
from mapmaker.classify.streams import USUAL_WEIGHTS, Chain
from mapmaker.classify.svm import Linear
from mapmaker.classify.tags import RULES
from mapmaker.errors import StoreError
from mapmaker.store.files import replacing
from mapmaker.vision import embedding
from mapmaker.vision.words import Codebook

FORMAT, VERSION = "mapmaker-model", 1


def check_target(path: Path, *, overwrite: bool = False) -> None:
    """Refuse a path that a model must not be written to; worth asking before training."""
    if path.is_dir():
        raise StoreError(f"{path} is a folder; a model is one file, so give it a name such as {path / 'my.model'}.")
    if path.exists() and path.stat().st_size and not overwrite:
        try:
            with safe_open(path, "numpy") as file:
                file.metadata()[FORMAT]
        except (SafetensorError, OSError, KeyError, TypeError):
            raise StoreError(f"{path} exists and is not a model: choose another name, or pass --overwrite.") from None


def save_model(model: Model, path: Path, *, overwrite: bool = False) -> None:
    check_target(path, overwrite=overwrite)
    with replacing(path) as scratch:
        scratch.write_bytes(model_bytes(model))


def model_bytes(model: Model) -> bytes:
    arrays = {"lat": model.landmarks.lat, "lon": model.landmarks.lon, "chain": model.chain.weights}
    arrays |= {f"blend/{'+'.join(view)}": slopes for view, slopes in model.blends.items()}
    features = {}
    for name, expert in model.experts.items():
        settings, own = _parts(expert.encoder)
        features[name] = settings | {"floor": expert.floor}
        arrays |= {f"{name}/{key}": array for key, array in (own | expert.linear._asdict()).items()}
    header = {
        "version": VERSION,
        "landmarks": model.landmarks.names,
        "photos": model.photos,
        "features": features,
        "streams": {name: getattr(model.chain, name) for name in ("sharpness", "doubt", "windows")},
    }
    return save({key: np.ascontiguousarray(array) for key, array in arrays.items()}, {FORMAT: json.dumps(header)})


def load_model(path: str | Path) -> Model:
    """Read a model that `Model.save` or `mapmaker train` wrote."""
    path = Path(path)
    if not path.is_file():
        raise StoreError(f"There is no model file at {path}: make one with `mapmaker train`.")
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads(file.metadata()[FORMAT])
            if header["version"] != VERSION:
                raise StoreError(f"{path} is a model of format {header['version']}; this Mapmaker reads {VERSION}.")
            return _model(header, {key: file.get_tensor(key) for key in file.keys()})  # noqa: SIM118
    except OSError as error:
        raise StoreError(f"Could not read {path}: {error.strerror or error}.") from error
    except (SafetensorError, LookupError, TypeError, ValueError, AttributeError, RecursionError):
        raise StoreError(f"{path} is not a Mapmaker model, or it is damaged.") from None


def _parts(encoder: Encoder) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    if isinstance(encoder, TagEncoder):
        return {"rule": encoder.rule, "terms": encoder.terms}, {}
    settings = {"extractor": VISUAL[encoder.name]}
    if isinstance(encoder, WordEncoder):
        return settings, encoder.codebook._asdict() | {"rarity": encoder.rarity}
    return settings, {"known": encoder.known}


def _model(header: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> Model:
    names = [str(name) for name in header["landmarks"]]
    count, experts = len(names), {}
    for name, settings in header["features"].items():
        encoder = _encoder(name, settings, arrays)
        weights, bias = _shaped(arrays[f"{name}/weights"], encoder.width, count), _shaped(arrays[f"{name}/bias"], count)
        experts[name] = Expert(encoder, Linear(weights, bias), float(settings["floor"]))
    if not experts or count < 2:
        raise ValueError
    blends = {view: _shaped(arrays[f"blend/{'+'.join(view)}"], len(view), SEGMENTS) for view in views_of(experts)}
    weights, streams = _shaped(arrays["chain"], len(USUAL_WEIGHTS)).astype(float), header["streams"]
    landmarks = Landmarks(names, arrays["lat"].reshape(count), arrays["lon"].reshape(count))
    chain = Chain(weights, float(streams["sharpness"]), abs(float(streams["doubt"])), int(streams["windows"]))
    return Model(landmarks, experts, blends, chain, int(header["photos"]))


def _encoder(name: str, settings: dict[str, Any], arrays: Mapping[str, np.ndarray]) -> Encoder:
    if name == "tags":
        encoder = TagEncoder(RULES[RULES.index(settings["rule"])], list(map(str, settings["terms"])))
        if len(set(encoder.terms)) < encoder.width:
            raise ValueError
        return encoder
    if settings["extractor"] != VISUAL[name]:
        raise StoreError(f"This model's {name} came from another version of Mapmaker: train it again.")
    if name == "embedding":
        known = _shaped(arrays["embedding/known"], -1, embedding.WIDTH)
        if np.abs(np.linalg.norm(known, axis=1) - 1).max() > 1e-3:
            raise ValueError
        return EmbeddingEncoder(known)
    cells, words = _shaped(arrays["words/cells"], -1, 128), _shaped(arrays["words/words"], -1, 128)
    offsets = _shaped(arrays["words/offsets"], len(cells) + 1).astype(np.int64)
    if offsets[0] != 0 or offsets[-1] != len(words) or np.diff(offsets).min() < 1:
        raise ValueError
    return WordEncoder(Codebook(cells, offsets, words), _shaped(arrays["words/rarity"], len(words)))


def _shaped(array: np.ndarray, *shape: int) -> np.ndarray:
    if not np.isfinite(array).all():
        raise ValueError
    return array.reshape(shape)
