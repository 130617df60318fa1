"""Small collections whose places, names and secrets are known."""

import numpy as np
import pandas as pd
from PIL import Image

import mapmaker
from mapmaker.places.place import places_of

HOSTILE = [
    "</script><b id=broken>",
    "{{ 2+2 }}",
    "@@#x",
    "=1+1",
    "**b**",
    "a\\b \\u0041",
    "$x^2$ & --> `${1}`",
    "<img src=x onerror=f()>",
]
SCRIPTS = ["برج خليفة", "วัดพระแก้ว", "הכותל המערבי", "ताज महल", "Ακρόπολη"]
LONDON = 51.5, -0.1


def table(centres, seed=0):
    """Place n has 40 - n photographers, with one photo each."""
    rng = np.random.default_rng(seed)
    rows = [
        {"lat": lat, "lon": lon, "photographer": f"user-{user}-x", "taken": f"2020-06-{1 + user % 28:02}T10:{3 * n:02}"}
        for n, (lat, lon) in enumerate(centres)
        for user in range(40 - n)
    ]
    frame = pd.DataFrame(rows)
    frame[["lat", "lon"]] += rng.normal(0, 0.0001, (len(frame), 2))
    return frame


def ring(count, centre=LONDON):
    turn = np.exp(2j * np.pi * np.arange(count) / count) * max(0.003, count * 0.0004)
    return list(zip(centre[0] + turn.imag, centre[1] + 1.6 * turn.real, strict=True))


def named(names, frame=None):
    atlas = mapmaker.load(table(ring(len(names))) if frame is None else frame)
    for place, name in zip(places_of(atlas.places("100m")), names, strict=True):
        atlas.rename(place, name)
    return atlas


def pictured(folder, count):
    """A ring of places whose photos are JPEG files with a camera's serial number, and a credit for some."""
    frame, exif = table(ring(count)), Image.Exif()
    exif[0x010F] = "SERIAL-1234"
    place = np.repeat(np.arange(count), 40 - np.arange(count))
    for n in range(count):
        noise = np.random.default_rng(n).integers(0, 255, (12, 16, 3), np.uint8)
        Image.fromarray(noise).resize((320, 240)).save(folder / f"{n}.jpg", exif=exif)
    frame["image"] = [str(folder / f"{n}.jpg") for n in place]
    frame["author"] = np.where(place == 0, "Ada </script>{{ 3+3 }}", "Unlicensed Author")
    frame["licence"] = np.where(place == 0, "CC BY 4.0", None)
    frame["page"] = np.where(place == 0, "javascript:f()", "https://example.org/user-1-x")
    return frame


def pacific():
    """Suva, Apia, Nuku'alofa, Auckland, Funafuti and Taveuni, which lies on 180°."""
    towns = [(-18.14, 178.44), (-13.83, -171.77), (-21.14, -175.2), (-36.85, 174.76), (-8.52, 179.2), (-16.8, 179.9995)]
    return mapmaker.load(table(towns))
