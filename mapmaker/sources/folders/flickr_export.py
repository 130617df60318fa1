"""A Flickr account export: one `photo_<id>.json` a photo, with the images, if they were downloaded, in other zips."""

import re
from collections.abc import Container
from typing import Any

from mapmaker.sources.folders import fields
from mapmaker.sources.folders.fields import Fields
from mapmaker.sources.folders.listing import split_suffix
from mapmaker.sources.tables.flickr import MACHINE_TAG


def read_record(record: dict[str, Any]) -> Fields | None:
    """The photo's fields, with its id under "flickr"."""
    if not record.keys() >= {"id", "date_taken"} or not record.keys() & {"photopage", "geo", "date_imported"}:
        return None
    page = fields.link(record.get("photopage"))
    owner = re.search(r"/photos/([^/]+)/", page)
    tags = [fields.tidy(tag.get("tag")) for tag in _objects(record.get("tags"))]
    albums = [fields.tidy(album.get("title")) for album in _objects(record.get("albums"))]
    found = {"flickr": fields.tidy(record["id"])} | fields.known(
        title=fields.tidy(record.get("name")),
        author=owner and owner[1],
        licence=fields.tidy(record.get("license")),
        page=page,
        image=fields.link(record.get("original")),
        views=fields.whole(record.get("count_views")),
        tags=without_machine_tags(tags),
        albums=[album for album in albums if album != "Auto Upload"],
    )
    if record["date_taken"] != record.get("date_imported"):  # Flickr's stand-in for a date that it does not know
        found |= fields.clock(fields.tidy(record["date_taken"]))
    for geo in _objects(record.get("geo"))[:1]:
        found |= fields.position(_degrees(geo.get("latitude")), _degrees(geo.get("longitude")))
        accuracy = fields.whole(geo.get("accuracy"))
        found |= {"accuracy": accuracy} if accuracy and accuracy <= 16 else {}
    return found


def without_machine_tags(tags: list[str]) -> list[str]:
    return fields.keywords(tag for tag in tags if not re.match(MACHINE_TAG, tag))


def id_in_name(name: str, ids: Container[str]) -> str:
    """Images are named `title_<id>_o.jpg` or `<id>_<secret>_o.jpg`, and videos `title_<id>.mov`."""
    parts = split_suffix(name)[0].removesuffix("_o").split("_")
    return next((part for part in reversed(parts[-2:]) if part in ids), "")


def _objects(value: object) -> list[dict[str, Any]]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict) and item]


def _degrees(value: object) -> float:
    return fields.number(value) / (1 if "." in str(value) else 1e6)
