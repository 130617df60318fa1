"""The one object that pages, commands and scripts all use, and the ways to get one."""

from mapmaker.atlas.building import build, open_automatic, recent
from mapmaker.atlas.core import Atlas
from mapmaker.atlas.loading import load, sample

__all__ = ["Atlas", "build", "load", "open_automatic", "recent", "sample"]
