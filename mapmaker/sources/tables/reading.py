"""Reading one table, or many shards of one, into `Photos` with a report."""

import csv
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker import progress, workers
from mapmaker.errors import SourceError
from mapmaker.photos import TEXT, Photos
from mapmaker.report import Report
from mapmaker.sources import merge
from mapmaker.sources.tables import limits, values
from mapmaker.sources.tables.cleaning import Part, clean_chunk
from mapmaker.sources.tables.columns import ROLES
from mapmaker.sources.tables.formats import open_table
from mapmaker.sources.tables.joining import join_columns
from mapmaker.sources.tables.plan import Options, make_plan
from mapmaker.sources.tables.raw import ColumnsError, NotPhotosError, RawTable
from mapmaker.sources.tables.streams import TableFile
from mapmaker.sources.tables.symptoms import Symptoms

JOIN_OVERHEAD = 1.4  # peak memory over the size of the finished columns
DAMAGE = (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, csv.Error, UnicodeError, pa.ArrowException)


class Shard(NamedTuple):
    parts: list[dict[str, pa.Array]]
    report: Report


def read_raw(raw: RawTable, source: str, options: Options) -> Photos:
    """A table that is already open, such as a DataFrame."""
    with blaming(source):
        return _joined([_clean(raw, source, replace(options, base=options.base or str(Path.cwd())))], source)


def read_files(files: Sequence[TableFile], source: str, options: Options) -> Photos:
    if len(files) == 1:
        with blaming(source):
            return _joined([_read_file(files[0], source, options)], source)
    shards, strays = [], []
    work = partial(_read_shard, options=options, threads=max(1, workers.core_count() // len(files)))
    held, done, total = 0, 0, sum(file.size for file in files)
    for file, shard in zip(files, workers.run_tasks(work, files, "Reading tables"), strict=True):
        done += file.size
        if isinstance(shard, NotPhotosError):
            strays.append(shard)
            continue
        shards.append(shard)
        held += sum(column.nbytes for part in shard.parts for column in part.values())
        _check_fit(held, done / max(total, 1), options)
    if not shards:
        raise strays[0]
    shards[0].report.skipped["files with no table of photos"] += len(strays)
    return _joined(shards, source)


@contextmanager
def blaming(source: str) -> Iterator[None]:
    """Make one sentence that names the source out of the reasons that the modules below give."""
    try:
        yield
    except SourceError as error:
        if not str(error).endswith("."):
            error.args = (f"Cannot read {source}: {error}.",)
        raise
    except DAMAGE as error:
        reason = (
            getattr(error, "strerror", None) or f"it is damaged or cut short ({' '.join(str(error).split())[:120]})"
        )
        raise SourceError(f"Cannot read {source}: {reason}.") from error


def _read_shard(file: TableFile, options: Options, threads: int) -> Shard | NotPhotosError:
    try:
        with blaming(file.ref):
            return _read_file(file, file.ref, options, threads, id_prefix=f"{Path(file.ref).name}:")
    except NotPhotosError as error:
        return error


def _read_file(file: TableFile, source: str, options: Options, threads: int = 0, id_prefix: str = "") -> Shard:
    options = replace(options, base=options.base or file.folder)
    return _clean(open_table(file, set(options.columns.values())), source, options, threads, id_prefix)


def _clean(raw: RawTable, source: str, options: Options, threads: int = 0, id_prefix: str = "") -> Shard:
    try:
        plan = make_plan(raw, options.columns)
        taken = {role: name for role, name in plan.roles.items() if role in ROLES}
        report = Report(source, plan.format, columns=taken, available=raw.sample.column_names)
        lat, lon = (plan.roles.get(role) or plan.roles.get("position", "") for role in ("lat", "lon"))
        parts, rows, held = [], 0, 0
        symptoms = Symptoms()
        task = f"Reading {Path(source).name}"
        threads = threads or workers.core_count()
        with ThreadPoolExecutor(threads) as pool:
            for part in workers.in_order(pool, partial(clean_chunk, plan, options), raw.chunks(plan.names), threads):
                _number_rows(part, rows, id_prefix)
                parts.append(part.columns)
                rows, held = rows + len(part.kept), held + part.nbytes
                report.skipped += part.skipped
                report.emptied += part.emptied
                symptoms.add(part.symptoms)
                if symptoms.counts["numbers"] > 10_000:  # no need to read a huge file to its end
                    symptoms.check_range(lat, lon)
                _check_fit(held, part.end, options)
                progress.advance(task, min(99, int(100 * part.end)), 100)
        progress.advance(task, 100, 100)
        symptoms.check_range(lat, lon)
        if not {"lat", "lon", "order"} & options.columns.keys() and not id_prefix:  # one shard may be one cruise
            symptoms.check_land(lat, lon)
    except SourceError as error:
        kind = NotPhotosError if isinstance(error, NotPhotosError) else ColumnsError
        raise kind(str(error), tuple(raw.sample.column_names)) from error
    if not rows:
        skipped = "".join(f", only {count:,} {reason}" for reason, count in report.skipped.items())
        raise NotPhotosError(f"it has no rows of photos{skipped}")
    return Shard(parts, report)


def _check_fit(held: int, share: float, options: Options) -> None:
    """Refuse as soon as the part that has been read shows that the whole cannot fit."""
    expected = held if options.within is not None else held / max(share, 1e-9)
    limits.check_memory(JOIN_OVERHEAD * expected - held)


def _number_rows(part: Part, before: int, prefix: str) -> None:
    """A row without an id gets its number, counted from 1 and whatever the area."""
    ids = part.columns.get("id")
    if ids is None or ids.null_count:
        numbers = pa.array(before + 1 + np.flatnonzero(part.kept)).cast(TEXT)
        prefix = prefix or ("" if ids is None else "row ")
        numbers = values.joined(prefix, numbers) if prefix else numbers
        part.columns["id"] = numbers if ids is None else pc.coalesce(ids, numbers)


def _joined(shards: list[Shard], source: str) -> Photos:
    report = replace(shards[0].report, source=source)
    for shard in shards[1:]:
        report.skipped += shard.report.skipped
        report.emptied += shard.report.emptied
    if len(shards) > 1:
        report.format = f"{len(shards):,} files, {', '.join(dict.fromkeys(shard.report.format for shard in shards))}"
    sizes = [sum(len(part["id"]) for part in shard.parts) for shard in shards]
    columns = join_columns([part for shard in shards for part in shard.parts])
    report.skipped["repeated ids"] += merge.drop_repeats(columns, sizes)
    report.skipped, report.photos = +report.skipped, len(columns["id"])
    return Photos(columns, [report])
