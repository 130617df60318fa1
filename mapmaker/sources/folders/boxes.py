"""Metadata in files made of ISO boxes: HEIC, AVIF and Canon's CR3."""

import struct
from collections.abc import Iterator
from io import BytesIO

from mapmaker.sources.folders import exif
from mapmaker.sources.folders.exif import Reader, Tiff
from mapmaker.sources.folders.fields import Fields
from mapmaker.sources.folders.xmp import read_xmp

MAX_BOXES, MAX_EXTENTS, MAX_EXTENT_BYTES = 20_000, 16, 1 << 20

_IMAGE_BRANDS = {b"mif1", b"mif2", b"msf1", b"heic", b"heix", b"heim", b"heis", b"hevc", b"avif", b"avis", b"crx "}
_CANON = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48")
_XMP = bytes.fromhex("be7acfcb97a942e89c71999491e3afac")


def is_image(read: Reader) -> bool:
    """Videos are made of the same boxes."""
    brands = read(8, min(int.from_bytes(read(0, 4)) - 8, 256))
    return any(brands[at : at + 4] in _IMAGE_BRANDS for at in range(0, len(brands), 4))


def read_boxes(read: Reader, size: int) -> Iterator[tuple[str, Fields]]:
    for kind, start, end in _boxes(read, 0, size):
        if kind == b"meta":
            yield from _items(read, start + 4, end)
            return
        if kind == b"moov":
            for inner, first, last in _boxes(read, start, end):
                if inner == b"uuid" and read(first, 16) == _CANON:
                    yield from _canon(read, first + 16, last)
        elif kind == b"uuid" and read(start, 16) == _XMP:
            yield "xmp", read_xmp(read(start + 16, end - start - 16))


def _boxes(read: Reader, at: int, end: int) -> Iterator[tuple[bytes, int, int]]:
    """Each box's type, and where its content starts and ends."""
    for _ in range(MAX_BOXES):
        if at + 8 > end:
            return
        size, kind = struct.unpack(">I4s", read(at, 8))
        header = 16 if size == 1 else 8
        size = int.from_bytes(read(at + 8, 8)) if size == 1 else size or end - at
        if size < header:
            return
        yield kind, at + header, min(at + size, end)
        at += size


def _canon(read: Reader, start: int, end: int) -> Iterator[tuple[str, Fields]]:
    """CR3 keeps each EXIF directory as a TIFF structure of its own."""
    for kind, first, last in _boxes(read, start, end):
        if kind in (b"CMT1", b"CMT2", b"CMT4"):
            tiff = Tiff.of_block(read(first, last - first))
            yield "exif", exif.gps_fields(tiff, tiff.first) if kind == b"CMT4" else exif.main_fields(tiff)


def _items(read: Reader, start: int, end: int) -> Iterator[tuple[str, Fields]]:
    children = {kind: (first, last - first) for kind, first, last in _boxes(read, start, end)}
    if b"iinf" not in children or b"iloc" not in children:
        return
    wanted = dict(_metadata_items(read(*children[b"iinf"])))
    inline_start = children.get(b"idat", (0, 0))[0]
    for item, extents in _locations(read(*children[b"iloc"]), inline_start):
        if (standard := wanted.pop(item, None)) is None:
            continue
        data = b"".join(read(offset, min(size, MAX_EXTENT_BYTES)) for offset, size in extents)
        if standard == "xmp":
            yield standard, read_xmp(data)
        # The item should open with the offset of the TIFF header, but some phones get that wrong.
        elif starts := [at for at in (data.find(b"II*\0"), data.find(b"MM\0*")) if at >= 0]:
            yield standard, exif.read_exif(Tiff.of_block(data[min(starts) :]))


def _metadata_items(table: bytes) -> Iterator[tuple[int, str]]:
    entries = _boxes(lambda at, size: table[at : at + size], 6 if table[:1] == b"\0" else 8, len(table))
    for _, first, last in entries:
        id_end = first + (8 if table[first : first + 1] == b"\3" else 6)
        item, kind = int.from_bytes(table[first + 4 : id_end]), table[id_end + 2 : id_end + 6]
        if kind == b"Exif":
            yield item, "exif"
        elif kind == b"mime" and b"application/rdf+xml" in table[id_end:last]:
            yield item, "xmp"


def _locations(table: bytes, inline_start: int) -> Iterator[tuple[int, list[tuple[int, int]]]]:
    """Each item's extents, as (offset in the file, size)."""
    stream = BytesIO(table)

    def take(size: int) -> int:
        return int.from_bytes(stream.read(size))

    version = take(4) >> 24
    (offset_size, length_size), (base_size, index_size) = divmod(take(1), 16), divmod(take(1), 16)
    id_size = 2 if version < 2 else 4
    for _ in range(min(take(id_size), MAX_BOXES)):
        item = take(id_size)
        inline = version > 0 and take(2) & 15 == 1
        take(2)  # the data reference
        base, count = take(base_size) + (inline_start if inline else 0), take(2)
        if count > MAX_EXTENTS:
            return
        extents = [(take(index_size if version else 0), take(offset_size), take(length_size)) for _ in range(count)]
        yield item, [(base + offset, length) for _, offset, length in extents]
