"""Where and when the shutter is pressed: on tours, on strolls, in passing, and at one enthusiast's home."""

from typing import NamedTuple

import numpy as np

from mapmaker.sources.sample.chance import choose, expand, running_total, scatter
from mapmaker.sources.sample.people import Outings
from mapmaker.sources.sample.streets import Plan

WALKING_M_PER_S, RIDING_M_PER_S = 1.25, 5.0
LONGEST_WALK_M = 3600
MOST_STOPS = 6
FURTHEST_M = 90  # from a landmark to a photo of it, however bad the GPS fix
VIEW_SHARES = (0.56, 0.29, 0.15)  # how many choose each of a landmark's favourite viewpoints
HOME = 1500 + 1900j  # of the heaviest user, in metres from the first city's top landmark


class Shots(NamedTuple):
    outing: np.ndarray
    seconds: np.ndarray  # since the outing's start, which a tour may precede
    position: np.ndarray  # metres east + north·i on the city's plan
    landmark: np.ndarray  # or -1
    view: np.ndarray  # or -1
    street: np.ndarray  # a named street, or -1


def take_shots(rng: np.random.Generator, plan: Plan, outings: Outings) -> Shots:
    """Every photo of the outings, in order of outing and time."""
    dice = rng.random(len(outings.city))
    at_home = outings.heavy & (outings.photographer == 0) & (dice < 0.6)
    away = outings.city < 0
    strolling = ~at_home & ~away & (dice < np.where(outings.local, 0.78, 0.1))
    parts = [
        *_tours(rng, plan, np.flatnonzero(~at_home & ~strolling & ~away), outings),
        _snapshots(rng, np.flatnonzero(away)),
        _strolls(rng, plan, np.flatnonzero(strolling), outings.city),
        _home(rng, np.flatnonzero(at_home)),
    ]
    shots = Shots(*map(np.concatenate, zip(*parts, strict=True)))
    order = np.argsort(shots.outing * 1e6 + shots.seconds, kind="stable")
    return Shots(*(column[order] for column in shots))


def _itineraries(rng: np.random.Generator, plan: Plan, city: np.ndarray) -> np.ndarray:
    """Each tour's landmarks, padded with -1. People start at a famous one, and go on to one that is famous or near."""
    fame = (plan.rank + 1.0) ** -(1.05 + 0.1 * (plan.city % 4))  # some cities have one sight, others several
    origin, goal = np.nonzero(plan.city[:, None] == plan.city)
    nearness = 0.2 + np.exp(-np.abs(plan.position[origin] - plan.position[goal]) / 800)
    pull = fame[goal] * nearness * (origin != goal)
    stops = np.full((len(city), MOST_STOPS), -1)
    stops[:, 0] = choose(rng, fame, plan.city, city)
    going = np.arange(len(city))
    for stop in range(1, MOST_STOPS):
        ahead = goal[choose(rng, pull, origin, stops[going, stop - 1])]
        goes_on = (rng.random(len(going)) < 0.72) & (stops[going] != ahead[:, None]).all(axis=1)
        going = going[goes_on]
        stops[going, stop] = ahead[goes_on]
    return stops


def _tours(rng: np.random.Generator, plan: Plan, outing: np.ndarray, outings: Outings) -> tuple[Shots, Shots]:
    """The photos at each stop, and those on the way to it."""
    itineraries = _itineraries(rng, plan, outings.city[outing])
    tour, place = np.nonzero(itineraries >= 0)
    stop, previous = itineraries[tour, place], itineraries[tour, np.maximum(place - 1, 0)]
    route_m = plan.route_m(previous, stop)
    on_foot = route_m < LONGEST_WALK_M
    ride_s = 900 + np.abs(plan.position[stop] - plan.position[previous]) / RIDING_M_PER_S
    travel_s = np.where(on_foot, route_m / WALKING_M_PER_S, ride_s)
    stay_s = rng.uniform(240, 1080, len(stop))
    arrival = running_total(travel_s + stay_s, place) - stay_s

    # Most tours are timed to reach a landmark at its best hour.
    timed = np.flatnonzero(np.isfinite(plan.best_hour[stop]) & (rng.random(len(stop)) < 0.8))[::-1]
    wanted_s = 3600 * rng.normal(plan.best_hour[stop[timed]], 0.8)
    delay = np.zeros(len(outing))
    delay[tour[timed]] = wanted_s - outings.start[outing[tour[timed]]].astype(int) % 86_400 - arrival[timed]
    arrival += delay[tour]

    visit, _ = expand(rng.geometric(0.58, len(stop)))
    landmark = stop[visit]
    view = rng.choice(len(VIEW_SHARES), len(visit), p=VIEW_SHARES)
    viewpoint = (12 + 14 * view) * np.exp(1j * (2.4 * landmark + 2.1 * view))
    error = scatter(rng, len(visit)) * np.where(rng.random(len(visit)) < 0.15, 70, 18)
    seconds = arrival[visit] + stay_s[visit] * rng.random(len(visit))
    offset = viewpoint + error
    position = plan.position[landmark] + offset / np.hypot(1, np.abs(offset) / FURTHEST_M)
    at_stops = Shots(outing[tour[visit]], seconds, position, landmark, view, np.full(len(visit), -1))

    leg, _ = expand(rng.poisson(np.where(on_foot & (rng.random(len(outing)) < 0.3)[tour], route_m, 0) / 190))
    done = rng.uniform(0.04, 0.96, len(leg))
    position, street = plan.along_route(previous[leg], stop[leg], done * route_m[leg])
    seconds = arrival[leg] - (1 - done) * travel_s[leg]
    return at_stops, _elsewhere(outing[tour[leg]], seconds, position + 6 * scatter(rng, len(leg)))._replace(
        street=street
    )


def _strolls(rng: np.random.Generator, plan: Plan, outing: np.ndarray, city: np.ndarray) -> Shots:
    segments = plan.segments
    chosen = choose(rng, segments.appeal, segments.city, city[outing])
    stroll, _ = expand(2 + rng.geometric(0.2, len(outing)))
    segment, done = chosen[stroll], rng.random(len(stroll))
    step = (segments.end - segments.start)[segment]
    position = segments.start[segment] + done * step + 5 * scatter(rng, len(stroll))
    seconds = done * (600 + np.abs(step) / WALKING_M_PER_S)
    return _elsewhere(outing[stroll], seconds, position)._replace(street=segments.street[segment])


def _snapshots(rng: np.random.Generator, outing: np.ndarray) -> Shots:
    """A photo or two in some town on the way."""
    halt, _ = expand(rng.geometric(0.8, len(outing)))
    return _elsewhere(outing[halt], rng.uniform(0, 3600, len(halt)), 400 * scatter(rng, len(halt)))


def _home(rng: np.random.Generator, outing: np.ndarray) -> Shots:
    """A spot that rivals the landmarks in photos, though only one person ever went there."""
    day, _ = expand(rng.integers(15, 45, len(outing)))
    return _elsewhere(outing[day], rng.uniform(0, 7200, len(day)), HOME + 8 * scatter(rng, len(day)))


def _elsewhere(outing: np.ndarray, seconds: np.ndarray, position: np.ndarray) -> Shots:
    none = np.full(len(outing), -1)
    return Shots(outing, seconds, position, none, none, none)
