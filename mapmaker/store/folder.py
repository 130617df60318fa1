"""The atlas folder: a manifest that points at one generation of Parquet files (docs/atlas-format.md)."""

import json
import re
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from mapmaker.errors import StoreError
from mapmaker.store.files import locked, replacing

FORMAT, VERSION = "mapmaker-atlas", 1
MANIFEST = "atlas.json"
MANIFEST_LIMIT_BYTES = 64 << 20
GENERATION = re.compile(r"data-[0-9a-f]{32}")
# What a build that was killed before its first manifest, or a correction made before any build, leaves behind.
LEFTOVER = re.compile(rf"{GENERATION.pattern}|\.partial-[0-9a-f]{{32}}\.json|\.\w+\.lock|corrections\.json|\.DS_Store")


class AtlasFolder:
    """A stored atlas. Tables are read when asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = _manifest_in(path) or {}
        with self.reading():
            if self.manifest["version"] > VERSION:
                raise StoreError(
                    f"{path} was written by a newer Mapmaker (format {self.manifest['version']}); upgrade to open it."
                )
            self.generation: str = self.manifest["data"]
            if not GENERATION.fullmatch(self.generation):
                raise ValueError("it points outside itself")

    def read(self, name: str, columns: list[str] | None = None) -> pa.Table:
        with self.reading():
            return pq.ParquetFile(self.path / self.generation / f"{name}.parquet").read(columns)

    def is_whole(self) -> bool:
        """Whether every file is there, at the size that it was written with."""
        with self.reading():
            files = {self.path / self.generation / name: size for name, size in dict(self.manifest["files"]).items()}
            return all(path.is_file() and path.stat().st_size == size for path, size in files.items())

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Turn whatever a damaged or foreign file raises into one sentence."""
        try:
            yield
        except (OSError, KeyError, TypeError, ValueError, pa.ArrowException) as error:
            if (_manifest_in(self.path) or {}).get("data") not in (None, self.manifest.get("data")):
                raise StoreError(f"The atlas {self.path} was rebuilt after it was opened; open it again.") from error
            raise StoreError(f"The atlas {self.path} is damaged ({error}); build it again from its sources.") from error


class Generation:
    """The files of a build. Nobody reads them until the manifest names their folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest: dict[str, Any] = {"format": FORMAT, "version": VERSION, "data": path.name, "files": {}}

    def write(self, name: str, table: pa.Table, **options: Any) -> None:
        with replacing(self.path / f"{name}.parquet") as scratch:
            pq.write_table(table, scratch, **options)
            self.manifest["files"][f"{name}.parquet"] = scratch.stat().st_size


def is_atlas(path: Path) -> bool:
    return _manifest_in(path) is not None


def check_writable(path: Path) -> None:
    """Refuse anything but a new folder, an empty one, or an atlas that this version understands."""
    if is_atlas(path):
        AtlasFolder(path)
    elif path.exists() and not (path.is_dir() and all(LEFTOVER.fullmatch(entry.name) for entry in path.iterdir())):
        raise StoreError(f"{path} exists and is not an atlas, so it was left alone; choose a new folder.")


@contextmanager
def new_generation(path: Path) -> Iterator[Generation]:
    """Write an atlas. One rename makes it the current one; until then the previous one is untouched."""
    check_writable(path)
    with locked(path / ".build.lock"):
        generation = Generation(path / f"data-{uuid.uuid4().hex}")
        try:
            yield generation
            with replacing(path / MANIFEST) as scratch:
                scratch.write_text(json.dumps(generation.manifest, indent=1), encoding="utf-8")
        finally:
            current = (_manifest_in(path) or {}).get("data")
            for entry in path.iterdir():
                if GENERATION.fullmatch(entry.name) and entry.name != current:
                    shutil.rmtree(entry, ignore_errors=True)


def _manifest_in(path: Path) -> Mapping[str, Any] | None:
    try:
        with (path / MANIFEST).open("rb") as file:
            manifest = json.loads(file.read(MANIFEST_LIMIT_BYTES))
    except (OSError, ValueError, RecursionError):
        return None
    return manifest if isinstance(manifest, dict) and manifest.get("format") == FORMAT else None
