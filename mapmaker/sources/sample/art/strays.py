"""What else people photograph at a landmark. Each is drawn about the origin, and afresh for every shot."""

from mapmaker.sources.sample.art import scenery
from mapmaker.sources.sample.art.masonry import INK, MARBLE, RED, SLATE, Mason
from mapmaker.sources.sample.art.sketch import around, darker, lighter, mix, spread

PAINTS = ("#e8705a", "#f2b93b", "#5fb0a5", "#6f9bd1", "#c98bb9", "#8fbf6a", "#f0a58f")
BACKDROPS = ("#f6dcae", "#c94f44", "#2f7f78", "#e9a92f", "#7a4f9c", "#4f9a4c", "#f4b6c2", "#3b62ad", "#a5623c")


def _paint(s: Mason) -> str:
    return PAINTS[s.rng.integers(len(PAINTS))]


def _backdrop(s: Mason, floor: float | None = None) -> None:
    """A striped cloth, or with a `floor` a striped wall."""
    colour, stripes = BACKDROPS[s.rng.integers(len(BACKDROPS))], spread(0, 130, int(s.rng.integers(9, 26)))
    s.box(colour, 0, 130, -110, 110)
    s.box(lighter(colour, 0.14), stripes, s.rng.uniform(1, 4), -110, 110)
    if floor is not None:
        s.box(darker(colour, 0.3), 0, 130, -110, floor)


def _plate(s: Mason, radius: float, colour: str = MARBLE) -> None:
    s.disc("#8f8098", 2, -2, radius)
    s.disc(colour, 0, 0, radius)
    s.ring(darker(colour, 0.12), 0, 0, 0.8 * radius, 0.6)


def coffee(s: Mason) -> None:
    _backdrop(s)
    cup = _paint(s)
    _plate(s, 35, cup)
    s.line(MARBLE, [(0, 0), around(0, 0, 31, 12)[s.rng.integers(12)]], 6)
    for colour, radius in ((darker(cup, 0.3), 24.5), (MARBLE, 23), ("#6b3d28", 19.5), ("#b9773f", 17)):
        s.disc(colour, 0, 0, radius)
    with s.at(s.rng.uniform(-2, 2), s.rng.uniform(-2, 2), s.rng.uniform(0.8, 1.15)):
        for _ in s.both_sides():
            s.fill("#fbeed5", "0,-11 9,-3 13,6 5,12 0,5", smooth=True)


def pizza(s: Mason) -> None:
    _backdrop(s)
    _plate(s, 42)
    for colour, radius in (("#dc9f55", 36), ("#d1492e", 31.5), ("#f8d680", 29)):
        s.disc(colour, 0, 0, radius)
    for colour, radius, count in (("#c23a2e", 3.8, 11), ("#3f8a52", 2, 9), (INK, 1.1, 10)):
        for x, y in around(0, 0, 1, count) * s.rng.uniform(7, 25, (count, 1)):
            s.disc(colour, x, y, radius)
    for tip in around(0, 0, 36, int(s.rng.integers(3, 5)) * 2):
        s.line("#a8683a", [(0, 0), tip], 0.5)


def pigeon(s: Mason) -> None:
    _backdrop(s, floor=-8)
    for x, y in s.rng.uniform((-55, -42), (55, -14), (16, 2)):
        s.disc("#fbeed5", x, y, 0.8)
    grey = mix("#9aa3bd", "#cbbfb4", s.rng.random())
    with s.at(0, 0, flip=s.rng.random() < 0.5):
        for x in (0, 7):
            s.line("#e2705f", [(x, -16), (x, -28), (x + 5, -28.6)], 1.2)
        s.fill(grey, "-42,-10 -14,6 6,10 8,30 23,30 22,14 27,-4 8,-22 -18,-14 -42,-14", smooth=True)
        s.fill("#4f9c94", "7,15 22.6,15 24,7 14,4 3,9", smooth=True)
        s.fill(darker(grey, 0.3), "-33,-8 -4,8 13,0 4,-15 -33,-8", smooth=True)
        for x in (-15, -9):
            s.line(INK, [(x + 2, 0), (x, -5), (x + 1, -10)], 1.6)
        s.fill("#e9a860", "22,25 29,22 22,21")
        s.disc("#f08a3c", 17.6, 24.6, 1.6)
        s.disc(INK, 17.6, 24.6, 0.8)


def bicycle(s: Mason) -> None:
    _backdrop(s, floor=-24)
    frame = darker(_paint(s), 0.15)
    with s.at(0, 0, flip=s.rng.random() < 0.5):
        for x in (-26, 26):
            for tip in around(x, -13, 17, 14):
                s.line(SLATE, [(x, -13), tip], 0.25)
            s.ring(INK, x, -13, 17, 1.8)
        for tube in ("-26,-13 -12,11 18,13 -4,-14 -26,-13", "-4,-14 -14,17", "26,-13 16,21 9,22"):
            s.line(frame, tube, 1.8)
        s.line("#6b3d28", "-19,18 -9,17.4", 2.6)
        s.disc(INK, -4, -14, 3)
        for x, y in s.rng.uniform((21, 20), (33, 26), (9, 2)):
            s.disc(_paint(s), x, y, 2.4)
        s.lathe("#c99655", 27, "5,9 7.6,20", ribs=6)


def flowers(s: Mason) -> None:
    _backdrop(s, floor=-32)
    heads = s.rng.uniform((-32, 2), (32, 36), (s.rng.integers(6, 12), 2))
    for x, y in heads:
        s.line(scenery.LEAF, [(0, -20), (x / 4, y / 2), (x, y)], 0.9, smooth=True)
    for x, y in heads:
        colour = _paint(s)
        for across, up in around(x, y, 4.6, 7):
            s.disc(colour, across, up, 2.9)
        s.disc("#6b3d28", x, y, 2.6)
    s.lathe(darker(_paint(s)), 0, "8,-40 17,-26 5,-14 8,-8", smooth=True)


def balloons(s: Mason) -> None:
    _backdrop(s)
    spots = s.rng.uniform((-34, -4), (34, 30), (s.rng.integers(5, 11), 2))
    for x, y in spots:
        s.line(SLATE, [(0, -70), (x, y - 30), (x, y)], 0.3, smooth=True)
    for x, y in spots:
        colour = _paint(s)
        s.spire(colour, x, 1.6, y - 13.6, y - 10)
        s.disc(darker(colour, 0.15), x, y, 10, 12)
        s.disc(colour, x - 1, y + 1, 8.6, 10.6)
        s.disc(lighter(colour, 0.6), x - 4, y + 5, 1.8, 3)


def cat(s: Mason) -> None:
    _backdrop(s, floor=-30)
    fur = ("#e8964a", "#3d3a50", "#9aa3bd", "#b98a62")[s.rng.integers(4)]
    s.line(fur, [(8, -34), (36, -36), (s.rng.uniform(22, 40), -12), (38, -2)], 4.6, smooth=True)
    s.lathe(fur, 0, "15,-37 23,-26 11,-2 9,10", smooth=True)
    s.disc(MARBLE, 0, -10, 6.6, 13)
    s.disc(MARBLE, (-6, 6), -36, 4.6, 2.6)
    s.disc(fur, 0, 15, 16, 13)
    for _ in s.both_sides():
        s.fill(fur, "3,25 14,37 15.6,17")
        s.fill("#f0a58f", "7.6,26 12.8,32 13.4,22.6")
        s.disc("#cfe27a", 6.4, 17, 3, 2.4)
        s.disc(INK, 6.4, 17, 0.9, 2.2)
        for y in (7, 10, 13):
            s.line(MARBLE, [(5, 10), (22, y)], 0.3)
    s.fill("#f0a58f", "-1.8,12.4 1.8,12.4 0,10")


def ice_cream(s: Mason) -> None:
    _backdrop(s)
    s.lathe("#dfa35c", 0, "0.5,-46 14,-4", ribs=6)
    for scoop in range(s.rng.integers(2, 4)):
        colour, x, y = lighter(_paint(s), 0.15), s.rng.uniform(-3, 3), 13 * scoop - 3
        s.dome(colour, x, 14.5 - scoop, y, y + 16)
        s.disc(colour, spread(x, 15 - scoop, 5), y, 3.4)
    s.disc(RED, x, y + 18, 3)


DRAWINGS = (coffee, pizza, pigeon, bicycle, flowers, balloons, cat, ice_cream)
