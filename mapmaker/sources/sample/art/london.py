"""The landmarks of London."""

import numpy as np

from mapmaker.sources.sample.art import scenery
from mapmaker.sources.sample.art.masonry import COPPER, GOLD, INK, MARBLE, RED, SLATE, STONE, Mason
from mapmaker.sources.sample.art.sketch import Role, around, darker, lighter, path, spread

HONEY = "#e8c684"


def big_ben(s: Mason) -> None:
    scenery.skyline(s, 15, roofs=True)
    s.lathe(SLATE, -62, "58,19 55,24")
    s.block(HONEY, -62, 58, 0, 19)
    s.windows(spread(-62, 57, 38), (4, 9, 14), 0.6, 3.4, arched=True)
    s.cornice(HONEY, -62, 58, 8, 18.6)
    s.block(lighter(HONEY), np.arange(-116, -8, 9), 0.6, 0, 22)
    s.spire(HONEY, np.arange(-116, -8, 9), 0.8, 22, 26.5)
    for _ in s.each((-48, -27)):
        s.block(HONEY, 0, 4, 0, 29)
        s.windows((-1.8, 0.8), (6, 14, 22), 0.7, 5, arched=True)
        s.spire(HONEY, (-3.2, 3.2), 1, 29, 35)
    s.block(HONEY, 0, 6, 0, 43)
    s.box(darker(HONEY, 0.55), spread(-0.6, 4.4, 4), 0.32, 3, 41)
    s.cornice(HONEY, 0, 6, 10, 18, 26, 34)
    s.block(HONEY, 0, 7.4, 41, 55)
    s.box(GOLD, -0.3, 5.8, 42.3, 53.7)
    s.clock(-0.3, 48, 4.8)
    s.block(HONEY, 0, 6.2, 55, 58.5)
    s.windows(spread(0, 5.6, 6), 55.6, 0.5, 2.4, arched=True)
    s.cornice(HONEY, 0, 7.4, 41, 54.4)
    s.lathe(SLATE, 0, "6.6,58.5 4.2,61 3,64.5", smooth=True)
    s.disc(GOLD, (-2.4, 0, 2.4), 60.4, 0.45)
    s.colonnade(GOLD, 0, 3.1, 64.5, 67.2, 5)
    s.lathe(SLATE, 0, "3.6,67.2 1.2,70 0.1,76", smooth=True)
    s.spire(GOLD, (-7, 7), 0.6, 55, 60)
    scenery.tree(s, (15, 26, 60, 72), 4, 13)
    scenery.bus(s, 39, 7.4, 0.95)
    s.box("#5c9c7c", 67, 61, 0, 7.4)
    for _ in s.each(np.arange(17, 125, 21)):
        s.dome(darker("#5c9c7c", 0.55), 0, 9, 0, 5.6)
        s.block(STONE, -10.5, 1.3, 0, 8.4)
        scenery.lamp_post(s, -10.5, 8.4, 7)
    scenery.water(s)


def tower_bridge(s: Mason) -> None:
    blue, granite = "#4aa3cf", "#e3d6bd"
    scenery.skyline(s, 22)
    for _ in s.both_sides():
        upper, lower = (path(chain, smooth=True) for chain in ("29,41 42,22 66,13", "29,38 38,15 66,12"))
        s.cable(MARBLE, lower, 10, 12)
        s.lattice(blue, upper, lower, 0.4)
        s.line(blue, "66,13 80,16 92,24", 1, smooth=True)
        s.fill(blue, "0,10 0,9 10,7.6 17,3 17,10")
    s.box(blue, 0, 130, 9, 11)
    s.box(MARBLE, spread(0, 120, 80), 0.7, 9.7, 10.4)
    s.box(MARBLE, 0, 17, 39.5, 43.5)
    s.lattice(blue, np.linspace((-17, 39.5), (17, 39.5), 11), np.linspace((-17, 43.5), (17, 43.5), 11), 0.4)
    s.disc(GOLD, 0, 43, 1.5, 2.2)
    for _ in s.each((-23, 23)):
        s.lathe(SLATE, 0, "6,49 1.3,60")
        s.spire(GOLD, 0, 1.2, 60, 65)
        s.block(granite, 0, 7, 6, 50)
        s.pediment(granite, 0, 3, 50, 55)
        s.portal(granite, 0, 3.8, 9, 19, pointed=True)
        s.windows((-2.5, 0, 2.5), (23, 32, 42), 0.8, 5, arched=True)
        s.block(lighter(granite), (-6.6, 6.6), 1.5, 6, 53)
        s.cornice(granite, 0, 7.8, 21, 30, 39, 49)
        s.spire(SLATE, (-6.6, 6.6), 1.8, 53, 60)
        s.block(darker(granite, 0.2), 0, 10, 0, 7)
    scenery.bus(s, -3, 11, 0.55)
    scenery.water(s)


def london_eye(s: Mason) -> None:
    scenery.skyline(s, 20)
    s.lathe("#b5604a", 62, "36,14 33,19")
    s.block(STONE, 62, 36, 0, 14)
    s.windows(spread(61, 34, 20), (3.5, 8.5), 0.7, 3.2)
    s.spire(COPPER, 52, 1.6, 19, 27)
    rim = np.arange(65) % 64
    for tip in around(0, 39, 29, 32):
        s.line(SLATE, [(0, 39), tip], 0.2)
    s.ring(SLATE, 0, 39, 29.8, 2.4)
    s.lattice(MARBLE, around(0, 39, 31, 64)[rim], around(0, 39, 28.6, 64)[rim], 0.22)
    for pod, (x, y) in enumerate(around(0, 39, 33, 32)):
        s.disc(RED if pod == 5 else MARBLE, x, y, 2.1, 1.3)
        with s.acting(Role.LAMP):
            s.disc("#3c6c9c", x, y + 0.15, 1.6, 0.75)
    s.line(MARBLE, "-13,2 0,39", 1.5)
    s.line(darker(MARBLE, 0.2), "13,2 0,39", 1.5)
    s.disc(MARBLE, 0, 39, 2.8)
    s.disc(RED, 0, 39, 1.4)
    scenery.tree(s, (-76, -66, -55, -45, -35, -25, 22), 2, 12)
    s.box(darker(STONE, 0.3), 0, 130, 0, 2.6)
    s.colonnade(MARBLE, 0, 16, 1, 4.5, 14)
    scenery.water(s)
    scenery.boat(s, -40, -11, 0.9)


def trafalgar_square(s: Mason) -> None:
    scenery.skyline(s, 18, roofs=True)
    scenery.plaza(s)
    s.block(STONE, 0, 70, 0, 16)
    s.windows(spread(0, 68, 26), 6, 1.1, 5.5)
    s.cornice(STONE, 0, 70, 3.5, 15.5)
    with s.at(-27):
        s.block(STONE, 0, 5.5, 16, 27)
        s.dome(COPPER, 0, 5.8, 27, 34, 5)
        s.colonnade(STONE, 0, 14, 3, 16, 8)
        s.pediment(STONE, 0, 15, 16, 22.5)
    with s.at(40):
        for half, y in ((3.6, 16), (2.8, 23), (1.9, 29)):
            s.block(MARBLE, 0, half, y, y + 7)
            s.windows(-0.2, y + 1.5, half / 3, 4, arched=True)
        s.spire(MARBLE, 0, 1.6, 36, 47)
    with s.at(0, -6):
        s.lathe("#c9b393", 0, "2.7,17 2.1,63", ribs=4)
        s.lathe("#7a6a55", 0, "2.1,63 2.6,66 4,68")
        s.cornice(STONE, 0, 3.6, 68)
        s.block(STONE, 0, 1.6, 68.7, 71.5)
        s.statue("#77748c", 0, 71.5, 8.5)
        s.fill("#55526e", "-1.8,79.4 0,81 1.8,79.4")
        s.block(STONE, 0, 5, 3, 17)
        s.box("#5c5a58", -0.6, 3.2, 7, 14)
        s.carving("#9c9478", -0.6, 2.4, 8, 13)
        s.cornice(STONE, 0, 5.2, 17)
        s.block(STONE, 0, 23, 0, 4)
        for _ in s.both_sides():
            s.fill("#3d3a50", "8,4 8,4 8.5,8.4 15,7.6 16,12 19.5,12 21,9.4 19,8 19,5.4 23,5.4 23,4 23,4", smooth=True)
    scenery.bus(s, -48, -5, 0.9)


def st_pauls(s: Mason) -> None:
    portland, lead = "#f0e6d0", "#8fa8b8"
    scenery.skyline(s, 24)
    scenery.plaza(s)
    s.colonnade(portland, 0, 15.5, 28, 40, 14)
    s.block(portland, 0, 13, 40, 46)
    s.windows(spread(0, 12, 9), 42, 0.6, 2)
    s.cornice(portland, 0, 15.5, 40)
    s.dome(lead, 0, 13, 46, 61.5, 11)
    s.cornice(portland, 0, 13, 45.6)
    s.colonnade(portland, 0, 2.6, 61, 66, 3)
    s.onion(GOLD, 0, 2, 66, 71)
    s.line(GOLD, "0,70 0,75 0,73.4 -1.3,73.4 1.3,73.4", 0.5)
    s.block(portland, 0, 33, 0, 26)
    for _ in s.each((-25, 25)):
        s.block(portland, 0, 6.5, 26, 35)
        s.colonnade(portland, 0, 5.4, 35, 42, 5)
        s.cornice(portland, 0, 5.8, 35, 42)
        s.colonnade(portland, 0, 3.2, 42.7, 46, 3)
        s.onion(lead, 0, 3.2, 46, 53)
        s.disc(GOLD, 0, 53, 0.7)
        s.windows(-0.4, (4, 16), 1.8, 7, arched=True)
    s.rose(portland, -25.4, 30.4, 2.6)
    s.clock(24.6, 30.4, 2.6)
    s.colonnade(portland, 0, 17, 2, 13, 10)
    s.colonnade(portland, 0, 13, 14, 25, 8)
    s.cornice(portland, 0, 33, 1.2, 13.4, 25.4)
    s.pediment(portland, 0, 14.5, 26, 33)
    scenery.tree(s, (-68, -55, -42, 43, 56, 69), -1, 19)
    scenery.bus(s, 34, -11)


def buckingham_palace(s: Mason) -> None:
    portland = "#eadfc8"
    scenery.tree(s, (-88, -76, -64, 64, 76, 88), 0, 24)
    scenery.plaza(s, "#d98f7a")
    s.block(portland, 0, 57, 0, 30)
    s.windows(spread(0, 55, 22), (3, 13), 1.1, 5.5)
    s.windows(spread(0, 55, 22), 22, 1.1, 3)
    s.box(portland, spread(0, 57, 60), 0.4, 30, 32)
    s.cornice(portland, 0, 57, 10, 28, 32)
    for x, half, count in ((-47, 8, 4), (0, 12, 6), (47, 8, 4)):
        s.colonnade(portland, x, half, 11, 28, count)
        s.pediment(portland, x, half + 1.5, 29, 31 + half / 1.6)
    s.portal(portland, 0, 3.4, 0, 9.5)
    s.box(RED, 0, 7, 11, 13.6)
    s.box(GOLD, 0, 7, 10.6, 11.2)
    with s.at(0, 38, 2):
        s.flag(0, 0, 9, "ry br")
    with s.acting(Role.LAND):
        s.box(INK, spread(0, 120, 120), 0.16, -4, 3)
        s.box(INK, 0, 120, 1.6, 2)
    s.disc(GOLD, spread(0, 120, 120), 3.2, 0.36)
    s.block(portland, (-52, -32, -11, 11, 32, 52), 1.5, -4, 6)
    for x in spread(0, 30, 6):
        with s.at(x, -16, 1.25):
            s.box(INK, (-0.55, 0.55), 0.45, 0, 4.2)
            s.block(RED, 0, 1.4, 3.8, 7.8)
            s.box(MARBLE, 0, 1.3, 4.8, 5.3)
            s.disc("#f0c8a0", 0, 8.4, 0.8)
            s.arch(INK, 0, 1.05, 8.5, 11.6)


DRAWINGS = (big_ben, tower_bridge, london_eye, trafalgar_square, st_pauls, buckingham_palace)
