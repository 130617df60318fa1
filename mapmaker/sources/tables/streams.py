"""A file's bytes, unpacked if it is compressed, and its text as blocks of UTF-8."""

import bz2
import codecs
import gzip
import io
import lzma
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from mapmaker.errors import SourceError
from mapmaker.sources import archives
from mapmaker.sources.tables import limits

BLOCK_BYTES = 8 << 20
ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp932", "cp949", "gb18030"),
)
UNPACKERS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\0": lzma.open,
    b"\x28\xb5\x2f\xfd": lambda packed: pa.CompressedInputStream(packed, "zstd"),
}


class Block(NamedTuple):
    data: bytes
    end: float  # the share of the file that has been read after this block


class TableFile(NamedTuple):
    """A file on disk, or a member of a zip."""

    ref: str
    size: int

    @classmethod
    def at(cls, path: Path) -> "TableFile":
        return cls(str(path), path.stat().st_size)

    @property
    def folder(self) -> str:
        """What the table's images are relative to."""
        return str(Path(archives.split_ref(self.ref)[0]).parent)

    def blocks(self, size: int | None = None) -> Iterator[Block]:
        path, member = archives.split_ref(self.ref)
        packed = archives.open_zip(path).getinfo(member).compress_size if member else self.size
        with archives.opened(self.ref) as stored:
            magic = stored.read(8)
            stored.seek(0)
            unpack = next((unpack for start, unpack in UNPACKERS.items() if magic.startswith(start)), None)
            stream, unpacked = unpack(stored) if unpack else stored, 0
            while data := stream.read(size or BLOCK_BYTES):
                unpacked += len(data)
                share = min(1, stored.tell() / max(self.size, 1))
                limits.check_expansion(int(packed * share), unpacked)
                yield Block(data, share)

    def text_blocks(self) -> Iterator[Block]:
        """UTF-8 without a byte-order mark. The encoding is read from the first block that is not plain ASCII."""
        encoding, decoder = "", None
        for data, end in self.blocks():
            if not encoding and (not data.isascii() or b"\0" in data[:64]):
                encoding = _encoding(data)
                decoder = None if encoding.startswith("utf-8") else codecs.getincrementaldecoder(encoding)("replace")
            yield Block((decoder.decode(data).encode() if decoder else data).removeprefix(codecs.BOM_UTF8), end)

    def whole(self, blocks: Iterator[Block]) -> bytes:
        parts, size = [], 0
        for data, end in blocks:
            parts.append(data)
            size += len(data)
            limits.check_whole(size / max(end, 1e-9))
        return b"".join(parts)


def whole_lines(blocks: Iterator[Block], last_break: Callable[[bytes], int]) -> Iterator[Block]:
    """The same bytes, cut only where `last_break` says that a row ends."""
    rest = b""
    for data, end in blocks:
        data = rest + data
        cut = last_break(data)
        rest = data[cut:]
        if len(rest) > limits.MAX_ROW_BYTES:
            raise SourceError("a row is over 16 MiB long, or a quotation mark is never closed")
        if cut:
            yield Block(data[:cut], end)
    if rest.strip():
        yield Block(rest, 1)


def after_last_line(data: bytes, before: int | None = None) -> int:
    return data.rfind(b"\n", 0, before) + 1 or data.rfind(b"\r", 0, before) + 1


def _encoding(data: bytes) -> str:
    import chardet

    # Rows of plain ASCII say nothing about the encoding, and would drown the few that do.
    lines = (line for line in io.BytesIO(data) if not line.isascii())
    telling = data if b"\0" in data[:64] else b"".join(islice(lines, 200))
    return (chardet.detect(telling, include_encodings=ENCODINGS)["encoding"] or "utf-8").lower()
