import numpy as np
import pytest
from scipy.spatial import KDTree
from sklearn.cluster import MeanShift

from mapmaker import geo, mean_shift
from mapmaker.errors import OptionError
from mapmaker.places.mean_shift import longest_walk


def metres(lat, lon):
    return geo.EARTH_RADIUS_M * geo.unit_vectors(lat, lon)


def blobs(seed, radius_m, size=1500, centre=None):
    """Gaussian blobs and noise about a random point of the sphere."""
    rng = np.random.default_rng(seed)
    middle = metres(*centre) if centre else metres(rng.uniform(-90, 90), rng.uniform(-180, 180))
    centres = middle + rng.normal(0, 5 * radius_m, (12, 3))
    points = centres[rng.integers(0, 12, size)] + rng.normal(0, radius_m, (size, 3)) * rng.choice([0.3, 2], (size, 1))
    return *geo.lat_lon(points), rng.integers(0, 80, size)


@pytest.mark.parametrize("radius_m", [10, 100, 3_000, 100_000, 1_000_000])
@pytest.mark.parametrize("centre", [None, (90, 0), (-90, 0), (-17, 180), (0, 0)])
def test_peaks_are_separate_fixed_points_and_labels_are_the_nearest(radius_m, centre):
    lat, lon, _ = blobs(radius_m, radius_m, centre=centre)
    peaks = mean_shift(lat, lon, radius_m)
    points, found, reach = metres(lat, lon), metres(peaks.lat, peaks.lon), geo.chord(radius_m) * geo.EARTH_RADIUS_M
    distance = np.linalg.norm(points[:, None] - found, axis=2)

    means = metres(*geo.lat_lon((distance <= reach).T @ points))
    clear = (abs(distance - reach) > 0.02).all(axis=0)  # positions are kept to 6 mm, so the very rim is undecided
    assert np.linalg.norm(means - found, axis=1)[clear].max() < 0.05 * radius_m
    assert KDTree(found).query(found, k=2)[0][:, 1].min() > 0.99 * reach
    expected = np.where(distance.min(axis=1) <= reach, distance.argmin(axis=1), -1)
    assert np.mean(peaks.labels == expected) > 0.998
    assert np.array_equal(peaks.votes, np.bincount(peaks.labels + 1)[1:])
    assert np.all(np.diff(peaks.votes) <= 0)


def test_finds_the_strongest_peaks_of_scikit_learn():
    lat, lon, _ = blobs(1, 100, size=800)
    theirs = MeanShift(bandwidth=100, bin_seeding=True).fit(metres(lat, lon)).cluster_centers_[:8]
    peaks = mean_shift(lat, lon, 100)
    assert KDTree(metres(peaks.lat, peaks.lon)).query(theirs)[0].max() < 50


@pytest.mark.parametrize("seed", range(3))
def test_row_order_and_thread_count_change_nothing(seed, monkeypatch):
    lat, lon, voters = blobs(seed, 100, size=60_000)
    weights = np.random.default_rng(seed).choice([1, 2.5, 7], len(lat)) if seed else None
    first = mean_shift(lat, lon, 100, voters, weights=weights)
    order = np.random.default_rng(seed).permutation(len(lat))
    monkeypatch.setenv("MAPMAKER_THREADS", "5")
    again = mean_shift(lat[order], lon[order], 100, 1000 - voters[order], weights=weights[order] if seed else None)
    assert np.array_equal(first.lat, again.lat)
    assert np.array_equal(first.labels[order], again.labels)


def test_votes_are_the_distinct_voters_of_each_peak():
    lat, lon, voters = blobs(4, 100)
    peaks = mean_shift(lat, lon, 100, voters * 10**12 - 5)
    assert peaks.votes.tolist() == [len(set(voters[peaks.labels == peak])) for peak in range(len(peaks.lat))]


def test_a_heavy_user_does_not_drag_the_peak():
    lat = np.r_[np.full(30, 10.0), np.full(5000, 10.0006)]
    peaks = mean_shift(lat, np.zeros(5030), 100, np.r_[1:31, np.zeros(5000, int)])
    assert geo.great_circle_m(peaks.lat[0], peaks.lon[0], 10, 0) < 5


def test_weights_stand_for_the_photos_that_a_sample_missed():
    lat = np.r_[np.full(10, 10.0), np.full(4, 20.0)]
    peaks = mean_shift(lat, np.zeros(14), 100, np.arange(14), weights=np.r_[np.ones(10), np.full(4, 5)])
    assert peaks.lat.round(3).tolist() == [20, 10]
    assert peaks.votes.tolist() == [20, 10]


@pytest.mark.parametrize("size", [1, 1_000_000])
def test_identical_points_are_one_peak(size):
    peaks = mean_shift(np.full(size, -33.5), np.full(size, 151.25), 100)
    assert (peaks.lat.round(6).tolist(), peaks.lon.round(6).tolist()) == ([-33.5], [151.25])
    assert not peaks.labels.any()


def test_points_without_a_position_belong_to_no_peak():
    assert mean_shift([np.nan, 1, 1], [5, 2, np.nan], 100, [0, 1, 2]).labels.tolist() == [-1, 0, -1]
    assert len(mean_shift([], [], 100).lat) == 0


@pytest.mark.parametrize(
    "arguments",
    [([1], [1], 5), ([1], [1], 2e6), ([1], [1], np.nan), ([1, 2], [1], 100), ([95], [1], 100), ([1], [1], 100, [1, 2])],
)
def test_bad_arguments_are_refused(arguments):
    with pytest.raises(OptionError):
        mean_shift(*arguments)


def test_a_walk_takes_the_steps_of_the_algorithm_to_the_peak():
    lat, lon, _ = blobs(5, 100)
    peaks = mean_shift(lat, lon, 100)
    steps = metres(*longest_walk(lat, lon, 100, np.arange(len(lat)), (peaks.lat[0], peaks.lon[0])).T)
    points = metres(lat, lon)
    means = [points[np.linalg.norm(points - step, axis=1) <= 100].mean(axis=0) for step in steps[:-1]]
    assert len(steps) > 2
    assert np.linalg.norm(means - steps[1:], axis=1).max() < 1
    assert np.linalg.norm(steps[-1] - metres(peaks.lat[0], peaks.lon[0])) < 10
