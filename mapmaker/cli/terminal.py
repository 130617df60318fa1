"""Notices and progress bars on standard error."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from mapmaker import progress

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

PATIENCE_S = 0.7  # quicker work gets no bar
LOG_EVERY_S = 15  # when standard error is a file


def printable(text: str) -> str:
    """Without the control characters by which a title could drive the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


class _Terminal(progress.Listener):
    def __init__(self) -> None:
        self._bars: Progress | None = None
        self._tasks: dict[str, TaskID] = {}
        self._quiet_since = time.monotonic()

    def notice(self, message: str) -> None:
        if self._bars:
            self._bars.console.out(printable(message), highlight=False)
        else:
            click.echo(printable(message), err=True)

    def advance(self, task: str, done: int, total: int | None) -> None:
        waited_s = time.monotonic() - self._quiet_since
        if not sys.stderr.isatty():
            if waited_s > LOG_EVERY_S:
                self._quiet_since = time.monotonic()
                self.notice(f"{task}: {done:,}" + (f" of {total:,}" if total else ""))
        elif done == total:
            self._finish(task)
        elif waited_s > PATIENCE_S:
            bars = self._bars or self._start()
            if task not in self._tasks:
                self._tasks[task] = bars.add_task(printable(task))
            bars.update(self._tasks[task], completed=done, total=total)

    def _start(self) -> "Progress":
        from rich import console
        from rich import progress as bars

        columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.MofNCompleteColumn()
        screen = console.Console(stderr=True)
        self._bars = bars.Progress(
            *columns, bars.TimeRemainingColumn(), console=screen, transient=True, redirect_stdout=False
        )
        self._bars.start()
        return self._bars

    def _finish(self, task: str) -> None:
        if self._bars and task in self._tasks:
            self._bars.remove_task(self._tasks.pop(task))
            if not self._tasks:
                self.close()

    def close(self) -> None:
        if self._bars:
            self._bars.stop()
        self._bars = None


@contextmanager
def terminal_progress() -> Iterator[None]:
    terminal = _Terminal()
    try:
        with progress.listening(terminal):
            yield
    finally:
        terminal.close()
