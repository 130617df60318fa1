"""The landmarks of San Francisco."""

import numpy as np

from mapmaker.sources.sample.art import scenery
from mapmaker.sources.sample.art.masonry import COPPER, INK, MARBLE, RED, SLATE, STARS_AND_STRIPES, STONE, Mason
from mapmaker.sources.sample.art.sketch import Role, darker, lighter, path, spread


def golden_gate(s: Mason) -> None:
    orange = "#e2492b"
    scenery.hills(s, 30, "#6b8f6a")
    s.cable(orange, "-110,10 -52,26 -16,68", 11, 34, 0.8)
    s.cable(orange, "-16,68 14,2 42,40", 13, 26, 0.8)
    s.cable(orange, "42,40 58,19 90,15", 14, 20, 0.55)
    for x, size, y in ((42, 0.52, 4.4), (-16, 1, 0)):
        with s.at(x, y, size):
            for bottom, top in ((25, 28.6), (39.5, 42.6), (52.5, 55.3), (64, 67.6)):
                s.box(darker(orange, 0.14), 0, 5, bottom, top)
                s.box(darker(orange, 0.5), spread(0, 3.4, 5), 0.2, bottom + 0.6, top - 0.6)
            for half, top in ((1.2, 70), (1.45, 55), (1.7, 42), (2, 28)):
                s.block(orange, (-5.2, 5.2), half, -y / size, top)
            s.lattice(orange, "-4,2 -4,10", "4,2 4,10", 0.8)
            s.block(STONE, 0, 9, -y / size, 2.6 - y / size)
    deck = np.linspace(-130, 130, 80)
    s.lattice(darker(orange, 0.2), np.c_[deck, 10 + deck / 28], np.c_[deck, 12.6 + deck / 40], 0.34)
    with s.acting(Role.LAMP):
        for x in deck[::3]:
            s.disc(lighter(orange), x, 14.2 + x / 40, 0.4)
    scenery.water(s)
    scenery.boat(s, 20, -11, 0.9)
    with s.acting(Role.LAND):
        s.fill("#3b5c50", "-130,6 -64,4 -48,-12 -30,-20 -22,-45 -22,-45 -130,-45 -130,-45", smooth=True)
    scenery.tree(s, (-68, -57), -7, 15)


def painted_ladies(s: Mason) -> None:
    with s.at(0, 8):
        scenery.skyline(s, 50)
    for number, colour in enumerate(("#b9a6d6", "#f0b48a", "#8fc3d9", "#f4d477", "#ee9aa2", "#9ccfa8", "#e8d8b8") * 2):
        with s.at(21 * (number - 3 if number < 9 else 5 - number), 3.6 - 0.9 * (number if number < 9 else 8 - number)):
            s.block(colour, 0, 10.2, -8, 29)
            s.fill(colour, "-10.2,29 0,42 10.2,29")
            s.line(SLATE, "-10.6,29.4 0,43 10.6,29.4", 1.3)
            s.line(MARBLE, "-10,28.8 0,41.6 10,28.8", 0.9)
            s.arch(MARBLE, 0, 2.1, 30.6, 36.6)
            s.windows(0, 31.2, 1.4, 4.8, arched=True)
            s.block(lighter(colour, 0.6), -3.4, 5.2, 5, 27)
            s.windows((-6.6, -3.6, -0.6), (8, 18.6), 1, 6)
            s.box(MARBLE, 5.4, 2, 18, 25.4)
            s.windows(5.4, 18.6, 1.3, 6)
            s.portal(lighter(colour), 5.4, 2.7, 5, 14.6)
            s.cornice(MARBLE, 0, 9.6, 16, 28)
            s.box(darker(colour, 0.5), spread(0, 9, 12), 0.25, 26.4, 27.4)
            for step in range(5):
                s.cornice(MARBLE, 5.4, 2, 4 - 1.4 * step)
    scenery.lawn(s, avenue=False)
    scenery.tree(s, (-64, 66), -8, 24)


def ferry_building(s: Mason) -> None:
    wall = "#e9e0cf"
    scenery.hills(s, 20)
    scenery.plaza(s)
    s.lathe(SLATE, 0, "82,17 79,20")
    s.block(wall, 0, 82, 0, 17)
    s.windows(spread(0, 80, 28), (1, 9), 1.6, 6, arched=True)
    s.cornice(wall, 0, 82, 7.8, 16.6)
    s.block(wall, 0, 5.8, 17, 50)
    s.windows((-2.8, -0.4, 2), (24, 30), 0.4, 3.6)
    s.clock(-0.4, 40.4, 4)
    for half, bottom, top, count in ((5.4, 46.5, 52, 5), (4.2, 52.7, 59, 4), (2.8, 59.7, 64, 3), (1.7, 64.7, 67.4, 3)):
        s.colonnade(wall, 0, half, bottom, top, count)
        s.cornice(wall, 0, half + 0.2, bottom, top)
    s.dome(COPPER, 0, 1.8, 68, 70.4)
    s.flag(0, 70, 76, STARS_AND_STRIPES)
    s.block(lighter(wall), 0, 17, 0, 21)
    s.portal(wall, (-10.6, -0.4, 9.8), 4.2, 5, 18)
    s.cornice(wall, 0, 17, 4, 20.6)
    scenery.palm(s, (-58, -43, -28, 29, 44, 59), -4, 30)
    with s.at(-14, -13):
        s.block("#f4d477", 0, 11, 1, 8)
        s.box("#3f8a62", 0, 11, 0.8, 3.8)
        s.windows(spread(0, 10, 7), 4.4, 1, 2.6)
        s.cornice(RED, 0, 11, 8)
        s.disc(INK, (-7, -4.6, 4.6, 7), 0.6, 1)


def alcatraz(s: Mason) -> None:
    rock = "#b48a68"
    scenery.hills(s, 26)
    s.box(INK, (-42.5, -39, -35.5), 0.25, 10, 31)
    s.lattice(INK, "-43,14 -42.5,20 -42.5,25 -42.5,30", "-35,14 -35.5,20 -35.5,25 -35.5,30", 0.22)
    s.lathe("#d9d2c4", -39, "1,28.6 4.4,30.4 4.4,36 0,38.4")
    s.block(STONE, -4, 25, 18, 32)
    s.block(STONE, -6, 14, 32, 35.4)
    s.windows(spread(-5, 23, 14), (21, 26.4), 0.8, 3.8)
    s.cornice(STONE, -4, 25, 31.6)
    s.lathe(MARBLE, 27, "2.8,18 1.7,49")
    s.windows(26.8, (28, 36, 43), 0.4, 1.8)
    s.cornice(SLATE, 27, 2.4, 49)
    with s.acting(Role.LAMP):
        s.box("#f9e9b0", 27, 1.5, 49.8, 53)
    s.spire(RED, 27, 2.3, 53, 56)
    s.fill(rock, "-64,0 -56,7 -48,10 -44,16 -30,19 32,19 38,13 48,11 54,5 63,0")
    for x, y, size in s.rng.random((44, 3)):
        crag = path("0,0 1,4.6 3.4,3 4.4,0") * (0.5 + size) + ((x - 0.52) * (108 - 44 * y), 12 * y)
        s.fill(darker(rock, 0.4) if size > 0.45 else lighter(rock, 0.25), crag)
    scenery.tree(s, (-46, -31, -25, 14, 35, 41), 10.5, 8)
    s.block(MARBLE, -8, 12, 1, 11)
    s.windows(spread(-9, 10, 7), (3, 7), 0.7, 2.2)
    s.cornice(RED, -8, 12, 11)
    scenery.water(s)
    scenery.boat(s, 36, -13, 1.1)


def palace_of_fine_arts(s: Mason) -> None:
    ochre = "#e9b583"
    scenery.tree(s, (-78, -62, -46, -31, 32, 47, 63, 79), 0, 32)
    for _ in s.each((-58, 58)):
        s.colonnade(ochre, 0, 32, 1, 19, 14)
        s.block(ochre, 0, 32, 19, 22)
        s.block(ochre, (-18, 0, 18), 3, 22, 27)
    s.dome("#ec9468", 0, 20, 46, 61)
    s.block(ochre, 0, 24, 0, 47)
    for x, half in ((-17.6, 3.4), (0, 7.4), (17.6, 3.4)):
        s.portal(ochre, x, half * 1.15, 0, 32)
        s.box(darker(ochre, 0.3), x, half, 37.6, 44.6)
        s.carving(ochre, x, half - 0.8, 38.6, 43.6)
    for _ in s.each((-24, -11, 11, 24)):
        s.colonnade("#dd8f6c", 0, 2.6, 7, 32, 2)
        s.block(ochre, 0, 2.8, 0, 7)
        s.cornice(ochre, 0, 2.6, 7, 32)
        s.statue(lighter(ochre), 0, 36, 8.6)
    s.cornice(ochre, 0, 26, 35)
    s.cornice(ochre, 0, 24, 46.4)
    scenery.tree(s, (-52, -38, -30, 31, 40, 54), -1.6, 9, "#6aa85c")
    scenery.water(s)
    for x, y in ((-22, -11), (26, -8)):
        with s.at(x, y):
            s.fill(MARBLE, "-3.4,2.4 -2,-0.6 3,-0.4 2,2.4 -1,1.2", smooth=True)
            s.line(MARBLE, "2,0.6 3,2 1.4,4.6 3.4,4.4", 0.6, smooth=True)


def transamerica(s: Mason) -> None:
    scenery.hills(s, 26)
    scenery.skyline(s, 34)
    s.lathe(darker(MARBLE, 0.15), 0, "5,38 5,55 3,57")
    s.spire(MARBLE, 0, 11, 0, 77)
    for y in np.arange(6, 59, 2.1):
        half = 11 * (1 - y / 77) - 0.9
        s.windows(spread(0, half, max(int(half), 2)), y, 0.6, 0.95)
    scenery.street(s)
    for x in (*range(-92, -15, 14), *range(20, 100, 14)):
        colour, top = str(s.rng.choice(("#f0b48a", "#8fc3d9", "#f4d477", "#ee9aa2", COPPER))), 9 + abs(x) / 4
        s.block(colour, x, 7, 0, top)
        s.windows(spread(x - 1, 5, 3), np.arange(2, top - 3, 5), 0.9, 3, arched=True)
        s.cornice(colour, x, 6.8, top)
    with s.at(24, -13, 1.15):
        s.block("#9c2f35", 0, 9, 1, 8.6)
        s.box("#f6e3b4", 0, 9, 4, 8.6)
        s.windows(spread(0, 8.4, 6), 4.6, 1, 3.2, arched=True)
        s.cornice("#9c2f35", 0, 9.6, 8.6)
        s.block("#f6e3b4", 0, 6, 9.3, 10.4)
        s.disc(INK, (-5, 5), 0.8, 1.1)


DRAWINGS = (golden_gate, painted_ladies, ferry_building, alcatraz, palace_of_fine_arts, transamerica)
