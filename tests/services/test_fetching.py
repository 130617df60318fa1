import gzip
import logging
import os
import subprocess
import threading
import time

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import mapmaker
from mapmaker import progress
from mapmaker.atlas import Atlas
from mapmaker.atlas.fetching import delay_without_contact, fetch, fetch_famous
from mapmaker.cli.fetch import app
from mapmaker.errors import DataError, NetworkError, OptionError, StoreError
from mapmaker.geo import great_circle_m
from mapmaker.sources.areas import parse_area
from mapmaker.sources.services import client, commons, famous, flickr, sampling
from mapmaker.store import web
from support.browser import MAPMAKER, free_port
from support.services import KEY

BOX = "9.9,49.9,10.1,50.1"
MODULES = {"commons": commons, "flickr": flickr}
both = pytest.mark.parametrize("service", MODULES)


def read(service, area=BOX, budget=None):
    return MODULES[service].fetch_photos(parse_area(area), budget)


def rows_of(photos):
    return [int(photo_id) - 1 for photo_id in photos.texts("id")]


def stack(count, lat=50.00001, lon=10.00001, **more):
    return pd.DataFrame({"lat": [lat] * count, "lon": lon} | more)


@both
def test_half_the_requests_find_the_places_of_a_complete_fetch(stand_in, town, service):
    server = stand_in(town)
    everything = read(service)
    assert rows_of(everything) == list(range(len(town)))
    assert not everything.has("weight")
    budget, server = len(server.requests) // 2, stand_in(town)
    sample = read(service, budget=budget)
    assert len(server.requests) <= budget
    assert sample.numbers("weight").sum() == pytest.approx(len(town), rel=0.1)
    assert "sample" in sample.reports[0].lines()[0]
    full, half = (Atlas(photos).places("100m", top=10) for photos in (everything, sample))
    assert (
        sum(great_circle_m(half.lat, half.lon, lat, lon).min() < 100 for lat, lon in full[["lat", "lon"]].values) >= 8
    )


@pytest.mark.parametrize(
    ("service", "searchable", "budget"), [("commons", True, 40), ("commons", False, 150), ("flickr", True, 12)]
)
def test_weights_restore_each_spots_share(stand_in, town, service, searchable, budget):
    server = stand_in(town, searchable=searchable)
    photos = read(service, budget=budget)
    assert len(server.requests) <= budget and len(photos) < len(town) / 1.5
    estimate = np.bincount(town.spot[rows_of(photos)] + 1, photos.numbers("weight"))
    assert estimate[:5] == pytest.approx(np.bincount(town.spot + 1)[:5], rel=0.25)


def test_thinning_is_unbiased():
    rng = np.random.default_rng(0)
    items = list(enumerate([1, 1, 2, 1, 30, 1, 4, 1.0]))
    totals = np.zeros(len(items))
    for _ in range(4000):
        chosen = dict(sampling.thin(items, 4, rng))
        assert len(chosen) == 4
        totals[list(chosen)] += list(chosen.values())
    assert totals / 4000 == pytest.approx([weight for _, weight in items], rel=0.1)


def test_exploring_a_tree_is_unbiased_and_within_its_allowance():
    rng, calls = np.random.default_rng(0), []

    def read_node(path, weight):
        calls.append((path, weight))
        return [f"{path}{branch}" for branch in "01"] if path.count("1") < 2 and len(path) < 4 else []

    sampling.explore([""], read_node, np.inf, rng)
    nodes = len(calls)
    calls.clear()
    for _ in range(1000):
        before = len(calls)
        sampling.explore([""], read_node, 14, rng)
        assert len(calls) - before <= 14 < nodes
    assert sum(weight for _, weight in calls) / 1000 == pytest.approx(nodes, rel=0.05)


@pytest.mark.parametrize("budget", [4, 5, 9, 30])
@pytest.mark.parametrize("searchable", [True, False])
def test_continuations_never_overrun_the_budget(stand_in, town, budget, searchable):
    server = stand_in(town, searchable=searchable, details_at_once=25 if budget > 5 else 50)
    assert len(read("commons", "50,10,5km", budget)) >= 40
    assert len(server.requests) <= budget


@both
def test_a_box_across_180_degrees(stand_in, service):
    stand_in({"lat": [-16.8] * 4, "lon": [179.95, 180, -179.95, 179.0]})
    assert rows_of(read(service, "179.9,-16.9,-179.9,-16.7")) == [0, 1, 2]


@both
def test_a_disc_leaves_out_its_corners(stand_in, town, service):
    stand_in(town)
    inside = great_circle_m(town.lat, town.lon, 50, 10) <= 1500
    assert rows_of(read(service, "50,10,1.5km")) == np.flatnonzero(inside).tolist()


@pytest.mark.parametrize("area", ["9,49,11,51", "10,50,10.00002,50.00002"])
def test_commons_is_asked_only_for_boxes_of_a_size_that_it_takes(stand_in, area):
    stand_in(stack(3))
    assert len(read("commons", area)) == 3


def test_a_stack_past_the_cap_is_reported_and_hides_no_neighbour(stand_in):
    near = np.random.default_rng(0).normal(0, 3e-5, (2, 40))
    stand_in(pd.concat([pd.DataFrame({"lat": 50 + near[0], "lon": 10 + near[1]}), stack(700)]))
    photos = read("commons")
    assert rows_of(photos)[:40] == list(range(40)) and 520 <= len(photos) <= 540
    assert "1 spot with more files than Commons will list" in photos.reports[0].lines()[1]


def test_a_tile_is_full_even_if_deleted_files_shorten_its_answer(stand_in, town):
    stand_in(town.head(900).assign(deleted=np.arange(900) % 100 == 0))
    assert len(read("commons")) == 891


def test_flickr_splits_the_box_when_one_second_holds_too_many(stand_in, town):
    stand_in(pd.concat([town.head(500), stack(4100)]).assign(uploaded=1_500_000_000))
    photos = read("flickr")
    assert len(photos) == 4500
    assert photos.reports[0].skipped["photos that Flickr counts but does not return"] == 100


def test_flickr_finds_backdated_uploads(stand_in, town):
    stand_in(town.head(5000).assign(uploaded=np.linspace(1, 1.5e9, 5000).astype(int)))
    assert len(read("flickr")) == 5000


def test_flickr_records(stand_in):
    stand_in(stack(2, photographer="1@N00", title="Pier", tags=[["sea"], []], taken=["2019-05-24 15:06:38", None]))
    photos = read("flickr").to_frame()
    assert photos.tags.tolist() == [["sea"], []]
    assert photos.licence.tolist() == ["CC BY-SA 4.0", "CC BY 2.0"]
    assert photos.taken.isna().tolist() == [False, True]
    assert photos.loc[0, ["author", "page"]].tolist() == ["Name 0", "https://www.flickr.com/photos/1@N00/1/"]


@pytest.mark.parametrize(
    ("service", "fault"),
    [
        ("commons", (200, {"Retry-After": "0.3"}, {"error": {"code": "maxlag"}})),
        ("commons", (429, {"Retry-After": "0.3"}, b"")),
        ("commons", (200, {}, b"<html>")),
        ("flickr", (200, {}, {"stat": "fail", "code": 105})),
        ("flickr", (502, {}, b"")),
    ],
)
def test_passing_faults_are_waited_out_a_bounded_number_of_times(stand_in, service, fault):
    server = stand_in(stack(3))
    server.interfere = lambda number, _: fault if number == 1 else None
    start = time.monotonic()
    assert len(read(service)) == 3
    assert time.monotonic() - start >= float(fault[1].get("Retry-After", 0))
    server = stand_in(stack(3))
    server.interfere = lambda *_: (fault[0], {"Retry-After": "0"}, fault[2])
    with pytest.raises(NetworkError, match="go on from where it stopped"):
        read(service)
    assert len(server.requests) == web.ATTEMPTS


def test_details_that_cannot_be_had_are_counted(stand_in):
    server = stand_in(stack(100))
    refusal = (200, {}, {"error": {"code": "urlparamnormal"}})
    server.interfere = lambda _, asked: refusal if "1" in asked.get("pageids", "").split("|") else None
    photos = read("commons")
    assert (len(photos), sum(photos.reports[0].skipped.values())) == (50, 50)
    stand_in(stack(100)).interfere = lambda _, asked: refusal if "pageids" in asked else None
    with pytest.raises(NetworkError, match="refused"):
        read("commons")


def test_requests_are_paced_and_say_who_is_asking(stand_in, monkeypatch, tmp_path):
    server = stand_in(stack(200))
    monkeypatch.setenv("MAPMAKER_REQUESTS_PER_MINUTE", "600")
    times = []
    server.interfere = lambda *_: times.append(time.monotonic())
    start = time.monotonic()
    fetch("commons", BOX, tmp_path / "atlas", contact="ana@example.org")
    assert times[-1] - start >= 0.1 * (len(times) - 1)
    assert all(agent.startswith("Mapmaker/") and "(ana@example.org)" in agent for agent in server.agents)
    assert all(request["maxlag"] == "5" for request in server.requests)
    assert server.thumbnails == []


def test_the_real_services_limits_cannot_be_raised(monkeypatch):
    monkeypatch.setenv("MAPMAKER_REQUESTS_PER_MINUTE", "6000")
    assert (client.requests_per_minute("commons"), client.requests_per_minute("flickr")) == (10, 60)
    assert "up to 60 minutes instead of 3" in delay_without_contact("commons", 600)
    monkeypatch.setenv("MAPMAKER_CONTACT", "ana@example.org")
    assert (client.requests_per_minute("commons"), delay_without_contact("commons", 600)) == (200, None)


@both
def test_a_killed_fetch_resumes_to_the_same_atlas(stand_in, town, tmp_path, service):
    budget = {"commons": 30, "flickr": 20}[service]
    stand_in(town)
    expected = fetch(service, BOX, tmp_path / "whole", budget=budget)
    server, reached, killed = stand_in(town), threading.Event(), threading.Event()
    server.interfere = lambda number, _: (reached.set(), killed.wait(), (503, {}, b""))[2] if number == 12 else None
    command = [MAPMAKER, "fetch", service, BOX, "-o", tmp_path / "resumed", "--budget", str(budget)]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL) as child:
        assert reached.wait(120)
        child.kill()
    killed.set()
    resumed = fetch(service, BOX, tmp_path / "resumed", budget=budget)
    assert len(server.requests) == budget + 1  # only the request that was cut off is made again
    assert resumed.photos.to_frame().drop(columns="image").equals(expected.photos.to_frame().drop(columns="image"))
    assert resumed.places("100m").equals(expected.places("100m"))


def test_a_long_wait_can_be_cancelled(stand_in):
    class Cancelling(progress.Listener):
        def advance(self, task, done, total):
            if server.requests:
                raise KeyboardInterrupt

    server = stand_in(stack(3))
    server.interfere = lambda *_: (429, {"Retry-After": "200"}, b"")
    with progress.listening(Cancelling()), pytest.raises(KeyboardInterrupt):
        read("commons")
    assert len(server.requests) == 1


def test_yesterdays_answers_are_not_reused(stand_in, tmp_path):
    server = stand_in(stack(3))
    read("commons")
    once = len(server.requests)
    read("commons")
    assert len(server.requests) == once
    os.utime(next((tmp_path / "home").glob("cache/fetches/*")), (0, time.time() - 90_000))
    read("commons")
    assert len(server.requests) == 2 * once


def test_the_key_is_in_no_file_log_or_message(stand_in, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    server = stand_in(stack(3, title=f"echo {KEY}"))
    good = CliRunner().invoke(app, ["fetch", "flickr", BOX, "-o", tmp_path / "atlas"])
    server.interfere = lambda *_: (200, {}, {"stat": "fail", "code": 3, "message": f"Not for {KEY}"})
    bad = CliRunner().invoke(app, ["fetch", "flickr", "9,49,11,51"])
    assert (good.exit_code, bad.exit_code) == (0, 1)
    assert "HTTP Request" in caplog.text and KEY not in good.output + bad.output + caplog.text
    assert KEY not in mapmaker.load(tmp_path / "atlas").photos.to_frame().to_csv()
    for path in filter(os.path.isfile, tmp_path.rglob("*")):
        assert KEY.encode() not in (gzip.decompress if path.suffix == ".gz" else bytes)(path.read_bytes())


@pytest.mark.parametrize(
    ("service", "area", "setting", "error", "message"),
    [
        ("commons", "0,0,0.1,0.1", {}, DataError, "No geotagged photos"),
        ("flickr", "0,0,0.1,0.1", {}, DataError, "No geotagged photos"),
        ("commons", "-180,-90,180,90", {}, OptionError, "too large"),
        ("commons", "Springfield", {}, OptionError, "Several towns"),
        ("commons", BOX, {"MAPMAKER_OFFLINE": "1"}, NetworkError, "offline"),
        ("flickr", BOX, {"FLICKR_API_KEY": "0123456789"}, NetworkError, "does not accept the API key"),
        ("flickr", BOX, {"FLICKR_API_KEY": ""}, OptionError, "your own API key"),
    ],
)
def test_one_clear_sentence(stand_in, monkeypatch, tmp_path, service, area, setting, error, message):
    stand_in(stack(3))
    for name, value in setting.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(error, match=message):
        fetch(service, area, tmp_path / "atlas")
    assert not (tmp_path / "atlas").exists()


def test_no_network(monkeypatch):
    monkeypatch.setenv("MAPMAKER_COMMONS_URL", f"http://127.0.0.1:{free_port()}/w/api.php")
    with pytest.raises(NetworkError, match="Could not reach"):
        read("commons")


def test_a_folder_that_is_no_atlas_is_refused_before_any_request(stand_in, tmp_path):
    server = stand_in(stack(3))
    (tmp_path / "thesis.txt").touch()
    with pytest.raises(StoreError):
        fetch("commons", BOX, tmp_path)
    assert server.requests == []


def test_the_command_takes_a_box_that_starts_with_a_minus(stand_in, tmp_path):
    stand_in(stack(3, lon=-10.00001))
    result = CliRunner().invoke(app, ["fetch", "commons", "-10.1,49.9,-9.9,50.1", "-o", tmp_path / "atlas"])
    assert "Stored 3 photos" in result.output


def test_famous_landmarks_are_labelled_and_varied(stand_in):
    landmarks = famous.famous_landmarks()
    people = ["Keen"] * 100 + [f"Person {number}" for number in range(10)]
    server = stand_in(pd.concat(stack(110, *area.disc[:2], photographer=people) for area in landmarks[1:]))
    photos = fetch_famous().photos.to_frame()
    assert len(landmarks) == 10 and len(server.requests) <= 60
    assert photos.landmark.value_counts().to_dict() == {area.name: 14 for area in landmarks[1:]}


@pytest.mark.live
@pytest.mark.skipif(
    os.environ.get("MAPMAKER_LIVE_TESTS") != "1", reason="set MAPMAKER_LIVE_TESTS=1 to call the services"
)
@both
def test_the_real_service(service):
    from mapmaker.store import downloads

    if service == "flickr" and not os.environ.get("FLICKR_API_KEY"):
        pytest.skip("needs FLICKR_API_KEY")
    photos = read(service, "48.8583,2.2945,300m", budget=8)
    assert len(photos) >= 100 and photos.numbers("weight").sum() > 2000
    assert all(photos.has(column) for column in ("photographer", "taken", "tags", "author", "licence", "page"))
    assert downloads.get(next(filter(None, photos.texts("image"))), max_bytes=5 << 20).stat().st_size > 1000
