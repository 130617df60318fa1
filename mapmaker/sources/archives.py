"""Files addressed by one string, whether they lie on disk or inside a zip: `/photos/a.jpg`, `/takeout.zip!/a.jpg`."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO

from mapmaker.errors import SourceError

MAX_FILE_BYTES = 1 << 30
MAX_MEMBERS = 2_000_000
# Photos hardly shrink and tables shrink about tenfold. Below the floor, any ratio is harmless.
MAX_EXPANSION, EXPANSION_FLOOR_BYTES = 100, 128 << 20

_MEMBER_REF = re.compile(r"(.*?\.zip)!/(.+)", re.IGNORECASE | re.DOTALL)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


def member_ref(archive: Path | str, name: str) -> str:
    return f"{archive}!/{name}"


def is_url(ref: str) -> bool:
    return ref[:8].lower().startswith(("http://", "https://"))


def split_ref(ref: str) -> tuple[str, str | None]:
    """The file on disk, and the member's name if the ref points into a zip."""
    match = "!/" in ref and _MEMBER_REF.fullmatch(ref)
    return (match[1], match[2]) if match else (ref, None)


def open_zip(path: Path | str) -> zipfile.ZipFile:
    """A zip that is within the limits. It is shared between callers and threads: do not close it."""
    try:
        status = Path(path).stat()
        return _checked_zip(str(path), status.st_size, status.st_mtime_ns)
    except OSError as error:
        raise SourceError(f"Could not read {path}: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise SourceError(f"{path} is not a whole zip file: it may be cut short, so download it again.") from error


@contextmanager
def opened(ref: str) -> Iterator[IO[bytes]]:
    """A seekable stream of a file or a member. Failures to open or read it become `SourceError`."""
    path, member = split_ref(ref)
    try:
        # Not `Path.open`: building the path would take a tenth of the time of reading a photo's metadata.
        with open(path, "rb") if member is None else _open_member(path, member) as stream:  # noqa: PTH123
            yield stream
    except OSError as error:
        raise SourceError(f"Could not read {ref}: {error.strerror or error}.") from error
    except _DAMAGE as error:
        raise SourceError(f"{ref} is damaged.") from error


def read_bytes(ref: str, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """The whole of a file or a member, refused before it is read if it is larger than `max_bytes`."""
    path, member = split_ref(ref)
    if not Path(path).is_file():  # opening a pipe would wait for ever
        raise SourceError(f"There is no file at {path}.")
    with opened(ref) as stream:
        size = Path(path).stat().st_size if member is None else open_zip(path).getinfo(member).file_size
        if size > max_bytes:
            raise SourceError(f"{ref} is larger than the limit of {max_bytes / 2**20:,.0f} MiB.")
        return stream.read(size)


@lru_cache(maxsize=64)
def _checked_zip(path: str, size: int, _modified_ns: int) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(path)
    members = archive.infolist()
    expanded = sum(member.file_size for member in members)
    if len(members) > MAX_MEMBERS:
        archive.close()
        raise SourceError(f"{path} holds more than the limit of {MAX_MEMBERS:,} files.")
    if expanded > max(EXPANSION_FLOOR_BYTES, MAX_EXPANSION * size):
        archive.close()
        raise SourceError(
            f"{path} would unpack to {expanded // size:,} times its size, past the limit of {MAX_EXPANSION}: "
            "if you trust it, unpack it yourself."
        )
    return archive


def _open_member(path: str, name: str) -> IO[bytes]:
    archive = open_zip(path)
    member = archive.NameToInfo.get(name)
    if member is None:
        raise SourceError(f"{path} holds no file {name}.")
    if member.flag_bits & 1:
        raise SourceError(f"{path} is protected by a password: unpack it first.")
    # Python bounds the output of these two methods only, so another could expand past the declared size.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise SourceError(f"{path} uses an unusual compression method: unpack it first.")
    return archive.open(member)
