"""What is too large to read. Each limit is refused in one sentence, before the memory is spent."""

import re

import numpy as np

from mapmaker import memory
from mapmaker.errors import SourceError
from mapmaker.sources.archives import EXPANSION_FLOOR_BYTES, MAX_EXPANSION

MAX_ROW_BYTES = 16 << 20
MAX_COLUMNS = 5_000
MAX_JSON_DEPTH = 64
MAX_WHOLE_BYTES = 1 << 30  # for what cannot be streamed: one JSON document, a workbook's XML
MAX_DOWNLOAD_BYTES = 4 << 30

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION_FLOOR_BYTES, MAX_EXPANSION * packed):
        raise SourceError(f"it unpacks to over {MAX_EXPANSION} times its size, so unpack it yourself if you trust it")


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise SourceError(f"it has more than {MAX_COLUMNS:,} columns")


def check_depth(json: bytes) -> None:
    if json.count(b"{") + json.count(b"[") <= MAX_JSON_DEPTH:
        return
    marks = np.frombuffer(re.sub(rb"\\.", b"", json).translate(None, _NOT_STRUCTURE), np.uint8)
    brackets = marks[(marks != ord('"')) & ~np.logical_xor.accumulate(marks == ord('"'))]
    steps = np.isin(brackets, list(b"[{")).astype(np.int8) * 2 - 1
    if np.cumsum(steps, dtype=np.int32).max(initial=0) > MAX_JSON_DEPTH:
        raise SourceError(f"it is nested more than {MAX_JSON_DEPTH} levels deep")


def check_whole(size: float) -> None:
    if size > MAX_WHOLE_BYTES:
        raise SourceError("it is over 1 GiB and must be read at once, so save it as CSV, JSON Lines or Parquet")


def check_memory(needed: float) -> None:
    memory.check_fits("Reading this table", needed)
