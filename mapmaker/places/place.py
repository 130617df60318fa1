"""One place, and the id that finds it again."""

import re
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Place:
    id: str
    name: str
    lat: float
    lon: float
    radius_m: float
    rank: int
    votes: int
    photographers: int
    photos: int
    tags: tuple[str, ...] = ()
    private: bool = False
    hidden: bool = False

    @classmethod
    def from_row(cls, row: dict) -> "Place":
        row = row | {"tags": tuple(row["tags"])}
        return cls(**{field.name: row[field.name] for field in fields(cls)})


def places_of(frame: "pd.DataFrame") -> list[Place]:
    """The rows of `Atlas.places` as objects."""
    return [Place.from_row(row) for row in frame.to_dict("records")]


def place_id(radius_m: float, lat: float, lon: float) -> str:
    """An id says where to look, so a link still works on another server, or after photos were added."""
    return f"{radius_m:.10g}m_{lat:.5f}_{lon:.5f}"


def parse_place_id(text: str) -> tuple[float, float, float] | None:
    """The radius, latitude and longitude in an id, or None if the text is no id."""
    number = r"\d{1,7}(?:\.\d{1,9})?"
    match = re.fullmatch(f"({number})m_(-?{number})_(-?{number})", text)
    return (float(match[1]), float(match[2]), float(match[3])) if match else None
