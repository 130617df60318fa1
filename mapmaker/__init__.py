"""Turn geotagged photos into a mental map."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `mapmaker --help` does not wait for NumPy.
_HOMES = {
    "Atlas": "atlas",
    "build": "atlas",
    "load": "atlas",
    "sample": "atlas",
    "fetch": "atlas.fetching",
    "load_model": "classify.storage",
    "rank_embeddings": "ranking.arrays",
    "connect": "cluster",
    "MapmakerError": "errors",
    "Photos": "photos",
    "Place": "places.place",
    "Selection": "places.selection",
    "mean_shift": "places.mean_shift",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mapmaker' has no attribute {name!r}")
    return getattr(import_module(f"mapmaker.{_HOMES[name]}"), name)
