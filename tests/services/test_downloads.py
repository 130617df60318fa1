import gzip
import hashlib
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from mapmaker.errors import NetworkError, OptionError
from mapmaker.store import contact, downloads, web
from support.services import serving

PUBLIC = "93.184.216.34"  # only ever the answer of a mocked resolver


class Site:
    def __init__(self):
        self.paths, self.answers = [], []

    def respond(self, path, parameters, headers):
        self.paths.append(path)
        return self.answers.pop(0) if self.answers else (200, {}, b"content")

    def get(self, path="/a.csv", **options):
        return downloads.get(self.url + path, **{"max_bytes": 1000, "allow_private": True} | options)


@pytest.fixture
def site():
    site = Site()
    with serving(site.respond) as site.url:
        yield site


def resolve_to(monkeypatch, addresses):
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: [(0, 0, 0, "", (addresses[host], 0))])


def mock_transport(monkeypatch, respond):
    monkeypatch.setattr(web, "_client", lambda _: httpx.Client(transport=httpx.MockTransport(respond)))


def test_a_file_is_downloaded_once_and_is_there_offline(site, monkeypatch):
    path = site.get("/a.csv.gz?v=1")
    assert (path.read_bytes(), path.name[-8:]) == (b"content", "a.csv.gz")
    assert site.get("/a.csv.gz?v=1") == path and len(site.paths) == 1
    site.get("/a.csv.gz?v=1", max_age_s=0)
    monkeypatch.setenv("MAPMAKER_OFFLINE", "1")
    assert site.get("/a.csv.gz?v=1", max_age_s=0) == path
    with pytest.raises(NetworkError, match="offline"):
        site.get("/b.csv")
    assert len(site.paths) == 2


def test_redirects_and_throttling(site):
    site.answers = [(429, {"Retry-After": "0.2"}, b""), (302, {"Location": "/b.csv"}, b"")]
    start = time.monotonic()
    assert site.get(sha256=hashlib.sha256(b"content").hexdigest()).read_bytes() == b"content"
    assert site.paths == ["/a.csv", "/a.csv", "/b.csv"] and time.monotonic() - start >= 0.2


@pytest.mark.parametrize(
    ("answers", "options", "message"),
    [
        ([(404, {}, b"")], {}, "404 Not Found"),
        ([(200, {}, bytes(2000))], {}, "larger than"),
        ([(200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(100_000)))], {}, "larger than"),
        ([(200, {"Content-Length": 500, "Connection": "close"}, b"cut")] * web.ATTEMPTS, {}, "keeps breaking"),
        ([(302, {"Location": "/a.csv"}, b"")] * 6, {}, "redirected"),
        ([(429, {"Retry-After": "86400"}, b"")], {}, "429"),
        ([], {"sha256": "0" * 64}, "checksum"),
    ],
)
def test_a_failure_is_one_sentence_and_is_not_cached(site, tmp_path, answers, options, message):
    site.answers = list(answers)
    with pytest.raises(NetworkError, match=message):
        site.get(**options)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_trickle_is_given_up(site, monkeypatch):
    site.get("/warm")
    monkeypatch.setattr(web, "TIMEOUT_S", -1)
    with pytest.raises(NetworkError, match="too slowly"):
        site.get()


def test_at_most_two_downloads_from_a_host_at_once():
    busy, most = set(), []

    def respond(*_):
        busy.add(threading.get_ident())
        time.sleep(0.03)
        most.append(len(busy))
        busy.remove(threading.get_ident())
        return 200, {}, b""

    with serving(respond) as url, ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: downloads.get(f"{url}/{n}", max_bytes=1, allow_private=True), range(8)))
    assert max(most) <= 2 and len(most) == 8


@pytest.mark.parametrize("url", ["file:///a.jpg", "ftp://photos.test/a.jpg", "/a.jpg", "http://", "http://a\0b/"])
def test_only_http_and_https(url):
    with pytest.raises(NetworkError, match="not an http"):
        downloads.get(url, max_bytes=1)


def test_loopback_is_refused_by_default_even_when_cached(site):
    site.get()
    with pytest.raises(NetworkError, match="private address"):
        site.get(allow_private=None)
    assert len(site.paths) == 1


@pytest.mark.parametrize(
    "address", ["10.1.2.3", "192.168.0.9", "100.64.0.1", "fe80::1", "::ffff:10.1.2.3", "64:ff9b::a01:203"]
)
def test_a_redirect_to_a_private_address_is_refused(monkeypatch, address):
    asked = []
    resolve_to(monkeypatch, {"photos.test": PUBLIC, "inner.test": address})
    redirect = httpx.Response(302, headers={"Location": "http://inner.test/"})
    mock_transport(monkeypatch, lambda request: (asked.append(request.url.host), redirect)[1])
    with pytest.raises(NetworkError, match="private address"):
        downloads.get("http://photos.test/a.jpg", max_bytes=1000)
    assert asked == ["photos.test"]


def test_a_name_that_changes_its_answer_is_caught_at_the_socket(site, monkeypatch):
    real = socket.getaddrinfo

    def resolve(host, port, *rest, **options):
        """Public when it is checked, which is without a port; this test's own server when it is connected to."""
        return real("127.0.0.1", port, *rest, **options) if port else [(0, 0, 0, "", (PUBLIC, 0))]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(web, "_client", lambda _: httpx.Client(trust_env=False))
    with pytest.raises(NetworkError, match="private address"):
        downloads.get(site.url.replace("127.0.0.1", "photos.test"), max_bytes=1000)
    assert site.paths == []


def test_the_contact_is_remembered_and_cannot_break_the_header(monkeypatch):
    assert contact.known_contact() is None
    contact.remember_contact("")
    assert contact.known_contact() == "" and "(" not in web.user_agent()
    with pytest.raises(OptionError):
        contact.remember_contact("ana@example.org\r\nX: y")
    contact.remember_contact(" jörg@example.org ")
    assert "(j%C3%B6rg@example.org)" in web.user_agent()
