"""Choosing thumbnails in the background while a map is in use: a glance at every place, then closer looks."""

import logging
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cachetools import LRUCache

from mapmaker import progress, workers
from mapmaker.atlas.collection import Collection
from mapmaker.atlas.pictures import choice
from mapmaker.errors import MapmakerError
from mapmaker.memo import remember
from mapmaker.places.place import Place
from mapmaker.ranking import MOST_PHOTOS
from mapmaker.ranking.gallery import best_embedder

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

ROUNDS = (choice.GLANCE, 16, 64, MOST_PHOTOS)  # photos looked at; each round reuses the features of the one before
PATIENCE_S = 15  # work on a place stops when nobody has asked for it for this long
KEPT_PLACES = 500

_lock = threading.Lock()


@dataclass(eq=False)
class _Progress:
    picks: list[choice.Pick] = field(default_factory=list)
    rounds_done: int = 0
    asked_at: float = 0.0
    position: int = 0


class _Abandoned(Exception):
    pass


class _Watch(progress.Listener):
    def __init__(self, state: _Progress) -> None:
        self.state = state

    def advance(self, task: str, done: int, total: int | None) -> None:
        if time.monotonic() - self.state.asked_at > PATIENCE_S:
            raise _Abandoned

    def notice(self, message: str) -> None:
        if message not in _said:
            _said.add(message)
            super().notice(message)


class _Lane:
    """A thread that lives while it has work. Glances have their own, so that they never wait for a full ranking."""

    def __init__(self) -> None:
        self.waiting: dict[_Progress, tuple[Atlas, Place]] = {}
        self.running = False

    def add(self, state: _Progress, atlas: "Atlas", place: Place) -> None:
        self.waiting[state] = atlas, place
        if not self.running:
            self.running = True
            threading.Thread(target=self._work, name="pictures", daemon=True).start()

    def _work(self) -> None:
        while True:
            with _lock:
                now = time.monotonic()
                self.waiting = {each: job for each, job in self.waiting.items() if now - each.asked_at < PATIENCE_S}
                self.running = bool(self.waiting) and threading.main_thread().is_alive()
                if not self.running:
                    return
                # What was asked for in the last moments is on a screen now.
                state = min(self.waiting, key=lambda each: (now - each.asked_at > 5, each.rounds_done, each.position))
                atlas, place = self.waiting[state]
            rounds_done = _advance(state, atlas, place)
            with _lock:
                del self.waiting[state]
                state.rounds_done = rounds_done
                _enqueue(state, atlas, place)


_said: set[str] = set()
_glances, _rankings = _Lane(), _Lane()


def ask(atlas: "Atlas", places: Sequence[Place]) -> dict[str, list[choice.Pick]]:
    states = _states(atlas, places)
    with _lock:
        for position, (place, state) in enumerate(zip(places, states, strict=True)):
            state.position = position
            _enqueue(state, atlas, place)
    return {place.id: state.picks for place, state in zip(places, states, strict=True)}


def unfinished(atlas: "Atlas", places: Sequence[Place]) -> int:
    return sum(state.rounds_done < len(ROUNDS) for state in _states(atlas, places))


def _states(atlas: "Atlas", places: Sequence[Place]) -> list[_Progress]:
    # Which landmark stands for a city depends on which are hidden or private, but not on their names.
    marks = tuple(each for each in atlas.corrections.all() if each.name is None)
    known, now = _known(atlas.collection), time.monotonic()
    with _lock:
        states = [known.setdefault((place.id, marks), _Progress()) for place in places]
        for state in states:
            state.asked_at = now
    return states


@remember()
def _known(_collection: Collection) -> LRUCache[object, _Progress]:
    return LRUCache(KEPT_PLACES)


def _enqueue(state: _Progress, atlas: "Atlas", place: Place) -> None:
    if state.rounds_done < len(ROUNDS):
        (_rankings if state.rounds_done else _glances).add(state, atlas, place)


def _advance(state: _Progress, atlas: "Atlas", place: Place) -> int:
    """Do the place's next round, and return how many are then done."""
    try:
        with progress.listening(_Watch(state)):
            subject, candidates = choice.subject_of(atlas, place)
            if (kept := choice.kept_picks(atlas, subject, candidates)) or not candidates.listed:
                state.picks = kept
                return len(ROUNDS)
            is_glance = not state.rounds_done
            most = ROUNDS[state.rounds_done]
            most = most if is_glance or candidates.total > most else MOST_PHOTOS
            task = choice.plan(atlas, subject, candidates, most, "colours" if is_glance else best_embedder())
            task = task._replace(at_once=max(1, workers.core_count() // 2))  # the rest is for the map
            state.picks = choice.keep(atlas, task, *choice.run(task)) or state.picks
            return ROUNDS.index(most) + 1
    except _Abandoned:
        return state.rounds_done
    except Exception as error:  # the map does without this picture, and the other places go on
        if threading.main_thread().is_alive():
            is_bug = not isinstance(error, MapmakerError)
            logging.getLogger("mapmaker").warning("No picture for %s: %s", place.name, error, exc_info=is_bug)
        return len(ROUNDS)
