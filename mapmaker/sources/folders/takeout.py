"""Google Takeout: one JSON sidecar a photo, under a mangled name, and perhaps in another part of the export."""

import math
import re
import time
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from mapmaker.sources.folders import fields
from mapmaker.sources.folders.albums import album_name
from mapmaker.sources.folders.fields import Fields
from mapmaker.sources.folders.listing import Entry, split_suffix

NAME_LIMIT = 46
FAVOURITE_RATING = 5.0
_EARLIEST_UTC = (fields.FIRST_YEAR - 1970) * 365 * 86400
_HIDDEN = {
    "trashed": "photos in the bin",
    "inLockedFolder": "photos in the locked folder",
}
_ALBUM_KEYS = {"title", "description", "access", "date", "location", "geoData", "enrichments", "sharedAlbumComments"}


def read_record(record: dict[str, Any]) -> Fields | None:
    """A sidecar's fields, with the photo's name under "takeout"; or an album's, with its name under "album"."""
    if "photoTakenTime" not in record:
        album = record.get("albumData", record)
        is_album = isinstance(album, dict) and "title" in album and len(album.keys() - _ALBUM_KEYS) <= len(album) // 3
        return {"album": fields.tidy(album["title"])} if is_album else None
    found = {"takeout": fields.tidy(record.get("title"))} | fields.known(
        title=fields.tidy(record.get("description")),
        rating=FAVOURITE_RATING if _is_set(record.get("favorited")) else None,
        archived=_is_set(record.get("archived")) or None,
        hidden=next((reason for key, reason in _HIDDEN.items() if _is_set(record.get(key))), None),
    )
    for key in ("geoDataExif", "geoData"):  # the second is where the user put the photo
        with suppress(KeyError, TypeError, ValueError, OverflowError):
            found |= fields.position(float(record[key]["latitude"]), float(record[key]["longitude"]))
    with suppress(KeyError, TypeError, ValueError, OverflowError):
        if utc := int(record["photoTakenTime"]["timestamp"]):
            found |= {"utc": utc} if _EARLIEST_UTC < utc < time.time() + 365 * 86400 else {"bad_date": True}
    return found


def with_sidecar(photo: Fields, sidecar: Fields) -> Fields:
    """The sidecar wins. The camera's clock time stays if it is the sidecar's moment in some time zone."""
    merged = fields.layered(photo, sidecar)
    if "utc" in sidecar:
        merged.pop("created", None)
        if "taken" in photo and not _is_same_moment(photo["taken"], sidecar["utc"]):
            del merged["taken"]
    return merged


class Sidecars:
    """The sidecars and album titles of all parts of an export, found by the name of the folder that holds them."""

    def __init__(self, entries: list[Entry], said: dict[str, Fields]) -> None:
        self._said = said
        self._by_name: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._by_title: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._albums: dict[str, str] = {}
        for entry in entries:
            record, folder = said[entry.ref], _folder_key(entry.folder)
            if "takeout" in record:
                self._by_name[folder, _key(entry.name)].append(entry)
                self._by_title[folder, _key(record["takeout"])].append(entry)
            elif "album" in record:
                self._albums[folder] = record["album"]
        self._folders = {folder for folder, _ in self._by_name}
        self._hidden = self._hidden_photos([entry for entry in entries if "takeout" in said[entry.ref]])

    def find(self, photo: Entry) -> Entry | None:
        if (folder := _folder_key(photo.folder)) not in self._folders:
            return None
        name = _key(photo.name)
        # Long names that start alike are cut to the same sidecar name, and only the title inside tells them apart.
        if len(name) > NAME_LIMIT and len(titled := self._by_title.get((folder, name), [])) == 1:
            return titled[0]
        for candidate in sidecar_names(name):
            if matches := self._by_name.get((folder, candidate)):
                return max(matches, key=lambda match: _closeness(match, photo))
        return None

    def fields_of(self, sidecar: Entry) -> Fields:
        """A photo that is hidden in one folder is hidden in all."""
        record = self._said[sidecar.ref]
        return record | self._hidden.get(_identity(record), {})

    def in_titled_album(self, entry: Entry) -> bool:
        return bool(album_name(self._albums.get(_folder_key(entry.folder), "")))

    def album(self, photo: Entry) -> str | None:
        """The album's title; empty for an untitled album or a year's folder; None if the export does not say."""
        if (folder := _folder_key(photo.folder)) not in self._folders:
            return None
        is_year = re.fullmatch(r"(.+ )?(19|20)\d\d(\D+)?", folder) and self._albums  # albums have a title file
        return self._albums.get(folder, "" if is_year else None)

    def _hidden_photos(self, sidecars: list[Entry]) -> dict[object, Fields]:
        hidden: dict[object, Fields] = defaultdict(dict)
        for sidecar in sidecars:
            record = self._said[sidecar.ref]
            hidden[_identity(record)] |= {key: record[key] for key in ("hidden", "archived") if key in record}
            if not self.in_titled_album(sidecar):
                hidden[_identity(record)]["outside_albums"] = True
        return hidden


def reason_to_hide(photo: Fields) -> str | None:
    """Google Photos still shows an archived photo in its albums, so an export of albums alone keeps it."""
    return photo.get("hidden") or ("archived photos" if photo.keys() >= {"archived", "outside_albums"} else None)


def sidecar_names(name: str) -> Iterator[str]:
    """The names that a photo's sidecar can have, likeliest first."""
    stem, suffix = split_suffix(name)
    readings = [(stem, "")]
    if numbered := re.fullmatch(r"(.*)(\(\d+\))", stem):
        readings.append((numbered[1], numbered[2]))
    # "-edited" is localised, and cut short with the rest of a long name.
    readings += [(edited[1], copy) for base, copy in readings if (edited := re.fullmatch(r"(.+)-[^\d()-]*", base))]
    # The edited copy of a HEIC is a JPEG; and a title may have had no suffix.
    originals = [(base + suffix, copy) for base, copy in readings] + readings
    originals += [(f"{base}.heic", copy) for base, copy in readings[1:]]
    for original, copy in originals:
        for whole in (f"{original}.supplemental-metadata", original):
            yield f"{whole[:NAME_LIMIT]}{copy}.json"
            yield f"{whole}{copy}.json"


def _identity(record: Fields) -> object:
    """What all the sidecars of one photo share."""
    return (record["takeout"], record["utc"]) if "utc" in record else id(record)


def _key(name: str) -> str:
    return unicodedata.normalize("NFC", name).lower()


@lru_cache(maxsize=4096)
def _folder_key(folder: str) -> str:
    return _key(folder.rpartition("/")[2])


def _closeness(sidecar: Entry, photo: Entry) -> float:
    """Two people's exports can both hold "Photos from 2023/IMG_0001.JPG"."""
    levels = zip(sidecar.folder.split("/"), photo.folder.split("/"), strict=False)
    return next((depth for depth, (theirs, ours) in enumerate(levels) if theirs != ours), math.inf)


def _is_set(flag: object) -> bool:
    return bool(flag.get("value") if isinstance(flag, dict) else flag)


def _is_same_moment(clock: str, utc: int) -> bool:
    offset_s = fields.seconds(clock) - utc
    return "T" in clock and abs(offset_s) <= 14 * 3600 and abs((offset_s + 450) % 900 - 450) <= 2
