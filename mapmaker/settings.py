"""Where files live and whether the network may be used. Read from the environment, so child processes agree."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The folder of automatic atlases and preferences. Nothing in it is evicted, except under `cache_home`."""
    return Path(os.environ.get("MAPMAKER_HOME") or platformdirs.user_data_dir("mapmaker", appauthor=False))


def cache_home() -> Path:
    """The folder of everything that can be computed or downloaded again."""
    return home() / "cache"


def flag(name: str) -> bool:
    return os.environ.get(name, "").strip().lower() not in ("", "0", "false", "no")


def offline() -> bool:
    return flag("MAPMAKER_OFFLINE")


def bundled(*parts: str) -> Path:
    """A path under `app.py`, `pages/`, `data/` or `.streamlit/`, in a wheel or in a checkout."""
    package = Path(__file__).parent
    in_checkout = (package.parent / "pyproject.toml").exists() and not (package / "bundled").exists()
    return (package.parent if in_checkout else package / "bundled").joinpath(*parts)
