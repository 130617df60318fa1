"""Who votes, and which positions are precise enough to vote at a scale."""

from typing import Literal, cast, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.errors import DataError, OptionError
from mapmaker.photos import Photos
from mapmaker.workers import in_ranges

Voter = Literal["photographer", "day", "photo"]
CROWD = 20  # with fewer photographers than this, their count cannot rank places
CITY_ACCURACY = 11  # on Flickr's scale of 1 to 16
SENTENCES: dict[Voter, str] = {
    "photographer": "Places are ranked by how many people photographed them.",
    "day": "Places are ranked by days: each photographer votes once a day.",
    "photo": "Places are ranked by their number of photos.",
}


def count_photographers(photos: Photos) -> int:
    return int(np.count_nonzero(np.bincount(photos.photographer + 1)[1:])) if photos.has("photographer") else 0


def is_personal(photos: Photos) -> bool:
    """Whether these are one person's or one family's photos, perhaps with some downloaded ones among them."""
    if count_photographers(photos) < CROWD or not _mostly(photos, "photographer"):
        return True
    if 2 * np.bincount(photos.photographer + 1).max() <= len(photos) or not _mostly(photos, "image"):
        return False
    return not pc.any(pc.starts_with(photos.column("image"), "http")).as_py()


def choose_voter(photos: Photos, wanted: str = "auto") -> Voter:
    """Photographers if there is a crowd of them, else days if most photos are dated, else photos."""
    if wanted == "auto":
        if not is_personal(photos):
            return "photographer"
        return "day" if _mostly(photos, "taken") else "photo"
    voter = wanted.lower().removesuffix("s")
    if voter not in get_args(Voter):
        raise OptionError(f"Votes are counted by photographer, day or photo, not by {wanted!r}.")
    if (needs := {"photographer": "photographer", "day": "taken"}.get(voter)) and not photos.has(needs):
        raise DataError(f"Votes cannot be counted by {voter}: these photos have no {needs} column.")
    return cast(Voter, voter)


def voter_codes(photos: Photos, voter: Voter) -> np.ndarray:
    """A code of 0 or more for each photo. Photos by nobody known vote as one photographer, once a day."""
    if voter == "photo":
        return np.arange(len(photos), dtype=np.int32)
    person = photos.photographer
    by_day = np.flatnonzero(person < 0) if voter == "photographer" else np.arange(len(photos))
    if not len(by_day):
        return person
    taken = photos.taken[by_day]
    day = np.where(np.isnat(taken), -(2**31), taken.astype("datetime64[D]").astype(np.int64))
    codes = person.copy()
    first_free = person.max() + 1 if voter == "photographer" else 0
    pairs = (person[by_day].astype(np.int64) << 32) + day
    codes[by_day] = first_free + pc.dictionary_encode(pa.array(pairs)).indices.to_numpy()
    return codes


def least_votes(voter: Voter, located: int) -> int:
    """One person's word makes no place; one day out does, and so does one of a handful of photos."""
    return 1 if voter == "day" or (voter == "photo" and located < CROWD) else 2


def least_radius_m(photos: Photos) -> np.ndarray:
    """The smallest radius at which each position means something.

    Apps write "Rome" as 41.9, 12.5, and Flickr lets people place a photo on a map of the whole city.
    """
    least, lat, lon = np.zeros(len(photos), np.int16), photos.lat, photos.lon

    def mark(start: int, stop: int) -> None:
        rows = start + np.flatnonzero(_is_round(lat[start:stop], 100))
        for steps, radius_m in ((100, 500), (10, 3000)):
            rows = rows[_is_round(lat[rows], steps) & _is_round(lon[rows], steps)]
            least[rows] = radius_m

    in_ranges(mark, len(photos))
    if photos.has("accuracy"):
        accuracy = photos.column("accuracy").fill_null(0).to_numpy()
        least[(accuracy > 0) & (accuracy <= CITY_ACCURACY)] = 3000
    return least


def mostly_precise(photos: Photos) -> bool:
    """Where most positions are coarse, that is the collection's precision, and all of them must vote."""
    return bool(2 * np.count_nonzero(least_radius_m(photos)) < np.count_nonzero(photos.located))


def _is_round(degrees: np.ndarray, steps: int) -> np.ndarray:
    scaled = degrees * steps
    return np.abs(scaled - np.rint(scaled)) < 1e-7 * steps


def _mostly(photos: Photos, column: str) -> bool:
    return photos.has(column) and 2 * photos.column(column).null_count <= len(photos)
