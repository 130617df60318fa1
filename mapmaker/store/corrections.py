"""What the user said about places: names, and which are hidden or private.

A correction is kept by position and radius, not by id or rank, so it outlives a rebuild.
"""

import json
import threading
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from mapmaker import geo
from mapmaker.errors import StoreError
from mapmaker.store.files import locked, replacing

FILE_NAME = "corrections.json"
VERSION = 1


@dataclass(frozen=True)
class Correction:
    """None leaves that property as it was found."""

    lat: float
    lon: float
    radius_m: float
    name: str | None = None
    hidden: bool | None = None
    private: bool | None = None
    at: float = field(default=0.0, compare=False, repr=False)  # when it was made, in seconds since 1970


class Corrections:
    """Kept in a folder, or in memory. The latest word counts, be it here or among the `inherited` ones."""

    def __init__(self, folder: Path | None = None, inherited: Iterable[Correction] = ()) -> None:
        self._path = folder / FILE_NAME if folder else None
        self._inherited = tuple(inherited)
        self._lock = threading.Lock()

    def all(self) -> tuple[Correction, ...]:
        """Oldest first. Read anew each time: the app and a command may have one atlas open at once."""
        return _without_repeats(*self._inherited, *_read(self._path))

    def add(self, *corrections: Correction) -> None:
        """Store these after all the others, inherited ones included."""
        with self._lock:
            now = max([time.time(), *(each.at for each in self.all())])  # another machine's clock may be ahead
            corrections = tuple(replace(each, at=now) for each in corrections)
            if self._path is None:
                self._inherited = _without_repeats(*self._inherited, *corrections)
                return
            with locked(self._path.parent / ".corrections.lock"), replacing(self._path) as scratch:
                entries = [asdict(each) for each in _without_repeats(*self.all(), *corrections)]
                text = json.dumps({"version": VERSION, "corrections": entries}, ensure_ascii=False, indent=1)
                scratch.write_text(text, encoding="utf-8")


def _without_repeats(*corrections: Correction) -> tuple[Correction, ...]:
    """Of equal corrections the last one counts: hide, show, hide is hidden."""
    oldest_first = sorted(corrections, key=lambda each: each.at)
    return tuple(reversed(dict.fromkeys(reversed(oldest_first))))


def _read(path: Path | None) -> list[Correction]:
    if path is None or not path.exists():
        return []
    try:
        stored = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise StoreError(f"{path} was written by a newer Mapmaker; upgrade to open it.")
        return [
            Correction(
                float(each["lat"]),
                float(each["lon"]),
                geo.parse_radius(each["radius_m"]),
                each["name"] and str(each["name"]),
                each["hidden"],
                each["private"],
                float(each.get("at", 0)),
            )
            for each in stored["corrections"]
        ]
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        # Going on without them would put hidden places back on the map.
        raise StoreError(f"The corrections in {path} are damaged; repair or remove that file.") from error
