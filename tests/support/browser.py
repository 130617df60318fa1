"""The app in a real browser. Every request that is not to loopback is aborted and recorded.

    with serve("photos.csv") as server, visit(server.url + "/city") as page:
        expect(page.get_by_text("Venice")).to_be_visible()

`sample_server()` is one server on the sample for the whole run; do not rename or hide its places.
"""

import atexit
import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import TimeoutError as BrowserTimeout
from playwright.sync_api import expect, sync_playwright

DESKTOP, PHONE = (1440, 900), (390, 844)
PATIENCE_S = 120
MAPMAKER = str(Path(sys.executable).with_name("mapmaker"))
NOT_LOOPBACK = re.compile(r"^(?!(?:http|ws)://(?:127\.0\.0\.1|localhost)[:/]|data:|blob:|file:)")

expect.set_options(timeout=PATIENCE_S * 1000)
_until_exit = ExitStack()
atexit.register(_until_exit.close)


class Server(NamedTuple):
    url: str
    pid: int
    log: Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, port, *, env=None, cwd=None):
    """Run a command that serves on `port`, in a scratch folder unless `cwd` is given."""
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "server.log")).open("w") as output:
        child = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=output, cwd=cwd or folder, env=os.environ | (env or {})
        )
        try:
            _wait_for_port(port, child, log)
            yield Server(f"http://127.0.0.1:{port}", child.pid, log)
        finally:
            child.kill()
            child.wait()
            print(log.read_text(), end="", file=sys.stderr)  # pytest shows it with a failure


def serve(*arguments, offline=True, env=None):
    """`mapmaker open ARGUMENTS` on a free port. Give absolute paths."""
    port = free_port()
    options = ["--port", port, "--no-browser", *(["--offline"] if offline else [])]
    return running([MAPMAKER, "open", *arguments, *options], port, env=env)


@cache
def sample_server():
    return _until_exit.enter_context(serve())


def _wait_for_port(port, child, log):
    deadline = time.monotonic() + PATIENCE_S
    while child.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
            return
        time.sleep(0.05)
    raise AssertionError(f"The server did not start:\n{log.read_text()}")


@contextmanager
def chromium():
    """The Chromium in MAPMAKER_CHROMIUM, on PATH, or installed by Playwright. Skips the test without one."""
    with sync_playwright() as playwright:
        names = (os.environ.get("MAPMAKER_CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
        found = (shutil.which(name) for name in (*names, playwright.chromium.executable_path) if name)
        if not (path := next(filter(None, found), None)):
            stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
            stop("No Chromium: run `playwright install chromium`, or set MAPMAKER_CHROMIUM.")
        # No name resolves, so that not even the browser's own background requests leave this machine.
        rules = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        browser = playwright.chromium.launch(executable_path=path, args=[rules])
        try:
            yield browser
        finally:
            browser.close()


def new_page(browser, *, size=DESKTOP, dark=False, **context):
    """A new visitor. `page.outside` lists the aborted requests, and `page.errors` the script errors."""
    viewport = dict(zip(("width", "height"), size, strict=True))
    page = browser.new_context(viewport=viewport, color_scheme="dark" if dark else "light", **context).new_page()
    page.set_default_timeout(PATIENCE_S * 1000)
    page.outside, page.errors = [], []
    page.context.route(NOT_LOOPBACK, lambda route: (page.outside.append(route.request.url), route.abort()))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    return page


@contextmanager
def visit(url, **options):
    """A page at `url` (of the app, or a file) in a browser of its own. See `new_page` for the options."""
    with chromium() as browser:
        page = new_page(browser, **options)
        page.goto(url)
        if url.startswith("http"):
            settle(page)
        yield page


def settle(page):
    """Wait until the app has run its script and stayed idle for a moment. Fails if it shows a traceback."""
    page.locator(".st-key-page, .stException").first.wait_for(state="attached")
    idle = page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]')
    while True:
        idle.wait_for()
        page.wait_for_timeout(300)
        if idle.count():
            break
    assert not page.get_by_test_id("stException").all_inner_texts()


def choose(page, label, option):
    """Pick from a select box. A late scroll or redraw closes its list, so this opens it again."""
    for _ in range(5):
        settle(page)
        page.get_by_role("combobox", name=label).click()
        with suppress(BrowserTimeout):
            page.get_by_role("option", name=option, exact=True).click(timeout=5000)
            return
    raise AssertionError(f"{label} does not offer {option}")
