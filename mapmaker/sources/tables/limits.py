"""What is too large to read. Each limit is refused in one sentence, before the memory is spent."""

from mapmaker.errors import SourceError

MAX_ROW_BYTES = 16 << 20
MAX_COLUMNS = 5_000
MAX_JSON_DEPTH = 64
MAX_WHOLE_BYTES = 1 << 30  # for what cannot be streamed: one JSON document, a workbook's XML
MAX_DOWNLOAD_BYTES = 4 << 30
MAX_EXPANSION = 200  # real tables compress 3 to 20 times
FREE_EXPANSION_BYTES = 64 << 20


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed):
        raise SourceError(f"it unpacks to over {MAX_EXPANSION} times its size, so unpack it yourself if you trust it")


def check_width(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise SourceError(f"it has more than {MAX_COLUMNS:,} columns")


def check_memory(needed: float) -> None:
    if needed < 32 << 20:
        return
    import psutil

    if needed > (free := psutil.virtual_memory().available):
        raise SourceError(
            f"it needs about {needed / 2**30:,.1f} GiB of memory and {free / 2**30:,.1f} GiB is free, "
            "so read a part of it with --within or use a larger machine"
        )
