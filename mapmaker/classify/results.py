"""An evaluation's figures, laid out as the talk's tables, and the talk's own figures to set beside them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

VIEWS = ("visual", "textual", "combined")
_COLUMNS = {
    "landmarks": "str",
    "count": "Int64",
    "view": "str",
    "features": "str",
    "streams": "bool",
    "words": "Int64",
    "baseline": "float",
    "accuracy": "float",
    "low": "float",
    "high": "float",
    "calibration_error": "float",
    "kept": "float",
    "strays_refused": "float",
    "train_each": "Int64",
    "test_each": "Int64",
    "split_by": "str",
    "note": "str",
}

# Huttenlocher, "Mapping the World's Photos": accuracy in percent on Flickr's top landmarks, which are other data.
TALK = pd.DataFrame(
    [
        (count, view, streams, accuracy)
        for count, *figures in (
            (10, 53.39, 69.25, 80.11, 66.35, 72.10, 82.22),
            (20, 44.54, 57.61, 69.29, 58.67, 60.56, 72.10),
            (50, 35.97, 52.52, 63.45, 50.57, 54.64, 65.16),
            (100, 27.19, 50.44, 60.77, 41.29, 51.32, 62.56),
            (200, 17.87, 47.02, 55.29, 25.44, 47.73, 56.30),
            (500, 9.21, 40.58, 44.96, 13.68, 41.02, 45.28),
        )
        for view, streams, accuracy in zip(VIEWS * 2, [False] * 3 + [True] * 3, figures, strict=True)
    ],
    columns=["count", "view", "streams", "accuracy"],
)


@dataclass
class Evaluation:
    """`frame` has every figure, in percent; `tables()` has them as the talk shows them."""

    cells: list[dict[str, Any]] = field(default_factory=list)
    confusions: dict[str, tuple[list[str], np.ndarray]] = field(default_factory=dict)

    @property
    def frame(self) -> pd.DataFrame:
        """One row a figure. Where the data cannot support one, `accuracy` is missing and `note` says why."""
        return pd.DataFrame(self.cells).reindex(columns=list(_COLUMNS)).astype(_COLUMNS).round(2)

    def confusion(self, landmarks: str | None = None) -> pd.DataFrame:
        """Test photos by true landmark (rows) and answer (columns), for a set such as "Top 10", or for the first."""
        names, counts = self.confusions[landmarks or next(iter(self.confusions))]
        return pd.DataFrame(counts, index=names, columns=names)

    def tables(self) -> dict[str, pd.DataFrame]:
        """Tables of text by title: accuracy with its 95% interval. A table with no figure is left out."""
        frame = self.frame
        frame["shown"] = [_shown(*figures) for figures in frame[["accuracy", "low", "high"]].to_numpy()]
        frame["column"] = frame["view"].where(frame["words"].isna(), frame["words"].map("{:,.0f}".format))
        codebook = frame["view"] == "codebook"
        parts = {
            "Single photos": frame[~codebook & ~frame["streams"]],
            "Photo streams": frame[frame["streams"]],
            "Visual words, by codebook size": frame[codebook],
        }
        tables = {title: _wide(part) for title, part in parts.items() if part["accuracy"].notna().any()}
        if len(refusals := frame.dropna(subset="strays_refused")):
            columns = {"landmarks": "landmarks", "view": "features", "kept": "true photos kept"}
            columns["strays_refused"] = "strays refused"
            tables["None of these"] = refusals[list(columns)].rename(columns=columns).round(1)
        return tables

    def notes(self) -> list[str]:
        """How the photos were divided, and why any figure is missing."""
        frame = self.frame
        notes = [_SPLITS[how] for how in frame["split_by"].dropna().unique()]
        for note, cells in frame.groupby("note", sort=False):
            what = ", ".join(cells["view"].unique()) if not cells["streams"].all() else "stream"
            rows = cells["landmarks"].unique()
            where = f" for {', '.join(rows)}" if len(rows) < frame["landmarks"].nunique() else ""
            notes.append(f"No {what} figure{where}. {note}")
        return notes

    def __repr__(self) -> str:
        tables = (f"{title}\n{table.to_string(index=False)}\n" for title, table in self.tables().items())
        return "\n".join([*tables, *self.notes()])


_SPLITS = {
    "photographer": "Each photographer is only in training or only in test.",
    "day": "There are too few photographers to keep them apart, so each day is only in training or only in test.",
    "photo": "There are too few photographers and dates to divide by, so the photos are divided one by one.",
}


def _shown(accuracy: float, low: float, high: float) -> str:
    return "–" if np.isnan(accuracy) else f"{accuracy:.1f} ({low:.0f}–{high:.0f})"


def _wide(part: pd.DataFrame) -> pd.DataFrame:
    rows = part.drop_duplicates("landmarks").set_index("landmarks")
    table = part.pivot(index="landmarks", columns="column", values="shown")
    table = table.loc[rows.index, part["column"].unique()].fillna("–").rename_axis(columns=None)
    table.insert(0, "baseline", rows["baseline"].map("{:.1f}".format))
    sizes = rows["train_each"].astype(str) + "+" + rows["test_each"].astype(str)
    table.insert(0, "photos", sizes.fillna("–"))
    return table.reset_index()
