"""Ranking embeddings that the user brings: a plain array, or a file with one row a photo."""

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike

from mapmaker.errors import OptionError, SourceError
from mapmaker.photos import Photos
from mapmaker.ranking import BANDWIDTH, density_tree, greedy
from mapmaker.ranking.methods import check_options
from mapmaker.ranking.roster import to_frame
from mapmaker.ranking.space import Space, in_blocks

if TYPE_CHECKING:
    import pandas as pd


def rank_embeddings(
    vectors: ArrayLike,
    top: int = 5,
    *,
    method: str = "density-tree",
    quality: ArrayLike | None = None,
    voters: ArrayLike | None = None,
    bandwidth: float = BANDWIDTH,
    published: bool = False,
    exact: bool | None = None,
) -> "pd.DataFrame":
    """The rows of `vectors` (photos, dimensions) that represent it best, by Euclidean distance; `row` is their index.

    `quality` is a score of 0 or more for each photo, and `voters` who took it. The tree is exact up to 30,000 distinct
    vectors, unless `exact` says otherwise. The array is not copied, and may be memory-mapped.
    """
    import pandas as pd

    check_options(method, top, bandwidth)
    if method == "canonical":
        raise OptionError("The canonical view matches the images themselves, so embeddings are not enough for it.")
    array = checked(vectors)
    scores = np.ones(len(array)) if quality is None else np.asarray(quality, float)
    who = np.arange(len(array)) if voters is None else np.asarray(voters)
    if scores.shape != (len(array),) or who.shape != (len(array),):
        raise OptionError(f"Quality and voters need one value for each of the {len(array):,} embeddings.")
    if not (np.isfinite(scores) & (scores >= 0)).all():
        raise OptionError("Every quality must be a number of 0 or more.")
    who = pd.factorize(who)[0]
    who[who < 0] = who.max() + 1 + np.arange(np.count_nonzero(who < 0))
    space = Space(array, who)
    if method == "greedy":
        return to_frame(greedy.rank(space, scores, who, top), scores)
    forest = density_tree.plant(space, bandwidth, exact=exact)
    return to_frame(density_tree.rank(forest, scores, who, top, published=published), scores)


def checked(vectors: ArrayLike) -> np.ndarray:
    try:
        array = np.asarray(vectors)
    except ValueError as error:
        raise OptionError("Embeddings must all have the same length.") from error
    if array.ndim != 2 or not array.size or array.dtype.kind not in "fiub":
        raise OptionError(f"Embeddings must be numbers of shape (photos, dimensions), not {array.dtype} {array.shape}.")
    if not all(in_blocks(lambda block: np.isfinite(array[block]).all(), len(array))):
        raise OptionError("Some embeddings hold NaN or infinity.")
    return array


def embeddings_of(photos: Photos, given: "ArrayLike | str | Path", everyone: Photos) -> np.ndarray:
    """One row for each of `photos`. An array or a .npy file follows the rows of `everyone`; Parquet goes by `id`."""
    ids = everyone.column("id")
    if isinstance(given, str | Path):
        given, ids = _read(Path(given), ids)
    array = checked(given)
    if len(array) != len(ids):
        raise OptionError(
            f"There are {len(array):,} embeddings for {len(ids):,} photos: give one for each photo, "
            "or a Parquet file with the columns id and embedding."
        )
    rows = pc.index_in(photos.column("id"), value_set=ids)
    if rows.null_count:
        raise OptionError(f"{rows.null_count:,} of the {len(photos):,} photos have no embedding with their id.")
    return array if np.array_equal(rows, np.arange(len(array))) else array[rows.to_numpy()]


def _read(path: Path, ids: pa.Array) -> tuple[np.ndarray, pa.Array]:
    import pyarrow.parquet as pq

    try:
        if path.suffix.lower() == ".npy":
            return np.load(path, mmap_mode="r", allow_pickle=False), ids
        table = pq.read_table(path, columns=["id", "embedding"])
        lists = table["embedding"].combine_chunks()
        if lists.null_count or len(pc.unique(pc.list_value_length(lists))) != 1:
            raise OptionError(f"The embeddings in {path} must all have the same length.")
        values = lists.flatten().to_numpy(zero_copy_only=False)
        return values.reshape(len(table), -1), table["id"].combine_chunks().cast(ids.type)
    except OptionError:
        raise
    except FileNotFoundError as error:
        raise SourceError(f"There is no file at {path}.") from error
    except (OSError, ValueError, EOFError, pa.ArrowException) as error:
        raise SourceError(
            f"{path} is neither a .npy array of numbers nor a Parquet file with the columns id and embedding."
        ) from error
