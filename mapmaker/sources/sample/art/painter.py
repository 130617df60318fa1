"""Turns sketches into pixels, through a camera and in a light."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from mapmaker.sources.sample.art.light import Light
from mapmaker.sources.sample.art.sketch import Role, Sketch, rgb

SIZE = (500, 400)
_OVERSAMPLING = 2  # Pillow's shapes have hard edges
_WIDTH, _HEIGHT = (side * _OVERSAMPLING for side in SIZE)
_PIXELS_PER_UNIT = _HEIGHT / 100


class Camera(NamedTuple):
    """A perspective that keeps the horizon level. Positions are in units from the picture's bottom middle."""

    zoom: float = 1
    x: float = 0
    horizon: float = 18
    turn: float = 0  # how fast things shrink to the right
    tilt: float = 0  # and upward

    def pixels(self, points: np.ndarray) -> np.ndarray:
        depth = 1 + points @ (self.turn, self.tilt)
        seen = self.zoom * points / depth[:, None] + (self.x, self.horizon)
        return seen * (_PIXELS_PER_UNIT, -_PIXELS_PER_UNIT) + (_WIDTH / 2, _HEIGHT)


class Layer:
    """A finished sketch, packed in arrays so that a picture places and colours all its marks at once."""

    def __init__(self, sketch: Sketch) -> None:
        colours, roles, points, widths = zip(*sketch.marks, strict=True)
        self.colours = np.array([rgb(colour) for colour in colours])
        self.roles, self.widths, self.points = np.array(roles), np.array(widths), np.concatenate(points)
        self.offsets = np.cumsum([0, *map(len, points)])
        self.reflected = sketch.reflected
        tops = np.maximum.reduceat(self.points[:, 1], self.offsets[:-1])
        self.height = float(tops.max(where=self.roles == Role.WALL, initial=0))


class Painter:
    def __init__(self, light: Light, camera: Camera) -> None:
        self._light, self._camera = light, camera
        self._horizon = round(_HEIGHT - camera.horizon * _PIXELS_PER_UNIT)
        self._image = _gradient(light.sky[::-1], min(self._horizon, _HEIGHT)).crop((0, 0, _WIDTH, _HEIGHT))
        self._pen = ImageDraw.Draw(self._image)

    def glow(self, x: float, y: float, radius: float) -> None:
        """The sun or the moon, in rings of its own light."""
        pen = ImageDraw.Draw(self._image, "RGBA")
        middle = tuple(self._camera.pixels(np.array([(x, y)]))[0])
        for reach, opacity in ((3.1, 20), (2.2, 26), (1.5, 40), (1, 255)):
            pen.circle(middle, reach * radius * _PIXELS_PER_UNIT, (*rgb(self._light.sun), opacity))

    def paint(self, layer: Layer, camera: Camera | None = None) -> None:
        camera = camera or self._camera
        pixels, starts = camera.pixels(layer.points).round(), layer.offsets[:-1]
        in_sight = (np.maximum.reduceat(pixels, starts) >= 0) & (
            np.minimum.reduceat(pixels, starts) <= (_WIDTH, _HEIGHT)
        )
        colours = self._light.colours(layer.colours, layer.roles).astype(int).tolist()
        widths = np.ceil(layer.widths * camera.zoom * _PIXELS_PER_UNIT - 0.4).astype(int).tolist()
        flat, offsets = pixels.ravel().tolist(), (2 * layer.offsets).tolist()
        for mark, visible in enumerate(in_sight[:, 0] & in_sight[:, 1]):
            if visible:
                points, colour = flat[offsets[mark] : offsets[mark + 1]], tuple(colours[mark])
                if widths[mark]:
                    self._pen.line(points, colour, widths[mark], joint="curve" if widths[mark] > 8 else None)
                else:
                    self._pen.polygon(points, colour)
            if mark + 1 == layer.reflected:
                self._flood()

    def picture(self) -> Image.Image:
        return self._image.reduce(_OVERSAMPLING)

    def _flood(self) -> None:
        """Water below the horizon: what stands above it, upside down and in rippled strips."""
        depth = _HEIGHT - self._horizon
        if depth <= 0:
            return
        above = self._image.crop((0, self._horizon - depth, _WIDTH, self._horizon))
        mirror = above.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        surface = Image.blend(mirror, Image.new("RGB", mirror.size, self._light.water), 0.56)
        self._image.paste(surface, (0, self._horizon))
        rng = np.random.default_rng(depth)
        for top in range(0, depth, 5):
            sway = round(rng.normal(0, 2 + top / 22))
            self._image.paste(surface.crop((0, top, _WIDTH, top + 5)), (sway, self._horizon + top))
        pen = ImageDraw.Draw(self._image, "RGBA")
        for x, down, length in rng.random((36, 3)):
            left, y = x * _WIDTH - 30, self._horizon + down * depth
            pen.line((left, y, left + (20 + 70 * down) * (0.4 + length), y), (*rgb(self._light.sky[0]), 90), 2)


def _gradient(colours: tuple[str, ...], height: int) -> Image.Image:
    stops = np.array([rgb(colour) for colour in colours])
    column = np.stack([np.interp(np.linspace(0, len(stops) - 1, height), range(len(stops)), c) for c in stops.T], 1)
    return Image.fromarray(column.astype(np.uint8)[:, None]).resize((_WIDTH, height), Image.Resampling.NEAREST)
