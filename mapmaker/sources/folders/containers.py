"""Find the metadata in an image file, by its content rather than its name, stepping over the pixels."""

import re
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import IO

from mapmaker.sources.folders import boxes, exif, fields
from mapmaker.sources.folders.exif import Reader, Tiff
from mapmaker.sources.folders.fields import Fields
from mapmaker.sources.folders.iptc import read_iptc
from mapmaker.sources.folders.xmp import read_xmp

HEAD_BYTES = 64 << 10  # one read, which holds all the metadata of most photos
MAX_BLOCK_BYTES = 16 << 20
MAX_BLOCKS, MAX_METADATA_BLOCKS = 200_000, 16
EXIF_SEARCH_BYTES = 1 << 20

Blocks = Iterator[tuple[str, Fields]]  # by standard: "exif", "iptc" or "xmp"

_XMP_HEADER = b"http://ns.adobe.com/xap/1.0/\0"
_TIFF_HEADERS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+", b"IIRO", b"IIRS", b"MMOR", b"IIU\0")  # Olympus, Panasonic


def read_image(file: IO[bytes], size: int, *, raw: bool = False) -> Fields | None:
    """Everything that can be read, or None if this is not an image. `raw` accepts a container that is unknown."""
    head = file.read(HEAD_BYTES)

    def read(offset: int, count: int) -> bytes:
        if 0 < count <= len(head) - offset:
            return head[offset : offset + count]
        if offset >= size or count <= 0:
            return b""
        file.seek(offset)
        return file.read(min(count, size - offset, MAX_BLOCK_BYTES))

    blocks = _blocks(read, size, raw)
    if blocks is None:
        return None
    found: dict[str, Fields] = {"exif": {}, "iptc": {}, "xmp": {}}
    with suppress(struct.error, zlib.error, ValueError):  # keep what came before a fault
        for standard, block in islice(blocks, MAX_METADATA_BLOCKS):
            found[standard] = block | found[standard]
    if not found["iptc"] and not found["xmp"]:
        return found["exif"]
    # Editors keep words in XMP; the camera's own position and time are the more exact.
    measured: Fields = {key: found["exif"][key] for key in ("position", "taken") if key in found["exif"]}
    return fields.layered(*found.values(), measured)


def _blocks(read: Reader, size: int, raw: bool) -> Blocks | None:
    head = read(0, 16)
    if head[:3] == b"\xff\xd8\xff":
        return _jpeg(read, 0)
    if head[:8] == b"\x89PNG\r\n\x1a\n":
        return _png(read)
    if head[:4] == b"RIFF" and head[8:12] == b"WEBP":
        return _webp(read)
    if head[:4] in _TIFF_HEADERS:
        return _tiff(Tiff(read))
    if head[4:8] == b"ftyp":
        return boxes.read_boxes(read, size) if boxes.is_image(read) else None
    if head[:8] == b"FUJIFILM":
        return _jpeg(read, int.from_bytes(read(84, 4)))
    if raw:
        return _searched(read(0, EXIF_SEARCH_BYTES))
    return iter(()) if head[:4] == b"GIF8" or head[:2] == b"BM" else None


def _jpeg(read: Reader, start: int) -> Blocks:
    at, resources = start + 2, b""
    for _ in range(MAX_BLOCKS):
        head = read(at, 4)
        if len(head) < 4 or head[:2] in (b"\xff\xda", b"\xff\xd9"):  # the pixels start, or the file ends
            break
        if head[0] != 0xFF or head[1] in (0, 0xFF):  # padding or rubbish between segments
            at += 1
            continue
        marker, size = head[1], int.from_bytes(head[2:])
        if marker == 0xE1:
            segment = read(at + 4, size - 2)
            if segment.startswith(b"Exif\0"):
                yield "exif", exif.read_exif(Tiff.of_block(segment[6:]))
            elif segment.startswith(_XMP_HEADER):
                yield "xmp", read_xmp(segment[len(_XMP_HEADER) :])
        elif marker == 0xED and len(resources) < MAX_BLOCK_BYTES:
            resources += read(at + 4, size - 2).removeprefix(b"Photoshop 3.0\0")
        at += 2 + size
    if resources:
        yield "iptc", read_iptc(resources)


def _tiff(tiff: Tiff) -> Blocks:
    yield "exif", exif.read_exif(tiff)
    if packet := tiff.raw(tiff.first, exif.XMP):
        yield "xmp", read_xmp(packet)
    if records := tiff.raw(tiff.first, exif.IPTC) or tiff.raw(tiff.first, exif.PHOTOSHOP):
        yield "iptc", read_iptc(records)
    if preview := tiff.raw(tiff.first, exif.RAW_PREVIEW):  # Panasonic keeps the full EXIF in its preview
        yield from _jpeg(lambda offset, size: preview[offset : offset + size], 0)


def _png(read: Reader) -> Blocks:
    at = 8
    for _ in range(MAX_BLOCKS):
        size, kind = struct.unpack(">I4s", read(at, 8))
        if kind == b"IEND":
            break
        if kind == b"eXIf":
            yield "exif", exif.read_exif(Tiff.of_block(read(at + 8, size)))
        elif kind in (b"iTXt", b"tEXt", b"zTXt"):
            yield from _png_text(kind, read(at + 8, size))
        at += 12 + size


def _png_text(kind: bytes, chunk: bytes) -> Blocks:
    keyword, _, text = chunk.partition(b"\0")
    if not keyword.startswith((b"XML:com.adobe.xmp", b"Raw profile type")):
        return
    compressed = kind == b"zTXt" or (kind == b"iTXt" and text[:1] == b"\1")
    text = text[2:].split(b"\0", 2)[-1] if kind == b"iTXt" else text[compressed:]
    if compressed:
        text = zlib.decompressobj().decompress(text, MAX_BLOCK_BYTES)
    profile = keyword.split()[-1].lower()
    if keyword.startswith(b"Raw"):  # ImageMagick and GIMP: a name, a length, then lines of hexadecimal
        text = bytes.fromhex(text.split(None, 2)[-1].decode("ascii"))
    if profile in (b"exif", b"app1"):
        yield "exif", exif.read_exif(Tiff.of_block(text))
    elif profile in (b"iptc", b"8bim"):
        yield "iptc", read_iptc(text)
    elif profile.endswith(b"xmp"):
        yield "xmp", read_xmp(text)


def _webp(read: Reader) -> Blocks:
    at = 12
    for _ in range(MAX_BLOCKS):
        kind, size = struct.unpack("<4sI", read(at, 8))
        if kind == b"EXIF":
            yield "exif", exif.read_exif(Tiff.of_block(read(at + 8, size)))
        elif kind == b"XMP ":
            yield "xmp", read_xmp(read(at + 8, size))
        at += 8 + size + size % 2


def _searched(head: bytes) -> Blocks:
    """RAW containers of their own design, such as Minolta's and Sigma's, embed ordinary EXIF near the start."""
    if match := re.search(rb"(?:Exif\0\0|\0TTW....)(II\*\0|MM\0\*)", head, re.DOTALL):
        yield "exif", exif.read_exif(Tiff.of_block(head[match.start(1) :]))
