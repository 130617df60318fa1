"""What is too large to read. Each limit is refused in one sentence, before the memory is spent."""

from mapmaker import memory
from mapmaker.errors import SourceError
from mapmaker.sources.archives import EXPANSION_FLOOR_BYTES, MAX_EXPANSION

MAX_ROW_BYTES = 16 << 20
MAX_COLUMNS = 5_000
MAX_JSON_DEPTH = 64
MAX_WHOLE_BYTES = 1 << 30  # for what cannot be streamed: one JSON document, a workbook's XML
MAX_DOWNLOAD_BYTES = 4 << 30


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(EXPANSION_FLOOR_BYTES, MAX_EXPANSION * packed):
        raise SourceError(f"it unpacks to over {MAX_EXPANSION} times its size, so unpack it yourself if you trust it")


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise SourceError(f"it has more than {MAX_COLUMNS:,} columns")


def check_whole(size: float) -> None:
    if size > MAX_WHOLE_BYTES:
        raise SourceError("it is over 1 GiB and must be read at once, so save it as CSV, JSON Lines or Parquet")


def check_memory(needed: float) -> None:
    memory.check_fits("Reading this table", needed)
