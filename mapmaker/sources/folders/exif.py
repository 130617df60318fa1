"""EXIF: the few tags that matter, read straight from the TIFF structure that JPEG, HEIC and RAW files all embed.

Maker notes and the hundred other tags are never decoded, which is where general readers spend their time.
"""

import math
import re
import struct
from collections.abc import Callable
from functools import lru_cache

from mapmaker.sources.folders import fields
from mapmaker.sources.folders.fields import Fields

Reader = Callable[[int, int], bytes]  # (offset, size) -> at most that many bytes
Directory = dict[int, tuple[int, int, int, bytes]]  # tag -> itself, type, count, and the value or its offset

RAW_PREVIEW, DESCRIPTION, ARTIST = 0x2E, 0x10E, 0x13B
XMP, RATING, IPTC, PHOTOSHOP, EXIF_DIRECTORY, GPS_DIRECTORY = 0x2BC, 0x4746, 0x83BB, 0x8649, 0x8769, 0x8825
ORIGINAL, DIGITIZED, WINDOWS_TITLE, WINDOWS_AUTHOR, WINDOWS_KEYWORDS = 0x9003, 0x9004, 0x9C9B, 0x9C9D, 0x9C9E
LAT_REF, LAT, LON_REF, LON, GPS_TIME, GPS_DATE = 1, 2, 3, 4, 7, 29

MAX_ENTRIES = 2000
_WINDOWS_TAGS = {WINDOWS_TITLE, WINDOWS_AUTHOR, WINDOWS_KEYWORDS, RATING}
_TEXT_TYPES, _RATIONAL_TYPES = (2, 7, 129), (5, 10)
_CODES = {3: "H", 4: "I", 5: "II", 8: "h", 9: "i", 10: "ii", 11: "f", 12: "d", 13: "I", 16: "Q", 18: "Q"}
_SIZES = {kind: struct.calcsize(f"<{code}") for kind, code in _CODES.items()}
_LAYOUTS = {  # of a directory's count, of an entry and of an offset
    (order, big): [struct.Struct(order + code) for code in (("Q", "HHQ8s", "Q") if big else ("H", "HHI4s", "I"))]
    for order in "<>"
    for big in (False, True)
}
_FILLER = re.compile(
    r".*digital (still )?camera.*|.* dsc|(dcim|dcf ).*|default|untitled|unknown|picture|(jpe?g|exif_jpeg)\w*|\W*",
    re.IGNORECASE,
)


class Tiff:
    """A TIFF or BigTIFF structure. Whatever is cut short or points nowhere reads as absent."""

    def __init__(self, read: Reader) -> None:
        self._read = read
        header = read(0, 16).ljust(16, b"\0")
        self._order = ">" if header[:2] == b"MM" else "<"
        big = header[:4] in (b"II+\0", b"MM\0+")
        self._count, self._entry, self._offset = _LAYOUTS[self._order, big]
        self.first = self._directory_at(self._offset.unpack_from(header, self._offset.size)[0])

    @classmethod
    def of_block(cls, block: bytes) -> "Tiff":
        block = block.removeprefix(b"Exif\0\0")
        return cls(lambda offset, size: block[offset : offset + size])

    def directory(self, tag: int) -> Directory:
        offsets = self.numbers(self.first, tag)
        return self._directory_at(int(offsets[0])) if offsets and 0 < offsets[0] < math.inf else {}

    def raw(self, directory: Directory, tag: int) -> bytes:
        if tag not in directory:
            return b""
        _, kind, count, value = directory[tag]
        size = count * _SIZES.get(kind, 1)
        return value[:size] if size <= len(value) else self._read(self._offset.unpack(value)[0], size)

    def ascii(self, directory: Directory, tag: int) -> str:
        return self.raw(directory, tag)[:64].decode("ascii", "ignore").strip("\0")

    def windows_text(self, tag: int) -> str:
        return self.raw(self.first, tag).decode("utf-16-le", "ignore").rstrip("\0")

    def numbers(self, directory: Directory, tag: int) -> list[float]:
        """Up to four numbers; NaN for a fraction over zero."""
        kind = directory[tag][1] if tag in directory else 0
        if kind not in _CODES:
            return []
        data = self.raw(directory, tag)
        values = struct.unpack_from(self._order + _CODES[kind] * min(len(data) // _SIZES[kind], 4), data)
        if kind not in _RATIONAL_TYPES:
            return list(values)
        return [top / (bottom or math.nan) for top, bottom in zip(values[::2], values[1::2], strict=True)]

    def _directory_at(self, offset: int) -> Directory:
        head = self._read(offset, self._count.size)
        if not offset or len(head) < self._count.size:
            return {}
        table = self._read(offset + len(head), min(self._count.unpack(head)[0], MAX_ENTRIES) * self._entry.size)
        entries = self._entry.iter_unpack(table[: len(table) - len(table) % self._entry.size])
        return {entry[0]: entry for entry in entries}


def read_exif(tiff: Tiff) -> Fields:
    time, gps = tiff.directory(EXIF_DIRECTORY), tiff.directory(GPS_DIRECTORY)
    return main_fields(tiff) | time_fields(tiff, time) | gps_fields(tiff, gps)


def main_fields(tiff: Tiff) -> Fields:
    main, found = tiff.first, {}
    if not _WINDOWS_TAGS.isdisjoint(main):
        found = fields.known(
            title=fields.tidy(tiff.windows_text(WINDOWS_TITLE)),
            author=fields.tidy(tiff.windows_text(WINDOWS_AUTHOR)),
            tags=fields.keywords(tiff.windows_text(WINDOWS_KEYWORDS).split(";")),
            rating=fields.stars(next(iter(tiff.numbers(main, RATING)), 0)),
        )
    for name, tag in (("caption", DESCRIPTION), ("author", ARTIST)):
        if tag in main and (text := _words(tiff.raw(main, tag)[: 4 * fields.MAX_TEXT])):
            found[name] = text
    # TIFF/EP, and so many RAW formats, keeps the time here.
    return found | time_fields(tiff, main) if ORIGINAL in main or DIGITIZED in main else found


def time_fields(tiff: Tiff, directory: Directory) -> Fields:
    if taken := fields.clock(tiff.ascii(directory, ORIGINAL)):
        return taken
    return fields.clock(tiff.ascii(directory, DIGITIZED), "created")


def gps_fields(tiff: Tiff, gps: Directory) -> Fields:
    found: Fields = {}
    if LAT in gps or LON in gps:
        found = fields.position(_coordinate(tiff, gps, LAT, LAT_REF), _coordinate(tiff, gps, LON, LON_REF))
    if GPS_DATE in gps and "position" in found and (day := fields.clock(tiff.ascii(gps, GPS_DATE)).get("taken")):
        time = tiff.numbers(gps, GPS_TIME)
        if len(time) == 3 and 0 <= (since_midnight := time[0] * 3600 + time[1] * 60 + time[2]) <= 86400:
            found["utc"] = int(fields.seconds(day) + since_midnight)
    return found


def unless_filler(text: str) -> str:
    """Drop what cameras write into every photo, such as "OLYMPUS DIGITAL CAMERA"."""
    return "" if _FILLER.fullmatch(text) else text


@lru_cache(maxsize=1024)  # a camera writes the same into every photo
def _words(raw: bytes) -> str:
    return unless_filler(fields.tidy(fields.decoded(raw.partition(b"\0")[0])))


def _coordinate(tiff: Tiff, gps: Directory, tag: int, reference: int) -> float:
    as_text = tag in gps and gps[tag][1] in _TEXT_TYPES
    return fields.degrees(tiff.ascii(gps, tag) if as_text else tiff.numbers(gps, tag), tiff.ascii(gps, reference))
