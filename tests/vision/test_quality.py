import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageDraw, ImageEnhance, ImageFilter

from mapmaker.vision import images, keypoints, quality
from support.scenes import encoded, wall

FAULTS = {
    "blurred": lambda image: image.filter(ImageFilter.GaussianBlur(2)),
    "shaken": lambda image: Image.fromarray(cv2.blur(np.asarray(image), (11, 1))),
    "dark": lambda image: ImageEnhance.Brightness(image).enhance(0.25),
    "burnt": lambda image: ImageEnhance.Brightness(image).enhance(4),
    "flat": lambda image: ImageEnhance.Contrast(image).enhance(0.2),
}


def scene_of(data):
    return quality.measure(images.open_image(data))[quality.ASPECTS.index("scene")]


def page_of_text(paper):
    page = Image.new("RGB", (400, 560), paper)
    for top in range(40, 520, 24):
        ImageDraw.Draw(page).text((30, top), "The quick brown fox jumps over the lazy dog", "#333", font_size=15)
    return page


def score_of(data):
    return quality.score(quality.measure(images.open_image(data)))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_lowers_the_score(fault):
    for subject in range(3):
        good, bad = (score_of(encoded(image, quality=90)) for image in (wall(subject), FAULTS[fault](wall(subject))))
        assert bad < 0.75 * good


def test_a_tint_counts_against_the_colour():
    tinted = Image.blend(wall(0), Image.new("RGB", wall(0).size, "magenta"), 0.5)
    plain, pink = (quality.measure(image)[quality.ASPECTS.index("colour")] for image in (wall(0), tinted))
    assert pink < 0.5 * plain


def test_more_pixels_score_higher():
    small, large = (quality.measure(images.open_image(encoded(wall(0).resize((side, side))))) for side in (500, 2000))
    assert small[quality.ASPECTS.index("resolution")] < large[quality.ASPECTS.index("resolution")]


def test_screens_paper_and_front_cameras_are_no_scenes():
    grain = np.random.default_rng(0).normal(0, 4, (560, 400, 1)) + np.linspace(-12, 12, 400)[:, None]
    photographed = Image.fromarray((np.asarray(page_of_text("#d8d2c4")) + grain).clip(0, 255).astype(np.uint8))
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.LensModel] = "iPhone 13 front camera 2.71mm f/2.2"
    assert scene_of(encoded(page_of_text("#101840"), "PNG")) < 0.4
    assert scene_of(encoded(photographed)) < 0.4
    assert scene_of(encoded(wall(0), exif=exif)) < 0.4
    assert scene_of(encoded(wall(0))) == 1


@pytest.mark.parametrize("size", [(1, 1), (3, 900), (40, 40)])
def test_tiny_and_blank_images_have_features(size):
    data = encoded(Image.new("RGB", size, "grey"), "PNG")
    assert 0 < score_of(data) < 0.01
    assert keypoints.detect(images.open_image(data)).descriptors.shape == (0, 128)
