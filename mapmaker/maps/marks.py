"""Flows as arrows over the map, each as rows of latitude and unwrapped longitude."""

from typing import NamedTuple

import numpy as np

from mapmaker.geo import wrap_lon
from mapmaker.maps.view import View, project, unproject

MAIN_FLOWS, MAX_FLOWS = 12, 40
_BEND = 0.16
_STEP_PX, _MOST_STEPS = 6, 100


class Flow(NamedTuple):
    name: str
    photographers: int
    curve: np.ndarray
    width: float


def arrows(flows: np.ndarray, home: View) -> list[tuple[np.ndarray, float]]:
    """The largest of rows lat0, lon0, lat1, lon1, people, each as a curve and its width, the widest last.

    A curve bends to its right, so the two directions between two places stay apart.
    """
    flows = flows[np.argsort(-flows[:, 4], kind="stable")[:MAX_FLOWS]]
    along = np.linspace(0.04, 0.94, 19)
    curves = []
    for lat0, lon0, lat1, lon1, people in flows[::-1]:
        x, y = project([lat0, lat1], home.near_lon(lon0) + np.array([0, wrap_lon(lon1 - lon0)]))
        start, end = x + 1j * y
        curve = start + (end - start) * (along + 2j * _BEND * along * (1 - along))
        curves.append((np.column_stack(unproject(curve.real, curve.imag)), 1 + 5.5 * float(people / flows[0, 4])))
    return curves


def inked(flows: np.ndarray, home: View) -> np.ndarray:
    """Rows of x and y in the view, every few pixels along the arrows."""
    points = []
    for curve, _ in arrows(flows, home):
        x, y = home.pixels(*curve.T)
        steps = min(int(np.hypot(x[-1] - x[0], y[-1] - y[0]) / _STEP_PX) + 2, _MOST_STEPS)
        points.append(np.interp(np.linspace(0, len(curve) - 1, steps), np.arange(len(curve)), x + 1j * y))
    return np.concatenate(points).view(float).reshape(-1, 2)
