"""The landmarks of New York."""

import numpy as np

from mapmaker.sources.sample.art import scenery
from mapmaker.sources.sample.art.masonry import COPPER, GLASS, INK, MARBLE, SLATE, STARS_AND_STRIPES, STONE, Mason
from mapmaker.sources.sample.art.sketch import Role, around, darker, lighter, path, spread

BRICK = "#b9705a"
FACADES = (BRICK, "#8f9cbc", "#d2a882", "#6f7aa6")
NEONS = ("#ff5a5f", "#ffd23f", "#3ec9d6", "#f78fd0", "#7bdc7a", "#fff4dc", "#6c7dff", "#ff9440")


def _offices(s: Mason, *buildings: tuple[float, float, float, str]) -> None:
    """Neighbours, each as its x, half-width, height and colour."""
    with s.acting(Role.LAND):
        for x, half, top, colour in buildings:
            s.block(colour, x, half, 0, top)
            s.windows(spread(x - 1.2, half - 2, int(half / 2)), np.arange(2, top - 3, 4.4), 0.8, 2.4)
            s.cornice(colour, x, half - 0.3, top)
            s.block("#8a6050", x + 2, 1.4, top + 0.7, top + 4)
            s.spire(SLATE, x + 2, 1.7, top + 4, top + 5.6)


def empire_state(s: Mason) -> None:
    limestone = "#ead9bd"
    scenery.skyline(s, 40)
    with s.at(0, 0, 0.9):
        s.spire("#c9d3e0", 0, 0.6, 74, 86)
        s.lathe("#c9d3e0", 0, "3,66 1.5,69 1.3,75 1.7,75.4 0.3,78")
        with s.acting(Role.LAMP):
            s.box(GLASS, -0.1, 0.4, 68, 74.6)
        for half, top, bays in ((4, 67, 3), (5.8, 63.5, 4), (7.4, 58, 5), (10, 27, 7), (13, 19, 9)):
            s.block(limestone, 0, half, 0, top)
            piers = spread(-0.8, half - 1.3, bays)
            s.box(darker(limestone, 0.4), piers, 0.5, 0, top - 1.5)
            s.windows(piers, np.arange(max(top - 32 if bays == 5 else top - 9, 0), top - 3, 2.4), 0.5, 1.5)
    with s.at(0, 0, 0.62):
        for nearest, lowest, highest in ((26, 26, 46), (0, 10, 22)):
            for x in np.arange(nearest, 200, 17) * np.array([[-1], [1]]):
                _offices(s, *((at, 8, s.rng.uniform(lowest, highest), FACADES[s.rng.integers(4)]) for at in x))
    scenery.water(s)


def times_square(s: Mason) -> None:
    scenery.skyline(s, 52)
    scenery.street(s)
    s.block("#6a6f98", 0, 8, 0, 63)
    s.line(INK, "0,63 0,73", 0.4)
    s.disc("#fff4dc", 0, 70, 1.8)
    _offices(s, (-80, 16, 66, SLATE), (80, 16, 70, BRICK), (-50, 14, 76, "#4f5884"), (50, 14, 72, "#5e5480"))
    _offices(s, (-25, 11, 50, "#85749a"), (25, 11, 55, "#647aa4"))
    signs = [(0.0, 6.6, y, y + height) for y, height in ((4, 9), (14, 15), (30, 8), (39, 13), (53, 8))]
    for wall, width, height in ((-50, 13, 50), (-25, 10, 36), (25, 10, 38), (50, 13, 52)):
        cuts = np.linspace(5, height, 4) + s.rng.uniform(-3, 3, 4)
        signs += [(wall, width * s.rng.uniform(0.75, 1), cuts[i], cuts[i + 1] - 1.4) for i in range(3)]
    with s.acting(Role.NEON):
        for number, (x, half, bottom, top) in enumerate(signs):
            paper, ink = NEONS[number * 3 % 8], NEONS[(number * 3 + 5) % 8]
            s.box(INK, x, half + 0.5, bottom - 0.5, top + 0.5)
            s.box(paper, x, half, bottom, top)
            y, radius = (bottom + top) / 2, min(half / 2.2, (top - bottom) / 2.6)
            star = around(0, 0, radius, 10) * np.tile([[1], [0.45]], (5, 1))
            s.disc(darker(ink, 0.6), x - half / 2.2, y, radius)
            s.fill(ink, (star if number % 2 else around(0, 0, 0.7 * radius, 3 + number % 5)) + (x - half / 2.2, y))
            for line in spread(y, radius, 3):
                s.line(darker(paper, 0.75), [(x + half / 8, line), (x + half * s.rng.uniform(0.45, 0.9), line)], 0.9)
    for x, y, size in ((10, -6, 0.8), (-30, -11, 1.2), (32, -15, 1.4)):
        scenery.cab(s, x, y, size)


def liberty(s: Mason) -> None:
    scenery.skyline(s, 24)
    scenery.tree(s, (-36, -28, 27, 35), 1, 9)
    s.block(darker(STONE, 0.15), 0, 23, 0, 5)
    s.block(STONE, 0, 12, 5, 9)
    s.block(STONE, 0, 7.6, 9, 25)
    s.colonnade(STONE, -0.4, 4.6, 16, 22, 4)
    s.disc(darker(STONE, 0.45), spread(0, 7, 7), 12.6, 0.6)
    s.cornice(STONE, 0, 7.8, 9, 14.4, 23.6)
    s.block(STONE, 0, 5.6, 24.3, 27)
    shadow = darker(COPPER, 0.35)
    s.fill(COPPER, "-5.2,27 -4.4,38 -4.6,48 -5.6,54 -7,58 -7.3,67 -5.7,67 -4.6,59 -2,55.4 2,55.4 4.6,53.4 5,42 5.6,27")
    s.fill(shadow, "2,27 2.6,40 1.6,48 3,54.6 4.6,53.4 5,42 5.6,27")
    for fold in ("3,54 0,48 -4.4,45", "3,51 1,44 -4.3,39", "2.6,46 1,38 -4,33", "-2,35 -2.6,27", "0.4,37 0,27"):
        s.line(shadow, fold, 0.42, smooth=True)
        s.line(lighter(COPPER), path(fold) + np.array([-0.3, 0.6]), 0.35, smooth=True)
    s.line(shadow, "-6.6,58 -4.6,55 -3.6,51", 0.4)
    s.fill(lighter(COPPER), "4,45.6 7,44.8 9,52.4 5.8,53.2")
    s.line(shadow, "4,52 5.2,46 7.4,46.4", 1.4)
    for angle in np.linspace(0.1, np.pi - 0.1, 7):
        ray = np.array([np.cos(angle), np.sin(angle)])
        s.fill(COPPER, np.array([0.7 * ray[::-1] * (1, -1), 6.4 * ray, 0.7 * ray[::-1] * (-1, 1)]) + np.array([0, 59]))
    s.disc(shadow, 0.2, 58, 2.4, 2.9)
    s.disc(lighter(COPPER, 0.2), -0.3, 57.6, 1.7, 2.3)
    s.line(lighter(COPPER), "-2.4,58.8 0,61 2.4,58.8", 0.8, smooth=True)
    s.lathe(COPPER, -6.5, "0.5,66 0.7,68.4 1.9,69 1.9,69.8")
    with s.acting(Role.NEON):
        s.onion("#ffc93c", -6.5, 1.4, 69.8, 74.4)
    scenery.water(s)
    scenery.boat(s, 38, -10)


def brooklyn_bridge(s: Mason) -> None:
    granite = "#d2a679"
    scenery.skyline(s, 42)
    for _ in s.both_sides():
        s.cable("#4a3f58", "14,58 42,26 110,17", 14, 30, 0.8)
        for x in np.linspace(24, 66, 7):
            s.line("#4a3f58", [(14, 58), (x, 15)], 0.2)
    s.block(granite, (-13.5, 0, 13.5), 3.2, 0, 50)
    head = path("3.2,38 3.4,44 6.75,48.6 6.75,48.6 10.1,44 10.3,38", smooth=True)
    for _ in s.both_sides():
        s.fill(granite, np.r_[head, [(10.3, 51), (3.2, 51)]])
        s.line(darker(granite, 0.45), head, 0.9)
    s.block(granite, 0, 16.7, 50, 60)
    s.block(lighter(granite, 0.2), (-13.7, 0, 13.7), 1.7, 14, 57)
    s.cornice(granite, 0, 17.2, 56.4, 60)
    s.cornice(granite, (-13.5, 0, 13.5), 3, 36)
    s.block(granite, 0, 18, 0, 12)
    s.box("#4a3f58", 0, 130, 11, 12.6)
    s.lattice("#5c4a5e", *(np.c_[np.linspace(-130, 130, 66), np.full(66, y)] for y in (12.6, 15.6)))
    with s.acting(Role.LAMP):
        s.disc(MARBLE, spread(0, 120, 30), 16.6, 0.45)
    s.flag(0, 60.7, 69, STARS_AND_STRIPES)
    scenery.water(s)
    scenery.boat(s, -42, -12)


def flatiron(s: Mason) -> None:
    clay = "#ecd0a4"
    scenery.skyline(s, 40)
    scenery.street(s)
    _offices(s, (-66, 13, 44, "#8f9cbc"), (-41, 11, 33, BRICK), (42, 11, 36, "#c99a7c"), (67, 13, 46, BRICK))
    for lit in s.both_sides():
        wall = clay if lit else darker(clay, 0.3)
        s.fill(wall, "0,0 19,0 19,53 2.6,70 0,70")
        for x in np.linspace(4.4, 17.4, 6):
            top = np.interp(x, (2.6, 19), (70, 53))
            s.windows(x, top * np.linspace(0.04, 0.89, 16), 0.72 - x / 90, top / 31)
        for level, width in ((0.2, 0.6), (0.76, 0.6), (0.95, 0.5), (1, 1.8)):
            ledge = path("0,70.3 2.8,70 19.8,53") * (1, level)
            s.line(darker(wall, 0.45), ledge - (0, 0.6), width)
            s.line(lighter(wall), ledge, width)
    s.lathe(lighter(clay, 0.2), 0, "2.6,0 2.6,68.6")
    s.windows(-0.1, 70 * np.linspace(0.04, 0.89, 16), 1, 2.4, arched=True)
    s.cornice(clay, 0, 2.6, 14, 53, 66.4)
    scenery.tree(s, (-27, 27), -1, 13)
    scenery.cab(s, -22, -11, 1.2)
    scenery.cab(s, 34, -7, 0.9)


def guggenheim(s: Mason) -> None:
    scenery.skyline(s, 44)
    _offices(s, (-62, 14, 52, BRICK), (62, 15, 56, "#c99a7c"))
    scenery.street(s)
    s.block(STONE, -23, 15, 0, 54)
    s.windows(-27, (36, 41, 46), 7, 0.9)
    s.dome("#8fc4d4", 8, 14, 49, 55, 9)
    across = np.linspace(-1, 1, 25)
    sag = np.sqrt(1 - across**2)
    for half, y in ((19, 15), (21.5, 23.4), (24, 31.8), (26.5, 40.2)):
        s.box(GLASS, 8, half - 1, y - 2.4, y + 3)
        for tone, part in ((MARBLE, slice(25)), ("#ffffff", slice(3, 8)), (darker(MARBLE, 0.2), slice(18, 25))):
            lower, upper = np.c_[8 + half * across, y + 2 * sag], np.c_[8 + (half + 1.6) * across, y + 6.6 + 2.6 * sag]
            s.fill(tone, np.r_[lower[part], upper[part][::-1]])
    s.block(MARBLE, -29, 10, 14, 25)
    s.windows(spread(-30, 8, 7), 18, 0.9, 3.6)
    s.cornice(MARBLE, -29, 11, 25)
    s.box(INK, -3, 36, 0, 8)
    s.windows(spread(-3, 35, 16), 0.5, 1.8, 5.5)
    s.block(MARBLE, -3, 41, 7, 14.4)
    s.carving(darker(MARBLE, 0.4), -3, 22, 10.3, 10.9)
    scenery.tree(s, (-53, 50), -1, 22, "#e58a3a")
    scenery.cab(s, 20, -11, 1.2)


DRAWINGS = (empire_state, times_square, liberty, brooklyn_bridge, flatiron, guggenheim)
