"""The one executor: threads on this machine, or the workers of a Dask cluster."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import TypeVar

from mapmaker import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

# An executor and how many tasks it runs at once; set by `mapmaker.cluster.connect`.
remote: ContextVar[tuple[Executor, int] | None] = ContextVar("remote", default=None)


def core_count() -> int:
    """The cores this process may use; `MAPMAKER_THREADS` overrides."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return int(os.environ.get("MAPMAKER_THREADS") or usable)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Run work that shares memory and releases the GIL, such as a `nogil` kernel, on all cores.

    Numba's own `parallel=True` can abort the process when two visitors' threads enter it at once.
    """
    items = list(items)
    if len(items) < 2 or core_count() == 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(core_count()) as pool:
        return list(pool.map(work, items))


def in_ranges(work: Callable[[int, int], Result], size: int, *, least: int = 20_000) -> list[Result]:
    """Call `work(start, stop)` on all cores for consecutive ranges of at least `least` that cover `size`."""
    parts = max(1, min(size // least, 8 * core_count()))
    return in_threads(lambda part: work(size * part // parts, size * (part + 1) // parts), range(parts))


@contextmanager
def meanwhile(work: Callable[[Item], object], items: Iterable[Item]) -> Iterator[None]:
    """Fill a cache on another thread, item by item, while the block runs. The block meets any error for itself."""
    pool = ThreadPoolExecutor(1)
    try:
        for item in items:
            pool.submit(work, item)
        yield
    finally:
        pool.shutdown(cancel_futures=True)


def run_tasks(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    task: str,
    *,
    at_once: int | None = None,
) -> Iterator[Result]:
    """Yield `work(item)` for each item, in order, with progress. Work that grows with files and pixels goes here.

    It runs on the connected cluster if there is one, so `work` and the items must be picklable.
    Only a few results wait in memory at a time.
    """
    with ExitStack() as stack:
        if cluster := remote.get():
            executor, width = cluster
        else:
            width = at_once or core_count()
            executor = stack.enter_context(ThreadPoolExecutor(width))
        yield from progress.track(in_order(executor, work, items, 2 * width), task, len(items))


def in_order(executor: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int) -> Iterator[Result]:
    """Like `executor.map`, but at most `ahead` items are started before their results are wanted."""
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(work, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
