"""What stands behind, beneath and beside a landmark."""

import numpy as np

from mapmaker.sources.sample.art.masonry import GLASS, INK, RED, SLATE, Mason
from mapmaker.sources.sample.art.sketch import Role, Several, Sketch, darker, lighter, mix, path, spread

EDGE = 130  # no view sees further to either side
LEAF, GRASS, PAVING = "#3f8a62", "#7fb562", "#e6c9a0"


def skyline(s: Mason, height: float, *, roofs: bool = False) -> None:
    """Two rows of distant buildings: pitched roofs and chimneys, or flat tops."""
    with s.acting(Role.FAR):
        for colour, tallest in (("#b4b9d0", height), ("#7079a6", 0.62 * height)):
            x = -float(EDGE)
            while x < EDGE:
                half, top = s.rng.uniform(2.5, 5.5), tallest * s.rng.uniform(0.45, 1)
                x += half
                s.box(colour, x, half + 0.1, 0, top)
                if roofs:
                    s.fill(darker(colour, 0.2), path("-1,0 -0.7,2.2 0.7,2.2 1,0") * (half, 1) + (x, top))
                    s.box(colour, x + s.rng.uniform(-1.5, 1.5), 0.45, top, top + 3.4)
                else:
                    s.box(colour, x, half * s.rng.uniform(0.1, 0.7), top, top + s.rng.uniform(1, 4))
                if tallest < height:
                    for across, up in s.rng.random((int(top / 2.5), 2)):
                        with s.acting(Role.LAMP):
                            floor = 2 * int(up * (top - 1) / 2)
                            s.box("#c5d2e2", x + 1.5 * int((2 * across - 1) * half / 1.7), 0.35, floor, floor + 0.9)
                x += half


def hills(s: Sketch, height: float, colour: str = "#5f9484") -> None:
    with s.acting(Role.FAR):
        for tone, tallest in ((mix(colour, "#c5cde0", 0.55), height), (colour, 0.6 * height)):
            ridge = np.c_[np.linspace(-EDGE, EDGE, 15), tallest * s.rng.uniform(0.25, 1.2, 15)]
            s.fill(tone, np.concatenate([path(ridge, smooth=True), [(EDGE, 0), (-EDGE, 0)]]))


def tree(s: Sketch, xs: Several, y: float, height: float, colour: str = LEAF) -> None:
    with s.acting(Role.LAND):
        for x in np.atleast_1d(xs):
            with s.at(x, y, height * s.rng.uniform(0.085, 0.115)):
                s.box("#54404a", 0, 0.3, 0, 4)
                crown = path("-2.2,4.6 2.2,4.6 0,7.2 0,4.8") + s.rng.normal(0, 0.35, (4, 2))
                for tone, shift, radius in ((darker(colour, 0.35), 0, 2.7), (colour, 0.5, 2.1)):
                    for across, up in crown:
                        s.disc(tone, across - shift, up + shift, radius)
                for across, up in crown[::2]:
                    s.disc(mix(colour, "#f4f0a0", 0.28), across - 1, up + 1.1, 1.1)


def cypress(s: Mason, xs: Several, y: float, height: float) -> None:
    with s.acting(Role.LAND):
        s.lathe("#2f6b52", xs, path("0.06,0 0.16,0.2 0.1,0.7 0,1") * height + (0, y), smooth=True)


def palm(s: Sketch, xs: Several, y: float, height: float) -> None:
    with s.acting(Role.LAND):
        for x in np.atleast_1d(xs):
            with s.at(x, y, height * s.rng.uniform(0.085, 0.115), flip=x > 0):
                s.line("#5d4448", "0,0 -0.2,5 0.8,9", 0.35, smooth=True)
                for angle in np.linspace(-0.4, 3.5, 8):
                    tip = np.array([3.6 * np.cos(angle), 2.6 * np.sin(angle) - 0.6])
                    frond = np.array([(0, 0), tip / 2 + (0, 1.7), tip, tip, tip / 2 + (0, 0.5), (0, 0)])
                    s.fill(darker(LEAF, 0.1 * angle + 0.05), frond + np.array([0.8, 9]), smooth=True)


def lamp_post(s: Sketch, xs: Several, y: float, height: float) -> None:
    for x in np.atleast_1d(xs):
        with s.at(x, y, height / 10), s.acting(Role.LAND):
            s.fill(INK, "-0.45,0 -0.14,1.6 -0.1,8 -0.4,8.3 -0.68,9.5 0,10.2 0.68,9.5 0.4,8.3 0.1,8 0.14,1.6 0.45,0")
            with s.acting(Role.LAMP):
                s.fill("#e8eee6", "-0.28,8.4 -0.5,9.4 0.5,9.4 0.28,8.4")


def ground(s: Sketch, colour: str) -> None:
    with s.acting(Role.LAND):
        for step, y in enumerate((0, -3, -8, -16)):
            s.box(darker(colour, 0.06 * step), 0, EDGE, -45, y)


def lawn(s: Sketch, *, avenue: bool = True) -> None:
    ground(s, GRASS)
    with s.acting(Role.LAND):
        if avenue:
            s.fill(PAVING, "-6,0 6,0 62,-45 -62,-45")
            s.fill(darker(GRASS, 0.08), "-2.5,-2 2.5,-2 32,-45 -32,-45")
        for x, depth, kind in s.rng.random((70, 3)):
            flower = ("#fff3d6", "#f7c948", "#ef7f78")[int(3 * kind)]
            s.disc(flower, np.copysign(8 + 34 * depth, x - 0.5) + 130 * (x - 0.5), -2 - 24 * depth, 0.2 + 0.3 * depth)


def plaza(s: Sketch, colour: str = PAVING) -> None:
    ground(s, colour)
    with s.acting(Role.LAND):
        for x in spread(0, 90, 20):
            s.line(lighter(colour, 0.18), [(x, -0.2), (6 * x, -45)], 0.25)


def street(s: Sketch) -> None:
    ground(s, "#7d7c96")
    with s.acting(Role.LAND):
        s.box(PAVING, 0, EDGE, -2.2, 0)
        for x in spread(0, 80, 20):
            s.fill("#e9e2d6", [(x - 1.6, -13), (x + 1.6, -13), (1.5 * x + 2.4, -24), (1.5 * x - 2.4, -24)])


def water(s: Sketch) -> None:
    """Mirror everything drawn so far."""
    s.reflected = len(s.marks)


def boat(s: Sketch, x: float, y: float, size: float = 1) -> None:
    with s.at(x, y, size), s.acting(Role.LAND):
        s.fill(RED, "-4.5,1.3 4.8,1.3 3.4,0 -3.8,0")
        s.fill("#fffaf0", "0,1.8 0,12 -4.4,1.8")
        s.fill("#f1dcc0", "0.5,1.8 0.5,10.5 4.4,1.8")


def cab(s: Sketch, x: float, y: float, size: float = 1, colour: str = "#f9c22e") -> None:
    with s.at(x, y, size):
        s.fill(colour, "-7,1 -7,3 -4.6,3.4 -3.2,5.5 1.8,5.5 3.6,3.4 6.8,2.9 7,1")
        s.fill(GLASS, "-3.8,3.5 -2.8,5 1.5,5 2.8,3.5")
        s.box(colour, -0.6, 0.25, 3, 5.4)
        s.box(lighter(colour, 0.7), -0.6, 0.9, 5.5, 6.2)
        _wheels(s, (-4.2, 4.2))


def bus(s: Mason, x: float, y: float, size: float = 1) -> None:
    with s.at(x, y, size):
        s.fill(RED, "-9,1 -9,9.6 -8,10.6 8,10.6 9,9.6 9,1")
        s.box("#fbe8c8", 0, 9, 5.7, 6.4)
        s.windows(spread(0, 8.4, 6), (3.3, 7.3), 1.1, 2)
        _wheels(s, (-5.4, 5.6))


def _wheels(s: Sketch, xs: Several) -> None:
    s.disc(INK, xs, 1.1, 1.4)
    s.disc(lighter(SLATE, 0.6), xs, 1.1, 0.6)
