"""Polite HTTP: who is asking, where it may go, how much it may take, and when to try again."""

import ipaddress
import re
import socket
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, TypeVar
from urllib.parse import quote

import httpx

from mapmaker import settings
from mapmaker.errors import NetworkError
from mapmaker.store.contact import known_contact

Result = TypeVar("Result")

TIMEOUT_S = 30.0
SLOWEST_BYTES_PER_S = 10_000  # after the first TIMEOUT_S
MAX_REDIRECTS = 5
ATTEMPTS = 5
FIRST_PAUSE_S, LONGEST_PAUSE_S = 1.0, 300.0

_NAT64 = ipaddress.ip_network("64:ff9b::/96")


class Busy(NetworkError):
    """A failure that passes, with the wait that the server asked for, if it did."""

    def __init__(self, message: str, wait_s: float | None = None) -> None:
        super().__init__(message)
        self.wait_s = wait_s


def user_agent() -> str:
    contact = known_contact()
    operator = f" ({quote(contact, safe='@:/+ ;=?#%')})" if contact else ""
    return f"Mapmaker/0.1{operator} httpx/{httpx.__version__}"


def patiently(work: Callable[[], Result], wait: Callable[[float], None] = time.sleep) -> Result:
    """Call `work` until it stops raising `Busy`, for at most `ATTEMPTS` tries."""
    for attempt in range(ATTEMPTS - 1):
        try:
            return work()
        except Busy as busy:
            pause_s = FIRST_PAUSE_S * 2**attempt if busy.wait_s is None else busy.wait_s
            if pause_s > LONGEST_PAUSE_S:
                raise
            wait(pause_s)
    return work()


def retry_after_s(response: httpx.Response) -> float | None:
    """The header holds seconds or a date."""
    value = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    return None


def host_of(url: str) -> str:
    """The host of an http(s) URL; anything else is refused."""
    with suppress(httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL(url)
        if parsed.scheme in ("http", "https") and parsed.host:
            return parsed.host
    raise NetworkError(f"{url[:200]} is not an http or https address.")


@contextmanager
def respond(url: str, *, allow_private: bool, form: Mapping[str, str] | None = None) -> Iterator[httpx.Response]:
    """One successful response, not yet read. A `form` is posted, which keeps it out of every log of URLs."""
    host = host_of(url)
    if settings.offline():
        raise NetworkError(f"Mapmaker is offline, so it did not ask {host}.")
    client = _client(allow_private)
    try:
        request = client.build_request("POST" if form else "GET", url, data=form, headers={"User-Agent": user_agent()})
        for _ in range(MAX_REDIRECTS + 1):
            if not allow_private:
                _guard(request)
            with closing(client.send(request, stream=True)) as response:
                if response.next_request is None or form:  # a form may hold a key, which goes to no other address
                    _check_status(response)
                    yield response
                    return
                request = response.next_request
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
        raise NetworkError(f"Could not reach {host}: check the network connection.") from error
    except (httpx.TimeoutException, httpx.NetworkError, httpx.RemoteProtocolError) as error:
        raise Busy(f"The connection to {host} keeps breaking: try again later.") from error
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise NetworkError(f"{host} sent an answer that cannot be used.") from error
    raise NetworkError(f"{host} redirected more than {MAX_REDIRECTS} times.")


def body(response: httpx.Response, max_bytes: int) -> Iterator[bytes]:
    """The decoded body in pieces, refused as soon as it is too large or too slow."""
    host, declared = response.url.host, response.headers.get("Content-Length", "")
    too_large = NetworkError(f"The file from {host} is larger than the limit of {max_bytes / 2**20:,.4g} MiB.")
    # Compression upon compression could expand one piece to gigabytes before it is counted.
    if (declared.isdecimal() and int(declared) > max_bytes) or "," in response.headers.get("Content-Encoding", ""):
        raise too_large
    size, start = 0, time.monotonic()
    for piece in response.iter_bytes():
        size += len(piece)
        if size > max_bytes:
            raise too_large
        if time.monotonic() - start > TIMEOUT_S + size / SLOWEST_BYTES_PER_S:
            raise NetworkError(f"{host} is sending too slowly: try again later.")
        yield piece


@cache
def _client(allow_private: bool) -> httpx.Client:
    """One pool for each policy, so that a guarded request never reuses an unchecked connection."""
    return httpx.Client(timeout=TIMEOUT_S, headers={"Accept-Encoding": "gzip"})


def _check_status(response: httpx.Response) -> None:
    answer = (
        f"{response.url.host} answered {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}"
    )
    if response.status_code in (408, 429, 500, 502, 503, 504):
        raise Busy(f"{answer}: try again later.", retry_after_s(response))
    if not response.is_success:
        raise NetworkError(f"{answer}.")


def _guard(request: httpx.Request) -> None:
    """Refuse a private host by its name now, and again by the socket, since a name can change its answer."""
    host_of(str(request.url))
    host = request.url.raw_host.decode()
    with suppress(socket.gaierror):  # behind a proxy, only the proxy may know the name
        for *_, address in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM):
            _require_public(host, str(address[0]))
    direct = False

    def check_socket(event: str, details: dict[str, Any]) -> None:
        nonlocal direct
        if event.endswith("connect_tcp.started"):
            direct = details["host"] == host
        elif event.endswith("connect_tcp.complete") and direct:
            try:
                _require_public(host, details["return_value"].get_extra_info("server_addr")[0])
            except NetworkError:
                details["return_value"].close()
                raise

    request.extensions = {**request.extensions, "trace": check_socket}


def _require_public(host: str, address: str) -> None:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    if not ip.is_global or ip.is_multicast:
        raise NetworkError(f"{host} is a private address, which data may not point to unless MAPMAKER_ALLOW_PRIVATE=1.")
