"""The four lights that a landmark is seen in, and what each does to colours."""

from typing import NamedTuple

import numpy as np

from mapmaker.sources.sample.art.sketch import Role, rgb

LAMPLIGHT = "#ffe88f"
HAZE_SHARE = 0.42


class Light(NamedTuple):
    sky: tuple[str, ...]  # from the horizon up
    cloud: str
    sun: str
    sun_height: tuple[float, float]
    haze: str
    water: str
    wall: tuple[str, str]  # what black and white become
    land: tuple[str, str]
    lamps: bool

    def colours(self, colours: np.ndarray, roles: np.ndarray) -> np.ndarray:
        """RGB rows as they look in this light."""
        ranges = np.array([[rgb(end) for end in ends] for ends in (self.land, self.wall)])
        black, white = ranges[(roles == Role.WALL).astype(int)].swapaxes(0, 1)
        seen = black + (white - black) * colours / 255
        seen[roles == Role.FAR] += HAZE_SHARE * (rgb(self.haze) - seen[roles == Role.FAR])
        seen[roles == Role.NEON] = colours[roles == Role.NEON]
        if self.lamps:
            seen[roles == Role.LAMP] = rgb(LAMPLIGHT)
        return seen


LIGHTS = {
    "day": Light(
        sky=("#f6efd5", "#b5e0dc", "#6dbbd6", "#3d93c6"),
        cloud="#fffdf3",
        sun="#fff8d9",
        sun_height=(52, 70),
        haze="#bfdde0",
        water="#1479b0",
        wall=("#000008", "#ffffff"),
        land=("#000008", "#ffffff"),
        lamps=False,
    ),
    "golden": Light(
        sky=("#ffe08f", "#f9a866", "#d9847f", "#8d7fa8", "#54749f"),
        cloud="#ffe2b0",
        sun="#fff7d1",
        sun_height=(20, 40),
        haze="#f3ae82",
        water="#54489a",
        wall=("#200416", "#ffe6c2"),
        land=("#1c0818", "#f5cd9c"),
        lamps=False,
    ),
    "dusk": Light(
        sky=("#ffb877", "#e8788a", "#85589f", "#343a7c"),
        cloud="#f2a0a0",
        sun="#ffd9a0",
        sun_height=(8, 20),
        haze="#a5679b",
        water="#3a3a7a",
        wall=("#140a2c", "#f5cdbd"),
        land=("#100a2c", "#a888b8"),
        lamps=True,
    ),
    "night": Light(
        sky=("#3f5f99", "#243c78", "#16245a", "#0d1438"),
        cloud="#34497f",
        sun="#f8f1d4",
        sun_height=(48, 68),
        haze="#26386e",
        water="#101c48",
        wall=("#181026", "#e6c096"),
        land=("#060a20", "#5868a4"),
        lamps=True,
    ),
}
