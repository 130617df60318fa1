"""From sources to an `Atlas` in memory."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mapmaker import settings, sources
from mapmaker.atlas.collection import Collection
from mapmaker.atlas.core import Atlas
from mapmaker.atlas.relatives import corrections_of_relatives
from mapmaker.atlas.stored import StoredCollection
from mapmaker.errors import SourceError
from mapmaker.photos import Photos
from mapmaker.sources.areas import Area, parse_area
from mapmaker.sources.dispatch import locate
from mapmaker.store.corrections import Correction, Corrections
from mapmaker.store.folder import AtlasFolder, is_atlas

Source = Any  # a path, a URL, a DataFrame, `Photos` or an `Atlas`


def load(
    *given: Source,
    within: str | Area | None = None,
    columns: Mapping[str, str] | None = None,
    votes: str = "auto",
    crowd: bool = False,
    trusted: bool = True,
    title: str | None = None,
) -> Atlas:
    """Open tables, folders, zips, URLs of tables, atlases or DataFrames as one atlas.

    `within` is a town's name, "west,south,east,north" or "lat,lon,radius". `columns` says which column is
    which, as in {"lat": "y"}. `votes` is "photographer", "day" or "photo". `crowd` says that these are many
    people's public photos though few photographers are named, so that no spot is private by default.
    `trusted=False` is for a stranger's upload: it cannot name local files, and nothing about it is stored.
    """
    area = as_area(within)
    if trusted and len(given) == 1 and (stored := open_stored(given[0])) and not (crowd and stored.summary.personal):
        if area:
            stored = stored.around(area.box)
            if not (inside := area.contains(stored.photos.lat, stored.photos.lon)).any():
                raise SourceError(f"No photo lies within {area.name}.")
            stored = stored.subset(inside)
        return stored.counting(votes)
    photos = read_sources(given, area, columns, trusted=trusted)
    atlas = Atlas(photos, title=title or title_of(given), votes=votes, crowd=crowd, transient=not trusted)
    if trusted:
        atlas.corrections = Corrections(automatic_folder(given), corrections_of(given, atlas.collection))
    return atlas


def sample(photos: int = 100_000, seed: int = 0) -> Atlas:
    """A simulated collection of real cities and landmarks."""
    from mapmaker.sources.sample import simulate

    return Atlas(simulate(photos, seed).photos, title="the simulated sample", key=f"sample-{photos}-{seed}")


def open_stored(source: Source) -> Atlas | None:
    """The atlas that a source is, if it is one."""
    if isinstance(source, Atlas):
        return source
    if not (address := address_of(source)) or not is_atlas(folder := Path(address)):
        return None
    return Atlas(StoredCollection(AtlasFolder(folder)), corrections=Corrections(folder), folder=folder)


def read_sources(
    given: Sequence[Source],
    area: Area | None,
    columns: Mapping[str, str] | None,
    *,
    trusted: bool = True,
    previous: Photos | None = None,
) -> Photos:
    readable = []
    for source in given:
        stored = open_stored(source) if trusted else None
        readable.append((stored.around(area.box) if area else stored).photos if stored else source)
    return sources.read(*readable, columns=columns, within=area, trusted=trusted, previous=previous)


def as_area(within: str | Area | None) -> Area | None:
    return parse_area(within) if isinstance(within, str) else within


def address_of(source: Source) -> str | None:
    """A source's URL or absolute path; None for one in memory."""
    return locate(source) if isinstance(source, str | os.PathLike) else None


def title_of(given: Sequence[Source]) -> str:
    names = [_title(source) for source in given]
    return " and ".join(names) if len(names) <= 2 else f"{names[0]} and {len(names) - 1} more"


def _title(source: Source) -> str:
    if stored := open_stored(source):
        return stored.summary.title
    return Path(address.partition("?")[0]).name if (address := address_of(source)) else "a table"


def automatic_folder(given: Sequence[Source]) -> Path | None:
    """Where the atlas and the corrections of these sources are kept when the user names no folder."""
    addresses = sorted({address_of(source) or "" for source in given})
    if "" in addresses:
        return None
    digest = hashlib.sha256(os.fsencode("\0".join(addresses))).hexdigest()[:12]
    slug = re.sub(r"\W+", "-", Path(addresses[0].partition("?")[0]).stem)[:40]
    return settings.home() / "atlases" / f"{slug}-{digest}"


def corrections_of(given: Sequence[Source], collection: Collection) -> list[Correction]:
    """What the user said about each source, so that adding another or moving one does not uncover a hidden place."""
    found = corrections_of_relatives(list(filter(None, map(address_of, given))), collection)
    for source in given:
        stored = open_stored(source)
        found += (stored.corrections if stored else Corrections(automatic_folder([source]))).all()
    return found
