import os
import zipfile

import pytest

from mapmaker.errors import SourceError
from mapmaker.sources import archives
from mapmaker.sources.areas import parse_area
from mapmaker.sources.folders import read_folders, scanning
from mapmaker.sources.folders.albums import album_name
from support.camera import EXIF, TAKEN, exif, picture, text, tiff, write, xmp


@pytest.fixture
def opened(monkeypatch):
    """The names of the files that have been opened."""
    names, original = [], archives.opened
    monkeypatch.setattr(archives, "opened", lambda ref: (names.append(ref.rpartition("/")[2]), original(ref))[1])
    return names


@pytest.mark.parametrize("name", ["library", "library.zip"])
def test_clutter_is_skipped_and_copies_count_once(scan, name):
    same = picture(exif=exif(1, 2))
    clutter = dict.fromkeys(["._x.jpg", "@eaDir/x.jpg/thumb.jpg", ".thumbnails/x.png", "__MACOSX/x.jpg"], picture())
    photos, report = scan({"2019/x.jpg": same, "Venice/y.jpg": same, "Venice/z.jpg": picture()} | clutter, name)
    assert photos.album.to_dict() == {"2019/x.jpg": "Venice", "Venice/z.jpg": "Venice"}
    assert report.skipped == {"hidden or system files and folders": 4, "copies of the same file": 1}
    assert archives.read_bytes(photos.image.iloc[0]) == same


def test_links_loops_and_pipes(tmp_path):
    root = write(tmp_path / "library", {"Rome/a.jpg": picture()})
    (root / "Rome" / "loop").symlink_to(root)
    (root / "Alias").symlink_to(root / "Rome")
    (root / "Elsewhere").symlink_to(write(tmp_path / "other", {"b.jpg": picture()}))
    (root / "gone.jpg").symlink_to(root / "nothing")
    os.mkfifo(root / "pipe.jpg")
    photos = read_folders([root])
    assert photos.texts("id") == ["Elsewhere/b.jpg", "Rome/a.jpg"]
    assert photos.reports[0].skipped == {"broken links and special files": 2}


def test_only_files_that_could_be_identical_are_hashed(scan, monkeypatch):
    hashed, digest = [], scanning._digest
    monkeypatch.setattr(scanning, "_digest", lambda entry: (hashed.append(entry.name), digest(entry))[1])
    data = picture(exif=exif(1, 2))
    later = data.replace(b"15:06:38", b"15:06:39")
    photos, _ = scan({"a.jpg": data + b"a", "b.jpg": data + b"b", "c.jpg": data + b"cc", "d.jpg": later + b"a"})
    assert (len(photos), sorted(hashed)) == (4, ["a.jpg", "b.jpg"])


def test_a_raw_and_jpeg_pair_counts_once(scan):
    def raw(taken):
        return tiff({EXIF: {0x9003: text(taken.encode())}})

    photos, report = scan(
        {
            "a.JPG": picture(),
            "a.CR2": raw("2001:01:01 01:01:01"),
            "a.CR2.xmp": xmp('exif:GPSLatitude="1,0N" exif:GPSLongitude="2,0E"'),
            "jpg/b.jpg": picture(exif=exif()),
            "raw/b.nef": raw(TAKEN),
            "years later/b.nef": raw("2024:01:01 01:01:01"),
        }
    )
    assert photos.index.tolist() == ["a.JPG", "jpg/b.jpg", "years later/b.nef"]
    assert (photos.lat.iloc[0], photos.taken.iloc[0].year) == (1, 2001)
    assert report.skipped == {"RAW files of a RAW+JPEG pair": 2}


@pytest.mark.parametrize(
    "name",
    [
        "DCIM",
        "100CANON",
        "101_0503",
        "2019",
        "2019-05-24",
        "05 May",
        "Photos from 2023",
        "Fotos von 2023",
        "Camera Roll",
    ],
)
def test_made_up_folder_names_are_no_albums(name):
    assert album_name(name) is None


@pytest.mark.parametrize(
    ("name", "album"),
    [("2019-05-24 Venice", "Venice"), ("Rome 2019", "Rome 2019"), ("pont_avignon", "pont avignon"), ("京都", "京都")],
)
def test_album_names(name, album):
    assert album_name(name) == album


def test_the_album_is_the_innermost_real_name_below_the_source(scan):
    photos, _ = scan({"Trips/Venice/DCIM/100CANON/a.jpg": picture(), "2019/b.jpg": picture()}, "Ana's laptop")
    assert photos.album.fillna("").tolist() == ["", "Venice"]


@pytest.mark.parametrize("name", ["library", "library.zip"])
def test_a_rescan_opens_no_unchanged_file(scan, tmp_path, opened, name):
    same = picture()
    first, _ = scan({"a.jpg": same, "b.jpg": same, "a.xmp": xmp('xmp:Rating="3"'), "c.jpg": b"junk"}, name)
    opened.clear()
    assert read_folders([tmp_path / name]).to_frame().set_index("id").equals(first)
    assert opened == []


def test_a_rescan_sees_an_edit_that_keeps_size_and_date(tmp_path, opened):
    data = picture(exif=exif())
    root = write(tmp_path / "library", {"b.jpg": data, "c.jpg": picture(), "d.jpg": picture(exif=exif(1, 2))})
    read_folders([root])
    opened.clear()
    before = (root / "b.jpg").stat()
    while (root / "b.jpg").stat().st_ctime_ns == before.st_ctime_ns:  # the clock of a file system is coarse
        write(root, {"b.jpg": data.replace(b"2019", b"2020"), "a.jpg": picture(exif=exif(3, 4))})
    os.utime(root / "b.jpg", ns=(before.st_atime_ns, before.st_mtime_ns))
    (root / "d.jpg").unlink()
    photos = read_folders([root])
    assert sorted(opened) == ["a.jpg", "b.jpg"]
    assert (photos.texts("id"), photos.texts("taken")[1].year) == (["a.jpg", "b.jpg", "c.jpg"], 2020)


def test_originals_are_untouched_and_an_upload_leaves_no_trace(tmp_path, monkeypatch):
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "home"))
    root = write(tmp_path / "library", {"a.jpg": picture(exif=exif(1, 2))})
    before = {path: path.stat().st_ctime_ns for path in tmp_path.rglob("*")}
    read_folders([root], cache=False)
    assert {path: path.stat().st_ctime_ns for path in tmp_path.rglob("*")} == before


def test_several_paths_have_their_own_reports_and_distinct_ids(tmp_path):
    roots = [write(tmp_path / name, {"a.jpg": picture(), "in/b.jpg": picture()}) for name in ("one", "two")]
    photos = read_folders([*roots, roots[0] / "in"])
    assert len(set(photos.texts("id"))) == len(photos) == 4
    assert [report.photos for report in photos.reports] == [2, 2, 0]


def test_within(tmp_path):
    write(tmp_path, {"a.jpg": picture(exif=exif(1, 2)), "b.jpg": picture(exif=exif(30, 2)), "c.jpg": picture()})
    photos = read_folders([tmp_path], parse_area("0,0,5,5"))
    assert (photos.texts("id"), photos.reports[0].skipped) == (["a.jpg"], {"photos outside the area": 2})


def test_a_missing_folder_is_an_error_not_an_empty_library(tmp_path):
    with pytest.raises(SourceError, match="no folder or file"):
        read_folders([tmp_path / "unplugged"])


def test_a_zip_bomb_is_refused_unopened(tmp_path, opened):
    with zipfile.ZipFile(bomb := tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("a.jpg", bytes(archives.EXPANSION_FLOOR_BYTES + 1))
    with pytest.raises(SourceError, match="past the limit of 100"):
        read_folders([bomb])
    assert opened == []
    write(tmp_path, {"a.jpg": picture(), "cut.zip": bomb.read_bytes()[:100]})
    photos = read_folders([tmp_path])
    assert (len(photos), photos.reports[0].skipped) == (1, {"zips that could not be read": 2})


def test_a_member_cannot_expand_past_its_declared_size(tmp_path):
    path = write(tmp_path / "a.zip", {"a.jpg": bytes(1_000_000)})
    path.write_bytes(path.read_bytes().replace((1_000_000).to_bytes(4, "little"), (10).to_bytes(4, "little")))
    with pytest.raises(SourceError, match="damaged"):
        archives.read_bytes(archives.member_ref(path, "a.jpg"))


def test_reading_refuses_what_is_too_large_or_absent(tmp_path):
    path = write(tmp_path / "a.zip", {"a.jpg": bytes(100)})
    for ref, message in ((f"{path}!/a.jpg", "larger"), (str(path), "larger"), (f"{path}!/b.jpg", "holds no file")):
        with pytest.raises(SourceError, match=message):
            archives.read_bytes(ref, max_bytes=50)
