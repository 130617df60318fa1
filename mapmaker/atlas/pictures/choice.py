"""From a place to its gallery and its picks, by way of what the atlas keeps."""

import threading
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mapmaker import geo, workers
from mapmaker.atlas.collection import Collection
from mapmaker.atlas.stored import StoredCollection
from mapmaker.errors import DataError, OptionError
from mapmaker.memo import remember
from mapmaker.places.level import same_scale
from mapmaker.places.place import Place, places_of
from mapmaker.ranking import METHODS, MOST_PHOTOS, methods, shelf
from mapmaker.ranking.candidates import Candidate, Candidates, line_up
from mapmaker.ranking.gallery import Embedder, Features, Gallery, best_embedder, gather
from mapmaker.ranking.roster import Roster
from mapmaker.vision import features

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

PICKS, GLANCE = 5, 8
TRIES_A_PHOTO = 5  # so a place still gets its 300 photos when four links in five are dead
LANDMARKS_TRIED = 5


class Pick(NamedTuple):
    """A thumbnail without metadata, and its credit."""

    jpeg: bytes
    author: str | None
    licence: str | None
    page: str | None
    id: str


class Task(NamedTuple):
    """Ranking one place: all that a worker needs."""

    name: str
    candidates: Candidates
    most: int | None
    embedder: Embedder
    cache: bool
    known: dict[str, Features]
    at_once: int | None = None


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.gallery: Gallery | None = None


def gallery_of(
    atlas: "Atlas", place: Place | None, most: int | None = MOST_PHOTOS, own: np.ndarray | None = None
) -> Gallery:
    """The photos on which a place, or the whole atlas, is ranked. Visitors share it."""
    if most is not None and most < 1:
        raise OptionError(f"A place is ranked on at least one photo, not {most}.")
    slot = _slot(atlas.collection, place.id if place else None, most) if own is None else _Slot()
    with slot.lock:
        if slot.gallery is None:
            slot.gallery = _new_gallery(atlas, place, most, own)
        return slot.gallery


def is_gathered(atlas: "Atlas", place: Place | None, most: int | None) -> bool:
    """Whether `gallery_of` would answer at once."""
    return _slot(atlas.collection, place.id if place else None, most).gallery is not None


def glance(atlas: "Atlas", place: Place | None) -> Gallery:
    """A few photos, compared by their colours alone: enough for a provisional pick, and it needs no model."""
    return _gather(plan(atlas, place, candidates_of(atlas, place, GLANCE), GLANCE, "colours"))


def _new_gallery(atlas: "Atlas", place: Place | None, most: int | None, own: np.ndarray | None) -> Gallery:
    candidates = candidates_of(atlas, place, most)
    where = place.name if place else atlas.summary.title
    if not candidates.listed:
        raise DataError(f"The photos of {where} have no images, so there is nothing to rank.")
    task = plan(atlas, place, candidates, most, best_embedder() if own is None else "own")
    gallery = _gather(task)
    gallery.own_vectors = own
    if not len(gallery):
        raise DataError(f"No image of {where} could be opened: {features.describe(gallery.faults)}.")
    if _is_kept(atlas, task) and not (place and kept_picks(atlas, place, candidates)):
        keep(atlas, task, gallery, _best_rows(gallery))
    return gallery


def choose_all(atlas: "Atlas", places: Sequence[Place], most: int) -> dict[str, list[Pick]]:
    """Rank the places side by side, on the cluster if there is one."""
    subjects = {place.id: subject_of(atlas, place) for place in places}
    lined_up = dict(subjects.values())
    picks = {place.id: kept for place, candidates in lined_up.items() if (kept := kept_picks(atlas, place, candidates))}
    if wanted := [place for place, candidates in lined_up.items() if candidates.listed and place.id not in picks]:
        embedder, at_once = best_embedder(), max(1, workers.core_count() // len(wanted))
        tasks = [plan(atlas, place, lined_up[place], most, embedder)._replace(at_once=at_once) for place in wanted]
        faults: Counter[str] = Counter()
        for task, (gallery, rows) in zip(tasks, workers.run_tasks(run, tasks, "Choosing pictures"), strict=True):
            picks[task.name] = keep(atlas, task, gallery, rows)
            faults += gallery.faults
        features.report(faults)
    return {place_id: picks.get(subject.id, []) for place_id, (subject, _) in subjects.items()}


def subject_of(atlas: "Atlas", place: Place) -> tuple[Place, Candidates]:
    """Whose photos stand for a place: a landmark's own, or a larger place's top landmark's that is not private."""
    if place.radius_m > geo.LANDMARK_M and not same_scale(place.radius_m, geo.LANDMARK_M):
        for landmark in places_of(atlas.places(geo.LANDMARK_M, top=LANDMARKS_TRIED, inside=place)):
            if not landmark.private and (candidates := candidates_of(atlas, landmark, MOST_PHOTOS)).listed:
                return landmark, candidates
    return place, candidates_of(atlas, place, MOST_PHOTOS)


def candidates_of(atlas: "Atlas", place: Place | None, most: int | None) -> Candidates:
    return line_up(atlas.photos_of(place) if place else atlas.photos, most and max(most, MOST_PHOTOS) * TRIES_A_PHOTO)


def plan(atlas: "Atlas", place: Place | None, candidates: Candidates, most: int | None, embedder: Embedder) -> Task:
    name, folder = place.id if place else "all", _folder(atlas)
    known = shelf.load(folder, name).features if folder else {}
    if most:
        candidates = candidates._replace(listed=candidates.listed[: max(most * TRIES_A_PHOTO, 60)])
    return Task(name, candidates, most, embedder, not atlas.summary.transient, known)


def run(task: Task) -> tuple[Gallery, list[int]]:
    gallery = _gather(task)
    rows = _best_rows(gallery)
    return gallery.bare(), rows


def keep(atlas: "Atlas", task: Task, gallery: Gallery, rows: list[int]) -> list[Pick]:
    """The picks at these rows. A stored atlas keeps them, with the gallery, if it was a full one."""
    folder = _folder(atlas)
    # Never trade what is kept for less, as when the drive is unplugged or the model is missing.
    is_poorer = len(gallery) < len(task.known) and bool(gallery.faults)
    is_poorer |= gallery.embedder != "model" and any(features.EMBEDDING in found for found in task.known.values())
    if folder and rows and _is_kept(atlas, task) and not is_poorer:
        is_final = gallery.embedder == "model" and not features.may_pass(gallery.faults, len(gallery))
        shelf.store(folder, task.name, gallery, rows, task.candidates.key if is_final else "")
    return [_pick(gallery.photos[row], gallery.thumbnail(row)) for row in rows]


def kept_picks(atlas: "Atlas", place: Place, candidates: Candidates) -> list[Pick]:
    """The picks that the atlas keeps for exactly these photos, if any."""
    if not (folder := _folder(atlas)) or (kept := shelf.load(folder, place.id, picks_only=True)).key != candidates.key:
        return []
    photos = {each.image: each for each in reversed(candidates.listed)}
    return [_pick(photos[ref], kept.features[ref][features.THUMBNAIL]) for ref in kept.picks if ref in photos]


@remember(8)
def _slot(_collection: Collection, _place_id: str | None, _most: int | None) -> _Slot:
    return _Slot()


def _folder(atlas: "Atlas") -> Path | None:
    return atlas.folder / "pictures" if atlas.folder and not atlas.summary.transient else None


def _is_kept(atlas: "Atlas", task: Task) -> bool:
    """A filtered view reads what its atlas keeps, but does not write over it."""
    is_whole = isinstance(atlas.collection, StoredCollection)
    return is_whole and task.most == MOST_PHOTOS and task.embedder in ("model", "words")


def _gather(task: Task) -> Gallery:
    return gather(task.candidates, task.most, task.embedder, cache=task.cache, known=task.known, at_once=task.at_once)


def best_groups(gallery: Gallery) -> Roster:
    return (
        methods.at_a_glance(gallery, PICKS)
        if gallery.embedder == "colours"
        else methods.roster(gallery, METHODS[0], PICKS)
    )


def _best_rows(gallery: Gallery) -> list[int]:
    return [group.pick for group in best_groups(gallery)] if len(gallery) else []


def _pick(photo: Candidate, jpeg: bytes) -> Pick:
    return Pick(jpeg, photo.author, photo.licence, photo.page, photo.id)
