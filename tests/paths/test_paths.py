"""Paths, flows and sequences against a plain loop over the photos."""

import json
from collections import defaultdict
from itertools import groupby, pairwise
from statistics import median

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import mapmaker
from mapmaker.atlas import routes
from mapmaker.cli import commands
from mapmaker.errors import DataError, OptionError
from mapmaker.geo import great_circle_m
from support.planted import crowd, table

SIGHTS = {"obelisk": (41.9061, 12.4823), "windmill": (41.9011, 12.4834), "aqueduct": (41.8991, 12.4768)}


def wanderers(seed, size=900):
    """Random hops among six sights and the streets between, with ties in time, long rests and jumps overseas."""
    rng = np.random.default_rng(seed)
    spot = rng.integers(8, size=size)
    jitter = rng.normal(0, np.where(spot == 6, 0.01, 0.0001), (2, size))
    return pd.DataFrame(
        {
            "lat": 41.9013 + 0.003 * spot + jitter[0] + 5 * (spot == 7),
            "lon": 12.4817 + jitter[1],
            "photographer": [f"p{person}" for person in rng.integers(25, size=size)],
            "taken": pd.Timestamp("2019-05-04 08:01") + pd.to_timedelta(rng.integers(120, size=size) * 5, "min"),
        }
    )


def trips_of(atlas):
    """Lists of (seconds, lat, lon, place, photographer)."""
    photos, trips = atlas.photos, []
    columns = photos.photographer, photos.taken.astype(int), photos.lat, photos.lon, atlas.labels("100m")
    for person, own in groupby(sorted(zip(*columns, strict=True)), key=lambda photo: photo[0]):
        last = None
        for _, seconds, lat, lon, place in own:
            gap_s = seconds - last[0] if last else np.inf
            if gap_s > 1800 or great_circle_m(lat, lon, *last[1:3]) > 100 + gap_s * 200 / 3.6:
                trips.append([])
            trips[-1].append(last := (seconds, lat, lon, place, person))
    return trips


def tour(people=25, order=tuple(SIGHTS), minutes=10):
    stops = [
        crowd(*SIGHTS[sight], people, tag=sight, seed=step, taken=pd.Timestamp("2019-05-04 12:00") + step * pause)
        for step, sight in enumerate(order)
        for pause in [pd.Timedelta(minutes=minutes)]
    ]
    return table(*stops)


@pytest.mark.parametrize("seed", range(3))
def test_paths_match_a_plain_loop_in_any_row_order(seed):
    photos = wanderers(seed)
    trips = trips_of(mapmaker.load(photos))
    expected = sorted((*a[1:3], *b[1:3]) for trip in trips for a, b in pairwise(trip))
    found = routes.paths(mapmaker.load(photos.sample(frac=1, random_state=seed)))
    assert len(expected) > 300
    assert list(found.itertuples(index=False, name=None)) == expected
    assert list(found) == ["lat0", "lon0", "lat1", "lon1"]


@pytest.mark.parametrize("length", [2, 3, 4])
def test_sequences_match_a_plain_loop(length):
    atlas = mapmaker.load(wanderers(length))
    ids, taken = atlas.places("100m").id, defaultdict(list)
    for trip in trips_of(atlas):
        stops = [list(stop) for _, stop in groupby((photo for photo in trip if photo[3] >= 0), lambda photo: photo[3])]
        for first in range(len(stops) - length + 1):
            run = stops[first : first + length]
            if len(places := tuple(dict.fromkeys(ids[stop[0][3]] for stop in run))) == length:
                taken[places].append((trip[0][4], (run[-1][0][0] - run[0][-1][0]) / 60))
    expected = {
        places: (len({person for person, _ in times}), len(times), median(minutes for _, minutes in times))
        for places, times in taken.items()
    }
    found = routes.sequences(atlas, length=length, least=1, landmarks=0)
    assert {tuple(row.ids): (row.photographers, row.trips, row.minutes) for row in found.itertuples()} == expected
    assert len(found) > 10
    assert found.photographers.is_monotonic_decreasing


def test_flows_pass_over_a_landmarks_fringe_and_lesser_places():
    fringe = crowd(41.9043, 12.4827, 6, taken="2019-05-04 12:05")
    atlas = mapmaker.load(
        table(tour(), fringe, crowd(*SIGHTS["aqueduct"], 5, first=50), crowd(*SIGHTS["obelisk"], 5, first=50))
    )
    assert routes.flows(atlas).photographers.tolist()[:2] == [25, 25]
    assert routes.flows(atlas, landmarks=0).photographers.tolist()[:4] == [25, 19, 6, 6]
    assert routes.flows(atlas, landmarks=2).loc[0, ["origin", "destination"]].tolist() == ["Obelisk", "Aqueduct"]


def test_one_persons_pacing_is_one_photographer_and_is_not_listed():
    pacing = tour(1, ("aqueduct", "obelisk") * 40).assign(photographer="keen")
    atlas = mapmaker.load(table(tour(), pacing))
    flows = routes.flows(atlas)
    assert set(zip(flows.origin, flows.destination, flows.photographers, flows.minutes, strict=True)) == {
        ("Obelisk", "Windmill", 25, 10),
        ("Windmill", "Aqueduct", 25, 10),
    }
    assert routes.flows(atlas, least=1).photographers.tolist() == [25, 25, 1, 1]


@pytest.mark.parametrize(("minutes", "lines"), [(30, 50), (30.02, 0), (0.02, 0)])
def test_long_gaps_and_impossible_speeds_make_no_path(minutes, lines):
    atlas = mapmaker.load(tour(minutes=minutes))
    assert len(routes.paths(atlas)) == lines
    assert len(routes.flows(atlas)) == lines // 25
    assert len(routes.sequences(atlas)) == lines // 50


def test_dates_without_a_time_of_day_make_no_path():
    photos = tour().assign(taken=lambda photos: photos.taken.astype(str))
    photos.loc[25:49, "taken"] = photos.taken.str[:10]
    assert routes.flows(mapmaker.load(photos))[["origin", "destination"]].to_numpy().tolist() == [
        ["Obelisk", "Aqueduct"]
    ]
    with pytest.raises(DataError, match="time of day"):
        routes.paths(mapmaker.load(photos.assign(taken=photos.taken.str[:10])))
    with pytest.raises(DataError, match="the time at which"):
        routes.paths(mapmaker.load(photos.drop(columns="taken")))


def test_unknown_photographers_are_one_person_unless_they_jump_about():
    assert len(routes.paths(mapmaker.load(tour(1).drop(columns="photographer")))) == 2
    with pytest.raises(DataError, match="several people"):
        routes.paths(mapmaker.load(wanderers(0).drop(columns="photographer")))
    two_at_once = tour(1, ("aqueduct", "obelisk") * 20, minutes=2).drop(columns="photographer")
    with pytest.raises(DataError, match="several people"):
        routes.paths(mapmaker.load(two_at_once))


def test_a_step_across_180_degrees_is_short():
    photos = {"lat": -16.8012, "lon": [179.9981, -179.9981], "taken": ["2019-05-04 12:00", "2019-05-04 12:05"]}
    assert routes.flows(mapmaker.load(pd.DataFrame(photos))).metres.tolist() == [pytest.approx(405, abs=2)]


def test_inside_and_corrections():
    abroad = tour().assign(lat=lambda photos: photos.lat + 5, taken=lambda photos: photos.taken + pd.Timedelta(days=1))
    atlas = mapmaker.load(table(tour(30), abroad))
    assert len(routes.paths(atlas)) == 110
    assert len(routes.paths(atlas, inside="Rome")) == 60
    flows = routes.flows(atlas, inside="Rome").set_index("origin")
    atlas.rename(flows.origin_id["Obelisk"], "Needle")
    atlas.hide(flows.destination_id["Windmill"])
    assert routes.flows(atlas, inside="Rome").origin.tolist() == ["Needle"]
    assert len(routes.paths(atlas, inside="Rome")) == 30


@pytest.mark.parametrize("options", [{"length": 1}, {"length": 99}, {"top": 0}, {"landmarks": -1}, {"radius": "far"}])
def test_bad_options(options):
    with pytest.raises(OptionError):
        routes.sequences(mapmaker.load(tour()), **options)


def test_the_command(tmp_path):
    tour().to_csv(source := tmp_path / "photos.csv", index=False)

    def run(*options):
        result = CliRunner().invoke(commands(), ["paths", str(source), *options], catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    assert [flow["photographers"] for flow in json.loads(run("--format", "json"))] == [25, 25]
    assert "Obelisk → Windmill → Aqueduct" in run("--show", "sequences")
    lines = json.loads(run("--show", "segments", "--format", "geojson"))["features"]
    assert [line["geometry"]["type"] for line in lines] == ["LineString"] * 50
    assert json.loads(run("--show", "sequences", "--length", "4", "--format", "json")) == []


def test_the_command_leaves_out_a_home(tmp_path):
    months = [tour(1).assign(taken=lambda photos, n=n: photos.taken + pd.DateOffset(months=n)) for n in range(9)]
    table(*months).to_csv(source := tmp_path / "photos.csv", index=False)
    result = CliRunner().invoke(commands(), ["paths", str(source), "--show", "segments", "--format", "json"])
    assert json.loads(result.stdout) == []
    assert "Left out: 27 photos" in result.stderr
