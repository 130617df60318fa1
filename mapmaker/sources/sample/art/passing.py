"""What differs between two shots from one spot: clouds, stars, birds and passers-by."""

import numpy as np

from mapmaker.sources.sample.art.light import Light
from mapmaker.sources.sample.art.masonry import INK
from mapmaker.sources.sample.art.sketch import Role, Sketch, mix, path

COATS = ("#d8402f", "#f2b93b", "#2f6690", "#f6ead2", "#3f8a62", "#8a4f8f")
SKINS = ("#f0c8a0", "#c98f65", "#7c5138")


def weather(s: Sketch, light: Light, *, stars: bool) -> None:
    with s.acting(Role.NEON):
        for x, y, size in s.rng.random((60 * stars, 3)):
            s.disc(mix(light.sky[2], "#ffffff", 0.3 + 0.7 * size), 160 * x - 80, 22 + 75 * y, 0.1 + 0.2 * size**3)
        for _ in range(s.rng.integers(2, 6)):
            y = s.rng.uniform(26, 74)
            with s.at(s.rng.uniform(-70, 70), y, s.rng.uniform(0.5, 0.9) + y / 200, flip=s.rng.random() < 0.5):
                _cloud(s, mix(light.cloud, light.sky[1], s.rng.uniform(0, 0.4)), light.sky[2])
        flock = s.rng.uniform((-55, 38), (55, 68))
        for _ in range(0 if stars else s.rng.integers(-3, 6)):
            wings = path("-1.5,0.4 -0.6,0.8 0,0 0,0 0.6,0.9 1.5,0.6") * s.rng.uniform(0.6, 1.1)
            s.line(mix(INK, light.sky[2], 0.3), wings + flock + s.rng.normal(0, (6, 3)), 0.25)


def passers_by(s: Sketch) -> None:
    with s.acting(Role.LAND):
        for y in -np.sort(s.rng.uniform(14, 19, s.rng.integers(1, 5))):
            with s.at(s.rng.uniform(-58, 58), y, -y / 17, flip=s.rng.random() < 0.5):
                s.line(INK, "-0.8,0 -0.1,4 0.9,0", 0.6)
                s.fill(COATS[s.rng.integers(len(COATS))], "-1.3,3 -0.95,6.6 -0.3,7.1 0.4,7.1 1,6.6 1.25,3")
                s.disc(INK, -0.1, 8, 0.8)
                s.disc(SKINS[s.rng.integers(len(SKINS))], 0.15, 7.8, 0.65)


def _cloud(s: Sketch, colour: str, sky: str) -> None:
    for x, radius in ((-9, 3.2), (-3.5, 6), (3, 4.6), (8.5, 2.8)):
        size = radius * s.rng.uniform(0.85, 1.2)
        s.arch(colour, x, size, 0, size)
    s.fill(colour, "-19,0 -15,1.3 15,1.3 20,0")
    s.fill(mix(colour, sky, 0.25), "-19,0 20,0 12,-0.9 -11,-0.9")
