"""Everything known about each place that might name it, gathered in batches on all cores."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np

from mapmaker.photos import Photos
from mapmaker.places.members import Members
from mapmaker.places.naming.background import TermCounts, batches
from mapmaker.places.naming.evidence import Term, Usage
from mapmaker.places.naming.tally import Sample, sample_places, tally
from mapmaker.places.naming.terms import TermReader
from mapmaker.places.naming.towns import hearts, nearby_towns
from mapmaker.workers import core_count, in_order

# Photos read for each place. The budget follows the rank alone, so that a longer list starts with the same names.
BUDGETS = ((30, 3000), (300, 600), (2000, 300), (np.inf, 150))
BATCH_PHOTOS = 15_000
FEW_VOTERS = 4  # in a place of so few, one voter's title may be all there is
LEAST_PRECISION = 0.003  # a term with less of its users at a sight cannot score enough to name it
LEAST_ALBUM_SHARE = 0.2  # of a place's photos: a few from each day, as in "To print", do not name it
TOWN_SCALE_M = 3_000.0  # from this radius, places are towns rather than sights


class Clues(NamedTuple):
    lat: float
    lon: float
    voters: int
    tags: list[str]
    terms: list[Term]
    towns: list[int]
    landmarks: list[tuple[str, float]]  # with the share of the voters
    albums: list[tuple[str, float]]
    dates: str
    titles: Callable[[], list[str]]  # read only for the few names that need them


def gather_clues(
    photos: Photos,
    voters: np.ndarray,
    members: Members,
    lat: np.ndarray,
    lon: np.ndarray,
    radius_m: float,
    background: TermCounts,
    labels: str,
    personal: bool,
) -> Iterator[Clues]:
    reader, ranks = TermReader(photos), np.arange(len(lat))
    sizes = np.diff(members.offsets[: len(lat) + 1])
    budgets = np.select([ranks < rank for rank, _ in BUDGETS], [budget for _, budget in BUDGETS])
    budgets = sizes if labels == "ratio" else budgets

    def of_batch(places: slice) -> list[Clues]:
        batch = Members(members.offsets[places.start : places.stop + 1], members.rows)
        sample = sample_places(photos, voters, batch, budgets[places])
        least = np.where((sample.voters <= FEW_VOTERS) | (personal or labels == "ratio"), 1, 2)
        usage = Usage(reader, sample, background, titles=labels != "ratio", least=least)
        best_tags = usage.best_tags(labels, least=1 if personal else 2)
        best_terms = usage.best_terms(0 if radius_m >= TOWN_SCALE_M else LEAST_PRECISION)
        tags, terms = usage.write_out(photos, best_tags, best_terms)
        centres = lat[places], lon[places]
        at = hearts(photos, sample, radius_m / 10, *centres) if radius_m >= TOWN_SCALE_M else centres
        columns = (
            *(column.tolist() for column in (*centres, sample.voters)),
            usage.by_place(best_tags, tags),
            usage.by_place(best_terms, terms),
            nearby_towns(at[0], at[1], max(radius_m / 4, 1000.0)),
            _commonest(photos, sample, "landmark"),
            _commonest(photos, sample, "album", LEAST_ALBUM_SHARE),
            [_dates(photos.taken[batch.of(place)]) if personal else "" for place in range(len(sample.voters))],
            [partial(_titles, photos, rows) for rows in np.split(sample.rows, sample.offsets[1:-1])],
        )
        return list(map(Clues, *columns))

    runs = [slice(*run) for run in batches(np.r_[0, np.cumsum(np.minimum(sizes, budgets) + 10)], BATCH_PHOTOS)]
    with ThreadPoolExecutor(core_count()) as pool:  # it reads on while the caller names
        for batch in in_order(pool, of_batch, runs, 2 * core_count()):
            yield from batch


def _titles(photos: Photos, rows: np.ndarray) -> list[str]:
    return photos.column("title").take(rows).drop_null().to_pylist() if photos.has("title") else []


def _commonest(photos: Photos, sample: Sample, column: str, least_share: float = 0) -> list[list[tuple[str, float]]]:
    """The values of a coded column that most voters of each place have, on `least_share` of its photos or more."""
    found: list[list[tuple[str, float]]] = [[] for _ in sample.voters]
    if photos.has(column):
        codes = photos.codes(column)[sample.rows]
        values = tally(sample.offsets, codes.astype(np.uint64), sample.voter)
        named = np.flatnonzero(codes[values.first] >= 0)
        texts, counts = photos.column(column).dictionary, np.bincount(values.entries)
        common = counts[named] >= least_share * np.diff(sample.offsets)[values.group[named]]
        for value in named[common].tolist():
            place, share = values.group[value], values.owners[value] + counts[value] * 1e-9
            found[place].append((texts[codes[values.first[value]]].as_py(), float(share / sample.voters[place])))
    return [sorted(values, key=lambda value: (-value[1], value[0]))[:3] for values in found]


def _dates(taken: np.ndarray) -> str:
    """Such as "May 2019", "May–Aug 2019" or "2018–2019". A span of more than a year says nothing of a place."""
    taken = taken[~np.isnat(taken)]
    if not len(taken) or np.ptp(taken) > np.timedelta64(365, "D"):
        return ""
    first, last = taken.min().item(), taken.max().item()
    if first.year != last.year:
        return f"{first.year}–{last.year}"
    return f"{first:%B %Y}" if first.month == last.month else f"{first:%b}–{last:%b %Y}"
