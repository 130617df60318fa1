"""Street plans: main streets that join the landmarks, the shortest routes over them, and lanes that branch off."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mapmaker.sources.sample.chance import scatter
from mapmaker.sources.sample.world import City

LONGEST_LINK_M = 1900  # a wider gap may be water, and is crossed by metro or ferry
BLOCK_M = 160
LANES_PER_POPULARITY = 2.4


class Segments(NamedTuple):
    """Straight stretches to stroll along, sorted by city. Positions are metres east + north·i."""

    city: np.ndarray
    start: np.ndarray
    end: np.ndarray
    appeal: np.ndarray
    street: np.ndarray  # an index into all the cities' named streets, or -1


class Plan:
    """The plans of several cities as one network. Landmarks are numbered through all the cities."""

    def __init__(self, cities: Sequence[City]) -> None:
        rng = np.random.default_rng(0)  # every seed walks the same streets
        most = max(len(city.landmarks) for city in cities)
        nodes, hops, lengths, hop_streets, segments, sites = [], [], [], [], [], []
        node_count = street_count = 0
        for index, city in enumerate(cities):
            count = len(city.landmarks)
            points, edges, street = _main_streets(city, rng)
            length, hop = _shortest_routes(points, edges)
            street_of = np.full(hop.shape, -1)
            street_of[*edges.T] = street_of[*edges.T[::-1]] = np.where(street < 0, -1, street + street_count)
            padding = ((0, 0), (0, most - count))
            nodes.append(points)
            hops.append(np.pad(hop[:, :count] + node_count, padding))
            lengths.append(np.pad(length[:, :count], padding))
            hop_streets.append(np.pad(np.take_along_axis(street_of, hop[:, :count], axis=1), padding))
            sites.append(np.arange(count) + node_count)
            start, end, appeal, street = _with_lanes(city, points, edges, street, rng)
            street = np.where(street < 0, -1, street + street_count)
            segments.append((np.full(len(start), index), start, end, appeal, street))
            node_count += len(points)
            street_count += len(city.streets)
        self._nodes, self._hop, self._length, self._site = map(np.concatenate, (nodes, hops, lengths, sites))
        self._street = np.concatenate(hop_streets)
        self.segments = Segments(*map(np.concatenate, zip(*segments, strict=True)))
        self.position = self._nodes[self._site]
        self.best_hour = np.array([landmark.best_hour for city in cities for landmark in city.landmarks])
        self.city = np.repeat(np.arange(len(cities)), [len(site) for site in sites])
        self.rank = np.concatenate([np.arange(len(site)) for site in sites])

    def route_m(self, start: np.ndarray, goal: np.ndarray) -> np.ndarray:
        """How far it is on foot between landmarks of one city; infinite where no street leads."""
        return self._length[self._site[start], self.rank[goal]]

    def along_route(self, start: np.ndarray, goal: np.ndarray, metres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where walkers are after `metres`, which is less than their route's length, and on which named street."""
        found, street = np.empty(len(start), complex), np.empty(len(start), int)
        walker, node, goal = np.arange(len(start)), self._site[start], self.rank[goal]
        while len(walker):
            ahead = self._hop[node, goal]
            step = self._nodes[ahead] - self._nodes[node]
            length = np.abs(step)
            here = metres <= length
            found[walker[here]] = self._nodes[node[here]] + step[here] * metres[here] / length[here]
            street[walker[here]] = self._street[node[here], goal[here]]
            walker, node, goal, metres = walker[~here], ahead[~here], goal[~here], (metres - length)[~here]
        return found, street


def _main_streets(city: City, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Points (the landmarks first), edges between them, and each edge's named street or -1."""
    lat = np.concatenate([[landmark.lat for landmark in city.landmarks], *(street.lat for street in city.streets)])
    lon = np.concatenate([[landmark.lon for landmark in city.landmarks], *(street.lon for street in city.streets)])
    owner = np.repeat(np.arange(-1, len(city.streets)), [len(city.landmarks), *(len(s.lat) for s in city.streets)])
    points = city.metres(lat, lon)
    named = np.flatnonzero((owner[:-1] == owner[1:]) & (owner[1:] >= 0))

    # Neighbours are linked unless a third point is nearer to both (the relative neighbourhood graph).
    gap = np.abs(points[:, None] - points)
    detour = np.maximum(gap[:, None], gap).min(axis=2)
    strangers = (owner[:, None] != owner) | (owner < 0)
    a, b = np.nonzero(np.triu((gap <= detour) & (gap < LONGEST_LINK_M) & strangers, 1))
    step = points[b] - points[a]
    if city.grid_bearing is None:
        bends = points[a] + step * (0.5 + 0.08 * scatter(rng, len(a)))
    else:
        north = 1j * np.exp(-1j * np.radians(city.grid_bearing))
        bends = points[a] + north * (step / north).real
    bend = len(points) + np.arange(len(a))
    edges = np.concatenate([np.c_[named, named + 1], np.c_[a, bend], np.c_[bend, b]])
    return np.concatenate([points, bends]), edges, np.pad(owner[named], (0, 2 * len(a)), constant_values=-1)


def _shortest_routes(points: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Floyd and Warshall's lengths between all points, and the next point on each route."""
    length = np.full((len(points), len(points)), np.inf)
    a, b = edges.T
    length[a, b] = length[b, a] = np.abs(points[a] - points[b])
    np.fill_diagonal(length, 0)
    hop = np.tile(np.arange(len(points)), (len(points), 1))
    for via in range(len(points)):
        through = length[:, via, None] + length[via]
        shorter = through < length - 1e-6
        np.copyto(length, through, where=shorter)
        np.copyto(hop, hop[:, via, None], where=shorter)
    return length, hop


def _with_lanes(
    city: City, points: np.ndarray, edges: np.ndarray, street: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """The main streets and two generations of lanes across them: starts, ends, appeal and named streets."""
    start, end = points[edges.T]
    if not city.streets:  # a street passes each landmark, so that even a lone one has a neighbourhood
        sites = points[: len(city.landmarks)]
        reach = 260 * np.exp(-1j * np.radians(rng.uniform(0, 180, len(sites))))
        start, end = np.r_[start, sites - reach], np.r_[end, sites + reach]
        street = np.pad(street, (0, len(sites)), constant_values=-1)
    ashore = ~np.array([*(s.waterside for s in city.streets), False])[street]
    parts = [(start, end, np.abs(end - start) * np.where(street >= 0, 1.0, 0.45), street)]
    start, end = start[ashore], end[ashore]
    for faded in (0.5, 0.3):
        count = round(city.popularity * LANES_PER_POPULARITY / 2)
        length = np.abs(end - start)
        parent = rng.choice(len(start), count, p=length / length.sum())
        step = (end - start)[parent]
        root = start[parent] + step * rng.random(count)
        across = 1j * step / np.abs(step)
        if city.grid_bearing is None:
            across *= np.exp(0.14j * rng.standard_normal(count))
        else:
            turn = np.exp(-1j * np.radians(city.grid_bearing))
            root = np.round(root / turn / BLOCK_M) * BLOCK_M * turn
            across = turn * 1j ** np.round(np.angle(across / turn) / (np.pi / 2))
        start, end = root - across * rng.uniform(40, 380, count), root + across * rng.uniform(40, 380, count)
        parts.append((start, end, np.abs(end - start) * faded * rng.lognormal(-0.3, 0.7, count), np.full(count, -1)))
    return tuple(map(np.concatenate, zip(*parts, strict=True)))
