"""Spots that give away where someone lives, works or goes to school."""

import numpy as np

from mapmaker import geo
from mapmaker.photos import Photos
from mapmaker.places.mean_shift import mean_shift

MANY_MONTHS = 5
# Wider than a landmark: GPS scatters indoors, and a ring of photos around a hole points at its centre.
ZONE_M = 300.0


def regular_spots(photos: Photos) -> np.ndarray:
    """The (lat, lon) of each spot that was photographed in many different months, of shape (n, 2)."""
    dated = ~np.isnat(photos.taken)
    months = photos.taken[dated].astype("datetime64[M]").astype(np.int64)
    peaks = mean_shift(photos.lat[dated], photos.lon[dated], geo.LANDMARK_M, months)
    return np.column_stack([peaks.lat, peaks.lon])[peaks.votes >= MANY_MONTHS]
