"""The top landmarks of cities in Africa and Oceania."""

import numpy as np

from mapmaker.sources.sample.art import scenery
from mapmaker.sources.sample.art.masonry import INK, MARBLE, RED, Mason
from mapmaker.sources.sample.art.sketch import Role, darker, lighter, path, spread


def giza(s: Mason) -> None:
    sand = "#efbf76"
    scenery.ground(s, sand)
    for x, half, top in ((42, 25, 30), (-38, 30, 36), (2, 40, 52)):
        ridge = x + 0.3 * half
        s.fill(lighter(sand, 0.15), [(x - half, 0), (x, top), (ridge, 0)])
        s.fill("#b0714f", [(ridge, 0), (x, top), (x + half, 0)])
        for y in np.arange(1.6, top - 6, 2):
            left, right = x - half * (1 - y / top), x + 0.3 * half * (1 - y / top)
            s.line(darker(sand, 0.12), [(left, y), (right, y)], 0.2)
            s.box(darker(sand, 0.28), s.rng.uniform(left + 2, right - 1, 2), 0.8, y - 1, y)
    with s.acting(Role.LAND):
        s.fill("#d9985c", "-130,-4 -50,-2 -10,-16 50,-7 130,-12 130,-45 130,-45 -130,-45 -130,-45", smooth=True)
        for x in (16, 29, 42):
            with s.at(x, -11):
                s.fill("#5d3a3e", "-4,4 -4.4,7 -1,10 2,6.4 4,6.4 4,10.6 7.4,9.6 5.4,9 5.4,4.6 1,4", smooth=True)
                s.line("#5d3a3e", "-4,0 -3.2,5 -2,0", 0.5)
                s.line("#5d3a3e", "0.6,0 1.6,5 2.8,0", 0.5)
                s.box(RED, -1.2, 1.4, 6, 9)
    scenery.palm(s, (-58, -49), -12, 27)


def table_mountain(s: Mason) -> None:
    rock = "#a98a80"
    s.fill(rock, "-110,0 -66,26 -55,41 -46,30 -40,32 -35,45 30,44 35,31 48,19 58,33 63,32 70,20 110,0")
    for x, depth in zip(spread(-3, 32, 17), s.rng.uniform(9, 19, 17), strict=True):
        s.fill(darker(rock, 0.35), [(x, 43.4), (x + depth / 9, 43), (x + x / 9, 43 - depth)])
    s.fill("#5f946a", "-112,0 -60,27 -30,22 0,27 30,24 48,17 62,24 112,0", smooth=True)
    s.disc(MARBLE, (-26, -17, -7, 2), 46, 9, 2.2)
    scenery.tree(s, spread(0, 84, 17), 6, 7)
    for number, x in enumerate(spread(0, 120, 28)):
        colour, top = ("#f4d477", "#ee8aa2", "#6fc3d9", "#9cd67c", "#f0a05a")[number % 5], s.rng.uniform(6, 10)
        s.block(colour, x, 4.3, 0, top)
        s.windows((x - 2.2, x + 0.6), 2.2, 0.7, 2.6)
        s.cornice(MARBLE, x, 3.8, top)
    scenery.water(s)
    scenery.boat(s, 28, -12)


def opera_house(s: Mason) -> None:
    scenery.skyline(s, 20)
    with s.acting(Role.FAR):
        span = np.linspace(-1, 1, 21)
        s.lattice(INK, np.c_[66 + 40 * span, 32 - 28 * span**2], np.c_[66 + 40 * span, 37 - 20 * span**2], 0.4)
    shells = ((40, 0.5, True), (25, 0.72, True), (8, 1, False), (-11, 0.76, False), (-27, 0.54, False))
    for x, size, flip in shells:
        with s.at(x, 8, size, flip=flip):
            s.fill("#5a4058", "-19,40 -12,12 -20,0 4,0")
            with s.acting(Role.LAMP):
                s.fill("#c98a5c", "-13,14 -18,0 0,0")
            ridge = path("-21,43 8,36 22,2", smooth=True)
            s.fill(MARBLE, np.r_[ridge, path("22,0 22,0 -3,0 -3,0 -8,22 -21,43", smooth=True)])
            s.fill(darker(MARBLE, 0.2), np.r_[ridge[len(ridge) // 2 :], [(22, 0), (-2, 0)]])
            for rib in ridge[1:-1]:
                s.line(darker(MARBLE, 0.3), [(-2, 0), rib], 0.2 / size)
    s.block("#d9a07c", 0, 54, 0, 8.4)
    s.windows(spread(0, 50, 14), 4.4, 2.6, 1.2)
    s.cornice("#d9a07c", 0, 57, 1.6)
    scenery.water(s)
    scenery.boat(s, -36, -12)


DRAWINGS = (giza, table_mountain, opera_house)
