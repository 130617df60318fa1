"""Small tables with places planted where a test wants them."""

import numpy as np
import pandas as pd

METRES_PER_DEGREE = 111_195.08


def crowd(lat, lon, people, *, tag="", each=1, spread_m=15, first=0, taken="2019-05-04 12:00", seed=0):
    """`each` photos by each of `people` photographers, scattered about a point."""
    rng, size = np.random.default_rng([seed, people, first]), people * each
    north, east = rng.normal(0, spread_m / METRES_PER_DEGREE, (2, size))
    return pd.DataFrame(
        {
            "lat": lat + north,
            "lon": (lon + east / np.cos(np.radians(lat)) + 180) % 360 - 180,
            "photographer": [f"p{first + number // each}" for number in range(size)],
            "taken": pd.Timestamp(taken) + pd.to_timedelta(np.arange(size) // each * 3, "D"),
            "tags": tag,
        }
    )


def table(*crowds):
    rows = pd.concat(crowds, ignore_index=True)
    return rows.assign(id=[f"photo{number}" for number in range(len(rows))])


def two_towns():
    """Three landmarks in one town, of 60, 30 and 15 people, and one of 25 people in another."""
    return table(
        crowd(48.8584, 2.2945, 60, tag="lighthouse;paris"),
        crowd(48.8606, 2.3376, 30, tag="windmill;paris", each=4),
        crowd(48.8530, 2.3499, 15, tag="aqueduct;paris", first=55),
        crowd(41.8902, 12.4922, 25, tag="obelisk;rome", first=100),
    )


def family_library():
    """One photographer: a home in eight different months, and two days out."""
    home = [crowd(51.5413, -0.1425, 1, each=6, taken=f"2020-{month:02}-10 18:00", seed=month) for month in range(1, 9)]
    trips = crowd(51.5007, -0.1246, 1, each=20, tag="clocktower"), crowd(45.4341, 12.3388, 1, each=30, tag="basilica")
    return table(*home, *trips)
