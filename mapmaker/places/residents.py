"""Locals and visitors, told apart by how many different months they photograph a city in."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from mapmaker.errors import DataError
from mapmaker.photos import Photos
from mapmaker.places.rhythm import calendar_months


def local_photos(photos: Photos, city_labels: Callable[[], np.ndarray], months: int) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the photos by locals and of those by visitors. June 2015 and June 2016 are different months.

    A photo is in neither if it has no photographer or no city, or if its photographer has no dated photo there.
    """
    if not photos.has("photographer"):
        raise DataError("These photos name no photographers, so locals cannot be told from visitors.")
    if not photos.has("taken"):
        raise DataError("These photos have no dates, so locals cannot be told from visitors.")
    dated = ~np.isnat(photos.taken)
    month = calendar_months(photos.taken[dated])
    month -= month.min()
    covered = int(np.count_nonzero(np.bincount(month)))
    if covered < months:
        raise DataError(
            f"These photos cover only {covered} month{'s' * (covered > 1)}, too short to tell locals from visitors:"
            f" a local photographs a city in at least {months} different months."
        )

    city = city_labels()
    known = (photos.photographer >= 0) & (city >= 0)
    stay = np.full(len(photos), -1)  # one photographer in one city
    stay[known], stays = _factorised(photos.photographer[known].astype(np.int64) * (int(city.max()) + 1) + city[known])
    span = int(month.max()) + 1
    _, stay_months = _factorised((stay[dated] * span + month)[known[dated]])
    seen = np.bincount(stay_months // span, minlength=len(stays) + 1)[stay]  # the spare zero is for stay -1
    return seen >= months, (seen > 0) & (seen < months)


def _factorised(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each value's code, and the distinct values."""
    encoded = pa.array(values).dictionary_encode()
    return encoded.indices.to_numpy(), encoded.dictionary.to_numpy()
