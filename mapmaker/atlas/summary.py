"""What can be said about a collection without looking at its photos again."""

from dataclasses import dataclass, fields

import numpy as np

from mapmaker.geo import Box
from mapmaker.photos import Photos
from mapmaker.places.voters import (
    SENTENCES,
    Voter,
    choose_voter,
    count_photographers,
    is_personal,
    least_votes,
    mostly_precise,
)

BOX_SAMPLE = 200_000


@dataclass(frozen=True)
class Traits:
    """Decided once for the whole collection; a part of it keeps them."""

    title: str
    voter: Voter
    least_votes: int
    precise_only: bool  # coarse positions vote for cities, not landmarks
    personal: bool  # so few photographers that the map shows where they live
    simulated: bool
    transient: bool  # an upload: nothing of it may stay on disk
    selection: str  # the filters that chose these photos, in words; empty for none

    @property
    def voter_sentence(self) -> str:
        return SENTENCES[self.voter]


@dataclass(frozen=True)
class Summary(Traits):
    photos: int
    located: int
    photographers: int
    columns: tuple[str, ...]
    box: Box | None

    @classmethod
    def from_json(cls, stored: dict) -> "Summary":
        stored = stored | {"columns": tuple(stored["columns"]), "box": stored["box"] and Box(*stored["box"])}
        return cls(**{field.name: stored[field.name] for field in fields(cls)})


def traits_of(photos: Photos, *, title: str, votes: str, crowd: bool, transient: bool) -> Traits:
    voter = choose_voter(photos, votes)
    return Traits(
        title=title,
        voter=voter,
        least_votes=least_votes(voter, int(np.count_nonzero(photos.located))),
        precise_only=mostly_precise(photos),
        personal=not crowd and is_personal(photos),
        simulated=any(report.format == "simulated" for report in photos.reports),
        transient=transient,
        selection="",
    )


def summarise(photos: Photos, traits: Traits) -> Summary:
    located = np.flatnonzero(photos.located)
    framed = located[:: len(located) // BOX_SAMPLE + 1]  # the box only frames a map
    return Summary(
        **{field.name: getattr(traits, field.name) for field in fields(Traits)},
        photos=len(photos),
        located=len(located),
        photographers=count_photographers(photos),
        columns=tuple(photos.columns),
        box=Box.of_points(photos.lat[framed], photos.lon[framed]) if len(located) else None,
    )
