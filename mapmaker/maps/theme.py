"""The maps' colours. Density is one ramp that runs evenly in lightness, and marks are blue against its orange."""

from typing import NamedTuple


class Theme(NamedTuple):
    name: str
    paper: str
    land: str
    sea: str
    coast: str
    rule: str
    ink: str
    muted: str
    accent: str
    mark: str
    ember: tuple[str, ...]  # few photos to many
    marked: tuple[str, ...]  # the same for a tag's photos and for paths


LIGHT = Theme(
    name="light",
    paper="#faf6ec",
    land="#f3ecda",
    sea="#c8d6da",
    coast="#8fa5ab",
    rule="#cdbfa3",
    ink="#2a2520",
    muted="#6e6455",
    accent="#b8401f",
    mark="#17608f",
    ember=("#de9a48", "#dc7c33", "#cc5526", "#a82f1c", "#66121f"),
    marked=("#4b93c4", "#2673a8", "#17608f", "#0b2f52"),
)
DARK = Theme(
    name="dark",
    paper="#10131a",
    land="#1a1e26",
    sea="#0a0d13",
    coast="#343d4b",
    rule="#39404d",
    ink="#f2e9d8",
    muted="#a39c8d",
    accent="#ffab47",
    mark="#6fc3f2",
    ember=("#8f3514", "#c9541a", "#f58a2a", "#ffc766", "#fff8e1"),
    marked=("#2f7fb5", "#4aa6dd", "#8fd4fa", "#eaf8ff"),
)
