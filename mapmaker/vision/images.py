"""Any image that a photo refers to, as upright 8-bit RGB pixels."""

import io
from contextlib import suppress

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageCms, ImageOps

from mapmaker.errors import SourceError
from mapmaker.sources import archives

WORKING_SIZE = 500  # the longer side on which every feature is computed, as in the talk
THUMBNAIL_SIZE = 256
MAX_DOWNLOAD_BYTES = 64 << 20
MAX_MEGAPIXELS = 128
MAX_JPEG_MEGAPIXELS = 256  # a JPEG is decoded at an eighth of its size
# Pillow knows more, but some of the others run outside programs.
FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "HEIF", "AVIF", "GIF", "BMP")

pillow_heif.register_heif_opener()
if Image.MAX_IMAGE_PIXELS:  # Pillow's own limit is below what today's phones take
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_JPEG_MEGAPIXELS * 10**6)


def is_drawn(ref: str) -> bool:
    return ref.startswith("sample:")


def read_bytes(ref: str, *, cache: bool = True) -> bytes:
    """The file behind a URL, a path or a member of a zip. `cache=False` leaves no download on disk."""
    if archives.is_url(ref):
        from mapmaker.store import downloads

        file = downloads.get(ref, max_bytes=MAX_DOWNLOAD_BYTES)
        try:
            return file.read_bytes()
        except OSError as error:  # the cache was trimmed meanwhile
            raise SourceError(f"The download of {ref} was lost.") from error
        finally:
            if not cache:
                file.unlink(missing_ok=True)
    return archives.read_bytes(ref)


def open_image(source: str | bytes, size: int = WORKING_SIZE, *, cache: bool = True) -> Image.Image:
    """Upright sRGB pixels, at most `size` on the longer side, of a reference or of a file's bytes.

    No metadata survives but `info["megapixels"]`, of the original, and `info["notes"]`: its lens and comment.
    """
    if isinstance(source, str) and is_drawn(source):
        from mapmaker.sources import sample

        return _reduced(sample.draw(source), size)
    data = read_bytes(source, cache=cache) if isinstance(source, str) else source
    try:
        return _reduced(Image.open(io.BytesIO(data), formats=FORMATS), size)
    except SourceError:
        raise
    except Image.DecompressionBombError as error:
        raise _too_large() from error
    except Exception as error:  # damaged files make the decoders raise every kind of error
        raise SourceError("The file is damaged, or is no JPEG, PNG, HEIC, WebP, AVIF, TIFF, GIF or BMP.") from error


def to_jpeg(image: Image.Image, size: int = THUMBNAIL_SIZE) -> bytes:
    """A JPEG without metadata, at most `size` on the longer side."""
    small, file = image.copy(), io.BytesIO()
    small.thumbnail((size, size), Image.Resampling.BICUBIC)
    small.save(file, "JPEG", quality=82)
    return file.getvalue()


def _too_large() -> SourceError:
    return SourceError(
        f"The image is too large: the limit is {MAX_JPEG_MEGAPIXELS} megapixels for a JPEG "
        f"and {MAX_MEGAPIXELS} for other formats."
    )


def _reduced(image: Image.Image, size: int) -> Image.Image:
    megapixels = image.width * image.height / 1e6
    if megapixels > (MAX_JPEG_MEGAPIXELS if image.format in ("JPEG", "MPO") else MAX_MEGAPIXELS):
        raise _too_large()
    notes, profile = "", image.info.get("icc_profile")
    with suppress(Exception):  # broken metadata must not cost the pixels
        details = image.getexif().get_ifd(ExifTags.IFD.Exif)
        notes = " ".join(str(details.get(tag, "")) for tag in (ExifTags.Base.LensModel, ExifTags.Base.UserComment))
    shrink = min(1.0, size / max(image.size))
    image.draft(None, (max(1, round(image.width * shrink)), max(1, round(image.height * shrink))))
    image.load()
    small = _eight_bit(image)
    small.thumbnail((size, size), Image.Resampling.BICUBIC)
    small.info = image.info
    with suppress(Exception):
        ImageOps.exif_transpose(small, in_place=True)
    small = _srgb(small, profile)
    small.info = {"megapixels": megapixels, "notes": notes}
    return small


def _eight_bit(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255
        values = np.nan_to_num(np.asarray(image))
        peak = float(values.max())
        white = 65535 if image.mode.startswith("I;16") else next((w for w in (1, 255, 65535) if peak <= w), peak)
        return Image.fromarray((values.clip(0) * np.float32(255 / white)).astype(np.uint8))
    if image.has_transparency_data:
        return image.convert("RGBA")
    return image if image.mode in ("RGB", "L", "CMYK") else image.convert("RGB")


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
    if profile:
        with suppress(ImageCms.PyCMSError, OSError):
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            image = ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"), outputMode="RGB") or image
    return image.convert("RGB")
