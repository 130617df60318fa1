"""Everything that is decided once for a whole table, so that its chunks can be cleaned apart and agree."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from mapmaker.sources.tables import dates, flickr, positions, tags, values
from mapmaker.sources.tables.column_names import candidates, folded
from mapmaker.sources.tables.columns import choose_columns
from mapmaker.sources.tables.notes import without_notes
from mapmaker.sources.tables.raw import RawTable

if TYPE_CHECKING:
    from mapmaker.sources.areas import Area

# Given like columns, for what a table cannot say by itself.
SETTINGS = {
    "dates": ("day-first", "month-first"),
    "order": ("lat-lon", "lon-lat"),
    "tag-separator": tuple(tags.SEPARATORS),
}


@dataclass(frozen=True)
class Options:
    """What the caller asks for."""

    columns: Mapping[str, str] = field(default_factory=dict)
    within: "Area | None" = None
    trusted: bool = True
    base: str = ""  # the folder or URL that images are relative to; by default the table's folder


@dataclass
class Plan:
    format: str
    roles: dict[str, str]  # role -> column
    first_column: str | None  # where notes and totals stand, in a table that people may have edited
    spares: dict[str, list[str]] = field(default_factory=dict)  # role -> columns that fill its gaps
    service: str | None = None
    form_encoded: bool = False
    longitude_first: bool = False
    east_to_360: bool = False
    day_first: bool = True
    utc: bool = False  # times without a zone are UTC
    dates_only: bool = False  # midnight stands for no time of day
    tag_separator: str = ","

    @property
    def names(self) -> list[str]:
        spares = (name for names in self.spares.values() for name in names)
        return list(dict.fromkeys(filter(None, [self.first_column, *self.roles.values(), *spares])))


def make_plan(raw: RawTable, chosen: Mapping[str, str]) -> Plan:
    edited = raw.format.startswith(("CSV", "TSV", "Excel"))
    sample = without_notes(raw.sample, None, Counter()) if edited else raw.sample
    plan = Plan(raw.format, choose_columns(sample, chosen), sample.column_names[0] if edited else None)
    roles = plan.roles

    def first_rows(role: str) -> pa.Array:
        return values.single(sample[roles[role]])

    def all_rows(role: str) -> Iterator[pa.Array]:
        yield first_rows(role)
        for chunk in raw.chunks([roles[role]]):
            yield values.single(chunk.load(Counter())[roles[role]])

    _note_origin(plan, sample, chosen)
    if "position" in roles:
        order = chosen.get("order")
        plan.longitude_first = (
            order == "lon-lat" if order else positions.longitude_first(roles["position"], first_rows("position"))
        )
    elif "lon" in roles:
        lon = positions.degrees(first_rows("lon"))
        beyond = np.count_nonzero((lon > 180) & (lon <= 360))
        plan.east_to_360 = bool(beyond >= max(2, 0.05 * len(lon)) and not ((lon < 0) | (lon > 360)).any())
    if "taken" in roles:
        order = chosen.get("dates")
        plan.day_first = order == "day-first" if order else dates.is_day_first(roles["taken"], all_rows("taken"))
        plan.utc = any(re.search("utc|gmt", folded(roles.get(role, ""))) for role in ("taken", "clock"))
        clock = dates.parse_times(first_rows("taken"), plan.day_first).clock
        clock = clock[~np.isnat(clock)]
        plan.dates_only = "clock" not in roles and len(clock) > 1 and bool((clock == clock.astype("M8[D]")).all())
    if "tag-separator" in chosen:
        plan.tag_separator = tags.SEPARATORS[chosen["tag-separator"]]
    elif "tags" in roles and plan.format not in ("YFCC100M", "ExifTool"):
        plan.tag_separator = tags.find_separator(all_rows("tags"))
    return plan


def _note_origin(plan: Plan, sample: pa.Table, chosen: Mapping[str, str]) -> None:
    """Recognise the programs whose tables have habits of their own."""
    roles, available = plan.roles, sample.column_names
    if flickr.has_flickr_ids(sample, roles):
        plan.service = "flickr"
    if "video" in roles:
        plan.format = "YFCC100M"
    elif "SourceFile" in available:
        plan.format = "ExifTool"
        merged = {"lat", "lon", "lat_ref", "lon_ref", "taken", "tags", "photographer", "title"}
        for role in merged & roles.keys() - chosen.keys():  # each file fills whichever of EXIF, IPTC and XMP it has
            plan.spares[role] = [name for name in candidates(role, available) if "gpsdate" not in folded(name)]
    else:
        api = flickr.api_columns(available)
        roles |= {role: name for role, name in api.items() if plan.service or role in ("undated", "vague")}
        if plan.service and "image" in roles and "image" not in chosen:  # not every photo comes in every size
            plan.spares["image"] = [name for name in candidates("image", available) if re.fullmatch("url_.", name)]
    written = [values.single(sample[roles[role]]) for role in ("title", "tags") if role in roles]
    texts = [values.text(column) for column in written if not values.is_list(column)]
    if plan.format == "YFCC100M":  # some copies have been decoded already
        plan.form_encoded = not any(values.share(column, " ") > 0.05 for column in texts)
    elif texts:
        plan.form_encoded = flickr.is_form_encoded(texts[0])
