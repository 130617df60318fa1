"""The top landmarks of other cities in the Americas."""

import numpy as np

from mapmaker.sources.sample.art import scenery
from mapmaker.sources.sample.art.masonry import INK, MARBLE, RED, SLATE, STONE, Mason
from mapmaker.sources.sample.art.sketch import Role, darker, spread


def capitol(s: Mason) -> None:
    scenery.tree(s, (-84, -70, 70, 84), 0, 19)
    scenery.lawn(s)
    s.dome(MARBLE, 0, 11, 45, 60, 11)
    s.colonnade(MARBLE, 0, 2.6, 59.6, 65, 4)
    s.dome(MARBLE, 0, 2.6, 65, 67)
    s.statue(SLATE, 0, 67, 5.4)
    s.block(MARBLE, 0, 11.6, 37, 45)
    s.windows(spread(0, 11, 10), 39.4, 0.55, 3.8, arched=True)
    s.colonnade(MARBLE, 0, 14.4, 27, 37, 14)
    s.cornice(MARBLE, 0, 14.2, 37)
    s.cornice(MARBLE, 0, 11.6, 45)
    s.block(MARBLE, 0, 16, 19, 27)
    s.block(MARBLE, 0, 60, 0, 18)
    s.windows(spread(0, 59, 30), (2, 9.4), 0.8, 4)
    s.cornice(MARBLE, 0, 60, 7, 18)
    for x, half in ((-47, 10), (0, 13), (47, 10)):
        s.colonnade(MARBLE, x, half, 7.6, 18, 8)
        s.pediment(MARBLE, x, half + 1, 18.6, 24)
    scenery.tree(s, (-62, -49, 50, 63), -10, 14, "#ee9fb2")


def space_needle(s: Mason) -> None:
    with s.acting(Role.FAR):
        s.fill("#7d8cc0", "0,0 30,27 38,35 46,36 56,26 96,0")
        s.fill("#ffffff", "23,21 30,27 38,35 46,36 56,26 63,21.4 54,23 49,18 44,25 38,19 34,24")
    scenery.skyline(s, 22)
    scenery.lawn(s, avenue=False)
    s.lathe(SLATE, 0, "1.2,0 1.2,58")
    for lit in s.both_sides():
        s.line(MARBLE if lit else darker(MARBLE, 0.2), "9,0 3,24 1.4,42 7,58", 1.7, smooth=True)
    s.cornice(MARBLE, 0, 7.4, 13)
    s.cornice(MARBLE, 0, 2.6, 30, 40)
    s.lathe(MARBLE, 0, "5,56 11,58.4 11,59")
    s.box(INK, 0, 10, 59, 64)
    s.windows(spread(0, 10, 12), (59.2, 62.2), 0.6, 1.6)
    s.box(MARBLE, 0, 14, 61, 61.8)
    s.lathe("#ee8f3c", 0, "11.4,64 4,66.6 2.4,68.6 3.4,69.4")
    s.spire(MARBLE, 0, 0.6, 69.4, 76)
    scenery.tree(s, (-64, -50, -36, -22, 21, 35, 50, 64), -3, 13)


def cn_tower(s: Mason) -> None:
    concrete = "#e6dccb"
    scenery.skyline(s, 32)
    s.dome(MARBLE, -24, 17, 6, 15, 7)
    s.block(concrete, -24, 17, 0, 6)
    s.windows(spread(-25, 15, 10), 3, 1, 1.8)
    s.lathe(concrete, 0, "4.6,0 2,22 1.5,48 1,63", smooth=True, ribs=1)
    s.lathe(MARBLE, 0, "2,45 5,46.4 5.4,48.6 6,49 6,52 3.6,53 3.4,55")
    s.windows(spread(0, 5.8, 8), 49.6, 0.55, 1.6)
    s.box(RED, 0, 5, 52, 52.7)
    s.disc(MARBLE, 0, 62, 2, 1.5)
    s.lathe(MARBLE, 0, "0.8,63 0.2,76")
    s.box(RED, 0, 0.5, 69, 70.4)
    for x, half, top, colour in (
        (18, 6, 27, "#6f9bd1"),
        (32, 7, 36, "#b9705a"),
        (47, 6, 30, MARBLE),
        (-52, 7, 22, SLATE),
    ):
        s.block(colour, x, half, 0, top)
        s.windows(spread(x - 1, half - 2, 4), np.arange(3, top - 2, 3), 0.6, 1.6)
    scenery.tree(s, spread(0, 90, 16), -1, 6, "#e0703a")
    scenery.water(s)
    scenery.boat(s, 30, -12)


def cristo_redentor(s: Mason) -> None:
    soapstone = "#ecebdc"
    with s.acting(Role.FAR):
        s.fill("#4f7f78", "26,0 36,8 38,30 50,30 53,8 66,12 84,0", smooth=True)
        s.fill("#4f7f78", "-100,0 -66,24 -50,8 -42,14 -30,0", smooth=True)
    scenery.water(s)
    with s.acting(Role.LAND):
        s.fill("#2f6b52", "-70,-45 -40,-12 -16,10 0,15 16,10 36,-14 60,-45", smooth=True)
    s.block("#77748c", 0, 5, 10, 19)
    s.portal("#77748c", -0.6, 1.6, 11, 16.6)
    s.lathe(soapstone, 0, "4.6,19 4.4,44 5.6,57 1.6,60")
    for lit in s.both_sides():
        s.fill(soapstone if lit else darker(soapstone, 0.15), "3,59.4 21,58.8 25.6,58.6 25.6,57.4 21,56.6 20,53.6 4,50")
        for x in (8, 12, 16):
            s.line(darker(soapstone, 0.35), [(x, 57), (x - 0.6, 50.4 + x / 5)], 0.3)
    for fold in ("-3,56 0,46 4,42", "-4,44 -2.6,34 -3,20", "-1,42 0,30 -0.6,20", "2,40 2.4,20"):
        s.line(darker(soapstone, 0.35), fold, 0.35, smooth=True)
    s.arch(darker(soapstone, 0.35), 0, 2.8, 59, 66.4)
    s.disc(soapstone, -0.2, 62.4, 1.8, 2.8)
    for y, half in ((5, 17), (-3, 27), (-11, 36), (-20, 45)):
        scenery.tree(s, spread(-1, half, half // 4), y, 8)


def obelisco(s: Mason) -> None:
    scenery.skyline(s, 30)
    scenery.street(s)
    for _ in s.both_sides():
        for x, top, colour in ((74, 38, MARBLE), (52, 33, STONE), (33, 24, "#e9b9a0")):
            s.lathe(SLATE, x, [(10, top), (8, top + 4)])
            s.block(colour, x, 10, 0, top)
            s.windows(spread(x - 1, 8, 4), np.arange(3, top - 4, 6), 0.9, 3.6, arched=True)
    s.fill(MARBLE, "-5.6,0 -3.4,66 0,73 1.2,66 2,0")
    s.fill(darker(MARBLE, 0.28), "2,0 1.2,66 0,73 3.4,66 5.6,0")
    s.windows(-0.8, 65, 0.5, 1.4)
    s.carving(darker(MARBLE, 0.15), -1.6, 2, 8, 13)
    scenery.tree(s, (-62, -46, -31, -17, 18, 32, 47, 63), -2, 16, "#9a7fd6")
    scenery.cab(s, -24, -10, 1.1)


DRAWINGS = (capitol, space_needle, cn_tower, cristo_redentor, obelisco)
