"""Recognising each source and handing it to its reader."""

import glob
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker import progress
from mapmaker.errors import OptionError, SourceError
from mapmaker.photos import TEXT, Photos
from mapmaker.report import Report
from mapmaker.sources import merge
from mapmaker.sources.archives import is_url
from mapmaker.sources.tables import limits, values
from mapmaker.sources.tables.columns import check_roles
from mapmaker.sources.tables.plan import SETTINGS, Options
from mapmaker.sources.tables.reading import blaming, read_files, read_raw
from mapmaker.sources.tables.shards import table_files
from mapmaker.sources.tables.streams import TableFile

if TYPE_CHECKING:
    import pandas as pd

    from mapmaker.sources.areas import Area

Source: TypeAlias = "str | os.PathLike[str] | pd.DataFrame | Photos"


def read(
    *sources: Source,
    columns: Mapping[str, str] | None = None,
    within: "Area | None" = None,
    trusted: bool = True,
    previous: Photos | None = None,
) -> Photos:
    """The photos of tables, folders, zips, glob patterns, URLs and DataFrames, merged, with a report for each.

    `columns` maps roles such as "lat" to a table's own names. With `trusted=False` a table cannot point at local
    files. `previous` is an earlier reading of the same sources: its photos stand in for a source that is unplugged.
    """
    if not sources:
        raise OptionError("Give at least one source: a table, a folder of photos or a URL.")
    options = Options(dict(columns or {}), within, trusted)
    check_roles(options.columns, SETTINGS)
    parts, libraries, seen = [], [], set()
    for number, source in enumerate(sources, 1):
        if isinstance(source, Photos):
            parts.append(_narrowed(source, within))
        elif not isinstance(source, str | os.PathLike):
            parts.append(_read_frame(source, "the DataFrame" if len(sources) == 1 else f"DataFrame {number}", options))
        elif (name := locate(source)) not in seen:
            seen.add(name)
            if is_url(name):
                parts.append(_read_url(name, options))
            elif (kept := _kept_while_away(name, previous)) is not None:
                parts.append(_narrowed(kept, within))
            else:
                tables, others = _sorted_out(name)
                libraries += others
                if tables:
                    parts.append(_labelled(read_files(tables, name, options), name))
    if libraries:
        from mapmaker.sources.folders import read_folders

        parts.append(_labelled(read_folders(libraries, within=within, cache=trusted), str(libraries[0])))
    return merge.merged(parts) if len(parts) > 1 else parts[0]


def locate(source: "str | os.PathLike[str]") -> str:
    """A source as the `source` column names it: a URL, or an absolute path or pattern."""
    name = os.fspath(source)
    if is_url(name):
        return name
    if re.match(r"\w{2,}://", name):
        raise SourceError(f"Cannot read {name}: only http and https addresses are supported.")
    if not name.strip() or "\0" in name:
        raise SourceError(f"Cannot read {name!r}: it is not a path.")
    return os.path.realpath(os.path.expanduser(name))  # noqa: PTH111


def _sorted_out(name: str) -> tuple[list[TableFile], list[Path]]:
    """The tables, and the paths of photos, that a path or a pattern stands for."""
    tables: list[TableFile] = []
    libraries = []
    with blaming(name):
        paths = [name] if Path(name).exists() else sorted(glob.glob(name, recursive=True))  # noqa: PTH207
        if not paths:
            raise SourceError("there is no such file or folder")
        for path in map(Path, paths):
            if not path.is_file() and not path.is_dir():
                raise SourceError("it is not a regular file, so save it as one first")
            if (files := table_files(path)) is None:
                libraries.append(path)
            else:
                tables += files
    return tables, libraries


def _read_frame(frame: "pd.DataFrame", name: str, options: Options) -> Photos:
    import pandas as pd

    from mapmaker.sources.tables.frames import open_frame

    if not isinstance(frame, pd.DataFrame):
        raise OptionError(f"A source is a path, a URL or a pandas DataFrame, not a {type(frame).__name__}.")
    return _labelled(read_raw(open_frame(frame), name, options), name)


def _read_url(url: str, options: Options) -> Photos:
    from mapmaker.store import downloads

    # Whoever types an address on their own machine may mean a server on their own network.
    path = downloads.get(url, max_bytes=limits.MAX_DOWNLOAD_BYTES, allow_private=options.trusted, max_age_s=600)
    if not (files := table_files(path)):
        raise SourceError(f"Cannot read {url}: it is not a table, so download it and open the file.")
    return _labelled(read_files(files, url, replace(options, base=url)), url)


def is_away(name: str) -> bool:
    """Whether a path or a pattern is missing, or is an empty folder as the mount point of a drive is."""
    path = Path(name)
    with blaming(name):
        return not (any(path.iterdir()) if path.is_dir() else path.exists() or glob.glob(name, recursive=True))  # noqa: PTH207


def _kept_while_away(name: str, previous: Photos | None) -> Photos | None:
    if previous is None or not previous.has("source") or not is_away(name):
        return None
    code = pc.index(previous.column("source").dictionary, name).as_py()
    if code < 0 or not (rows := previous.codes("source") == code).any():
        return None
    kept = previous.take(rows)
    progress.notice(f"{name} cannot be reached, so its {len(kept):,} photos are kept from the last reading.")
    return Photos(kept.columns, [Report(name, "not reachable, kept from the last reading", len(kept))])


def _narrowed(photos: Photos, within: "Area | None") -> Photos:
    photos = _labelled(photos, None)
    return photos if within is None else photos.take(within.contains(photos.lat, photos.lon))


def _labelled(photos: Photos, source: str | None) -> Photos:
    """With an id and a source for every photo, where the reader has given none."""
    columns = {}
    if photos.column("id").null_count:
        columns["id"] = pc.coalesce(photos.column("id"), values.text(pa.array(np.arange(1, len(photos) + 1))))
    if source and not photos.has("source"):
        columns["source"] = pa.DictionaryArray.from_arrays(np.zeros(len(photos), np.int32), pa.array([source], TEXT))
    return photos.replace(**columns) if columns else photos
