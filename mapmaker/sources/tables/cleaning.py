"""One chunk of a raw table becomes columns of `Photos`."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.sources.tables import dates, flickr, images, positions, tags, values
from mapmaker.sources.tables.column_names import folded
from mapmaker.sources.tables.notes import without_notes
from mapmaker.sources.tables.plan import Options, Plan
from mapmaker.sources.tables.raw import Chunk
from mapmaker.sources.tables.symptoms import Symptoms
from mapmaker.sources.tables.times import local_times

RANGES = {"accuracy": (1, 16), "rating": (0, 5), "views": (0, 1e12), "weight": (1e-9, 1e12)}
NO_PHOTOS = (
    ("video", "^1$", "videos"),
    ("media", "(?i)^video", "videos"),
    ("media", "^(audio/|text/|application/(rdf|json|pdf|xml|zip))", "files of another kind than photos"),
)
Cells = dict[str, pa.Array]  # by role


@dataclass
class Part:
    """A cleaned chunk, with what was counted on the way."""

    columns: dict[str, pa.Array] = field(default_factory=dict)
    kept: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))  # for each row that is not blank or a note
    end: float = 1
    skipped: Counter[str] = field(default_factory=Counter)
    emptied: Counter[str] = field(default_factory=Counter)
    symptoms: Symptoms = field(default_factory=Symptoms)

    @property
    def nbytes(self) -> int:
        return sum(column.nbytes for column in self.columns.values())


def clean_chunk(plan: Plan, options: Options, chunk: Chunk) -> Part:
    part = Part(end=chunk.end)
    table = chunk.load(part.skipped)
    if plan.first_column:
        table = without_notes(table, plan.roles.get("lat") or plan.roles.get("position"), part.skipped)
    cells = {role: values.single(table[name]) for role, name in plan.roles.items()}
    if plan.first_column:
        cells |= {
            role: _unguarded(cells[role]) for role in cells.keys() & {"id", "photographer", "author", "title", "tags"}
        }
    for role, names in plan.spares.items():
        cells[role] = pc.coalesce(values.text(cells[role]), *(values.text(values.single(table[n])) for n in names))
    lat, lon = _positions(cells, plan, part) if {"lat", "position"} & cells.keys() else np.full((2, len(table)), np.nan)

    part.kept = np.ones(len(table), bool)
    for role, pattern, reason in NO_PHOTOS:
        if role in cells:
            unwanted = values.matches(values.text(cells[role]), pattern)
            part.skipped[reason] += int(unwanted.sum())
            part.kept &= ~unwanted
    if options.within is not None:
        outside = part.kept & ~options.within.contains(lat, lon)
        part.skipped[f"photos outside {options.within.name}"] += int(outside.sum())
        part.kept &= ~outside
    if not part.kept.all():
        cells = {role: column.filter(part.kept) for role, column in cells.items()}
        lat, lon = lat[part.kept], lon[part.kept]

    part.columns = {"lat": pa.array(lat, from_pandas=True), "lon": pa.array(lon, from_pandas=True)}
    part.columns |= _words(cells, plan) | _quantities(cells, part) | _references(cells, plan, options, part)
    if "taken" in cells:
        part.columns |= _times(cells, lat, lon, plan, part)
    return part


def _unguarded(column: pa.Array) -> pa.Array:
    """Exports put an apostrophe before text that a spreadsheet would take for a formula."""
    guarded = values.matches(column, "^'[-=+@]", among=values.starts_with_any(column, b"'"))
    return values.rewritten(column, guarded, lambda text: text[1:])


def _positions(cells: Cells, plan: Plan, part: Part) -> tuple[np.ndarray, np.ndarray]:
    if "position" in cells:
        first, second = positions.pairs(cells["position"])
        lat, lon = (second, first) if plan.longitude_first else (first, second)
    else:
        lat, lon = (positions.degrees(cells[role], cells.get(f"{role}_ref")) for role in ("lat", "lon"))
        if folded(plan.roles["lat"]).endswith("e7"):
            lat, lon = lat / 1e7, lon / 1e7
    if plan.east_to_360:
        lon = np.where((lon > 180) & (lon <= 360), lon - 360, lon)
    part.symptoms = Symptoms.of(lat, lon)
    if (unknown := np.isnan(lat) | np.isnan(lon)).any():
        roles = cells.keys() & {"lat", "lon", "position"}
        written = np.sum([values.filled(values.text(cells[role].filter(unknown))) for role in roles], axis=0)
        part.symptoms.counts["unreadable"] = int((written == len(roles)).sum())
        part.emptied["unreadable or incomplete positions"] += int((written > 0).sum())
    return positions.checked(lat, lon, part.emptied)


def _words(cells: Cells, plan: Plan) -> Cells:
    def decoded(column: pa.Array) -> pa.Array:
        return values.prose(flickr.form_decoded(values.text(column)) if plan.form_encoded else column)

    def tidy_tags(words: pa.Array) -> pa.Array:
        words = values.composed(flickr.form_decoded(words) if plan.form_encoded else words)
        return values.only(words, ~values.matches(words, flickr.MACHINE_TAG)) if plan.service else words

    tidy = {"photographer": values.prose, "landmark": values.prose, "album": values.prose, "author": decoded}
    tidy["licence"] = flickr.licence_names if plan.service else values.text
    columns = {role: values.coded(cells[role], tidy[role]) for role in tidy if role in cells}
    if "title" in cells:
        columns["title"] = decoded(cells["title"])
    if "tags" in cells:
        written = cells["tags"]
        if plan.format == "ExifTool":  # it joins keywords with commas, and a hierarchy's levels with bars
            written = pc.replace_substring_regex(values.text(written), "[|;]", plan.tag_separator)
        as_written = values.is_list(written) and plan.format in ("Parquet", "DataFrame")
        columns["tags"] = tags.tag_lists(written, plan.tag_separator, None if as_written else tidy_tags)
    return columns


def _quantities(cells: Cells, part: Part) -> Cells:
    columns = {}
    for role in RANGES.keys() & cells.keys():
        numbers = values.counts(cells[role]) if role == "views" else values.numbers(cells[role])
        valid = (numbers >= RANGES[role][0]) & (numbers <= RANGES[role][1])
        if not valid.all():
            written = values.filled(values.text(cells[role])) & (numbers != 0)
            part.emptied[f"impossible values of {role}"] += int((written & ~valid).sum())
        kind = np.int8 if role == "accuracy" else np.float32
        columns[role] = pa.array(np.where(valid, numbers, 0).astype(kind), mask=~valid)
    return columns


def _references(cells: Cells, plan: Plan, options: Options, part: Part) -> Cells:
    columns = {}
    if "id" in cells:
        ids = flickr.bare_ids(values.text(cells["id"])) if plan.service else values.text(cells["id"])
        if pc.any(pc.ends_with(ids, ".0")).as_py():  # as pandas writes whole numbers in a column with gaps
            ids = pc.replace_substring_regex(ids, r"^(\d+)\.0$", r"\1")
        # A spreadsheet rounds long ids to 1.58E+10, which would merge different photos.
        if (rounded := values.mask(pc.match_substring(ids, "+"))).any():
            rounded = values.matches(ids, r"^\d([.,]\d+)?[eE]\+\d+$")
            part.emptied["ids that a spreadsheet has rounded"] += int(rounded.sum())
        columns["id"] = ids = values.only(ids, ~rounded)
        if plan.service:
            columns["service"] = values.coded(values.only(pa.repeat(plan.service, len(ids)), values.filled(ids)))
        if (
            plan.service
            and "image" not in cells
            and "image" not in options.columns
            and {"server", "secret"} <= {*cells}
        ):
            columns["image"] = flickr.image_urls(ids, values.text(cells["server"]), values.text(cells["secret"]))
        if plan.service and "page" not in cells and "photographer" in cells:
            owners = values.text(cells["photographer"])
            columns["page"] = flickr.page_urls(ids, values.only(owners, values.matches(owners, flickr.ACCOUNT)))
    if "image" in cells:
        columns["image"] = images.image_refs(cells["image"], options.base, options.trusted, part.emptied)
    if "page" in cells:
        columns["page"] = images.page_links(cells["page"])
    return columns


def _times(cells: Cells, lat: np.ndarray, lon: np.ndarray, plan: Plan, part: Part) -> Cells:
    written = cells["taken"]
    if "clock" in cells:
        days = pc.replace_substring_regex(values.text(written), r"[ T]00:00:00(\.0+)?$", "")
        undivided = values.matches(days, r"\d:\d\d(:|$| )") & ~values.matches(days, r"^\d{4}:\d\d:\d\d$")
        written = pc.coalesce(values.joined(days, " ", values.only(values.text(cells["clock"]), ~undivided)), days)
    clock, date_only, offset = dates.parse_times(written, plan.day_first)
    known = dates.possible(clock)
    if not known.all():
        part.emptied["impossible or unreadable dates"] += int(values.filled(values.text(written.filter(~known))).sum())
    for role, reason in (("undated", "dates that are only the upload's"), ("vague", "dates without a day")):
        if role in cells:
            doubtful = known & (values.numbers(cells[role]) > 0)
            part.emptied[reason] += int(doubtful.sum())
            known &= ~doubtful
    if plan.dates_only:
        date_only = date_only | (clock == clock.astype("datetime64[D]"))
    if plan.utc:
        offset = np.nan_to_num(offset)
    if (zoned := known & ~date_only & ~np.isnan(offset) & ~np.isnan(lat)).any():
        clock[zoned] = local_times(clock[zoned] - offset[zoned].astype("timedelta64[s]"), lat[zoned], lon[zoned])
    return {"taken": pa.array(clock, mask=~known), "date_only": pa.array(date_only & known)}
