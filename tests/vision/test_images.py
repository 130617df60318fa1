import io
import struct
import zipfile
import zlib

import numpy as np
import pytest
from PIL import ExifTags, Image

from mapmaker.errors import SourceError
from mapmaker.vision.images import open_image, to_jpeg
from support.scenes import encoded, wall


def distance(a, b):
    return np.abs(np.asarray(a, float) - np.asarray(b, float)).mean()


STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_90,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_270,
}


@pytest.mark.parametrize(
    ("kind", "orientation"), [("JPEG", n) for n in STORED_AS] + [(kind, 6) for kind in ("PNG", "TIFF", "WEBP", "HEIF")]
)
def test_a_turned_photo_comes_out_upright(kind, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    data = encoded(wall(0).transpose(STORED_AS[orientation]), kind, exif=exif.tobytes(), quality=95)
    assert distance(open_image(data), wall(0)) < 8


def test_a_turned_palette_image_comes_out_upright():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert open_image(encoded(wall(0).transpose(STORED_AS[6]).quantize(), "PNG", exif=exif)).size == wall(0).size


@pytest.mark.parametrize(("mode", "kind"), [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("P", "GIF"), ("RGB", "BMP")])
def test_other_colour_models_keep_their_colours(mode, kind):
    image = open_image(encoded(wall(0).quantize() if mode == "P" else wall(0).convert(mode), kind))
    assert image.mode == "RGB"
    assert distance(image, wall(0)) < 8


@pytest.mark.parametrize(("kind", "dtype", "white"), [("PNG", "u2", 65535), ("TIFF", "u2", 65535), ("TIFF", "f4", 1)])
def test_deep_greys_are_scaled_not_clipped(kind, dtype, white):
    grey = np.asarray(wall(0).convert("L"))
    image = open_image(encoded(Image.fromarray((grey / 255 * white).astype(dtype)), kind))
    assert distance(image.getchannel("G"), grey) < 1.5


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_what_is_transparent_becomes_white(mode):
    assert open_image(encoded(Image.new(mode, (20, 20)), "PNG")).getpixel((5, 5)) == (255, 255, 255)


def test_a_100_megapixel_panorama_gives_a_thumbnail():
    image = open_image(encoded(Image.new("L", (25_000, 4_000), 90), quality=30), 256)
    assert (image.size, image.mode, image.info["megapixels"]) == ((256, 41), "RGB", 100)


@pytest.mark.parametrize("side", [12_000, 60_000])
def test_an_oversized_image_is_refused_by_its_header(side):
    data = bytearray(encoded(Image.new("L", (1, 1)), "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(SourceError, match="limit is 256 megapixels for a JPEG and 128"):
        open_image(bytes(data))


@pytest.mark.parametrize("data", [b"", b"text", encoded(wall(0))[:900], b"%!PS-Adobe-3.0 EPSF-3.0\n"], ids=len)
def test_what_is_no_whole_image_gets_a_sentence(data):
    with pytest.raises(SourceError, match="damaged"):
        open_image(data)


def test_a_thumbnail_holds_no_metadata():
    exif = Image.Exif()
    exif.get_ifd(ExifTags.IFD.GPSInfo)[ExifTags.GPS.GPSLatitudeRef] = "N"
    exif[ExifTags.Base.Artist] = "Secret"
    thumbnail = to_jpeg(open_image(encoded(wall(0), exif=exif, comment="Secret", xmp=b"Secret")))
    assert b"Secret" not in thumbnail
    assert not Image.open(io.BytesIO(thumbnail)).getexif()


def test_a_member_of_a_zip_opens(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("in/b.png", encoded(wall(0), "PNG"))
    assert distance(open_image(f"{tmp_path}/a.zip!/in/b.png"), wall(0)) == 0
