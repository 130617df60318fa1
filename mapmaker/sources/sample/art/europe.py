"""The top landmarks of other European cities."""

import itertools

import numpy as np

from mapmaker.sources.sample.art import scenery
from mapmaker.sources.sample.art.masonry import COPPER, GOLD, INK, MARBLE, RED, SLATE, STONE, Mason
from mapmaker.sources.sample.art.sketch import darker, lighter, path, spread


def colosseum(s: Mason) -> None:
    travertine = "#e8bf8a"
    scenery.hills(s, 16)
    scenery.lawn(s, avenue=False)
    bays = np.linspace(-1.45, 1.45, 20)
    s.fill(darker(travertine, 0.3), "-20,0 -20,35 24,35 25,33 36,32 38,29 46,26 49,20 49,0")
    for left, right in itertools.pairwise(bays):
        x0, x1 = 52 * np.sin(left), 52 * np.sin(right)
        x, half, rise = (x0 + x1) / 2, (x1 - x0) / 2, 0.86 + 0.14 * np.cos(left)
        wall = darker(travertine, max(0.2 * left, 0))
        storeys = 4 if left < 0.05 else 3 if left < 0.2 else 2
        for storey in range(storeys):
            y0, y1 = 11.5 * storey * rise, 11.5 * (storey + 1) * rise
            s.box(wall, x, half + 0.1, y0, y1)
            if storey < 3:
                s.arch(darker(wall, 0.75), x, 0.6 * half, y0 + 1, y1 - 2.4)
            else:
                s.box(darker(wall, 0.7), x, 0.22 * half, y0 + 4, y0 + 6.4)
            s.box(lighter(wall), x0, 0.15 * half, y0, y1)
            s.carving(darker(wall, 0.1), x, 0.4 * half, y1 - 1.8, y1 - 1.4)
            s.cornice(wall, x, half, y1 - 0.4)
        if storeys < 4:
            s.fill(wall, [(x0, y1), (x0, y1 + (11 if left < 0.4 else s.rng.uniform(1, 3))), (x1, y1)])
    scenery.cypress(s, (-66, -59, 57, 63, 71), -3, 27)
    scenery.tree(s, (-44, 40), -9, 9)


def sagrada_familia(s: Mason) -> None:
    sand = "#d6a877"
    scenery.skyline(s, 16)
    s.block(sand, 0, 30, 0, 22)
    s.spire(lighter(sand), spread(0, 30, 10), 2.8, 22, 33)
    s.windows(spread(0, 30, 10), 12, 0.9, 7, arched=True)
    for x, top in ((-24, 50), (24, 50), (-15, 63), (15, 63), (-6, 72), (6, 72)):
        s.lathe(sand if top > 50 else darker(sand, 0.15), x, [(4, 0), (4.4, 0.62 * top), (0.5, top)], smooth=True)
        for y in np.arange(0.42 * top, 0.86 * top, 3):
            s.box(darker(sand, 0.7), spread(x, 4.6 * (1 - y / top) + 0.6, 3), 0.3, y, y + 1.9)
        s.disc(RED, x, top - 1, 0.9)
        s.disc(GOLD, x, top + 1, 1.3)
    for x, half, top in ((-13, 6.5, 27), (13, 6.5, 27), (0, 9, 42)):
        s.lathe(darker(sand, 0.2), x, [(half, 0), (half, 0.55 * top), (0, top)])
        s.carving(sand, x, 0.55 * half, 0.4 * top, 0.72 * top)
        s.portal(sand, x, 0.7 * half, 0, 0.45 * top, pointed=True)
    scenery.tree(s, (-64, -50, -37, 38, 51, 65), -1, 17)
    scenery.water(s)


def brandenburg_gate(s: Mason) -> None:
    scenery.tree(s, spread(0, 90, 12), 0, 14)
    scenery.plaza(s)
    for _ in s.each((-50, 50)):
        s.colonnade(STONE, 0, 14, 0, 19, 5)
        s.cornice(STONE, 0, 14, 19)
        s.pediment(STONE, 0, 15, 19.7, 26)
    columns = (-30, -18.6, -7.2, 7.2, 18.6, 30)
    s.box(darker(STONE, 0.5), np.array(columns) * 0.95, 2.8, 0, 33)
    s.lathe(STONE, columns, "2.7,0 2.1,31.6 3,33", ribs=4)
    s.block(STONE, 0, 34, 33, 41)
    s.box(darker(STONE, 0.45), spread(0, 33, 22), 0.6, 37, 40)
    s.block(STONE, 0, 32, 41, 46)
    s.block(STONE, 0, 13, 41, 49)
    s.carving(STONE, 0, 10, 43.4, 46.6)
    s.cornice(STONE, 0, 34.6, 35.6, 41)
    s.statue(darker(COPPER, 0.2), 0, 52, 11)
    s.line(COPPER, "1.6,56 1.6,66", 0.4)
    s.ring(COPPER, 1.6, 66.6, 1, 0.4)
    for _ in s.both_sides():
        s.fill(darker(COPPER, 0.3), "0.6,59 4.6,63 3,57")
        for _ in s.each((2.2, 6.4)):
            s.fill(COPPER, "-1.4,49 -1.6,54 -0.6,58 0.6,58.6 2.4,56 1,56 1.6,53 1.4,49 0.6,49 0,52 -0.6,49")


def hagia_sophia(s: Mason) -> None:
    rose, lead = "#e39a7c", "#8395b5"
    scenery.hills(s, 16)
    for _ in s.each((-47, -36, 36, 47)):
        s.lathe(MARBLE, 0, "2.4,0 2.4,18 1.4,22 1.1,55")
        s.cornice(MARBLE, 0, 1.6, 44)
        s.spire(lead, 0, 1.4, 55, 66)
    s.block(rose, 0, 17, 34, 41)
    s.windows(spread(0, 16, 14), 36.6, 0.55, 3, arched=True)
    s.dome(lead, 0, 17, 41, 52, 13)
    s.onion(GOLD, 0, 1, 52, 57)
    s.dome(lead, (-23, 23), 10, 21, 30, 7)
    s.block(rose, 0, 19, 0, 35)
    s.arch(darker(rose, 0.25), 0, 11.6, 12, 32.6)
    s.windows(spread(0, 7.5, 5), 24, 0.8, 3.6, arched=True)
    s.windows(spread(0, 10.4, 7), 18, 0.8, 3.6, arched=True)
    s.block(lighter(rose), (-15.6, 15.6), 4, 0, 32)
    s.dome(lead, (-15.6, 15.6), 4, 32, 35)
    s.block(rose, (-27, 27), 7.4, 0, 21)
    s.block(lighter(rose, 0.2), 0, 33, 0, 13)
    s.dome(lead, spread(0, 30, 6), 4.6, 13, 16.6)
    s.windows(spread(0, 31, 14), 6, 1, 4.6, arched=True)
    scenery.tree(s, (-68, -56, -41, -24, 22, 42, 57, 69), -1, 10)
    scenery.water(s)


def edinburgh_castle(s: Mason) -> None:
    wall, rock = "#cdb08c", "#6f6478"
    scenery.hills(s, 22)
    scenery.lawn(s, avenue=False)
    for x, half, top in ((-30, 13, 44), (22, 12, 47), (-4, 14, 51), (7, 3.4, 60)):
        s.lathe(SLATE, x, [(half, top), (0.7 * half, top + 4 * (half > 5))])
        s.block(wall, x, half, 20, top)
        s.block(wall, (x - half + 1, x + half - 1), 1, top, top + 2 + 4 * (half > 5))
        s.windows(spread(x - 1, half - 2, int(half / 2.4)), (top - 5, top - 10.6), 0.7, 2.8)
    s.flag(7, 60, 69, "wbbbw bwbwb bbwbb bwbwb wbbbw")
    s.block(darker(wall, 0.12), 0, 46, 16, 32)
    s.box(darker(wall, 0.12), spread(0, 46, 28), 1, 32, 33.6)
    s.lathe(wall, 33, "11,16 10,37")
    s.box(INK, spread(33, 9, 5), 0.7, 33, 34.8)
    s.fill(rock, "-72,0 -56,12 -48,25 -30,23 -18,27 2,22 20,24 46,20 56,11 80,0")
    for x, y, size in s.rng.random((46, 3)):
        crag = path("0,0 1.4,7 3.6,4 4,0") * (0.5 + size) + ((x - 0.52) * (120 - 40 * y), 13 * y)
        s.fill(darker(rock, 0.35) if size > 0.5 else lighter(rock, 0.2), crag)
    scenery.tree(s, spread(0, 84, 12), -4, 13)


def st_basils(s: Mason) -> None:
    brick = "#c8553d"
    scenery.skyline(s, 13, roofs=True)
    scenery.plaza(s, "#c9b8b8")
    s.block(brick, 0, 7.4, 0, 42)
    s.lathe("#e9c9a0", 0, "7,42 1.6,64", ribs=5)
    s.arch(MARBLE, spread(0, 7.4, 4), 1.8, 40, 44)
    s.windows(spread(0, 6, 3), 32, 0.7, 5, arched=True)
    s.onion(GOLD, 0, 2.8, 64, 71)
    s.line(GOLD, "0,70 0,75 0,73.4 -1.2,73.4 1.2,73.4", 0.4)
    towers = ((-25, 5.4, 33, "#3572c6", MARBLE), (25, 5.4, 35, "#2f8f62", RED))
    for x, half, top, colour, stripe in (*towers, (-12, 4.6, 24, GOLD, "#2f8f62"), (12, 4.6, 23, RED, MARBLE)):
        s.block(brick, x, half, 0, top)
        s.windows(spread(x - 0.4, half - 1, 3), top - 7, 0.5, 4.6, arched=True)
        s.arch(MARBLE, spread(x, half, 3), half / 3, top - 13, top - 9.6)
        s.cornice(MARBLE, x, half - 0.3, top - 0.8)
        bulb = path("0.7,0 1.6,0.5 1.25,1.4 0.2,2.1 0,2.8", smooth=True) * half
        s.lathe(colour, x, bulb + np.array([0, top]))
        for start in np.arange(-5, 2, 0.8):
            twist = np.sin(np.clip(start + np.array([[0], [0.36]]) + bulb[:, 1] / half, -np.pi / 2, np.pi / 2))
            lower, upper = (np.c_[x + bulb[:, 0] * side, top + bulb[:, 1]] for side in twist)
            s.fill(stripe, np.r_[lower, upper[::-1]])
        s.spire(GOLD, x, 0.4, top + 2.6 * half, top + 3.6 * half)
    s.block(brick, 0, 35, 0, 10)
    s.portal(MARBLE, spread(0, 33, 11), 2.2, 1, 8)
    s.cornice("#2f8f62", 0, 35, 10)
    scenery.cypress(s, (-58, -50, -43, 44, 52, 60), -2, 19)


def parthenon(s: Mason) -> None:
    marble = "#f3dcb2"
    scenery.hills(s, 24, "#8f94a8")
    scenery.ground(s, "#d9b382")
    for step in range(3):
        s.block(marble, 0, 47 - 2 * step, 2 * step, 2 * step + 2)
        s.cornice(marble, 0, 46.4 - 2 * step, 2 * step + 1.4)
    s.box(darker(marble, 0.55), 0, 27, 6, 34)
    s.lathe(marble, spread(0, 43, 8), "3,6 2.4,32 3.6,33.2 3.6,34.4", ribs=5)
    s.block(marble, 0, 41.6, 34.4, 43)
    s.box(darker(marble, 0.45), spread(0, 43, 15), 1, 39, 42.6)
    s.carving(marble, spread(0, 40.1, 14), 0.8, 40, 41.6)
    s.fill(marble, "-43,43 -12,52 -11,48 -4,47 -3,45 10,45 12,48.6 20,48 21,49.6 43,43")
    s.fill(darker(marble, 0.35), "-34,44.4 -14,50 -13,44.4")
    s.fill(darker(marble, 0.35), "34,44.4 22,47.8 22,44.4")
    s.cornice(marble, 0, 42, 38, 43)
    for x, y in s.rng.uniform((-60, -12), (60, -3), (9, 2)):
        s.block(marble, x, s.rng.uniform(1.5, 3.5), y, y + 2.4)
    scenery.cypress(s, (-62, -55, 57), -3, 28)


DRAWINGS = (colosseum, sagrada_familia, brandenburg_gate, hagia_sophia, edinburgh_castle, st_basils, parthenon)
