"""Refusing a job that cannot fit in memory before it starts, rather than being killed part-way."""

from pathlib import Path

from mapmaker.errors import DataError

SMALL_BYTES = 256 << 20
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def available_bytes() -> int:
    import psutil

    available = psutil.virtual_memory().available
    # In a container psutil reports the host's memory.
    limit = CONTAINER_LIMIT.read_text().strip() if CONTAINER_LIMIT.exists() else "max"
    return min(available, int(limit) - psutil.Process().memory_info().rss) if limit.isdigit() else available


def check_fits(job: str, needed_bytes: float) -> None:
    if needed_bytes > SMALL_BYTES and needed_bytes > (available := available_bytes()):
        raise DataError(
            f"{job} needs about {needed_bytes / 2**30:.1f} GiB of memory and only {available / 2**30:.1f} GiB is free; "
            "narrow it with --within, or use a larger machine."
        )
