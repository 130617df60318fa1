"""Small tables for the tests of reading."""

import csv
import io
from datetime import datetime

HEADER = ["id", "photographer", "lat", "lon", "taken", "title", "tags"]
ROWS = [
    ["a1", "ana", "51.0519", "13.7415", "2019-05-31 14:05:09", "Brühlsche Terrasse, früh am Morgen", "elbe;old town"],
    ["a2", "ben", "-33.8568", "151.2153", "2020-01-02 03:04:05", 'The "sails"; at dusk', "opera"],
    ["a3", "ana", "40.6892", "-74.0445", "2018-12-13 23:59:59", "Café près de la statue", ""],
]
EXPECTED = [
    {
        "id": row[0],
        "photographer": row[1],
        "lat": float(row[2]),
        "lon": float(row[3]),
        "taken": datetime.fromisoformat(row[4]),
        "title": row[5],
        "tags": row[6].split(";") if row[6] else [],
    }
    for row in ROWS
]


def as_text(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


def saved(folder, content, name="photos.csv"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def records(photos, names=HEADER):
    for column in photos.columns.values():
        column.validate(full=True)
    columns = {name: photos.texts(name) for name in names}
    if "tags" in columns:
        columns["tags"] = [tags or [] for tags in columns["tags"]]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def yfcc_row(number, fields=25, *, lon="12.4823", lat="41.9058", video="0"):
    photo, user = str(6985418900 + number), f"3908949{number % 3}@N00"
    row = [
        photo,
        user,
        "nino+63",
        "2012-02-16 09:56:37.0",
        "1331840483",
        "Canon+S2",
        "Caf%C3%A9+di+Spagna%2C+1%2B1",
        "",
    ]
    row += ["piazza+di+spagna,rome%2C+italy", "", lon, lat, "16", f"http://www.flickr.com/photos/{user}/{photo}/"]
    row += [f"http://farm8.staticflickr.com/7205/{photo}_df7747990d.jpg", "Attribution License"]
    row += ["http://creativecommons.org/licenses/by/2.0/", "7205", "8", "df7747990d", "692d7e0a7f", "jpg", video]
    return row if fields == 23 else [str(number), photo, "4e2f7a26", *row[1:]]


def yfcc_text(rows):
    return "".join("\t".join(row) + "\n" for row in rows)
