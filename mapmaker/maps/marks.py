"""Lines drawn over the map, as rows of latitude and unwrapped longitude: a place's disc, and flows as arrows."""

import numpy as np

from mapmaker.geo import EARTH_RADIUS_M, wrap_lon
from mapmaker.maps.view import View, project, unproject

MAX_FLOWS = 40
_BEND = 0.16


def disc(lat: float, lon: float, radius_m: float, home: View) -> np.ndarray:
    """The true circle on the sphere, which Mercator draws as an egg."""
    bearing, phi, arc = np.linspace(0, 2 * np.pi, 241), np.radians(lat), radius_m / EARTH_RADIUS_M
    sine = np.sin(phi) * np.cos(arc) + np.cos(phi) * np.sin(arc) * np.cos(bearing)
    east = np.arctan2(np.sin(bearing) * np.sin(arc) * np.cos(phi), np.cos(arc) - np.sin(phi) * sine)
    return np.column_stack([np.degrees(np.arcsin(sine)), home.near_lon(lon) + np.degrees(east)])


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
