"""Wikimedia Commons: list the files of an area, then read their details, fifty at a time."""

import math
from typing import Any

import numpy as np

from mapmaker.photos import Photos
from mapmaker.report import Report
from mapmaker.sources.areas import Area
from mapmaker.sources.folders import fields
from mapmaker.sources.services import commons_records, sampling
from mapmaker.sources.services.client import Answer, Client, Refused
from mapmaker.sources.services.commons_listing import DETAIL_LIMIT, QUERY, Listed, list_files
from mapmaker.sources.services.results import to_photos
from mapmaker.store.web import Busy

THUMBNAIL_WIDTH = 330  # one of the few widths that exist
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".webp")
MAXLAG_WAIT_S = 5.0
MAX_REFUSALS = 3
NEIGHBOURHOOD_DEGREES = 0.001

_PASSING_ERRORS = (
    "maxlag",
    "ratelimited",
    "readonly",
    "cirrussearch-too-busy",
    "cirrussearch-backend",
    "internal_api_error_DB",
)
_DETAILS = {
    "prop": "imageinfo|categories",
    "iiprop": "url|user|mime|extmetadata",
    "iiurlwidth": THUMBNAIL_WIDTH,
    "iiextmetadatafilter": commons_records.METADATA,
    "clshow": "!hidden",
    "cllimit": "max",
}


def fetch_photos(area: Area, budget: int | None) -> Photos:
    """All photos in the area, or as large a weighted sample as `budget` requests allow."""
    client = Client("commons", area, budget, _check)
    report = Report(area.name, client.title)
    rng = np.random.default_rng(0)
    with client.fetching():
        listed = list_files(client, area, report, rng)
        photos = {page: file for page, file in listed.items() if file.title.lower().endswith(PHOTO_SUFFIXES)}
        report.skipped["files of another kind than photos"] += len(listed) - len(photos)
        records = _read_details(client, photos, report, rng)
    commons_records.merge_bulk_uploads(records)
    return to_photos(records, "commons", area, report)


def _read_details(
    client: Client, files: dict[int, Listed], report: Report, rng: np.random.Generator
) -> list[dict[str, Any]]:
    # In this order an evenly spaced sample takes its share of every neighbourhood, and of every upload in it.
    order = sorted(
        files, key=lambda page: (*(x // NEIGHBOURHOOD_DEGREES for x in (files[page].lat, files[page].lon)), page)
    )
    chosen = sampling.thin([(page, files[page].weight) for page in order], DETAIL_LIMIT * client.left, rng)
    count = math.ceil(len(chosen) / DETAIL_LIMIT)
    client.expect(count)
    records: list[dict[str, Any]] = []
    reached = refusals = 0
    # Each batch spans the whole area, so that the rest still make a fair sample if continuations use up the budget.
    for start in rng.permutation(count).tolist():
        batch = dict(chosen[start::count])
        try:
            pages = _read_batch(client, list(batch))
        except Refused:  # one damaged file can spoil its batch
            if (refusals := refusals + 1) == min(count, MAX_REFUSALS) and not records:
                raise
            pages = {}
        if pages is None:
            break
        reached += len(batch)
        for page, weight in batch.items():
            if pages.get(page, {}).get("imageinfo"):
                position = {"lat": files[page].lat, "lon": files[page].lon}
                records.append(commons_records.read_page(pages[page]) | position | {"id": str(page), "weight": weight})
            else:
                report.skipped["files that Commons has deleted or would not describe"] += 1
    return [record | {"weight": record["weight"] * len(chosen) / reached} for record in records]


def _read_batch(client: Client, ids: list[int]) -> dict[int, dict[str, Any]] | None:
    """The pages, put together from all continuations; None if the budget ran out first."""
    pages: dict[int, dict[str, Any]] = {}
    tokens: list[dict[str, str]] = [{}]
    while client.left >= 1:
        answer = client.ask(QUERY | _DETAILS | {"pageids": "|".join(map(str, ids))} | tokens[-1])
        for page in answer["query"]["pages"]:
            earlier = pages.get(page.get("pageid"), {})
            lists = {key: earlier.get(key, []) + page.get(key, []) for key in ("imageinfo", "categories")}
            pages[page.get("pageid")] = page | lists
        token = answer.get("continue", {})
        # For a single file, the continuation leads only to its older versions.
        if token in tokens or token.keys() <= {"iistart", "continue"} or len(tokens) > 2 * DETAIL_LIMIT:
            return pages
        tokens.append(token)
    return None


def _check(answer: Answer, wait_s: float | None) -> None:
    if error := answer.get("error"):
        code = fields.tidy(error.get("code"))
        if code.startswith(_PASSING_ERRORS):
            wait_s = MAXLAG_WAIT_S if wait_s is None and code == "maxlag" else wait_s
            raise Busy(f"Wikimedia Commons is too busy ({code}): try again later.", wait_s)
        raise Refused(f"Wikimedia Commons refused a request ({code}).")
