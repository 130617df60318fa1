"""The talk's saliency: the share of a city's photos that its top ten landmarks hold."""

import numpy as np

from mapmaker.places.level import Level
from mapmaker.places.members import Members

TOP_LANDMARKS = 10
# In a smaller city ten landmarks are all that anyone photographed, and the share says nothing.
LEAST_VOTES, LEAST_PHOTOS = 20, 200


def saliency_of(cities: Level, landmarks: Level) -> np.ndarray:
    """A share from 0 to 1 for each city; NaN where the city is too small."""
    by_city = Members.from_labels(cities.nearest(landmarks.lat, landmarks.lon), len(cities))
    running = np.concatenate([[0], np.cumsum(landmarks.photos[by_city.rows])])
    first = by_city.offsets[:-1]
    in_top = running[np.minimum(first + TOP_LANDMARKS, by_city.offsets[1:])] - running[first]
    large = (cities.votes >= LEAST_VOTES) & (cities.photos >= LEAST_PHOTOS)
    return np.where(large, np.minimum(in_top / cities.photos, 1), np.nan)
