"""A classifier's answer: the top five, the checks on it, its stream, the map, and the photos most like it."""

import math
from html import escape
from typing import Any

import numpy as np
import streamlit as st

from mapmaker import geo
from mapmaker.atlas.learning.demo import Demo, Tried
from mapmaker.classify.guesses import Guess
from mapmaker.photos import Photos
from mapmaker.sources.archives import is_url
from mapmaker.ui.classify_models import FEATURE_NAMES, offer_teaching
from mapmaker.ui.classify_strip import Tile, inline, rubric, show_strip
from mapmaker.ui.map_view import show_map
from mapmaker.ui.text import counted, plain
from mapmaker.ui.tiles import tiles_wanted

MAP_RADIUS_M = 900


def show_answers(demo: Demo, tried: Tried) -> None:
    shown = min(st.session_state.get("classify_shown", 0), len(tried.guesses) - 1)
    if len(tried.guesses) > 1:
        _stream(demo, tried, shown)
    guess, photo = tried.guesses[shown], tried.photos.take(np.array([shown]))
    truth = tried.truth[shown] if tried.truth else None
    st.html(_card(demo, guess, photo, tried.pictures[shown], truth))
    if not guess.familiar and tried.pictures[shown] and truth is None:
        offer_teaching()
    if not guess.features:
        return
    left, right = st.columns([1, 1.15], gap="medium")
    with left:
        _map(demo, guess, photo)
    with right:
        _similar(demo, guess)


def _percent(chance: float) -> str:
    return "<1%" if chance < 0.005 else ">99%" if chance > 0.995 else f"{chance:.0%}"


def _verdict(demo: Demo, guess: Guess) -> str:
    if not guess.features:
        return "Nothing to go by"
    return demo.guesser.model.landmarks.names[guess.top[0]] if guess.familiar else "None of these"


def _stream(demo: Demo, tried: Tried, shown: int) -> None:
    names, guesses = demo.guesser.model.landmarks.names, tried.guesses
    linked, changed = sum(guess.neighbours > 0 for guess in guesses), sum(guess.changed for guess in guesses)
    rubric("A stream" if linked else "Several photos")
    if linked:
        effect = f"changed {counted(changed, 'answer')}" if changed else "changed no answer, only how sure it is"
        st.caption(
            f"{linked} photos were taken within 15 minutes of another, so they inform each other. That {effect}."
        )
    else:
        st.caption("No two of them are known to be taken within 15 minutes, so each is classified alone.")
    tiles = []
    for guess, picture, taken, tags in zip(
        guesses, tried.pictures, tried.photos.texts("taken"), tried.photos.texts("tags"), strict=True
    ):
        note = " · ".join(filter(None, (taken and f"{taken:%H:%M}", _percent(guess.chances[0]))))
        note += f" · alone: {names[guess.alone]}" if guess.changed else ""
        title = _verdict(demo, guess)
        tiles.append(Tile(picture, ", ".join(tags or ()), title, note, hint=title, marked=guess.changed))
    if (clicked := show_strip(tiles, key="stream", label="Photo", size="6.8rem", selected=[shown])) is not None:
        st.session_state["classify_shown"] = clicked
        st.rerun()


def _card(demo: Demo, guess: Guess, photo: Photos, picture: bytes | None, truth: int | None) -> str:
    names = demo.guesser.model.landmarks.names
    bars = "".join(
        f'<li style="--chance: {chance:.1%}"><bdi>{escape(names[label])}</bdi>'
        f"<span>{escape(_percent(chance))}</span></li>"
        for label, chance in zip(guess.top, guess.chances, strict=True)
    )
    checks = "".join(f"<p>{escape(sentence)}</p>" for sentence in _checks(demo, guess, photo, truth))
    image = f'<img src="{inline(picture)}" alt="The photo being classified">' if picture else ""
    title = _verdict(demo, guess)
    return (
        f'<div class="answer{"" if guess.familiar else " stray"}">{image}<div><h2 dir="auto">{escape(title)}</h2>'
        f"<p>{escape(_basis(demo, guess, photo))}</p><ol>{bars}</ol>{checks}</div></div>"
    )


def _basis(demo: Demo, guess: Guess, photo: Photos) -> str:
    if not guess.features:
        needs = "knows only tags: type some" if set(demo.guesser.model.experts) == {"tags"} else "needs a picture"
        return f"This classifier {needs}. These are blind guesses."
    if not guess.familiar:
        return "It is unlike the photos of all the landmarks. If it had to be one:"
    tags = f"tags ({', '.join((photo.texts('tags')[0] or ())[:8])})"
    used = (tags if name == "tags" else FEATURE_NAMES[name] for name in reversed(guess.features))
    return f"Judged by its {' and '.join(used)}."


def _checks(demo: Demo, guess: Guess, photo: Photos, truth: int | None) -> list[str]:
    landmarks, best, sentences = demo.guesser.model.landmarks, guess.top[0], []
    if guess.neighbours:
        sentences.append(f"Without its stream: {landmarks.names[guess.alone]}, {_percent(guess.alone_chance)}.")
    if truth is not None:
        sentences.append(f"{'✓' if truth == best else '✗'} The collection has it at {landmarks.names[truth]}.")
    elif photo.located[0]:
        metres = float(geo.great_circle_m(photo.lat[0], photo.lon[0], landmarks.lat[best], landmarks.lon[best]))
        where = f"at {photo.lat[0]:.4f}, {photo.lon[0]:.4f}"
        if not math.isnan(metres):
            length = f"{metres:.0f} m" if metres < 1000 else f"{metres / 1000:,.{int(metres < 10_000)}f} km"
            where = f"{length} from {landmarks.names[best]}"
        sentences.append(f"As a check only: its own GPS puts it {where}.")
    return sentences


def _map(demo: Demo, guess: Guess, photo: Photos) -> None:
    landmarks, best = demo.guesser.model.landmarks, guess.top[0]
    lat, lon = float(landmarks.lat[best]), float(landmarks.lon[best])
    rubric("On the map" if guess.familiar else "The best guess, on the map")
    if math.isnan(lat):
        st.caption(plain(f"No training photo of {landmarks.names[best]} has a position, so there is no map."))
        return
    place = demo.place_of(best)
    pins = [] if place else [(lat, lon, landmarks.names[best])]
    # Any nearer, the pin would hide the landmark's own label.
    if geo.great_circle_m(photo.lat[0], photo.lon[0], lat, lon) > 2 * geo.LANDMARK_M:
        pins.append((float(photo.lat[0]), float(photo.lon[0]), "Its GPS"))
    show_map(
        demo.atlas,
        key="classify_map",
        radius_m=geo.LANDMARK_M,
        selected=place,
        box=geo.Box.around(lat, lon, MAP_RADIUS_M),
        tiles=tiles_wanted(demo.atlas),
        pins=pins,
        pictures=False,
        height=300,
    )


def _similar(demo: Demo, guess: Guess) -> None:
    rubric("The most similar training photos")
    if not guess.similar:
        st.caption("No training photo has anything in common with it.")
        return
    rows = np.array(guess.similar)
    photos, labels, landmarks = demo.guesser.taught.take(rows)
    said: Any = zip(*(photos.texts(name) for name in ("tags", "author", "licence", "page")), strict=True)
    tiles = [
        Tile(
            picture,
            ", ".join(tags or ()),
            landmarks.names[label],
            hint=landmarks.names[label],
            credit=", ".join(filter(None, (author, licence))) if licence and not demo.atlas.summary.simulated else "",
            page=page if licence and page and is_url(page) else "",
        )
        for picture, label, (tags, author, licence, page) in zip(
            demo.guesser.examples.thumbnails[rows], labels, said, strict=True
        )
    ]
    show_strip(tiles, key="similar", label="Similar training photos", size="max(26%, 6rem)")
