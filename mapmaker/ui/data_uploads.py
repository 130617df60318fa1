"""One visitor's uploaded files, in a scratch folder that goes when they leave or upload others."""

import os
import re
import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mapmaker.errors import SourceError, StoreError

if TYPE_CHECKING:
    from streamlit.runtime.uploaded_file_manager import UploadedFile

MAX_FILES, MAX_BYTES = 5_000, 2 << 30
_PREFIX = "mapmaker-upload-"


class Upload:
    """The folder is also removed when this object is collected, and when the server exits."""

    def __init__(self, files: Sequence["UploadedFile"]) -> None:
        if len(files) > MAX_FILES or sum(file.size for file in files) > MAX_BYTES:
            raise SourceError(f"An upload can hold at most {MAX_FILES:,} files and {MAX_BYTES >> 30} GiB.")
        _remove_orphans()
        try:
            self.root = Path(tempfile.mkdtemp(prefix=f"{_PREFIX}{os.getpid()}-")).resolve()
            self.remove = weakref.finalize(self, _remove, self.root)
            self.folder = self.root / "Photos"  # a name that is never taken for an album's
            self.paths = [self._save(number, file) for number, file in enumerate(files, 1)]
        except OSError as error:
            raise StoreError(f"Could not keep the upload: {error.strerror}.") from error

    def _save(self, number: int, file: "UploadedFile") -> Path:
        """A browser may send any name, so only its last part is used."""
        name = re.sub(r'[\x00-\x1f<>:"|?*]', "_", re.split(r"[/\\]", file.name)[-1]).strip(". ") or "upload"
        name = name.encode(errors="replace")[-200:].decode(errors="ignore")
        path = self.folder / name
        if path.exists():
            path = self.folder / str(number) / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(file.getbuffer())
        return path

    @property
    def sources(self) -> list[Path]:
        """Loose photos are read as a folder, with their sidecars. Tables and zips each stand alone."""
        from mapmaker.sources.folders import holds_photos

        loose = any(path.suffix.lower() != ".zip" for path in self.paths)
        return [self.folder] if loose and holds_photos(self.folder) else self.paths

    @property
    def title(self) -> str:
        return self.paths[0].name if len(self.paths) == 1 else f"{len(self.paths):,} uploaded files"

    def without_folder(self, message: str) -> str:
        """Visitors know their files by name, not by where the server keeps them."""
        return message.replace(f"{self.folder}{os.sep}", "").replace(str(self.folder), self.title)

    def remove_after(self, is_present: Callable[[], bool], grace_s: float) -> None:
        """Remove the files once the visitor has been away for `grace_s`, in which a dropped connection can resume."""

        def watch(remove: weakref.finalize) -> None:
            seen = time.monotonic()
            while remove.alive and time.monotonic() - seen <= grace_s:
                time.sleep(min(5, grace_s / 4))
                seen = time.monotonic() if is_present() else seen
            remove()

        threading.Thread(target=watch, args=(self.remove,), daemon=True).start()


def _remove(folder: Path) -> None:
    # A zip stays open for other readers, which would keep its bytes on disk.
    for path in folder.rglob("*.[zZ][iI][pP]"):
        with suppress(OSError):
            os.truncate(path, 0)
    shutil.rmtree(folder, ignore_errors=True)


def _remove_orphans() -> None:
    """What a server that was killed has left behind."""
    import psutil

    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(ValueError):
            if not psutil.pid_exists(int(folder.name.removeprefix(_PREFIX).partition("-")[0])):
                shutil.rmtree(folder, ignore_errors=True)
