"""The top landmarks of cities in Asia."""

import itertools

import numpy as np

from mapmaker.sources.sample.art import scenery
from mapmaker.sources.sample.art.masonry import GOLD, INK, MARBLE, RED, SLATE, STONE, Mason
from mapmaker.sources.sample.art.sketch import Role, darker, lighter, path, spread


def _eaves(s: Mason, colour: str, half: float, ridge: float, bottom: float, top: float) -> None:
    """A tiled roof that turns up at its corners."""
    sweep = path([(half, bottom + 1.6), (ridge + 0.25 * (half - ridge), bottom + 2), (ridge, top)], smooth=True)
    s.lathe(colour, 0, np.r_[[(half - 3, bottom)], sweep], ribs=int(half / 1.6))
    s.line(GOLD, [(-half, bottom + 1.6), (3 - half, bottom), (half - 3, bottom), (half, bottom + 1.6)], 0.4)


def senso_ji(s: Mason) -> None:
    scenery.skyline(s, 16)
    scenery.plaza(s)
    with s.at(-33):
        s.line(GOLD, "0,54 0,72", 0.5)
        for y in np.arange(59, 69, 1.3):
            s.box(GOLD, 0, 1.1, y, y + 0.6)
        for storey in range(5):
            y, half = 10.4 * storey, 7.4 - 0.6 * storey
            s.block(RED, 0, half, y, y + 9)
            s.box(MARBLE, spread(0, half - 0.6, 3), 1.1, y + 4.6, y + 7.4)
            _eaves(s, SLATE, half + 7, half - 2 if storey < 4 else 0.6, y + 8, y + 13.6)
    with s.at(14):
        s.box(darker(RED, 0.7), 0, 23, 0, 19)
        s.block(RED, (-23, -14, -7.4, 7.4, 14, 23), 1.1, 0, 19)
        s.block(RED, 0, 23, 16, 33)
        s.box(MARBLE, spread(0, 22, 9), 1.6, 27, 31)
        _eaves(s, SLATE, 33, 21, 19.4, 25.6)
        _eaves(s, SLATE, 34, 18, 32, 45)
        s.cornice(SLATE, 0, 18.4, 45)
        with s.acting(Role.NEON):
            s.lathe("#f0503c", 0, "3,4.6 6,6 6,15 3,16.4", smooth=True)
        s.line(INK, "-2,13.4 2,13.4 0,13.4 0,7.4 -2,7.4 -2,10.6 2,10.6 2,7.4 0,7.4", 0.6)
    scenery.tree(s, (-64, -52, 54, 66), -5, 20, "#f4aebf")


def temple_of_heaven(s: Mason) -> None:
    scenery.tree(s, (-82, -68, -54, -41, 42, 55, 69, 83), 0, 16)
    scenery.plaza(s, "#d5cbc4")
    for half, y, top, ridge in ((21, 10, 23, 16), (16, 29, 36, 11), (11.4, 42, 49, 1)):
        s.lathe(RED, 0, [(half, y), (half, top)], ribs=9)
        s.box("#2f8f8a", 0, half, top - 4, top)
        s.disc(GOLD, spread(0, half, int(half / 1.4)), top - 2, 0.7)
        _eaves(s, "#2f4f9c", half + 9, ridge, top, top + (7 if ridge > 1 else 14))
    s.onion(GOLD, 0, 2, 62.6, 68)
    s.windows(spread(0, 15, 5), 11, 1.6, 7)
    for half, y in ((31, 7), (41, 3), (51, -1)):
        s.block(MARBLE, 0, half, y, y + 4.4)
        s.box(darker(MARBLE, 0.4), spread(0, half, half // 2), 1.1, y + 2.2, y + 3.4)
    for y in np.arange(-1, 11, 1.3):
        s.cornice(MARBLE, 0, 8 - y / 4, y)


def taj_mahal(s: Mason) -> None:
    scenery.tree(s, (-84, -72, -60, 60, 72, 84), 0, 13)
    for _ in s.each((-46, 46)):
        s.lathe(MARBLE, 0, "2.6,4 1.7,44")
        s.cornice(MARBLE, 0, 2.6, 17, 31, 44)
        s.colonnade(MARBLE, 0, 2, 44.7, 48, 3)
        s.onion(MARBLE, 0, 2.3, 48, 53)
    s.block(MARBLE, 0, 10.6, 30, 41)
    s.lathe(MARBLE, 0, "10.6,41 15.6,48 12.6,59 2,64.6 0.4,68", smooth=True)
    s.spire(GOLD, 0, 0.7, 67, 74)
    for _ in s.each((-18.6, 18.6)):
        s.colonnade(MARBLE, 0, 4.6, 30, 36, 4)
        s.onion(MARBLE, 0, 5.2, 36, 46)
    s.block(MARBLE, 0, 29, 4, 30)
    for y in (5.6, 18):
        s.portal(MARBLE, (-24.4, -16, 16, 24.4), 3.2, y, y + 10, pointed=True)
    s.block(MARBLE, 0, 11, 4, 36)
    s.carving("#e0c8b0", (-7, 7), 1.8, 29, 33)
    s.portal(MARBLE, 0, 8.4, 4, 32, pointed=True)
    s.spire(MARBLE, (-29, -11, 11, 29), 0.7, 28, 41)
    s.block(MARBLE, 0, 51, 0, 4.6)
    s.arch(darker(MARBLE), spread(0, 49, 26), 1, 1, 3.6)
    scenery.water(s)
    for _ in s.both_sides():
        with s.acting(Role.LAND):
            s.fill("#e9b79a", "14,0 130,0 130,-45 70,-45")
            s.fill(scenery.GRASS, "19,0 130,0 130,-45 90,-45")
        for x, y in ((27, -2), (37, -8), (51, -16)):
            scenery.cypress(s, x, y, 9 - 0.7 * y)


def marina_bay_sands(s: Mason) -> None:
    scenery.skyline(s, 20)
    for _ in s.each((-25, 2, 29)):
        s.fill(MARBLE, "-14,0 -8,18 -7,52 -7,52 7,52 7,52 7,0 7,0", smooth=True)
        s.block("#6f9bc9", 2.4, 6.4, 0, 52)
        s.windows(spread(1.6, 5, 4), np.arange(3, 50, 2.8), 0.9, 1.5)
    s.fill(MARBLE, "-50,57 -50,57 42,57 42,57 40,52 0,52 -38,52 -50,57", smooth=True)
    s.line(darker(MARBLE, 0.3), "-38,53.4 38,53", 1)
    scenery.tree(s, (-28, -23, -17, 12, 18, 25, 31), 56, 4)
    for angle in np.linspace(0.35, np.pi - 0.35, 6):
        x, y = 14 * np.cos(angle), 8 + 9 * np.sin(angle)
        s.fill(darker(MARBLE, 0.15 * np.cos(angle) + 0.15), [(-49, 1), (x - 49, y), (x - 44, y + 1), (-44, 1)])
    s.dome("#c9d3e0", (-12, 16, 44), 14, 2, 7, 9)
    s.box(STONE, 0, 130, 0, 2)
    scenery.water(s)


def petronas(s: Mason) -> None:
    steel = "#cfdbe6"
    scenery.skyline(s, 30)
    s.line(steel, "-7,23 0,32 7,23", 0.7)
    s.block(steel, 0, 7, 32, 34.4)
    for _ in s.each((-13, 13)):
        s.spire(steel, 0, 0.7, 66, 77)
        s.disc(steel, 0, 69, 1)
        for half, bottom, top in ((1.8, 64, 67), (3, 61, 64), (4.2, 56, 61), (5.4, 47, 56), (6.6, 0, 47)):
            s.lathe(steel, 0, [(half, bottom), (half - 0.3, top)])
            s.windows(spread(0, half - 0.4, 5), np.arange(bottom + 0.7, top - 0.8, 2), half / 7, 0.8)
    scenery.tree(s, spread(0, 90, 15), -1, 9)
    scenery.palm(s, (-52, -38, 40, 54), 0, 24)
    scenery.water(s)


def _prang(s: Mason, colour: str, x: float, profile: str, tiers: int) -> None:
    """A temple tower of carved tiers, within the outline of `profile`."""
    half, height = path(profile, smooth=True).T
    levels = np.linspace(height[0], height[-1], tiers + 1)
    for bottom, top in itertools.pairwise(levels):
        lower, upper = np.interp((bottom, top), height, half)
        s.lathe(colour, x, [(lower, bottom), (upper, top)])
        s.box(darker(colour, 0.5), x, lower + 0.2, bottom, bottom + 0.5)
        s.spire(
            lighter(colour), spread(x, lower + 0.7, 2 + int(lower / 1.3)), 0.7, bottom + 0.4, (bottom + top) / 2 + 1
        )


def wat_arun(s: Mason) -> None:
    porcelain = "#f0dfc4"
    scenery.tree(s, spread(0, 96, 13), 0, 13)
    for x, size in ((-31, 0.52), (31, 0.52), (0, 1)):
        with s.at(x, 0, size):
            _prang(s, porcelain, 0, "23,0 9,18 4,44 4.4,62 1,67", int(20 * size))
            s.spire(GOLD, 0, 0.6, 67, 75)
            s.portal("#e08a5a", 0, 2.4, 38, 47, pointed=True)
    for _ in s.each((-52, 0, 52)):
        s.colonnade(MARBLE, 0, 8, 0, 6, 6)
        s.spire("#2f8f62", 0, 10.6, 6, 15)
        s.spire("#e8793a", 0, 7.6, 6.8, 13.4)
    scenery.water(s)
    scenery.boat(s, -34, -12, 0.9)


def angkor_wat(s: Mason) -> None:
    sandstone = "#b08f78"
    scenery.tree(s, (-92, -78, -64, 64, 78, 92), 0, 19)
    for x, size in ((0, 1), (-17, 0.8), (17, 0.8), (-34, 0.66), (34, 0.66)):
        with s.at(x, 0, size):
            s.block(sandstone, 0, 7, 0, 34)
            _prang(s, sandstone, 0, "7,34 8,46 0.6,62", 8)
            s.portal(sandstone, 0, 3, 24, 34, pointed=True)
    for half, y in ((38, 9), (62, 1)):
        s.colonnade(sandstone, 0, half, y, y + 5, half // 2)
        s.lathe(darker(sandstone, 0.2), 0, [(half + 1, y + 5), (half - 1, y + 8)])
    s.pediment(sandstone, 0, 7, 9, 18)
    s.portal(sandstone, 0, 4, 0, 10)
    s.box(scenery.GRASS, 0, 130, 0, 1.2)
    scenery.palm(s, (-55, -46, 49), 0, 30)
    scenery.water(s)
    for x, y in s.rng.uniform((-60, -17), (60, -6), (12, 2)):
        s.disc(scenery.LEAF, x, y, 2.6, 0.6)
        s.onion("#f48fb0", x, 0.8, y, y + 2)


def burj_khalifa(s: Mason) -> None:
    steel = "#c2d8ea"
    scenery.skyline(s, 28)
    s.spire(steel, 0, 0.9, 58, 78)
    setbacks = ((0.3, 64), (-1.2, 57), (1.8, 50), (-2.8, 43), (3.6, 35), (-4.8, 27), (5.8, 19), (-7.2, 12), (8.4, 7))
    for x, top in setbacks:
        s.lathe(steel, x, [(1.6, 0), (1.3, top)])
        s.windows(x - 0.2, np.arange(2, top - 1, 2.2), 0.6, 0.8)
    s.block(STONE, (-44, -26, 28, 47), 8, 0, 7)
    s.windows((*spread(-35, 16, 10), *spread(37, 16, 10)), 2, 0.8, 3.4, arched=True)
    scenery.palm(s, (-58, -37, -16, 18, 39, 60), 0, 15)
    scenery.water(s)


DRAWINGS = (senso_ji, temple_of_heaven, taj_mahal, marina_bay_sands, petronas, wat_arun, angkor_wat, burj_khalifa)
