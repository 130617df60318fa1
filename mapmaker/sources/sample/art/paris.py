"""The landmarks of Paris."""

import numpy as np

from mapmaker.sources.sample.art import scenery
from mapmaker.sources.sample.art.masonry import COPPER, GOLD, MARBLE, RED, SLATE, STONE, Mason
from mapmaker.sources.sample.art.sketch import Role, darker, lighter, mix, path, spread


def eiffel_tower(s: Mason) -> None:
    iron = "#74402f"
    scenery.skyline(s, 12, roofs=True)
    scenery.lawn(s)
    heights = np.array([0, 3.5, 7, 10.5, 14, 17.5, 21, 24, 27, 31, 35, 39, 42.5, 46, 49, 52, 55, 58, 60.5, 63, 65])
    outer = 0.8 + 17.5 * np.exp(-heights / 20)
    inner = np.interp(heights, (0, 14, 27, 46), (11.5, 5, 2, 0))
    for shaded in s.both_sides():
        colour = iron if shaded else darker(iron, 0.3)
        with s.acting(Role.LAMP):
            s.fill(mix(colour, "#f0b070", 0.55), np.r_[np.c_[outer, heights], np.c_[inner, heights][::-1]])
        s.lattice(colour, np.c_[outer, heights], np.c_[inner, heights], 0.36)
    angles = np.linspace(0.12, np.pi - 0.12, 19)
    bow = np.c_[np.cos(angles), np.sin(angles)]
    s.lattice(iron, bow * (11.3, 10.4), bow * (12.6, 12.6), 0.26)
    for half, y, bays in ((10.6, 12.8, 13), (6.2, 26, 8), (2.3, 64, 3)):
        s.box(darker(iron, 0.2), 0, half, y, y + 2.6)
        with s.acting(Role.LAMP):
            s.box("#f0c590", spread(0, half - 0.4, bays), 0.42, y + 0.9, y + 1.9)
        s.box(iron, 0, half + 0.6, y + 2.3, y + 2.9)
    s.dome(iron, 0, 1.5, 66.8, 70)
    s.spire(iron, 0, 0.45, 69, 76)
    scenery.tree(s, (-72, -61, -50, -40, -31, -24, 24, 32, 41, 51, 62, 73), -1, 10)
    scenery.tree(s, (-66, -53, 54, 67), -9, 19)


def louvre(s: Mason) -> None:
    s.block(STONE, 0, 120, 0, 21)
    s.box(SLATE, 0, 120, 21, 26)
    s.windows(spread(0, 120, 48), (2, 12), 1.1, 6, arched=True)
    s.cornice(STONE, 0, 120, 10, 20.5)
    for x in s.each((-46, 0, 46)):
        top = 35 if x == 0 else 28
        s.lathe(SLATE, 0, [(10, top), (9.5, top + 8), (4.5, top + 12)], smooth=True, ribs=5)
        s.cornice(GOLD, 0, 4.5, top + 12)
        s.block(lighter(STONE), 0, 10.5, 0, top)
        s.windows(spread(-0.6, 8.5, 3), np.arange(2, top - 6, 10), 1.4, 6, arched=True)
        s.cornice(STONE, 0, 10.5, 10, 20.5, top)
        s.pediment(STONE, 0, 8, top + 0.7, top + 6)
    s.flag(0, 47, 56, "bwr")
    for x, size in ((0, 1), (-47, 0.28), (47, 0.28)):
        with s.at(x, 0, size):
            with s.acting(Role.LAMP):
                s.fill("#9ccff8", "-33,0 0,36 33,0")
            s.fill("#5a8fd0", "17,0 0,36 33,0")
            for t in np.linspace(0, 1, 11 if size == 1 else 4):
                foot = -33 + 50 * t
                s.line("#35507c", [(foot, 0), (17 * t, 36 - 36 * t)], 0.26 / size)
                s.line("#35507c", [(foot, 0), (-33 + 33 * t, 36 * t)], 0.26 / size)
                s.line("#35507c", [(17 + 16 * t, 0), (33 * t, 36 - 36 * t)], 0.2 / size)
    scenery.water(s)


def notre_dame(s: Mason) -> None:
    scenery.skyline(s, 17, roofs=True)
    scenery.plaza(s)
    s.spire(SLATE, 0, 2.2, 44, 74)
    s.block(STONE, 0, 24, 0, 46)
    s.block(STONE, (-15.5, 15.5), 8.5, 46, 66)
    for _ in s.each((-15.5, 15.5)):
        s.portal(STONE, (-3.6, 2.8), 2.8, 48, 63, pointed=True)
        s.portal(STONE, (-2.8, 2.8), 2.4, 25, 34, pointed=True)
        s.rose(STONE, 0, 35, 1.5)
        s.cornice(STONE, 0, 8.5, 65)
        s.box(STONE, spread(0, 9, 9), 0.5, 65, 67.2)
    s.portal(STONE, (-15.5, 15.5), 6, 0, 16, pointed=True)
    s.portal(STONE, 0, 6.6, 0, 17.5, pointed=True)
    s.box(STONE, (-15.5, 0, 15.5), 0.4, 0, 8)
    s.carving(STONE, (-15.5, 0, 15.5), 2.6, 8, 11.5)
    s.box(darker(STONE, 0.55), 0, 24, 18.5, 22.5)
    s.statue(STONE, spread(0, 24, 24), 18.5, 3.6)
    s.rose(STONE, 0, 31, 5.8)
    s.arch(darker(STONE, 0.65), spread(0, 23.5, 22), 0.7, 39.5, 45, pointed=True)
    s.cornice(STONE, 0, 24, 18, 23, 38.5, 46)
    s.block(lighter(STONE), (-23.5, -7.8, 7.8, 23.5), 1, 0, 39)
    scenery.tree(s, (-62, -48, -35, 36, 50, 63), -1, 21, "#ee9fb2")
    scenery.lamp_post(s, (-30, 30), -9, 17)


def arc_de_triomphe(s: Mason) -> None:
    scenery.skyline(s, 16, roofs=True)
    scenery.street(s)
    angles = np.linspace(0, np.pi, 25)
    vault = np.c_[np.cos(angles), np.sin(angles)]
    s.block(STONE, (-19.5, 19.5), 9.5, 0, 44)
    s.fill(STONE, np.r_[vault * 10 + (0, 28), [(-10.5, 28), (-10.5, 44), (13, 44), (13, 28)]])
    s.fill(darker(STONE, 0.5), np.r_[[(10, 0)], vault * 10 + (0, 28), vault[::-1] * (8.5, 8) + (-1.5, 27), [(7, 0)]])
    s.line(lighter(STONE), vault * 11 + (0, 28), 1.2)
    s.block(STONE, 0, 29, 43, 60)
    for _ in s.each((-20, 19)):
        s.box(darker(STONE, 0.28), 0, 5.8, 31, 39)
        s.carving(STONE, 0, 5, 32, 38)
        s.block(lighter(STONE), 0, 5, 0, 8)
        s.arch(darker(STONE, 0.28), 0, 4.6, 8, 23, pointed=True)
        s.carving(STONE, 0, 3.6, 9, 18)
        s.statue(lighter(STONE), 0, 15, 9)
        s.cornice(STONE, 0, 8.6, 27)
    s.box(darker(STONE, 0.25), 0, 28.5, 44, 48.5)
    s.carving(STONE, 0, 27, 45, 47.5)
    s.box(darker(STONE, 0.55), spread(0, 29, 32), 0.4, 49.3, 50.4)
    s.disc(darker(STONE, 0.4), spread(0, 28, 11), 55.4, 1.5)
    s.disc(lighter(STONE), spread(-0.2, 28, 11), 55.6, 1)
    s.cornice(STONE, 0, 29.4, 42.6, 59.5)
    s.cornice(STONE, 0, 31, 51)
    for x, colour in ((-3.6, "#2f56a8"), (-0.6, MARBLE), (2.4, RED)):
        s.fill(colour, path("-1.5,33 1.5,33 1.9,22 1.2,13 -1.8,13 -1.1,22") + np.array([x, 0]))
    scenery.tree(s, (-70, -56, -42, 43, 57, 70), -1, 20)
    scenery.cab(s, -36, -10, 1.1, "#6fb3c9")


def sacre_coeur(s: Mason) -> None:
    scenery.skyline(s, 14, roofs=True)
    scenery.lawn(s, avenue=False)
    with s.acting(Role.LAND):
        s.fill(scenery.GRASS, "-80,-1 -40,12 0,12 40,12 80,-1", smooth=True)
    with s.at(0, 10):
        for x, size, y in ((0, 1, 28), (-19, 0.55, 20), (19, 0.55, 20)):
            with s.at(x, y, size):
                s.block(MARBLE, 0, 10, -20, 10)
                s.windows(spread(0, 9.4, 7), 3, 0.75, 5.5, arched=True)
                s.lathe(MARBLE, 0, "9.6,10 10,19 6,26 1.8,29", smooth=True)
                for half, band in ((9.3, 14), (8.5, 19), (6.2, 23.5)):
                    s.disc(darker(MARBLE, 0.35), spread(0, half, 11), band, 0.35)
                s.cornice(MARBLE, 0, 10, 10)
                s.colonnade(MARBLE, 0, 2.2, 28.5, 32, 3)
                s.onion(MARBLE, 0, 2, 32, 37)
        s.block(MARBLE, 0, 26, 0, 17)
        s.cornice(MARBLE, 0, 26, 17)
        s.windows((-22, -17, 16.5, 21), 7, 1.1, 6, arched=True)
        s.block(MARBLE, 0, 12, 0, 23)
        s.pediment(MARBLE, 0, 13, 23, 30)
        s.portal(MARBLE, 0, 3, 18, 28)
        s.statue(MARBLE, 0, 18.5, 6.5)
        s.portal(MARBLE, (-7.4, 0, 7.4), 3.6, 0, 11)
        s.cornice(MARBLE, 0, 12.5, 13)
        s.statue(COPPER, (-11, 11), 13.7, 5.5)
    for step in range(14):
        s.box(darker(MARBLE, 0.05 + 0.2 * (step % 2)), 0, 9 + step * 0.8, 9 - step * 1.2, 10.2 - step * 1.2)
    scenery.tree(s, (-58, -45, -33, 34, 46, 59), 2, 17)


def moulin_rouge(s: Mason) -> None:
    for x, colour, top in ((-86, MARBLE, 36), (-48, STONE, 40), (48, MARBLE, 37), (86, STONE, 40)):
        with s.acting(Role.LAND):
            s.block(colour, x, 19, 0, top)
            s.lathe(SLATE, x, [(19, top), (16.5, top + 6)])
            s.windows(spread(x - 1, 16, 5), np.arange(4, top - 5, 8), 1.3, 5)
            s.cornice(colour, x, 18.6, 10, top)
    scenery.street(s)
    s.lathe(RED, 0, "10,20 7,46", ribs=7)
    s.lathe("#8c2438", 0, "8.4,46 6,51 0,57", smooth=True)
    s.windows((-4, 4), 28, 1.1, 4.5, arched=True)
    s.block("#b52c34", 0, 31, 0, 22)
    s.windows(spread(-1, 28, 7), 0, 2.8, 9, arched=True)
    s.box("#5c1630", 0, 29, 12, 20.5)
    s.cornice(GOLD, 0, 31, 10.8, 22)
    letters = {
        "M": "0,0 0,4 1.4,1.5 2.8,4 2.8,0", "O": "1,0 0,1 0,3 1,4 2,4 3,3 3,1 2,0 1,0", "U": "0,4 0,1 1,0 2,0 3,1 3,4",
        "L": "0.3,4 0.3,0 3,0", "I": "1.4,0 1.4,4", "N": "0,0 0,4 2.8,0 2.8,4", "E": "3,4 0,4 0,2 2,2 0,2 0,0 3,0",
        "R": "0,0 0,4 2,4 2.8,3 2,2 0.8,2 2.8,0", "G": "2.8,3.4 2,4 1,4 0,3 0,1 1,0 2.8,0 2.8,2 1.6,2",
    }  # fmt: skip
    with s.acting(Role.NEON):
        for x, letter in zip(spread(-1.4, 27, 12), "MOULIN ROUGE", strict=True):
            if letter in letters:
                s.line("#ffe9c2", path(letters[letter]) + np.array([x, 14.1]), 0.6)
        for angle in 0.6 + np.arange(4) * np.pi / 2:
            spar = np.linspace(5, 25, 8)[:, None] * (np.cos(angle), np.sin(angle)) + (0, 47)
            s.lattice("#ffd68a", spar, spar + 4.6 * np.array([-np.sin(angle), np.cos(angle)]), 0.26)
            s.line("#f0503c", [(0, 47), spar[-1]], 0.9)
    s.disc(GOLD, 0, 47, 1.8)


DRAWINGS = (eiffel_tower, louvre, notre_dame, arc_de_triomphe, sacre_coeur, moulin_rouge)
