"""What both services end with: records become `Photos`, with a report of how complete they are."""

from typing import Any

import pyarrow as pa

from mapmaker.errors import DataError
from mapmaker.photos import Photos
from mapmaker.report import Report
from mapmaker.sources.areas import Area

_COLUMNS = "id lat lon photographer title image accuracy author licence page views rating"


def to_photos(records: list[dict[str, Any]], service: str, area: Area, report: Report) -> Photos:
    """Records hold columns by name, with `taken` as ISO text. They are sorted, so that the order of asking is lost."""
    if not records:
        raise DataError(f"No geotagged photos were found in {area.name} on {report.format}: try a larger area.")
    records = sorted(records, key=lambda record: (len(record["id"]), record["id"]))
    columns = {name: pa.array([record.get(name) for record in records]) for name in _COLUMNS.split()}
    times = [record.get("taken") for record in records]
    columns["taken"] = pa.array(times, pa.string()).cast(pa.timestamp("s"))
    columns["date_only"] = pa.array([time is not None and "T" not in time for time in times])
    columns["tags"] = pa.array([record["tags"] for record in records], pa.large_list(pa.large_string()))
    columns["service"] = pa.repeat(service, len(records))
    columns["source"] = pa.repeat(report.source, len(records))
    report.photos = len(records)
    weights = [record["weight"] for record in records]
    if max(weights) > 1:
        columns["weight"] = pa.array(weights)
        report.format += f", a weighted random sample of about {sum(weights):,.0f}"
    return Photos(columns, [report])
