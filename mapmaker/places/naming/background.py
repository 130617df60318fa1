"""How many voters use each term anywhere in the collection."""

import json
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.photos import Photos
from mapmaker.places.members import Members
from mapmaker.places.naming.tally import photo_hashes, tally
from mapmaker.places.naming.terms import TermReader, term_keys
from mapmaker.workers import in_threads

MAX_TITLES = 3_000_000  # past this, titles are read for a sample of the voters; tags always for all
BATCH_PHOTOS = 20_000
_IN_TITLES_ONLY = np.uint64(1)


class TermCounts(NamedTuple):
    """Sorted term keys, with the voters who use each at all and as a tag. Terms of one voter are left out."""

    keys: np.ndarray
    voters: np.ndarray
    taggers: np.ndarray
    all_voters: int
    days: int  # from the first photo to the last

    def lookup(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Voters and taggers for each key, 0 where it was left out."""
        voters, taggers = np.zeros((2, len(keys)), np.int64)
        if len(self.keys):
            order = np.argsort(keys)  # sorted needles share their cache lines
            found = np.minimum(np.searchsorted(self.keys, keys[order]), len(self.keys) - 1)
            known = self.keys[found] == keys[order]
            voters[order], taggers[order] = self.voters[found] * known, self.taggers[found] * known
        return voters, taggers

    def knows(self, text: str) -> bool:
        key = term_keys([text])[0]
        at = self.keys.searchsorted(key)
        return at < len(self.keys) and self.keys[at] == key

    def to_table(self) -> pa.Table:
        totals = json.dumps({"all_voters": self.all_voters, "days": self.days})
        return pa.table({"key": self.keys, "voters": self.voters, "taggers": self.taggers}, metadata={"totals": totals})

    @classmethod
    def from_table(cls, table: pa.Table) -> "TermCounts":
        keys, voters, taggers = (table[name].to_numpy() for name in ("key", "voters", "taggers"))
        return cls(keys, voters, taggers, **json.loads(table.schema.metadata[b"totals"]))


def count_terms(photos: Photos, voters: np.ndarray) -> TermCounts:
    """Count the distinct voters of each tag and each phrase of a title. `voters` are codes >= 0, one a photo."""
    sizes = np.bincount(voters)
    totals = int(np.count_nonzero(sizes)), _days(photos) if photos.has("taken") else 0
    if not (photos.has("tags") or photos.has("title")):
        return TermCounts(np.empty(0, np.uint64), np.empty(0, np.int32), np.empty(0, np.int32), *totals)

    reader, by_voter = TermReader(photos), Members.from_labels(voters, len(sizes))
    titles = len(photos) - photos.column("title").null_count if photos.has("title") else 0
    one_in = max(1, -(-titles // MAX_TITLES))

    def distinct_uses(run: tuple[int, int]) -> np.ndarray:
        offsets = np.unique(by_voter.offsets[run[0] : run[1] + 1])
        rows, offsets = by_voter.rows[offsets[0] : offsets[-1]], offsets - offsets[0]
        sampled: np.ndarray | bool = True
        if one_in > 1:
            of_voter = np.add.reduceat(photo_hashes(photos, rows), offsets[:-1])
            sampled = np.repeat(of_voter <= np.uint64(2**64 // one_in), np.diff(offsets))
        uses = reader.read(rows, sampled)
        terms = tally(uses.offsets[offsets], uses.keys, uses.photos, uses.spans < 0)
        return uses.keys[terms.first] | (terms.marked == 0)

    keys = np.concatenate(in_threads(distinct_uses, batches(by_voter.offsets, BATCH_PHOTOS)))
    keys.sort()
    in_titles_only = (keys & _IN_TITLES_ONLY).astype(bool)
    keys &= ~_IN_TITLES_ONLY
    edges = np.diff(np.r_[False, keys[1:] == keys[:-1], False].view(np.int8))
    starts, stops = np.flatnonzero(edges > 0), np.flatnonzero(edges < 0) + 1
    before = np.zeros(len(keys) + 1, np.int32)
    np.cumsum(in_titles_only, out=before[1:])
    writers = before[stops] - before[starts]
    taggers = (stops - starts - writers).astype(np.int32)
    return TermCounts(keys[starts], taggers + one_in * writers, taggers, *totals)


def batches(offsets: np.ndarray, items: int) -> list[tuple[int, int]]:
    """The (first, past the last) groups of runs that hold about so many items."""
    cuts = np.unique(np.r_[0, np.searchsorted(offsets, np.arange(items, offsets[-1], items)), len(offsets) - 1])
    return list(pairwise(cuts.tolist()))


def _days(photos: Photos) -> int:
    first, last = pc.min_max(photos.column("taken").cast(pa.int64())).as_py().values()
    return (last - first) // 86_400
