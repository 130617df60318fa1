"""Progress and notices from library code, heard by whoever listens: the terminal, a page, or the log."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")


class Listener:
    """The default listener logs notices. A subclass may raise from `advance` to cancel the work."""

    def advance(self, task: str, done: int, total: int | None) -> None:
        """`done` of `total` steps of `task` are finished."""

    def notice(self, message: str) -> None:
        logging.getLogger("mapmaker").warning("%s", message)


_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def notice(message: str) -> None:
    (_listener.get() or Listener()).notice(message)


def advance(task: str, done: int, total: int | None) -> None:
    (_listener.get() or Listener()).advance(task, done, total)


def track(items: Iterable[Item], task: str, total: int | None = None) -> Iterator[Item]:
    """Yield the items, reporting each one as a finished step of `task`."""
    done = 0
    advance(task, done, total)
    for done, item in enumerate(items, 1):
        yield item
        advance(task, done, total)
    advance(task, done, done)
