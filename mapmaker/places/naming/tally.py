"""Counting distinct voters, and choosing which photos of a crowded place to read."""

from typing import NamedTuple

import numpy as np
from numba import njit

from mapmaker.photos import Photos
from mapmaker.places.grid import read_only
from mapmaker.places.members import Members
from mapmaker.places.naming.terms import mix


class Tally(NamedTuple):
    """One entry for each distinct key of each group. `entries` gives the entry of each item."""

    entries: np.ndarray
    group: np.ndarray
    first: np.ndarray  # the entry's first item
    owners: np.ndarray  # its distinct owners
    marked: np.ndarray  # its distinct owners among the marked items


def tally(offsets: np.ndarray, keys: np.ndarray, owners: np.ndarray, marks: np.ndarray | bool = False) -> Tally:
    """Group `g` holds the items `offsets[g]:offsets[g + 1]`, in which each owner's items lie together."""
    marks = np.full(len(keys), marks)
    return Tally(*_tally(read_only(offsets, np.int64), read_only(keys, np.uint64), read_only(owners, np.int32), marks))


def best_of_groups(group: np.ndarray, score: np.ndarray, tie: np.ndarray, most: int) -> np.ndarray:
    """The indices of each group's `most` highest scores, by group and then by score."""
    rounded = (~score.astype(np.float32).view(np.uint32)).astype(np.uint64)  # floats >= 0 sort as their bits do
    by_tie = np.argsort(tie)
    order = by_tie[np.argsort((group.astype(np.uint64) << np.uint64(32) | rounded)[by_tie], kind="stable")]
    ordered = group[order]
    return order[(np.arange(len(order)) < most) | (ordered != np.roll(ordered, most))]


def photo_hashes(photos: Photos, rows: np.ndarray) -> np.ndarray:
    """Random numbers that follow from the photos' positions and times, and so not from the order of rows."""
    bits = photos.lat[rows].view(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + photos.lon[rows].view(np.uint64)
    return _mixed(bits + photos.taken[rows].view(np.uint64) if photos.has("taken") else bits)


class Sample(NamedTuple):
    """Some photos of each place, each voter's together. `voter` numbers the (place, voter) pairs in order."""

    offsets: np.ndarray
    rows: np.ndarray
    voter: np.ndarray
    voters: np.ndarray  # of each place, in the sample
    scale: np.ndarray  # of each place: its voters for each one in the sample


def sample_places(photos: Photos, voters: np.ndarray, members: Members, budgets: np.ndarray) -> Sample:
    """About `budgets[i]` photos of place `i`: all its voters if they are few enough, and fewer photos of the keen."""
    rows = members.rows[members.offsets[0] : members.offsets[-1]]
    offsets, places = members.offsets - members.offsets[0], len(budgets)
    people = tally(offsets, voters[rows].astype(np.uint64) << np.uint64(2), np.arange(len(rows), dtype=np.int32))
    counts, voter = np.bincount(people.group, minlength=places), people.entries
    if (np.diff(offsets) > budgets).any():
        kept = _thin(offsets, voter, people.owners, counts, photo_hashes(photos, rows), budgets)
        rows, voter = rows[kept], voter[kept]
    by_voter = Members.from_labels(voter, len(people.group))
    sizes = np.diff(by_voter.offsets)
    sampled = np.bincount(people.group[sizes > 0], minlength=places)
    return Sample(
        by_voter.offsets[np.r_[0, np.cumsum(counts)]],
        rows[by_voter.rows],
        np.repeat(np.arange(sampled.sum(), dtype=np.int32), sizes[sizes > 0]),
        sampled,
        counts / np.maximum(sampled, 1),
    )


@njit(nogil=True, cache=True)
def _mixed(values: np.ndarray) -> np.ndarray:
    for item in range(len(values)):
        values[item] = mix(values[item])
    return values


@njit(nogil=True, cache=True)
def _thin(
    offsets: np.ndarray,
    voter: np.ndarray,
    sizes: np.ndarray,
    counts: np.ndarray,
    hashes: np.ndarray,
    budgets: np.ndarray,
) -> np.ndarray:
    sums, least = np.zeros(len(sizes), np.uint64), np.zeros(len(sizes), np.uint64)
    for item in range(len(voter)):
        sums[voter[item]] += hashes[item]
        least[voter[item]] = max(least[voter[item]], ~hashes[item])
    kept, first = np.empty(len(voter), np.bool_), 0
    for place in range(len(counts)):
        start, stop, budget = offsets[place], offsets[place + 1], budgets[place]
        limit, chosen = 2.0**64 * budget / (2 * max(counts[place], 1)), 0
        for person in range(first, first + counts[place]):
            chosen += sums[person] <= limit
        if 4 * chosen < budget:  # too few: the voters are few, or they stand on one spot and hash alike
            limit, chosen = 2.0**64, counts[place]
        each = 2.0**64 * 2 * budget / max(chosen, 1)
        for item in range(start, stop):
            person = voter[item]
            wanted = hashes[item] <= each / sizes[person] or ~hashes[item] == least[person]
            kept[item] = stop - start <= budget or (wanted and sums[person] <= limit)
        first += counts[place]
    return kept


@njit(nogil=True, cache=True)
def _tally(
    offsets: np.ndarray, keys: np.ndarray, owners: np.ndarray, marks: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    entries, found = np.empty(len(keys), np.int32), np.empty((len(keys), 6), np.int32)
    largest = 0
    for group in range(len(offsets) - 1):
        largest = max(largest, offsets[group + 1] - offsets[group])
    table, count = np.zeros(4 * largest + 4, np.int32), 0  # entry + 1; those of earlier groups count as empty
    for group in range(len(offsets) - 1):
        bits, base = 1, count
        while 1 << bits < 2 * (offsets[group + 1] - offsets[group]):
            bits += 1
        for item in range(offsets[group], offsets[group + 1]):
            key, owner = keys[item], owners[item]
            slot = np.int64(key * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - bits))
            while table[slot] > base and keys[found[table[slot] - 1, 1]] != key:
                slot = (slot + 1) & ((1 << bits) - 1)
            if table[slot] <= base:
                found[count, 0], found[count, 1], found[count, 2], found[count, 3] = group, item, 0, 0
                found[count, 4], found[count, 5] = -1, -1
                count += 1
                table[slot] = count
            entry = entries[item] = table[slot] - 1
            found[entry, 2] += found[entry, 4] != owner
            found[entry, 4] = owner
            if marks[item]:
                found[entry, 3] += found[entry, 5] != owner
                found[entry, 5] = owner
    return entries, found[:count, 0], found[:count, 1], found[:count, 2], found[:count, 3]
