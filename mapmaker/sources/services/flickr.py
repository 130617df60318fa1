"""Flickr: search by box and upload date, narrowing each query until all of its results can be paged through."""

import math
import os
import time
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from mapmaker.errors import NetworkError, OptionError
from mapmaker.geo import Box
from mapmaker.photos import Photos
from mapmaker.report import Report
from mapmaker.sources.areas import Area
from mapmaker.sources.folders import fields
from mapmaker.sources.folders.flickr_export import without_machine_tags
from mapmaker.sources.services import FLICKR_KEY, sampling, tiles
from mapmaker.sources.services.client import Answer, Client, Refused
from mapmaker.sources.services.results import to_photos
from mapmaker.sources.tables.flickr import LICENCES
from mapmaker.store.web import Busy

PAGE_LIMIT, QUERY_LIMIT = 250, 4000  # past the second, pages repeat without a word
PHOTOS_PER_SLICE = 2500  # leaves room for uploads that are uneven in time
LAUNCH = 1_075_593_600  # February 2004. Users can backdate uploads, so the first slice reaches back further.
SMALLEST_SIDE_M = 1.0
BAD_KEY, PASSING_ERRORS = 100, (0, 10, 105, 106, 201)

_SEARCH = {
    "method": "flickr.photos.search",
    "format": "json",
    "nojsoncallback": 1,
    "media": "photos",
    "accuracy": 1,  # the least that is wanted; the default leaves out all but street level
    "sort": "date-posted-asc",
    "per_page": PAGE_LIMIT,
    "extras": "geo,date_taken,tags,owner_name,license,views,url_m",
}


class Query(NamedTuple):
    box: Box
    first: int  # upload times, both included
    last: int


def fetch_photos(area: Area, budget: int | None) -> Photos:
    """All public photos in the area, or as large a weighted sample as `budget` requests allow.

    A sample is of stretches of upload time, each over the whole area, so it favours no spot.
    """
    if not (key := os.environ.get(FLICKR_KEY, "").strip()):
        raise OptionError(f"Flickr needs your own API key in {FLICKR_KEY}; Wikimedia Commons needs none.")
    client = Client("flickr", area, budget, _check, secret={"api_key": key})
    report = Report(area.name, client.title)
    with client.fetching():
        found = _Search(client, report).read(area.box)
        records = [_record(photo, weight, report) for photo, weight in found]
    inside = area.contains(*(np.array([record[axis] for record in records], float) for axis in ("lat", "lon")))
    return to_photos([records[row] for row in np.flatnonzero(inside)], "flickr", area, report)


class _Search:
    def __init__(self, client: Client, report: Report) -> None:
        self._client, self._report = client, report
        self._found: dict[str, tuple[dict[str, Any], float]] = {}
        self._later_pages: sampling.Weighted[tuple[Query, int]] = []
        self._promised = 0

    def read(self, box: Box) -> list[tuple[dict[str, Any], float]]:
        client, rng = self._client, np.random.default_rng(0)
        now = client.journal.answer("now", lambda: int(time.time()))
        roots = [Query(part, 1, now) for part in tiles.split_at_180(box)]  # with no dates, only 12 hours are searched
        unread = sampling.explore(roots, self._read_first_page, sampling.EXPLORING_SHARE * client.left, rng)
        self._report.skipped["crowded stretches of time that the budget left unread"] += unread
        pages = sampling.thin(sorted(self._later_pages, key=lambda page: page[0][0].first), client.left, rng)
        client.expect(len(pages))
        for (query, page), weight in pages:
            self._read_page(query, page, weight)
        if all(weight == 1 for _, weight in self._found.values()):
            missing = max(0, self._promised - len(self._found))
            self._report.skipped["photos that Flickr counts but does not return"] += missing
        return list(self._found.values())

    def _read_first_page(self, query: Query, weight: float) -> list[Query]:
        total = self._read_page(query, 1, weight)
        if total > QUERY_LIMIT and (narrower := _narrowed(query, total)):
            return narrower
        self._promised += total
        pages = math.ceil(min(total, QUERY_LIMIT) / PAGE_LIMIT)
        self._later_pages += [((query, page), weight) for page in range(2, pages + 1)]
        return []

    def _read_page(self, query: Query, page: int, weight: float) -> int:
        bounds = {"min_upload_date": query.first, "max_upload_date": query.last, "page": page}
        answer = self._client.ask(_SEARCH | bounds | {"bbox": ",".join(f"{edge:.6f}" for edge in query.box)})["photos"]
        for photo in answer["photo"]:
            # Wider queries are read first, so a photo keeps the weight of the likeliest query that shows it.
            self._found.setdefault(str(photo["id"]), (photo, weight))
        return fields.whole(answer["total"]) or 0


def _narrowed(query: Query, total: int) -> list[Query]:
    if query.first == query.last:
        too_small = max(tiles.sides_m(query.box)) < SMALLEST_SIDE_M
        return [] if too_small else [query._replace(box=half) for half in tiles.halves(query.box)]
    start = LAUNCH if query.first < LAUNCH < query.last else query.first
    cuts = np.linspace(start, query.last + 1, math.ceil(total / PHOTOS_PER_SLICE) + 1)[1:].astype(int).tolist()
    return [Query(query.box, first, after - 1) for first, after in pairwise(sorted({query.first, *cuts}))]


def _record(photo: dict[str, Any], weight: float, report: Report) -> dict[str, Any]:
    """Numbers arrive as numbers or as text."""
    place = fields.position(fields.number(photo.get("latitude")), fields.number(photo.get("longitude")))
    lat, lon = place.get("position", (math.nan, math.nan))
    report.skipped["photos whose position is private"] += "position" not in place
    # A granularity above zero means that only the month or the year is known.
    is_dated = not (fields.whole(photo.get("datetakenunknown")) or fields.whole(photo.get("datetakengranularity")))
    owner, licence = fields.tidy(photo.get("owner")), fields.whole(photo.get("license"))
    return fields.known(
        photographer=owner,
        author=fields.tidy(photo.get("ownername")) or owner,
        title=fields.tidy(photo.get("title")),
        taken=fields.clock(str(photo.get("datetaken"))).get("taken") if is_dated else None,
        image=fields.link(photo.get("url_m")),
        accuracy=min(fields.whole(photo.get("accuracy")) or 0, 16) or None,
        licence=LICENCES[licence] if licence is not None and licence < len(LICENCES) else None,
        page=f"https://www.flickr.com/photos/{owner}/{photo['id']}/",
        views=fields.whole(photo.get("views")),
    ) | {
        "id": str(photo["id"]),
        "lat": lat,
        "lon": lon,
        "weight": weight,
        "tags": without_machine_tags(str(photo.get("tags") or "").split()),
    }


def _check(answer: Answer, wait_s: float | None) -> None:
    if answer.get("stat") == "ok":
        return
    code = fields.whole(answer.get("code"))
    if code == BAD_KEY:
        raise NetworkError(f"Flickr does not accept the API key in {FLICKR_KEY}.")
    if code in PASSING_ERRORS:
        raise Busy(f"Flickr is too busy (error {code}): try again later.", wait_s)
    raise Refused(f"Flickr refused a request (error {code}: {fields.tidy(answer.get('message'))}).")
