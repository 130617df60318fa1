"""Running `workers.run_tasks` on a Dask cluster instead of on this machine."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

from mapmaker import __version__, settings, workers
from mapmaker.errors import NetworkError, OptionError

CONNECT_SECONDS = 10
WORKERS_SECONDS = 60


@contextmanager
def connect(address: str) -> Iterator[None]:
    """Within the block, reading files, image features and ranking run on the scheduler's workers."""
    try:
        from distributed import Client
    except ImportError:
        raise OptionError("A cluster needs Dask: install Mapmaker with its `dask` extra.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NetworkError(f"No Dask scheduler answers at {address}.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKERS_SECONDS)
        except TimeoutError:
            raise NetworkError(f"The Dask scheduler at {address} has no workers.") from None
        token = workers.remote.set((_Cluster(client.get_executor(pure=False)), sum(client.nthreads().values())))
        try:
            yield
        finally:
            workers.remote.reset(token)


class _Cluster(Executor):
    """Sends this process's settings with each task, so that workers use the same caches and obey `--offline`."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, work: Callable[..., Any], /, *args: Any, **_: Any) -> Future:
        flags = {name: os.environ.get(name, "") for name in ("MAPMAKER_OFFLINE", "MAPMAKER_ALLOW_PRIVATE")}
        environment = flags | {"MAPMAKER_HOME": str(settings.home().resolve())}
        return self._executor.submit(_Task(work, args, environment, __version__))


class _Task:
    """Opaque to Dask, which would otherwise look into lists and tuples for tasks of its own."""

    def __init__(self, work: Callable[..., Any], args: tuple, environment: dict[str, str], version: str) -> None:
        self._work, self._args, self._environment, self._version = work, args, environment, version

    def __call__(self) -> Any:
        if self._version != __version__:
            raise OptionError(
                f"A worker has Mapmaker {__version__} and this machine {self._version}; install the same."
            )
        os.environ.update(self._environment)
        return self._work(*self._args)
