"""Small collections that each lack something, and one whose text is hostile."""

import numpy as np
import pandas as pd

from mapmaker.atlas import Atlas, load
from mapmaker.sources.sample import simulate

HOSTILE = ["</script>", "{{ 2+2 }}", "@@#x", "=1+1", "**b**", "back\\slash", "<img src=x onerror=alert(1)>"]
HOME, OUTING = (45.4340, 12.3390), (45.4580, 12.3540)


def lacking(*columns, photos=600):
    whole = simulate(photos).photos
    return whole.replace(**{name: [None] * len(whole) for name in columns})


def personal_library():
    """One photographer in Venice: a home in all twelve months, and an outing on two days."""
    days = [f"2021-{month:02}-10" for month in range(1, 13)] + ["2021-05-02", "2021-05-03"]
    spots = np.repeat([HOME] * 12 + [OUTING] * 2, 3, axis=0) + np.random.default_rng(0).normal(0, 5e-5, (42, 2))
    taken = [f"{day} {hour}:00:00" for day in days for hour in (10, 11, 12)]
    return pd.DataFrame({"lat": spots[:, 0], "lon": spots[:, 1], "photographer": "me", "taken": taken})


def hostile_table():
    """A spot for each hostile text, which all of its 25 photographers use as tag and title."""
    rows = [
        {"lat": 45.43123 + 0.004 * spot, "lon": 12.33456, "photographer": f"p{person}", "tags": [text], "title": text}
        for spot, text in enumerate(HOSTILE)
        for person in range(25 * spot, 25 * spot + 25)
    ]
    return pd.DataFrame(rows)


SPARSE = {
    "no images": lambda: Atlas(lacking("image")),
    "no tags": lambda: Atlas(lacking("tags", "title", "image")),
    "no times": lambda: Atlas(lacking("taken", "image")),
    "no photographers": lambda: Atlas(lacking("photographer", "image")),
    "positions alone": lambda: Atlas(lacking("tags", "title", "image", "taken", "photographer")),
    "images alone": lambda: Atlas(_pictured(lacking("lat", "lon", "tags", "title", "taken", "photographer"), 6)),
    "no positions or images": lambda: Atlas(lacking("lat", "lon", "image")),
    "three photos": lambda: Atlas(_pictured(lacking(), 3)),
    "one photo": lambda: load(personal_library().head(1)),
    "scattered": lambda: load(
        pd.DataFrame({"lat": np.linspace(-60, 60, 30), "lon": np.linspace(-170, 170, 30), "photographer": range(30)})
    ),
    "personal": lambda: load(personal_library()),
    "hostile": lambda: load(hostile_table()),
}


def _pictured(photos, count):
    return photos.take(np.flatnonzero(photos.column("image").is_valid())[:count])
