"""A file's bytes, unpacked if it is compressed, and its text as blocks of UTF-8."""

import bz2
import codecs
import gzip
import lzma
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from mapmaker.errors import SourceError
from mapmaker.sources.tables import limits

BLOCK_BYTES = 4 << 20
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

    path: Path
    member: zipfile.ZipInfo | None = None

    @property
    def name(self) -> str:
        return self.member.filename if self.member else self.path.name

    @property
    def size(self) -> int:
        return self.member.file_size if self.member else self.path.stat().st_size

    def blocks(self, size: int | None = None) -> Iterator[Block]:
        with ExitStack() as stack:
            stored: Any
            if self.member:
                stored = stack.enter_context(stack.enter_context(zipfile.ZipFile(self.path)).open(self.member))
            else:
                stored = stack.enter_context(self.path.open("rb"))
            magic = stored.peek(8)
            unpack = next((unpack for start, unpack in UNPACKERS.items() if magic.startswith(start)), None)
            stream = stack.enter_context(unpack(stored)) if unpack else stored
            total, unpacked = self.size, 0
            packed = self.member.compress_size if self.member else total
            while data := stream.read(size or BLOCK_BYTES):
                unpacked += len(data)
                share = min(1, stored.tell() / max(total, 1))
                limits.check_expansion(int(packed * share), unpacked)
                yield Block(data, share)

    def text_blocks(self) -> Iterator[Block]:
        """UTF-8 without a byte-order mark. The encoding is read from the first block that is not plain ASCII."""
        decoder = None
        for data, end in self.blocks():
            if decoder is None and (not data.isascii() or b"\0" in data[:64]):
                decoder = codecs.getincrementaldecoder(_encoding(data))(errors="replace")
            yield Block(decoder.decode(data).removeprefix("\ufeff").encode() if decoder else data, end)

    def whole(self, blocks: Iterator[Block]) -> bytes:
        parts, size = [], 0
        for data, end in blocks:
            parts.append(data)
            size += len(data)
            if size / max(end, 1e-9) > limits.MAX_WHOLE_BYTES:
                raise SourceError("it is over 1 GiB and must be read at once, so save it as CSV, JSON Lines or Parquet")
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
    from charset_normalizer import from_bytes

    match = from_bytes(data[: after_last_line(data) or None] if len(data) == BLOCK_BYTES else data).best()
    return match.encoding if match else "utf-8"
