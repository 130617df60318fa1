"""From a reference to a picture: the subject, the viewpoint, the light and the photographer's mistakes."""

import zlib
from collections.abc import Callable
from functools import cache

import numpy as np
from PIL import Image, ImageFilter

from mapmaker.errors import SourceError
from mapmaker.sources.sample.art import (
    africa_oceania,
    americas,
    asia,
    europe,
    london,
    new_york,
    paris,
    san_francisco,
    scenery,
    strays,
)
from mapmaker.sources.sample.art.light import LIGHTS
from mapmaker.sources.sample.art.masonry import Mason
from mapmaker.sources.sample.art.painter import Camera, Layer, Painter
from mapmaker.sources.sample.art.passing import passers_by, weather
from mapmaker.sources.sample.art.sketch import Role, Sketch, darker
from mapmaker.sources.sample.refs import Shot

Drawing = Callable[[Mason], None]


def _named(*drawings: Drawing) -> dict[str, Drawing]:
    return {drawing.__name__.replace("_", "-"): drawing for drawing in drawings}


_PLACES = (paris, london, new_york, san_francisco, europe, americas, asia, africa_oceania)
LANDMARKS = _named(*(drawing for place in _PLACES for drawing in place.DRAWINGS))
STRAYS = _named(*strays.DRAWINGS)


def draw_shot(shot: Shot) -> Image.Image:
    seed = zlib.crc32(shot.ref.encode())
    if shot.subject in LANDMARKS:
        picture = _landmark_picture(shot, seed)
    elif shot.subject in STRAYS:
        picture = _stray_picture(shot, seed)
    else:
        raise SourceError(f"The sample has no picture of {shot.subject!r}.")
    if shot.flaw == "blurred":
        return picture.filter(ImageFilter.BoxBlur((4 + seed % 5, 2 + seed % 3)))
    if shot.flaw == "dark":
        return picture.point([round(level * (0.2 + seed % 13 / 100)) for level in range(256)] * 3)
    return picture


def _landmark_picture(shot: Shot, seed: int) -> Image.Image:
    landmark, light = _landmark(shot.subject), LIGHTS[shot.light]
    sky = Sketch(seed)
    camera = _viewpoint(shot.view, landmark.height, sky.rng)
    painter = Painter(light, camera)
    side = sky.rng.choice((-1, 1)) * sky.rng.uniform(22, 48)
    painter.glow(side, sky.rng.uniform(*light.sun_height), 8 - light.sun_height[0] / 14)
    weather(sky, light, stars=shot.light == "night")
    painter.paint(Layer(sky), Camera())
    painter.paint(landmark)
    if landmark.reflected is None:
        crowd = Sketch(seed)
        passers_by(crowd)
        painter.paint(Layer(crowd))
    if shot.view == 1:
        painter.paint(_terrace(shot.subject), Camera(x=camera.x / 3 - 4, horizon=0))
    return painter.picture()


def _stray_picture(shot: Shot, seed: int) -> Image.Image:
    s = Mason(seed)
    STRAYS[shot.subject](s)
    zoom, x, y, turn, tilt = s.rng.uniform((0.85, -12, 45, -0.003, -0.003), (1.2, 12, 55, 0.003, 0.003))
    painter = Painter(LIGHTS["day" if shot.light == "day" else "golden"], Camera(zoom, x, y, turn, tilt))
    painter.paint(Layer(s))
    return painter.picture()


def _viewpoint(view: int, height: float, rng: np.random.Generator) -> Camera:
    """The postcard from the front, the view from a terrace to one side, or looking up from close by."""
    camera = (
        Camera(),
        Camera(zoom=0.8, x=14, horizon=27, turn=0.0028),
        Camera(zoom=1.75, horizon=min(12, 92 - 1.75 * height / (1 + 0.004 * height)), turn=-0.002, tilt=0.004),
    )[view]
    zoom, x, y, turn = rng.uniform(-1, 1, 4) * (0.05, 5, 2, 0.0004)
    return Camera(camera.zoom * (1 + zoom), camera.x + x, camera.horizon + y, camera.turn + turn, camera.tilt)


@cache
def _landmark(subject: str) -> Layer:
    s = Mason(zlib.crc32(subject.encode()))
    LANDMARKS[subject](s)
    return Layer(s)


@cache
def _terrace(subject: str) -> Layer:
    """The second viewpoint's foreground: a railing, a lamp and a bough."""
    s = Sketch(zlib.crc32(subject.encode()))
    leaf = ("#3f8a62", "#f2a7b8", "#e58a3a")[s.rng.integers(3)]
    with s.acting(Role.LAND):
        s.box("#2c2744", np.arange(-70, 70, 3), 0.25, 0, 10)
        s.box("#2c2744", 0, 70, 9.6, 10.6)
        s.box("#2c2744", 0, 70, 0, 2)
        s.line("#3d2f42", "-70,78 -52,90 -34,91 -18,98", 1.1, smooth=True)
        for tone in (darker(leaf, 0.45), darker(leaf, 0.2), leaf):
            for along, off, size in s.rng.random((46, 3)):
                s.disc(tone, -68 + 50 * along, 102 - 27 * off * (1.15 - along), 1.2 + 1.7 * size)
    scenery.lamp_post(s, -42, 0, 52)
    return Layer(s)
