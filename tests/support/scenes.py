"""Pictures with planted answers: textured walls seen from near one viewpoint, and the sample's drawn landmarks."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageDraw

from mapmaker.sources.sample.refs import STRAYS, Shot
from mapmaker.vision import embedding

SUBJECTS = ("eiffel-tower", "golden-gate", "big-ben")


def wall(subject, shot=0):
    """Each subject is a wall of random tiles; each shot sees it from a little elsewhere."""
    rng = np.random.default_rng(subject)
    image = Image.new("RGB", (320, 240), tuple(rng.integers(60, 200, 3)))
    pen = ImageDraw.Draw(image)
    for _ in range(160):
        corners = rng.uniform((0, 0), (320, 240)) + rng.normal(0, 13, (3, 2))
        pen.polygon([tuple(corner) for corner in corners], tuple(rng.integers(0, 256, 3)))
    quad = np.array([20, 20, 20, 220, 300, 220, 300, 20]) + np.random.default_rng([subject, shot]).uniform(-15, 15, 8)
    return image.transform((280, 200), Image.Transform.QUAD, tuple(quad), Image.Resampling.BICUBIC)


def encoded(image, kind="JPEG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def write_walls(folder, counts):
    """`counts[s]` shots of wall `s`, as `s-shot.jpg`. Returns their table: one spot, a photographer each."""
    folder.mkdir(exist_ok=True)
    names = [(subject, shot) for subject, count in enumerate(counts) for shot in range(count)]
    for subject, shot in names:
        wall(subject, shot).save(folder / f"{subject}-{shot}.jpg")
    ids = [f"{subject}-{shot}" for subject, shot in names]
    images = [str(folder / f"{name}.jpg") for name in ids]
    return pd.DataFrame({"id": ids, "image": images, "photographer": ids, "lat": 45.43412, "lon": 12.33871})


def drawn_table(counts=(12, 8, 6), strays=4):
    """The sample's drawings of `SUBJECTS`, every fourth one blurred, and a few strays."""
    shots = [
        Shot(subject, 0, "day", "blurred" if number % 4 == 3 else "sharp", number)
        for subject, count in zip(SUBJECTS, counts, strict=False)
        for number in range(count)
    ]
    shots += [Shot(subject, 0, "day", "sharp", 0) for subject in STRAYS[:strays]]
    return pd.DataFrame({"id": [f"p{n}" for n in range(len(shots))], "image": [shot.ref for shot in shots]})


def require_model():
    if not embedding.available():
        pytest.skip("The image model could not be downloaded.")


def remove_model(monkeypatch):
    monkeypatch.setattr(embedding, "_weights_file", lambda: None)
    monkeypatch.setattr(embedding, "_downloaded_file", lambda: None)
