"""A drawing as a list of flat shapes. A picture is 125 units wide and 100 high; y points up from the horizon."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import NamedTuple

import numpy as np

Points = str | np.ndarray | Sequence[tuple[float, float]]  # as text: "x,y x,y ..."
Several = float | Sequence[float] | np.ndarray  # a shape is repeated at each value

_CIRCLE = np.linspace(0, 2 * np.pi, 48, endpoint=False)


class Role(IntEnum):
    """How a shape's colour answers to the light."""

    WALL = 0  # floodlit at night
    LAND = 1
    FAR = 2  # fades into the haze
    LAMP = 3  # lit from dusk
    NEON = 4  # the same in every light


class Mark(NamedTuple):
    colour: str
    role: Role
    points: np.ndarray
    width: float  # of a line; 0 fills the shape


class Sketch:
    def __init__(self, seed: int) -> None:
        self.rng = np.random.default_rng(seed)
        self.marks: list[Mark] = []
        self.reflected: int | None = None  # where there is water: how many of the first marks it mirrors
        self._role = Role.WALL
        self._scale, self._shift = np.ones(2), np.zeros(2)

    @contextmanager
    def acting(self, role: Role) -> Iterator[None]:
        before, self._role = self._role, role
        yield
        self._role = before

    @contextmanager
    def at(self, x: float, y: float = 0, scale: float = 1, *, flip: bool = False) -> Iterator[None]:
        """Move, scale or mirror what is drawn inside."""
        before = self._scale, self._shift
        self._scale, self._shift = before[0] * (-scale if flip else scale, scale), before[1] + before[0] * (x, y)
        yield
        self._scale, self._shift = before

    def each(self, xs: Several) -> Iterator[float]:
        """Repeat the body of a loop with its origin at each x."""
        for x in np.atleast_1d(xs):
            with self.at(x):
                yield x

    def both_sides(self) -> Iterator[bool]:
        """Repeat the body of a loop, the second time in the mirror."""
        for flip in (False, True):
            with self.at(0, flip=flip):
                yield flip

    def fill(self, colour: str, points: Points, *, smooth: bool = False) -> None:
        self.line(colour, points, 0, smooth=smooth)

    def line(self, colour: str, points: Points, width: float = 0.3, *, smooth: bool = False) -> None:
        placed = path(points, smooth=smooth) * self._scale + self._shift
        self.marks.append(Mark(colour, self._role, placed, width * self._scale[1]))

    def box(self, colour: str, xs: Several, half: float, bottom: float, top: float) -> None:
        for x in np.atleast_1d(xs):
            self.fill(colour, [(x - half, bottom), (x + half, bottom), (x + half, top), (x - half, top)])

    def disc(self, colour: str, xs: Several, y: float, radius: float, height: float | None = None) -> None:
        angles = _CIRCLE[:: 1 if radius * self._scale[1] > 3 else 4]
        outline = np.stack([radius * np.cos(angles), (height or radius) * np.sin(angles)], axis=1)
        for x in np.atleast_1d(xs):
            self.fill(colour, outline + np.array([x, y]))

    def ring(self, colour: str, x: float, y: float, radius: float, width: float) -> None:
        self.line(colour, around(x, y, radius, 64)[np.arange(66) % 64], width)

    def arch(self, colour: str, xs: Several, half: float, bottom: float, top: float, *, pointed: bool = False) -> None:
        angles = np.linspace(0, np.pi, 17 if half > 2 else 7)
        across = np.cos(angles)
        rise = np.sqrt(4 - (1 + np.abs(across)) ** 2) if pointed else np.sin(angles)
        head = np.stack([half * across, top + min(half, (top - bottom) / rise.max()) * (rise - rise.max())], axis=1)
        outline = np.concatenate([head, [(-half, bottom), (half, bottom)]])
        for x in np.atleast_1d(xs):
            self.fill(colour, outline + np.array([x, 0]))


def path(points: Points, *, smooth: bool = False) -> np.ndarray:
    """An (n, 2) array. Smoothing cuts corners (Chaikin): the ends stay, and so does a point that is given twice."""
    if isinstance(points, str):
        points = np.array(points.replace(",", " ").split(), float).reshape(-1, 2)
    points = np.asarray(points, float)
    for _ in range(3 * smooth):
        cuts = np.stack([0.75 * points[:-1] + 0.25 * points[1:], 0.25 * points[:-1] + 0.75 * points[1:]], axis=1)
        points = np.concatenate([points[:1], cuts.reshape(-1, 2)[1:-1], points[-1:]])
    return points


def spread(x: float, half: float, count: int) -> np.ndarray:
    """The middles of `count` equal bays from `x - half` to `x + half`."""
    return x + half * ((2 * np.arange(count) + 1) / count - 1)


def around(x: float, y: float, radius: float, count: int) -> np.ndarray:
    angles = 2 * np.pi * np.arange(count) / count
    return np.stack([x + radius * np.sin(angles), y + radius * np.cos(angles)], axis=1)


def rgb(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def mix(colour: str, other: str, share: float) -> str:
    return "#" + bytes(round(a + (b - a) * share) for a, b in zip(rgb(colour), rgb(other), strict=True)).hex()


def darker(colour: str, share: float = 0.25) -> str:
    """Shadows lean to violet, as on a lithograph."""
    return mix(colour, "#33284d", share)


def lighter(colour: str, share: float = 0.35) -> str:
    return mix(colour, "#fffaea", share)
