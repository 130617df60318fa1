"""The app in Chromium, on simulated photos: the first map, the sliders, eight visitors at once, and every page.

Times run from the key press, or the launch, until the browser shows the new labels.
"""

import statistics
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.harness import QUICK, record
from mapmaker.atlas import build
from mapmaker.geo import CITY_M, LANDMARK_M
from mapmaker.sources.sample import simulate
from mapmaker.ui.shell import PAGES
from mapmaker.ui.view import BANDWIDTHS
from tests.support.browser import chromium, new_page, serve, settle

SLIDER_SIZES = (2_000, 20_000) if QUICK else (10_000, 1_000_000)
PAGE_SIZES = (1_000,) if QUICK else (20_000, 200_000)
VISITORS = 2 if QUICK else 8
OPENING_SCALES_M = {"world": CITY_M, "city": LANDMARK_M}
WIDER = [factor for factor in BANDWIDTHS if factor > 1]


def labelled(page: Page, radius_m: float) -> None:
    """Wait for a label of this radius; a place's id starts with it."""
    page.wait_for_function(
        """prefix => [...document.querySelectorAll(".st-key-map-area *")].some(
            host => host.shadowRoot?.querySelector(`.mm-label[data-id^="${prefix}"]`))""",
        arg=f"{round(radius_m, 3):.10g}m_",
    )


def widen(page: Page) -> None:
    page.get_by_role("slider", name="Bandwidth").press("ArrowRight")


def stored_sample(folder: Path, size: int, *, images: bool) -> Path:
    photos = simulate(size).photos
    output = folder / f"atlas-{size}-{images}"
    build(photos if images else photos.replace(image=[None] * size), output=output)
    return output


def first_map(browser: Browser, folder: Path) -> None:
    """Bare `mapmaker`, with nothing compiled or cached, and then again."""
    empty = {"NUMBA_CACHE_DIR": str(folder / "numba"), "MAPMAKER_HOME": str(folder / "first-home")}
    for launch, target_s in (("first launch", 20), ("later launch", 5)):
        page, start = new_page(browser), time.perf_counter()
        with serve(env=empty) as server:
            page.goto(server.url)
            labelled(page, CITY_M)
            record(f"first map, {launch}", seconds=time.perf_counter() - start, target_seconds=target_s)
            page.close()


def slider_moves(browser: Browser, url: str, name: str) -> float:
    """The median move to a bandwidth that the server has not seen."""
    page, times = new_page(browser), []
    page.goto(f"{url}/{name}")
    labelled(page, OPENING_SCALES_M[name])
    for factor in WIDER:
        settle(page)
        start = time.perf_counter()
        widen(page)
        labelled(page, OPENING_SCALES_M[name] * factor)
        times.append(time.perf_counter() - start)
    page.close()
    return statistics.median(times)


def visitors_at_once(browser: Browser, url: str, pid: int) -> None:
    """Half on the World page and half in a city, all moving to bandwidths that the server has not seen."""
    server = psutil.Process(pid)
    before = server.memory_info().rss
    visitors = [(new_page(browser), list(OPENING_SCALES_M)[number % 2]) for number in range(VISITORS)]
    for page, name in visitors:
        page.goto(f"{url}/{name}")
        labelled(page, OPENING_SCALES_M[name])
    arrived, times = server.memory_info().rss, []
    for factor in (0.7, 0.5):
        start = time.perf_counter()
        for page, _ in visitors:
            page.get_by_role("slider", name="Bandwidth").press("ArrowLeft")
        for page, name in visitors:
            labelled(page, OPENING_SCALES_M[name] * factor)
        times.append(time.perf_counter() - start)
    for page, _ in visitors:
        settle(page)  # fails on a traceback
        page.close()
    memory = {"before_mib": before, "arrived_mib": arrived, "after_mib": server.memory_info().rss}
    record(
        f"{VISITORS} visitors at once, {SLIDER_SIZES[-1]:,} photos",
        seconds_until_all_repainted=max(times),
        **{name: size >> 20 for name, size in memory.items()},
    )


def sliders(browser: Browser, folder: Path, env: dict[str, str]) -> None:
    medians = {}
    for size in SLIDER_SIZES:
        with serve(stored_sample(folder, size, images=False), env=env) as server:
            for name in OPENING_SCALES_M:
                medians[name, size] = slider_moves(browser, server.url, name)
            if size == SLIDER_SIZES[-1]:
                visitors_at_once(browser, server.url, server.pid)
    for name in OPENING_SCALES_M:
        small, large = (medians[name, size] for size in SLIDER_SIZES)
        sizes = " and ".join(f"{size:,}" for size in SLIDER_SIZES)
        record(f"slider to repaint, {name}, {sizes} photos", small_s=small, large_s=large, ratio=large / small)


def page_loads(browser: Browser, folder: Path, env: dict[str, str]) -> None:
    """Each page's first visit by a deep link, until its script has run and any map is labelled."""
    for size in PAGE_SIZES:
        with serve(stored_sample(folder, size, images=True), env=env) as server:
            page, times = new_page(browser), {}
            for name in map(str.lower, PAGES):
                start = time.perf_counter()
                page.goto(f"{server.url}/{name}")
                page.locator('[data-test-script-state="notRunning"] .heading').wait_for()
                if page.locator(".st-key-map-area").count():
                    page.locator(".mm-map[data-ready]").wait_for()
                times[f"{name}_s"] = time.perf_counter() - start
            page.close()
            record(f"pages, {size:,} photos", **times, server_mib=psutil.Process(server.pid).memory_info().rss >> 20)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
        folder = Path(scratch)
        env = {"MAPMAKER_HOME": str(folder / "home")}
        first_map(browser, folder)
        sliders(browser, folder, env)
        page_loads(browser, folder, env)


if __name__ == "__main__":
    main()
