"""One fetch's conversation with a service: paced, retried, journalled and counted against the budget."""

import json
import math
import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import httpx

from mapmaker import progress
from mapmaker.errors import NetworkError
from mapmaker.sources.areas import Area
from mapmaker.sources.services import SERVICES
from mapmaker.sources.services.journal import Journal
from mapmaker.store import web
from mapmaker.store.contact import known_contact

MAX_ANSWER_BYTES = 32 << 20
MARGIN = 1.02  # requests do not arrive as evenly as they are sent
HEARTBEAT_S = 0.2  # how often a wait reports progress, which is how it can be cancelled

Answer = dict[str, Any]

_turns: dict[str, float] = {}  # endpoint -> when it was last given a request, by any fetch in this process
_turns_lock = threading.Lock()


class Refused(NetworkError):
    """The service understood the request and will not answer it, now or later."""


def requests_per_minute(name: str) -> float:
    """The service's limit. Only another server, such as a mirror, may be asked faster."""
    service = SERVICES[name]
    if _endpoint(name) != service.endpoint and (rate := os.environ.get("MAPMAKER_REQUESTS_PER_MINUTE", "")).isdecimal():
        return max(1, int(rate))
    return service.requests_per_minute if known_contact() else service.anonymous_per_minute


class Client:
    """`check` raises for an error that arrives inside a successful response. A `secret` is posted, and never kept."""

    def __init__(
        self,
        name: str,
        area: Area,
        budget: int | None,
        check: Callable[[Answer, float | None], None],
        secret: Mapping[str, str] | None = None,
    ) -> None:
        self.title, self.endpoint = SERVICES[name].title, _endpoint(name)
        self.journal = Journal(self.endpoint, area.box, area.disc)
        self.budget = budget or math.inf
        self.spent = 0  # answers from the journal count too, so that a resumed fetch takes the same decisions
        self._check, self._secret = check, secret
        self._interval_s = MARGIN * 60 / requests_per_minute(name)
        self._task, self._expected = f"Fetching {area.name} from {self.title} (requests)", budget

    @property
    def left(self) -> float:
        return self.budget - self.spent

    def expect(self, more: int) -> None:
        """Tell the progress bar how many requests remain."""
        self._expected = self.spent + int(min(more, self.left))

    def ask(self, parameters: Mapping[str, object], *, draw: int = 0) -> Answer:
        """`draw` tells apart the repeats of a request whose answer is random."""
        self._report()
        texts = {name: str(value) for name, value in parameters.items()}
        try:
            return self.journal.answer([texts, draw], lambda: web.patiently(lambda: self._request(texts), self._wait))
        finally:
            self.spent += 1

    @contextmanager
    def fetching(self) -> Iterator[None]:
        try:
            yield
        except web.Busy as error:
            raise NetworkError(
                f"{str(error).removesuffix('.')}; the fetch will go on from where it stopped."
            ) from error
        except (KeyError, IndexError, TypeError, AttributeError) as error:
            self.journal.discard()
            raise NetworkError(f"{self.title} answered in a form that Mapmaker does not know.") from error
        self.journal.finish()
        progress.advance(self._task, self.spent, self.spent)

    def _request(self, parameters: dict[str, str]) -> Answer:
        self._wait_for_turn()
        url = self.endpoint if self._secret else str(httpx.URL(self.endpoint, params=parameters))
        # The endpoint is the user's own setting, so it may be a private address.
        with web.respond(url, allow_private=True, form=self._secret and {**parameters, **self._secret}) as response:
            data, wait_s = b"".join(web.body(response, MAX_ANSWER_BYTES)), web.retry_after_s(response)
        for value in (self._secret or {}).values():
            data = data.replace(value.encode(), b"(key)")
        try:
            answer = json.loads(data)
        except (ValueError, RecursionError) as error:
            raise web.Busy(f"{self.title} did not answer in JSON: try again later.") from error
        self._check(answer, wait_s)
        return answer

    def _wait_for_turn(self) -> None:
        with _turns_lock:
            turn = _turns[self.endpoint] = max(
                time.monotonic(), _turns.get(self.endpoint, -math.inf) + self._interval_s
            )
        self._wait(turn - time.monotonic())

    def _wait(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (remaining := until - time.monotonic()) > 0:
            self._report()
            time.sleep(min(remaining, HEARTBEAT_S))

    def _report(self) -> None:
        progress.advance(self._task, self.spent, self._expected and max(self._expected, self.spent + 1))


def _endpoint(name: str) -> str:
    return os.environ.get(f"MAPMAKER_{name.upper()}_URL") or SERVICES[name].endpoint
