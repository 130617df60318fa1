"""SIFT interest points (Lowe, 2004)."""

from typing import NamedTuple

import numpy as np
from PIL import Image

MOST_POINTS = 1000
_RECORD = np.dtype([("frame", "<f2", 4), ("descriptor", "u1", 128)])


class Keypoints(NamedTuple):
    """One image's points, strongest first."""

    frames: np.ndarray  # (n, 4) float32: x, y and diameter in units of the image's longer side, and angle in radians
    descriptors: np.ndarray  # (n, 128) uint8

    def to_bytes(self) -> bytes:
        records = np.empty(len(self.frames), _RECORD)
        records["frame"], records["descriptor"] = self.frames, self.descriptors
        return records.tobytes()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Keypoints":
        records = np.frombuffer(data, _RECORD, len(data) // _RECORD.itemsize)
        return cls(records["frame"].astype(np.float32), np.ascontiguousarray(records["descriptor"]))


def detect(image: Image.Image) -> Keypoints:
    import cv2

    sift = cv2.SIFT.create(MOST_POINTS, 3, 0.03, 10, 1.6, cv2.CV_8U)
    points, descriptors = sift.detectAndCompute(np.asarray(image.convert("L")), None)
    if not points:
        return Keypoints.from_bytes(b"")
    table = np.array([(*point.pt, point.size, point.angle, -point.response) for point in points], np.float32)
    order = np.lexsort(table.T)[:MOST_POINTS]  # OpenCV's own order depends on its threads
    side = max(image.size)
    return Keypoints(table[order, :4] / np.array([side, side, side, 180 / np.pi], np.float32), descriptors[order])
