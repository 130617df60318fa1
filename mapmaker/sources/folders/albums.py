"""Tells a name that a person gave to a folder from one that a camera, a phone or an export made up."""

import re
import unicodedata
from functools import lru_cache

_DEVICE_FOLDER = re.compile(
    r"\d{3}[A-Z0-9_]{5}|takeout.*|data-download.*|.*\.photoslibrary|(?=.*\d)[0-9a-f_-]{8,}|te?mp[\w-]{6,}",
    re.IGNORECASE,
)
_GENERIC = """
    photo photos foto fotos fotky zdjęcia фото picture pictures pics image images img imgs bilder imágenes immagini
    dcim dsc camera cameras roll uploads upload import imports imported export exports exported download downloads
    desktop documents backup backups copy originals original masters raw jpg jpeg heic edited edits selects scans
    new folder untitled album albums library misc other unsorted all my sorted saved screenshots sent private media
    google icloud dropbox onedrive whatsapp telegram iphone ipad android phone sd card part files data tmp temp archive
    inbox miscellaneous msdcf old recent recents trash various year
    from von de del da dal di do du van uit från fra z ze s r за из года год vuodelta
    年 月 日 年的相片 年的照片 年の写真 년 사진
    january february march april may june july august september october november december
    jan feb mar apr jun jul aug sep sept oct nov dec
"""
FILING_WORDS = frozenset(_GENERIC.split())
_LEADING_DATE = re.compile(r"^(?:19|20)\d\d(?:[-_. ]?\d\d){1,2}[-_. ]+(?=\D)")


@lru_cache(maxsize=4096)
def album_name(name: str) -> str | None:
    """The name without a leading date, or None for such as "DCIM", "100CANON", "2019-05" and "Photos from 2023"."""
    name = unicodedata.normalize("NFC", name)
    words = re.findall(r"[^\W\d_]+", name.lower())
    is_made_up = _DEVICE_FOLDER.fullmatch(name) and not re.fullmatch(r"\d{4}_?[A-Z]?[a-z]+", name)
    if is_made_up or all(word in FILING_WORDS or (len(word) == 1 and word.isascii()) for word in words):
        return None
    return " ".join(_LEADING_DATE.sub("", name).replace("_", " ").split())


@lru_cache(maxsize=4096)
def folder_album(folder: str, root: str) -> str | None:
    """The innermost real name among the folders below `root`: "Venice/DCIM/100CANON" is "Venice".

    The root's own name says nothing about one spot in it, and neither does a zip's.
    """
    below = folder[len(root) :].rpartition("!")[2] if folder.startswith(root) else ""
    return next(filter(None, map(album_name, reversed(below.split("/")))), None)
