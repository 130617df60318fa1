"""IPTC records, bare or among Photoshop's resources."""

from collections import defaultdict

from mapmaker.sources.folders import fields
from mapmaker.sources.folders.exif import unless_filler
from mapmaker.sources.folders.fields import Fields

TITLE, KEYWORD, DATE, TIME, BYLINE, HEADLINE, CAPTION = 5, 25, 55, 60, 80, 105, 120
_MARKER, _APPLICATION_RECORD = 0x1C, 2


def read_iptc(block: bytes) -> Fields:
    values = _datasets(block if block[:1] == b"\x1c" else _from_resources(block))

    def first(*numbers: int) -> str:
        return next((fields.tidy(fields.decoded(values[number][0])) for number in numbers if number in values), "")

    return fields.clock(f"{first(DATE)} {first(TIME)}") | fields.known(
        title=unless_filler(first(TITLE, HEADLINE)),
        caption=unless_filler(first(CAPTION)),
        author=unless_filler(first(BYLINE)),
        tags=fields.keywords(map(fields.decoded, values.get(KEYWORD, ()))),
    )


def _from_resources(block: bytes) -> bytes:
    at = block.find(b"8BIM\x04\x04")
    if at < 0:
        return b""
    at += 6 + (int.from_bytes(block[at + 6 : at + 7]) + 2) // 2 * 2  # past the name, padded to an even length
    return block[at + 4 : at + 4 + int.from_bytes(block[at : at + 4])]


def _datasets(block: bytes) -> dict[int, list[bytes]]:
    values: dict[int, list[bytes]] = defaultdict(list)
    at = 0
    while at + 5 <= len(block) and block[at] == _MARKER:
        record, number, size = block[at + 1], block[at + 2], int.from_bytes(block[at + 3 : at + 5])
        at += 5
        if size & 0x8000:  # the size of the real size
            at, size = at + (size & 0x7FFF), int.from_bytes(block[at : at + (size & 0x7FFF)])
        if record == _APPLICATION_RECORD and size:
            values[number].append(block[at : at + min(size, 4 * fields.MAX_TEXT)])
        at += size
    return values
