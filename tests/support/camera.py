"""Small image files with metadata, written by Pillow or byte by byte."""

import io
import itertools
import json
import struct
import zipfile

from PIL import Image
from PIL.TiffImagePlugin import IFDRational

EXIF, GPS = 0x8769, 0x8825
TAKEN = "2019:05:24 15:06:38"
_numbers = itertools.count(1)


def sexagesimal(degrees):
    minutes, seconds = divmod(round(abs(degrees) * 3600_000), 60_000)
    return IFDRational(minutes // 60), IFDRational(minutes % 60), IFDRational(seconds, 1000)


def exif(lat=None, lon=None, taken=TAKEN, main=None, gps=None):
    tags = Image.Exif()
    tags.update(main or {})
    if taken:
        tags[EXIF] = {0x9003: taken}
    if lat is not None:
        tags[GPS] = {1: "NS"[lat < 0], 2: sexagesimal(lat), 3: "EW"[lon < 0], 4: sexagesimal(lon)} | (gps or {})
    return tags.tobytes()


def picture(format="JPEG", segments=(), **metadata):
    """A file unlike any other. `segments` are (marker, content) pairs for a JPEG."""
    file = io.BytesIO()
    number = next(_numbers)
    Image.frombytes("1", (16, 16), number.to_bytes(4) * 8).convert("RGB").save(file, format, **metadata)
    extra = b"".join(struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content for marker, content in segments)
    return file.getvalue()[:2] + extra + file.getvalue()[2:]


def tiff(directory, order="<", magic=42):
    """A TIFF structure from {tag: (type, count, bytes) or another such directory}."""
    data = bytearray({"<": b"II", ">": b"MM"}[order] + struct.pack(f"{order}HI", magic, 8))

    def write(entries):
        start = len(data)
        data.extend(struct.pack(f"{order}H", len(entries)) + bytes(12 * len(entries) + 4))
        for index, (tag, value) in enumerate(sorted(entries.items())):
            kind, count, raw = (4, 1, struct.pack(f"{order}I", write(value))) if isinstance(value, dict) else value
            if len(raw) > 4:
                data.extend(raw)
                raw = struct.pack(f"{order}I", len(data) - len(raw))
            struct.pack_into(f"{order}HHI4s", data, start + 2 + 12 * index, tag, kind, count, raw)
        return start

    write(directory)
    return bytes(data)


def text(value, kind=2):
    return kind, len(value) + 1, value + b"\0"


def fractions(*numbers, order="<"):
    signed = min(numbers) < 0
    return 10 if signed else 5, len(numbers) // 2, struct.pack(order + "Ii"[signed] * len(numbers), *numbers)


def xmp(attributes="", elements=""):
    return f"""<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?><x:xmpmeta xmlns:x="adobe:ns:meta/">
    <rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><rdf:Description rdf:about=""
    xmlns:exif="http://ns.adobe.com/exif/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"
    xmlns:xmp="http://ns.adobe.com/xap/1.0/" xmlns:lr="http://ns.adobe.com/lightroom/1.0/"
    xmlns:digiKam="http://www.digikam.org/ns/1.0/" xmlns:photoshop="http://ns.adobe.com/photoshop/1.0/"
    xmlns:iptc="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" {attributes}>{elements}</rdf:Description></rdf:RDF>
    </x:xmpmeta><?xpacket end="w"?>""".encode()


def bag(name, *items):
    return f"<{name}><rdf:Bag>{''.join(f'<rdf:li>{item}</rdf:li>' for item in items)}</rdf:Bag></{name}>"


def iptc(*datasets):
    """A JPEG segment of (number, bytes) pairs."""
    records = b"".join(struct.pack(">BBBH", 0x1C, 2, number, len(value)) + value for number, value in datasets)
    return 0xED, b"Photoshop 3.0\08BIM\4\4\0\0" + struct.pack(">I", len(records)) + records


def write(root, files):
    """Make a folder, or a zip if `root` is named like one, from {path: bytes or a JSON value}."""
    files = {name: data if isinstance(data, bytes) else json.dumps(data).encode() for name, data in files.items()}
    root.parent.mkdir(parents=True, exist_ok=True)
    if root.suffix == ".zip":
        with zipfile.ZipFile(root, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items():
                archive.writestr(name, data)
        return root
    for name, data in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
    return root
