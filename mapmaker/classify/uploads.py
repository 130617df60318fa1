"""Photos that a visitor drops on the page. They are read in memory, and nothing of them is written anywhere."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from mapmaker import workers
from mapmaker.errors import SourceError
from mapmaker.photos import Photos
from mapmaker.sources.folders import IMAGE_SUFFIXES
from mapmaker.sources.folders.containers import read_image
from mapmaker.sources.folders.fields import Fields
from mapmaker.vision.images import open_image

MAX_UNPACKED_BYTES = 2 << 30
File = tuple[str, bytes]  # a name, and the content


class Uploads(NamedTuple):
    photos: Photos  # `image` is the file's name, with its folders if it came in a zip
    images: list[bytes]  # JPEGs of the working size, without metadata
    refused: list[str]  # a sentence for each file that is no photo


def read_uploads(files: Iterable[File], most: int) -> Uploads:
    """The photos among the files and in their zips, at most `most`. They count as one photographer's."""
    unpacked: list[File] = []
    for file in files:
        room = most - len(unpacked), MAX_UNPACKED_BYTES - sum(len(content) for _, content in unpacked)
        unpacked += _members(file, *room) if file[0].lower().endswith(".zip") else [file]
    if len(unpacked) > most:
        raise SourceError(f"That is more than the limit of {most:,} photos at once.")
    results = workers.in_threads(_read, unpacked)
    read = [(name, *result) for (name, _), result in zip(unpacked, results, strict=True) if not isinstance(result, str)]
    said = [fields for _, _, fields in read]
    lat, lon = np.array([fields.get("position", (np.nan, np.nan)) for fields in said], float).reshape(-1, 2).T
    clocks = [fields.get("taken", "") for fields in said]
    columns = {
        "id": [str(number) for number in range(len(read))],
        "image": [name for name, _, _ in read],
        "lat": lat,
        "lon": lon,
        "photographer": ["visitor"] * len(read),
        "taken": np.array([clock if "T" in clock else "NaT" for clock in clocks], "datetime64[s]"),
        "tags": pa.array([fields.get("tags", []) for fields in said], pa.list_(pa.string())),
    }
    refused = [result for result in results if isinstance(result, str)]
    return Uploads(Photos(columns), [image for _, image, _ in read], refused)


def typed_tags(text: str) -> list[str]:
    """Tags between commas. Without commas, "eiffel tower" may be one tag or two, so it is taken as both."""
    tags = text.replace(";", ",").split(",")
    return [tag.strip() for tag in dict.fromkeys(tags if len(tags) > 1 else [text, *text.split()]) if tag.strip()]


def zipped(files: Sequence[File]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files:
            archive.writestr(name, content)
    return packed.getvalue()


def _read(file: File) -> tuple[bytes, Fields] | str:
    name, content = file
    try:
        image = open_image(content)
    except SourceError as error:
        return f"“{name}” is not a photo that can be read. {error}"
    small = io.BytesIO()
    image.save(small, "JPEG", quality=95)
    return small.getvalue(), read_image(io.BytesIO(content), len(content)) or {}


def _members(file: File, most: int, room_bytes: int) -> Iterator[File]:
    name, content = file
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = [member for member in archive.infolist() if _is_photo(PurePosixPath(member.filename))]
            if not members:
                raise SourceError(f"“{name}” holds no photos.")
            if len(members) > most or sum(member.file_size for member in members) > room_bytes:
                raise SourceError(f"“{name}” holds too much: there is room for {most:,} more photos, and 2 GiB in all.")
            # Python bounds the output of these two methods only, and only when asked for a size.
            if any(
                m.flag_bits & 1 or m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members
            ):
                raise SourceError(f"“{name}” has a password or an unusual compression: unpack it first.")
            for member in members:
                with archive.open(member) as stream:
                    yield f"{name}!/{member.filename}", stream.read(member.file_size)
    except SourceError:
        raise
    except Exception as error:  # damaged zips raise the errors of zlib, struct and the codecs as well as their own
        raise SourceError(f"“{name}” is not a whole zip file.") from error


def _is_photo(path: PurePosixPath) -> bool:
    hidden = any(part.startswith(".") or part == "__MACOSX" for part in path.parts)
    return path.suffix.lower() in IMAGE_SUFFIXES and not hidden
