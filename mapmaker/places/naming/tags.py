"""Looking at tags one by one: their scores in a place, and the photos that carry one."""

from typing import TYPE_CHECKING

import numpy as np

from mapmaker.photos import Photos
from mapmaker.places.members import Members
from mapmaker.places.naming.background import TermCounts
from mapmaker.places.naming.evidence import Usage
from mapmaker.places.naming.tally import sample_places
from mapmaker.places.naming.terms import SPARE_BITS, TermReader, term_keys

if TYPE_CHECKING:
    import pandas as pd


def tag_scores(
    photos: Photos, voters: np.ndarray, rows: np.ndarray, background: TermCounts, top: int = 30
) -> "pd.DataFrame":
    """The `top` tags of the photos `rows` by `score`, and those by the talk's `ratio`, highest score first.

    `here` and `anywhere` count voters; `score` is `here ** 2 / anywhere`.
    """
    import pandas as pd

    rows = np.flatnonzero(rows) if rows.dtype == bool else rows
    sample = sample_places(photos, voters, Members(np.array([0, len(rows)]), rows), np.array([len(rows)]))
    usage = Usage(TermReader(photos), sample, background, titles=False, least=1)
    chosen = np.union1d(usage.best_tags("names", top, least=2), usage.best_tags("ratio", top))
    columns = {
        "tag": pd.array(usage.write_out(photos, chosen, chosen[:0])[0], "str"),
        "here": usage.taggers_here[chosen],
        "anywhere": usage.taggers_anywhere[chosen].astype(int),
        "ratio": usage.ratio[chosen],
        "score": usage.tag_score[chosen],
    }
    return pd.DataFrame(columns).sort_values(["score", "tag"], ascending=[False, True], ignore_index=True)


def find_tag(photos: Photos, text: str) -> np.ndarray:
    """Which photos have this tag, whatever its case, accents, spaces and punctuation."""
    found = np.zeros(len(photos), bool)
    if not photos.has("tags"):
        return found
    offsets, codes, _ = photos.tags
    matches = TermReader(photos).vocabulary_keys() | SPARE_BITS == term_keys([text.strip()])[0] | SPARE_BITS
    found[np.searchsorted(offsets, np.flatnonzero(matches[codes]), side="right") - 1] = True
    return found
