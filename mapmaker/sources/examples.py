"""Public tables of Creative Commons photos, for trying Mapmaker on real data."""

from dataclasses import replace
from typing import NamedTuple

from mapmaker.photos import Photos
from mapmaker.sources.dispatch import read
from mapmaker.store import downloads

MAX_BYTES = 16 << 20


class Example(NamedTuple):
    title: str
    about: str
    url: str
    sha256: str


EXAMPLES = (
    Example(
        "Dresden",
        "17,879 Flickr photos of one city, with tags and dates. From Alexander Dunkel's TagMaps.",
        "https://raw.githubusercontent.com/Sieboldianus/TagMaps/f4159a21ac45e290a761d41c9ae1108fd3ec4be9"
        "/resources/01_Input/flickr_dresden_cc-by-licenses.csv",
        "dbec49404a9ffc10d3f2f2372a366d3b3bde1aa496a323c84b8a295aa8827fb5",
    ),
    Example(
        "The world",
        "4,536 Flickr photos from everywhere, with links to their pictures. From YFCC100M, by way of TransGeoCLIP.",
        "https://raw.githubusercontent.com/CJ310177/TransGeoCLIP/656475f97fb42fdfde59a7b5ddb21daef9f2c57d"
        "/data/yfcc4k.csv",
        "0aa69887d469a625c58f543055d502a82bb22fbecd547b43d557f40ac0605658",
    ),
)


def read_example(example: Example) -> Photos:
    """Downloaded once, and checked against its checksum."""
    photos = read(downloads.get(example.url, max_bytes=MAX_BYTES, sha256=example.sha256), trusted=False)
    return Photos(photos.columns, [replace(report, source=example.url) for report in photos.reports])
