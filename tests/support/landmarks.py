"""Small labelled collections for the classifier's tests: drawn pictures, and tags with a planted signal."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import ExifTags

from mapmaker.sources.sample import draw
from mapmaker.vision import embedding

SUBJECTS = {"Eiffel Tower": "eiffel-tower", "Big Ben": "big-ben", "Golden Gate": "golden-gate"}


def picture_ref(subject, number):
    return f"sample:{subject}/0/day/sharp/{number}"


def picture(subject, number, format="JPEG", *, taken=None, position=None):
    """The bytes of a drawn photo, perhaps with a time ("2020:05:01 12:00:00") and a north-eastern position."""
    image, file = draw(picture_ref(subject, number)), io.BytesIO()
    exif = image.getexif()
    if taken:
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = taken
    if position:
        exif.get_ifd(ExifTags.IFD.GPSInfo).update({1: "N", 2: (position[0], 0, 0), 3: "E", 4: (position[1], 0, 0)})
    if format == "HEIF":
        import pillow_heif

        pillow_heif.register_heif_opener()
    image.save(file, format, exif=exif.tobytes())
    return file.getvalue()


def write_folders(root, numbers):
    for name, subject in SUBJECTS.items():
        (root / name).mkdir(parents=True)
        for number in numbers:
            (root / name / f"{number}.jpg").write_bytes(picture(subject, number))
    return root


def need_embedding():
    if not embedding.available():
        pytest.skip("The image model is not on this machine.")


def walks(people=80, landmarks=4, telling=0.5, seed=0):
    """Each person takes 6 photos a minute apart at each of two landmarks. A share `telling` has the landmark's tag."""
    rng, rows = np.random.default_rng(seed), []
    names = ["harbour", "citadel", "windmill", "obelisk", "grotto", "pagoda", "viaduct", "belfry"][:landmarks]
    for person in range(people):
        start = pd.Timestamp("2020-01-01 09:00") + pd.Timedelta(days=person)
        for visit, landmark in enumerate(rng.choice(landmarks, 2, replace=False)):
            for shot in range(6):
                tags = [f"noise{rng.integers(30)}", *[names[landmark]] * int(rng.random() < telling)]
                taken = start + pd.Timedelta(minutes=18 * visit + shot)
                rows.append((f"{seed}-{len(rows)}", f"p{seed}-{person}", taken, tags, names[landmark]))
    return pd.DataFrame(rows, columns=["id", "photographer", "taken", "tags", "landmark"])
