"""The parts that buildings are made of, lit from the left."""

import numpy as np

from mapmaker.sources.sample.art.sketch import Points, Role, Several, Sketch, around, darker, lighter, path, spread

STONE, MARBLE, SLATE, COPPER, GOLD = "#ecd5a8", "#f8f0e0", "#56648a", "#63b3a0", "#f2b93b"
GLASS, INK, RED = "#3c4670", "#2c2744", "#d8402f"
STARS_AND_STRIPES = "br bw br w r"
_BUNTING = {"r": RED, "w": MARBLE, "b": "#2f56a8", "y": GOLD}


class Mason(Sketch):
    def block(self, colour: str, xs: Several, half: float, bottom: float, top: float) -> None:
        """A wall with a side in shadow. Its odd stones are what SIFT tells one window from the next by."""
        side = min(0.5 * half, 2.6)
        for _ in self.each(xs):
            self.box(colour, 0, half, bottom, top)
            self.box(darker(colour), half - side / 2, side / 2, bottom, top)
            if half > 2 and top - bottom > 2:
                for x, y, tone in self.rng.random((min(int(half * (top - bottom) / 9), 60), 3)):
                    low = bottom + y * (top - bottom - 0.7)
                    stone = darker(colour, 0.14) if tone < 0.65 else lighter(colour)
                    self.box(stone, 1 - half + x * (2 * half - side - 2), 0.5 + 0.5 * tone, low, low + 0.7)

    def lathe(self, colour: str, xs: Several, profile: Points, *, smooth: bool = False, ribs: int = 0) -> None:
        """A symmetrical shape, from its half-width at each height."""
        edge = path(profile, smooth=smooth)
        for _ in self.each(xs):
            for tone, left, right in ((colour, -1, 1), (lighter(colour, 0.25), -0.8, -0.4), (darker(colour), 0.35, 1)):
                self.fill(tone, np.concatenate([edge * (left, 1), edge[::-1] * (right, 1)]))
            for rib in np.sin(spread(0, np.pi / 2, ribs)) if ribs else ():
                self.line(darker(colour, 0.38), edge * (rib, 1), 0.22)

    def dome(self, colour: str, xs: Several, half: float, bottom: float, top: float, ribs: int = 0) -> None:
        angles = np.linspace(0, np.pi / 2, 12)
        self.lathe(colour, xs, np.c_[half * np.cos(angles), bottom + (top - bottom) * np.sin(angles)], ribs=ribs)

    def onion(self, colour: str, xs: Several, half: float, bottom: float, top: float, ribs: int = 0) -> None:
        profile = path("0.7,0 1.15,0.2 0.95,0.52 0.15,0.76 0,1") * (half, top - bottom) + (0, bottom)
        self.lathe(colour, xs, profile, smooth=True, ribs=ribs)

    def spire(self, colour: str, xs: Several, half: float, bottom: float, top: float) -> None:
        self.lathe(colour, xs, [(half, bottom), (0.05, top)])

    def cornice(self, colour: str, xs: Several, half: float, *heights: float) -> None:
        for y in heights:
            self.box(darker(colour, 0.42), xs, half, y - 0.55, y)
            self.box(lighter(colour), xs, half + 0.6, y, y + 0.75)

    def windows(self, xs: Several, ys: Several, half: float, height: float, *, arched: bool = False) -> None:
        """A window at each x of each y. Most are lit after dark, and always the same ones."""
        shape = self.arch if arched else self.box
        for y in np.atleast_1d(ys):
            for x in np.atleast_1d(xs):
                dice = self.rng.random()
                with self.acting(Role.LAMP if dice < 0.62 else Role.LAND):
                    shape(GLASS if dice > 0.18 else "#8499bd", x, half, y, y + height)

    def portal(
        self, colour: str, xs: Several, half: float, bottom: float, top: float, *, pointed: bool = False
    ) -> None:
        """An opening inside its mouldings."""
        for share, tone in ((1, lighter(colour)), (0.86, darker(colour, 0.4)), (0.62, darker(colour, 0.82))):
            self.arch(tone, xs, half * share, bottom, top - 1.3 * half * (1 - share), pointed=pointed)

    def colonnade(self, colour: str, x: float, half: float, bottom: float, top: float, count: int) -> None:
        self.box(darker(colour, 0.66), x, half * (1 - 1 / count), bottom, top)
        columns, width = spread(x, half, count), 0.5 * half / count
        self.box(lighter(colour, 0.2), columns, width, bottom, top)
        self.box(darker(colour), columns + 0.65 * width, 0.35 * width, bottom, top)
        self.box(lighter(colour), columns, 1.35 * width, top - min(width, 1), top)

    def pediment(self, colour: str, xs: Several, half: float, bottom: float, top: float) -> None:
        rise = top - bottom
        for _ in self.each(xs):
            self.fill(lighter(colour), [(-half, bottom), (half, bottom), (0, top)])
            sill = bottom + 0.14 * rise
            self.fill(darker(colour, 0.35), [(-0.72 * half, sill), (0.72 * half, sill), (0, top - 0.15 * rise)])
            self.carving(colour, 0, 0.3 * half, sill + 0.4, bottom + 0.45 * rise)

    def carving(self, colour: str, xs: Several, half: float, bottom: float, top: float) -> None:
        """Sculpture in relief, as dabs of light and shadow."""
        for _ in self.each(xs):
            for x, y, size in self.rng.random((2 + int(half * (top - bottom) * 0.7), 3)):
                spot = half * (2 * x - 1), bottom + y * (top - bottom)
                self.disc(darker(colour, 0.5), spot[0] + 0.3, spot[1] - 0.2, 0.3 + 0.3 * size, 0.4 + 0.5 * size)
                self.disc(lighter(colour), *spot, 0.25 + 0.3 * size, 0.35 + 0.5 * size)

    def statue(self, colour: str, xs: Several, bottom: float, height: float) -> None:
        body = path("0.15,0 0.11,0.45 0.17,0.74 0.05,0.82") * height + (0, bottom)
        self.lathe(colour, xs, body)
        self.disc(colour, xs, bottom + 0.9 * height, 0.09 * height)

    def clock(self, x: float, y: float, radius: float) -> None:
        self.disc(INK, x, y, radius * 1.12)
        with self.acting(Role.NEON):
            self.disc("#fff4cf", x, y, radius)
        for outer, inner in zip(around(x, y, 0.92 * radius, 12), around(x, y, 0.7 * radius, 12), strict=True):
            self.line(INK, [outer, inner], 0.07 * radius)
        self.line(INK, path("-0.4,0.3 0,0 0.55,0.5") * radius + (x, y), 0.11 * radius)

    def rose(self, colour: str, x: float, y: float, radius: float) -> None:
        """A round window with tracery."""
        self.disc(darker(colour, 0.4), x, y, radius * 1.14)
        with self.acting(Role.LAMP):
            self.disc(GLASS, x, y, radius)
        for tip in around(x, y, radius, 14):
            self.line(colour, [(x, y), tip], 0.06 * radius)
        for share in (0.25, 0.62, 1):
            self.ring(colour, x, y, share * radius, 0.08 * radius)

    def lattice(self, colour: str, left: Points, right: Points, width: float = 0.3) -> None:
        """Crossed girders between two chords that have a point at each joint."""
        chords = np.stack([path(left), path(right)])
        joints = np.arange(chords.shape[1])
        for first in (0, 1):
            self.line(colour, chords[(joints + first) % 2, joints], width)
            self.line(colour, chords[first], 2.2 * width)
        for rung in chords.swapaxes(0, 1):
            self.line(colour, rung, width)

    def cable(self, colour: str, points: Points, deck: float, hangers: int, width: float = 0.6) -> None:
        """A suspension cable, from left to right, and the hangers down to the deck."""
        curve = path(points, smooth=True)
        for x in np.linspace(curve[0, 0], curve[-1, 0], hangers):
            self.line(colour, [(x, deck), (x, np.interp(x, *curve.T))], 0.2)
        self.line(colour, curve, width)

    def flag(self, x: float, bottom: float, top: float, pattern: str) -> None:
        """`pattern` has a word for each row, and a letter for each patch of red, white, blue or yellow."""
        self.line(INK, [(x, bottom), (x, top)], 0.25)
        rows = pattern.split()
        edges = np.linspace(top, top - 2.8, len(rows) + 1)
        for row, upper, lower in zip(rows, edges, edges[1:], strict=False):
            for letter, middle in zip(row, spread(x + 2.3, 2.2, len(row)), strict=True):
                self.box(_BUNTING[letter], middle, 2.2 / len(row), lower, upper)
