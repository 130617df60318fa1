"""The density tree of Johnson and Berkiten (2020), equation 1 and section 3.1: exact, or approximate for huge sets."""

from contextlib import nullcontext
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from mapmaker import workers
from mapmaker.ranking.space import BLOCK, Space, in_blocks, squared

EXACT_UP_TO = 30_000
ANCHORS, CELL_SIZE, PROBED_CELLS = 2048, 1024, 4
COLUMNS = 4096


class Tree(NamedTuple):
    """Over the points of a `Space`. The root is `order[0]`, and is its own parent."""

    density: np.ndarray  # in proportion to equation 1, less each point's own term
    order: np.ndarray  # densest first
    parent: np.ndarray
    edge: np.ndarray  # the distance to the parent


def grow(space: Space, bandwidth: float, *, exact: bool | None = None) -> Tree:
    """Exact costs O(n²d) time and O(nd) memory. The approximation is close to linear."""
    exact = len(space) <= EXACT_UP_TO if exact is None else exact
    with threadpool_limits(1, "blas") if len(space) > 4 * BLOCK else nullcontext():  # the blocks take the cores
        density = _density(space, bandwidth * space.median, len(space) if exact else ANCHORS)
        order = np.argsort(-density, kind="stable")
        parent = np.empty_like(order)
        parent[order] = order[_nearest_above(space, order) if exact else _nearest_above_by_cells(space, order)]
    lengths = in_blocks(lambda block: np.linalg.norm(space.at(block) - space.at(parent[block]), axis=1), len(space))
    return Tree(density, order, parent, np.concatenate(lengths))


def _density(space: Space, sigma: float, sources: int) -> np.ndarray:
    """The kernel summed over the first `sources` points, which are a random sample since hashes order them."""
    centres, weight = space.at(slice(sources)), space.weight[:sources].astype(np.float32)

    def of_block(block: slice) -> np.ndarray:
        points, own = space.at(block), np.arange(block.start, block.stop)
        total = np.zeros(len(points))
        for start in range(0, len(centres), COLUMNS):
            kernel = squared(points, centres[start : start + COLUMNS])
            kernel *= np.float32(-0.5 / sigma**2)
            np.exp(np.maximum(kernel, -70, out=kernel), out=kernel)  # denormal numbers are slow
            here = (own >= start) & (own < start + kernel.shape[1])
            kernel[here, own[here] - start] = 0  # the same for all, it would only drown the small terms
            total += kernel @ weight[start : start + COLUMNS]
        return total

    # What identical photos by other voters add to one another.
    twins = np.maximum(space.weight - 1, 0) * min(1, sources / len(space))
    return np.concatenate(in_blocks(of_block, len(space))) + twins


def _search(
    space: Space, order: np.ndarray, asking: np.ndarray, among: np.ndarray, coordinates: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each of the ranks `asking`, the nearest lesser rank in `among`, and its squared distance. Both ascend."""
    points, every = space.at(order[asking]), np.arange(len(asking))
    found, least = np.zeros(len(asking), np.int64), np.full(len(asking), np.inf, np.float32)
    stop = int(np.searchsorted(among, asking[-1]))
    for start in range(0, stop, COLUMNS):
        part = slice(start, min(start + COLUMNS, stop))
        ranks = among[part]
        distance = squared(points, space.at(order[ranks]) if coordinates is None else coordinates[part])
        mixed = np.searchsorted(ranks, asking[0])
        np.copyto(distance[:, mixed:], np.inf, where=ranks[mixed:] >= asking[:, None])
        column = distance.argmin(axis=1)
        nearer = distance[every, column] < least
        found[nearer], least[nearer] = ranks[column[nearer]], distance[every, column][nearer]
    return found, least


def _nearest_above(space: Space, order: np.ndarray) -> np.ndarray:
    ranks, coordinates = np.arange(len(order)), space.at(order)
    return np.concatenate(in_blocks(lambda part: _search(space, order, ranks[part], ranks, coordinates)[0], len(order)))


def _nearest_above_by_cells(space: Space, order: np.ndarray) -> np.ndarray:
    """Each point looks into its nearest few k-means cells. A cell's densest point looks everywhere."""
    probes = _probes(space, order)
    homes, askers = _split(probes[:, :1]), _split(probes)
    found, least = np.zeros(len(order), np.int64), np.full(len(order), np.inf, np.float32)

    def in_cell(cell: int) -> tuple[np.ndarray, ...]:
        among, asking = homes[cell], askers[cell]
        coordinates = space.at(order[among[: COLUMNS * 4]])  # of a crowded cell, only the densest can be parents
        parts = np.array_split(asking, -(-len(asking) // BLOCK))
        results = [_search(space, order, part, among[: len(coordinates)], coordinates) for part in parts]
        return asking, *map(np.concatenate, zip(*results, strict=True))

    for asking, parent, distance in workers.in_threads(in_cell, homes):
        nearer = distance < least[asking]
        found[asking[nearer]], least[asking[nearer]] = parent[nearer], distance[nearer]
    peaks, everyone = np.sort([members[0] for members in homes.values()]), np.arange(len(order))
    parts = np.array_split(peaks, -(-len(peaks) // 256))
    found[peaks] = np.concatenate(workers.in_threads(lambda part: _search(space, order, part, everyone)[0], parts))
    return found


def _probes(space: Space, order: np.ndarray) -> np.ndarray:
    """For each rank, its nearest cells, nearest first."""
    count = -(-len(space) // CELL_SIZE)
    centres = space.at(slice(count))

    def nearest(points: np.ndarray, how_many: int) -> np.ndarray:
        def of_block(block: slice) -> np.ndarray:
            distance, columns = squared(space.at(points[block]), centres), []
            for _ in range(how_many):
                columns.append(distance.argmin(axis=1))
                distance[np.arange(len(distance)), columns[-1]] = np.inf
            return np.stack(columns, axis=1)

        return np.concatenate(in_blocks(of_block, len(points)))

    sample = np.arange(min(len(space), 40 * count))
    for _ in range(4):
        for cell, members in _split(nearest(sample, 1)).items():
            centres[cell] = space.at(members).mean(axis=0)
    return nearest(order, min(PROBED_CELLS, count))


def _split(cells: np.ndarray) -> dict[int, np.ndarray]:
    """For each cell, the ascending rows that name it."""
    by_cell = np.argsort(cells.ravel(), kind="stable")
    names, starts = np.unique(cells.ravel()[by_cell], return_index=True)
    return dict(zip(names.tolist(), np.split(by_cell // cells.shape[1], starts[1:]), strict=True))
