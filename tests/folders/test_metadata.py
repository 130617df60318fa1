import io
import json
import random
import shutil
import struct
import subprocess

import numpy as np
import pandas as pd
import pillow_heif
import pytest
from PIL import PngImagePlugin

from mapmaker.sources.folders import read_folders
from mapmaker.sources.folders.containers import read_image
from support.camera import EXIF, GPS, TAKEN, bag, exif, fractions, iptc, picture, text, tiff, write, xmp

pillow_heif.register_heif_opener()
FORMATS = {"jpg": "JPEG", "heic": "HEIF", "png": "PNG", "tif": "TIFF", "webp": "WEBP", "avif": "AVIF"}
WHEN = pd.Timestamp("2019-05-24 15:06:38")
PLACE = {1: text(b"N"), 2: fractions(48, 1, 9, 1, 0, 1), 3: text(b"E"), 4: fractions(11, 1, 30, 1, 0, 1)}
TIME = {0x9003: text(TAKEN.encode())}


def with_gps(gps):
    return picture(exif=b"Exif\0\0" + tiff({EXIF: TIME, GPS: gps}))


def with_xmp(suffix, packet):
    chunks = PngImagePlugin.PngInfo()
    chunks.add_itxt("XML:com.adobe.xmp", packet.decode(), zip=True)
    options = {"png": {"pnginfo": chunks}, "tif": {"tiffinfo": {700: packet}}}.get(suffix, {"xmp": packet})
    return picture(FORMATS[suffix], **options)


def box(kind, content):
    return struct.pack(">I4s", len(content) + 8, kind) + content


def raw_files():
    whole = {EXIF: TIME, GPS: PLACE}
    canon = bytes.fromhex("85c0b687820f11e08111f4ce462b6a48") + box(b"CMT2", tiff(TIME)) + box(b"CMT4", tiff(PLACE))
    jpeg = with_gps(PLACE)
    return {
        "a.NEF": tiff(whole),
        "a.dng": tiff(TIME | {GPS: PLACE}),
        "a.orf": tiff(whole, magic=0x4F52),
        "a.rw2": tiff({0x2E: (7, len(jpeg), jpeg)}, magic=0x55),
        "a.raf": b"FUJIFILMCCD-RAW ".ljust(84, b"\0") + struct.pack(">II", 92, len(jpeg)) + jpeg,
        "a.cr3": box(b"ftyp", b"crx \0\0\0\1crx isom") + box(b"moov", box(b"uuid", canon)),
        "a.mrw": b"\0MRM\0\0\1\0\0TTW\0\0\1\0" + tiff(whole),
    }


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("name", ["library", "library.zip"])
def test_every_format_gives_its_exif_and_its_xmp(scan, suffix, name):
    first = picture(FORMATS[suffix], exif=exif(-33.8557, -70.5, main={0x13B: "Ana", 0x10E: "A harbour"}))
    second = with_xmp(suffix, xmp('exif:GPSLatitude="48,9.01N" exif:GPSLongitude="2,30W"', bag("dc:subject", "Café")))
    photos, _ = scan({f"a.{suffix}": first, f"b.{suffix}": second}, name)
    assert np.allclose(photos[["lat", "lon"]], [[-33.8557, -70.5], [48 + 9.01 / 60, -2.5]])
    assert photos.iloc[0][["taken", "photographer", "title"]].tolist() == [WHEN, "Ana", "A harbour"]
    assert photos.tags.tolist() == [[], ["Café"]]


@pytest.mark.parametrize("name", raw_files())
def test_raw_files_give_position_and_time(only, name):
    photo = only(raw_files()[name], name)
    assert (photo.lat, photo.lon, photo.taken) == (48.15, 11.5, WHEN)


def test_big_endian_exif(only):
    gps = PLACE | {2: fractions(48, 1, 9, 1, 0, 1, order=">"), 4: fractions(115, 10, order=">")}
    photo = only(picture(exif=b"Exif\0\0" + tiff({EXIF: TIME, GPS: gps}, ">")))
    assert (photo.lat, photo.lon, photo.taken) == (48.15, 11.5, WHEN)


@pytest.mark.parametrize(
    ("change", "lat", "lon"),
    [
        ({6: fractions(0, 0)}, 48.15, 11.5),
        ({2: fractions(0, 0, 0, 0, 0, 0)}, np.nan, np.nan),
        ({2: fractions(0, 1, 0, 1, 0, 1), 4: fractions(0, 1, 0, 1, 0, 1)}, np.nan, np.nan),
        ({4: fractions(0, 1, 0, 1, 0, 1)}, 48.15, 0),
        ({1: text(b"S"), 3: text(b"W")}, -48.15, -11.5),
        ({1: text(b"S", kind=7), 3: text(b"w", kind=1)}, -48.15, -11.5),
        ({1: text(b"South"), 2: fractions(-48, 1, 9, 1, 0, 1)}, -48.15, 11.5),
        ({1: text(b""), 2: fractions(-48, 1, -9, 1, 0, 1)}, -48.15, 11.5),
        ({2: text(b"48.15")}, 48.15, 11.5),
        ({2: (12, 1, struct.pack("<d", 48.15))}, 48.15, 11.5),
    ],
)
def test_each_gps_field_is_parsed_alone(only, change, lat, lon):
    photo = only(with_gps(PLACE | change))
    assert np.allclose([photo.lat, photo.lon], [lat, lon], equal_nan=True)
    assert photo.taken == WHEN


def test_impossible_values_are_unknown_and_counted(scan):
    files = {
        "a.jpg": with_gps(PLACE | {2: fractions(213, 1)}),
        "b.jpg": picture(exif=exif(taken="2019:02:30 10:00:00")),
    }
    photos, report = scan(files | {"c.jpg": picture(exif=exif(taken="0000:00:00 00:00:00"))})
    assert photos.lat.isna().all()
    assert photos.taken.isna().tolist() == [False, True, True]
    assert report.emptied == {"impossible positions": 1, "impossible dates": 1}


@pytest.mark.parametrize(
    "position",
    [
        'exif:GPSLatitude="48,9.0S" exif:GPSLongitude="11,30,0W"',
        'exif:GPSLatitude="48.15" exif:GPSLatitudeRef="S" exif:GPSLongitude="11.5" exif:GPSLongitudeRef="W"',
        'exif:GPSLatitude="-48.15" exif:GPSLatitudeRef="S" exif:GPSLongitude="-11.5"',
        'exif:GPSLatitude="48/1 9/1 0/1" exif:GPSLatitudeRef="S" exif:GPSLongitude="11.5W"',
    ],
)
@pytest.mark.parametrize("name", ["a.xmp", "a.jpg.xmp", "A.XMP"])
def test_a_sidecar_wins(scan, position, name):
    photos, _ = scan({"a.jpg": picture(exif=exif(1, 2)), name: xmp(f'{position} xmp:CreateDate="2024-01-01T10:00"')})
    assert photos[["lat", "lon", "taken"]].to_numpy().tolist() == [[-48.15, -11.5, WHEN]]


def test_a_single_image_is_read_with_its_sidecar(tmp_path):
    write(tmp_path, {"a.jpg": picture(), "a.xmp": xmp('xmp:Rating="4"'), "b.jpg": picture()})
    photos = read_folders([tmp_path / "a.jpg"])
    assert (photos.texts("id"), photos.texts("rating")) == (["a.jpg"], [4])


def test_the_place_shown_is_not_the_place_taken(only):
    shown = '<rdf:Description exif:GPSLatitude="1,0N" exif:GPSLongitude="2,0E"/>'
    assert np.isnan(only(picture(xmp=xmp(elements=bag("iptc:LocationShown", shown)))).lat)


def test_keywords_stay_whole_and_hierarchies_are_split(only):
    elements = bag("dc:subject", "Washington, D.C.", "007", "AC/DC") + bag("lr:hierarchicalSubject", "Places|Italy")
    photo = only(picture(xmp=xmp(elements=elements + bag("digiKam:TagsList", "People/Ana"))))
    assert sorted(photo.tags) == ["007", "AC/DC", "Ana", "Italy", "People", "Places", "Washington, D.C."]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_iptc_in_either_encoding(only, encoding):
    words = {5: "Zürich – Straße", 80: "© José", 25: "Café, bar", 55: "20190524", 60: "150638+0200"}
    photo = only(picture(segments=[iptc(*((number, word.encode(encoding)) for number, word in words.items()))]))
    assert [photo.title, photo.author, photo.tags, photo.taken] == ["Zürich – Straße", "© José", ["Café, bar"], WHEN]


def test_what_windows_writes(only):
    main = {0x9C9B: "Rialto\0".encode("utf-16-le"), 0x9C9E: "Venise;été\0".encode("utf-16-le")}
    photo = only(picture(exif=exif(main=main)))
    assert (photo.title, photo.tags) == ("Rialto", ["Venise", "été"])


def test_a_cameras_own_description_is_no_title(only):
    assert pd.isna(only(picture(exif=exif(main={0x10E: "OLYMPUS DIGITAL CAMERA   "}))).title)


def test_with_only_gps_time_the_clock_is_that_of_the_position(only):
    utc = {GPS: PLACE | {7: fractions(13, 1, 6, 1, 38, 1), 29: text(b"2019:05:24")}}
    assert only(picture(exif=b"Exif\0\0" + tiff(utc))).taken == WHEN


def test_a_date_without_a_time_is_marked(only):
    assert only(picture(xmp=xmp('photoshop:DateCreated="2019-05-24"'))).date_only


def test_bad_files_never_stop_the_rest(scan):
    heic = picture("HEIF", exif=exif(1, 2), xmp=xmp('xmp:Rating="5"'))
    photos, report = scan(
        {
            "broken exif.heic": heic.replace(b"MM\0*\0\0\0\x08", b"MM\0*\xff\xff\xff\xff"),
            "really a jpeg.png": picture(exif=exif(3, 4)),
            "empty.jpg": b"",
            "page.jpg": b"<html>not found</html>",
            "clip.mov": box(b"ftyp", b"qt  "),
            "notes.txt": b"hello",
            "deep.json": b"[" * 65 + b"]" * 65,
        }
    )
    assert photos[["lat", "rating"]].fillna(0).to_numpy().tolist() == [[0, 5], [3, 0]]
    assert sum(report.skipped.values()) == 5
    assert report.skipped["videos"] == report.skipped["empty files"] == 1
    assert report.skipped["JSON files that are damaged or nested too deeply"] == 1


def test_xml_entities_are_never_expanded(only):
    packet = b'<!DOCTYPE x [<!ENTITY a "boom">]>' + xmp(elements=bag("dc:subject", "&a;")).partition(b"?>")[2]
    assert only(picture(xmp=packet)).tags == []


def test_damage_anywhere_raises_nothing():
    rng = random.Random(0)
    packet = xmp('exif:GPSLatitude="48,9N" exif:GPSLongitude="2,3E"')
    files = [picture(name, exif=exif(1, 2), xmp=packet) for name in FORMATS.values()]
    files += [*raw_files().values(), with_xmp("png", packet), picture(segments=[iptc((25, b"word"))])]
    for original in files:
        for _ in range(150):
            data = bytearray(original[: rng.choice([len(original), rng.randrange(1, len(original))])])
            for _ in range(rng.randrange(8)):
                data[rng.randrange(len(data))] = rng.choice([0, 1, 255, rng.randrange(256)])
            lat, lon = (read_image(io.BytesIO(data), len(data), raw=True) or {}).get("position", (0, 0))
            assert abs(lat) <= 90 and abs(lon) <= 180


def test_pixels_are_not_read():
    class Counting(io.BytesIO):
        count = 0

        def read(self, size):
            self.count += size
            return super().read(size)

    data = picture(exif=exif(1, 2))[:-2] + bytes(5_000_000)
    assert read_image(file := Counting(data), len(data))["position"] == [1, 2]
    assert file.count < 100_000


@pytest.mark.skipif(not shutil.which("exiftool"), reason="needs ExifTool")
def test_what_exiftool_writes_is_read_as_exiftool_reads_it(tmp_path):
    rng, commands = random.Random(0), []
    for suffix, name in FORMATS.items():
        for number, group in enumerate(["EXIF", "EXIF", "XMP"]):
            path = write(tmp_path, {f"{number}.{suffix}": picture(name)}) / f"{number}.{suffix}"
            lat, lon = rng.uniform(-90, 90), rng.uniform(-180, 180)
            commands += [f"-{group}:GPSLatitude*={lat}", f"-{group}:GPSLongitude*={lon}", "-Subject=東京, 2"]
            commands += [f"-{group}:DateTimeOriginal=2019:05:0{number + 1} 15:06:38", "-XMP:Title=Été"]
            commands += [f"-ExifByteOrder={['II', 'MM'][number % 2]}", "-overwrite_original", path, "-execute"]
    subprocess.run(["exiftool", *commands[:-1]], check=True, capture_output=True)
    answer = subprocess.run(["exiftool", "-json", "-n", tmp_path], check=True, capture_output=True)
    photos = read_folders([tmp_path]).to_frame().set_index("id")
    assert len(photos) == 18
    for theirs in json.loads(answer.stdout):
        ours = photos.loc[theirs["FileName"]]
        assert np.allclose([ours.lat, ours.lon], [theirs["GPSLatitude"], theirs["GPSLongitude"]])
        assert ours.taken.strftime("%Y:%m:%d %H:%M:%S") == theirs["DateTimeOriginal"]
        assert (ours.title, ours.tags) == (theirs["Title"], [theirs["Subject"]])
