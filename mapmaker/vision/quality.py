"""How good a photo is, and how much it says about a place, from its pixels."""

import re

import numpy as np
from PIL import Image

# Each is between 0 (bad) and 1 (no fault). `scene` is low for screenshots, documents and front cameras.
ASPECTS = ("sharpness", "exposure", "contrast", "colour", "resolution", "scene")
_EXPONENTS = np.array([1.0, 1.0, 0.5, 0.15, 0.3, 1.0], np.float32)


def score(aspects: np.ndarray) -> np.ndarray:
    """One score from 0 to 1 for each row of aspects. A product, so that one bad fault is enough to sink a photo."""
    return np.prod(np.clip(aspects, 0.02, 1) ** _EXPONENTS, axis=-1)


def measure(image: Image.Image) -> np.ndarray:
    """The `ASPECTS` of an image from `open_image`, as float32."""
    import cv2

    rgb = np.asarray(image)
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    share = np.bincount(grey.ravel(), minlength=256) / grey.size
    dark, middle, bright = np.searchsorted(share.cumsum(), [0.02, 0.5, 0.99]) / 255
    # A lit building at night has highlights; an underexposed frame has none.
    exposure = _ramp(bright, 0.15, 0.7) * (0.6 + 0.4 * _ramp(middle, 0.03, 0.3)) * (1 - 0.8 * share[250:].sum())
    chroma = float(np.ptp(rgb[::4, ::4], axis=2).mean()) / 255
    aspects = (
        _sharpness(grey.astype(np.float32)),
        exposure,
        _ramp(bright - dark, 0.05, 0.75),
        _colour(rgb[::4, ::4].reshape(-1, 3) / 255),
        _ramp(np.log2(image.info.get("megapixels", grey.size / 1e6)), -8, 1),
        _scene(grey, share, chroma, image.info.get("notes", "")),
    )
    return np.array(aspects, np.float32)


def _ramp(value: float, low: float, high: float) -> float:
    return float(np.clip((value - low) / (high - low), 0, 1))


def _colour(pixels: np.ndarray) -> float:
    """How varied the hues are (after Hasler and Süsstrunk, 2003), less any tint that lies over the whole picture."""
    red, green, blue = pixels.T
    opposed = np.array([red - green, (red + green) / 2 - blue])
    variety, tint = float(np.linalg.norm(opposed.std(axis=1))), float(np.linalg.norm(opposed.mean(axis=1)))
    return (0.3 + 0.7 * _ramp(variety, 0, 0.12)) * (1 - 0.7 * _ramp(tint - variety, 0.02, 0.15))


def _sharpness(grey: np.ndarray) -> float:
    """The share of the edges' energy that a slight blur removes, in the worst direction, which shows shake too."""
    import cv2

    def energy(values: np.ndarray, down: int, right: int) -> float:
        height, width = values.shape
        left = max(0, -right), width - max(0, right)
        a, b = values[: height - down, left[0] : left[1]], values[down:, left[0] + right : left[1] + right]
        return cv2.norm(a, b, cv2.NORM_L2SQR)

    if min(grey.shape) < 8:
        return 0.0
    soft = cv2.GaussianBlur(grey, (0, 0), 1.0)
    kept = max((energy(soft, *way) + 1) / (energy(grey, *way) + 1) for way in ((0, 1), (1, 0), (1, 1), (1, -1)))
    return _ramp(1 - kept, 0.15, 0.65)


def _scene(grey: np.ndarray, share: np.ndarray, chroma: float, notes: str) -> float:
    if re.search(r"\bfront\b|screenshot", notes, re.IGNORECASE):
        return 0.3
    # Screens have large areas of exactly one shade; paper is pale and colourless, with little between it and the ink.
    rows = np.ptp(grey, axis=1) <= 2
    screen = _ramp(float(np.sort(share)[-3:].sum()), 0.4, 0.65) * _ramp(np.diff(rows).sum(), 2, 6)
    paper = int(np.convolve(share, np.ones(41), "same").argmax())
    blank = float(share[max(0, paper - 20) : paper + 21].sum())
    inked = grey.min(axis=1) < paper - 50
    lines = _ramp(np.diff(inked).sum(), 6, 14)
    document = _ramp(blank, 0.5, 0.65) * _ramp(chroma, 0.2, 0.12) * lines * (paper > 130)
    return 1 - 0.8 * max(screen, document)
