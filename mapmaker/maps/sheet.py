"""A finished map, ready for the HTML file or the poster."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mapmaker.maps.layout import Label, Spot
from mapmaker.maps.marks import Flow
from mapmaker.maps.theme import Theme
from mapmaker.maps.view import View


class Points(NamedTuple):
    lat: np.ndarray
    lon: np.ndarray
    weight: np.ndarray | None = None


class Sheet(NamedTuple):
    title: str
    subtitle: str
    notes: list[str]  # what a reader must know: simulated, filtered, left out
    credits: list[str]
    unit: str  # what the votes count, such as "photographers"
    theme: Theme
    home: View
    ranked: list[Spot]  # best first, whether or not they found room
    labels: list[Label]
    points: Points
    flows: Sequence[Flow] = ()  # best first; the index lists them in place of the places
