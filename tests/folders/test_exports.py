import unicodedata

import pandas as pd
import pytest

import mapmaker
from mapmaker.sources.folders import read_folders
from support.camera import exif, picture, write

YEAR, ALBUM = "Takeout/Google Photos/Photos from 2023", "Takeout/Google Photos/Paris_ day 1"
UTC = 1696573868  # 08:31:08 in Paris
LONG = "A very long name that Google will have to cut short"


def sidecar(title="a.jpg", lat=48.85, utc=UTC, **more):
    places = {"geoData": {"latitude": lat, "longitude": lat and 2.29}, "geoDataExif": {"latitude": 0, "longitude": 0}}
    return {"title": title, "description": "", "photoTakenTime": {"timestamp": str(utc)}} | places | more


def flickr_record(photo_id, **more):
    return {
        "id": photo_id,
        "name": "Arsenic",
        "date_taken": "2017-07-13 15:12:39",
        "date_imported": "2019-01-28 21:28:57",
        "count_views": "299",
        "photopage": f"https://www.flickr.com/photos/museum/{photo_id}/",
        "original": f"https://live.staticflickr.com/1/{photo_id}_ab_o.jpg",
        "license": "Attribution License",
        "geo": [{"latitude": "49176592", "longitude": "-124721640", "accuracy": "16"}],
        "tags": [{"tag": "port alberni"}, {"tag": 1914}, {"tag": "geo:lat=49"}],
        "albums": [{"title": "Auto Upload"}, {"title": "Minerals"}],
    } | more


@pytest.mark.parametrize(
    ("photo", "name"),
    [
        ("IMG.jpg", "IMG.jpg.json"),
        ("IMG.jpg", "IMG.jpg.supplemental-metadata.json"),
        ("IMG.jpg", "IMG.json"),
        ("IMG(1).jpg", "IMG.jpg.supplemental-metadata(1).json"),
        ("IMG(1).jpg", "IMG.jpg(1).json"),
        ("IMG(1).jpg", "IMG(1).jpg.supplemental-metadata.json"),
        ("PXL_20231006_063108407.jpg", "PXL_20231006_063108407.jpg.supplemental-metada.json"),
        ("PXL_20231006_063108407.jpg", "PXL_20231006_063108407.jpg.supplemental-metadata.json"),
        (f"{LONG[:47]}.jpg", f"{LONG[:46]}.json"),
        ("IMG-edited.jpg", "IMG.jpg.supplemental-metadata.json"),
        ("IMG-edited.jpg", "IMG.HEIC.supplemental-metadata.json"),
        ("IMG-bearbeitet(2).jpg", "IMG.jpg.supplemental-metadata(2).json"),
        (unicodedata.normalize("NFD", "été-modifié.JPG"), "été.jpg.json"),
    ],
)
def test_a_photo_finds_its_sidecar(scan, photo, name):
    title = "IMG.HEIC" if "HEIC" in name else "other.jpg"
    photos, report = scan({f"{YEAR}/{photo}": picture(), f"{YEAR}/{name}": sidecar(title)})
    assert photos[["lat", "taken"]].to_numpy().tolist() == [[48.85, pd.Timestamp("2023-10-06 08:31:08")]]
    assert (report.format, report.skipped) == ("Google Takeout", {})


def test_numbered_photos_do_not_borrow_each_others_sidecars(scan):
    files = {f"{YEAR}/IMG{copy}.jpg": picture() for copy in ("", "(1)", "(2)")}
    files |= {f"{YEAR}/IMG.jpg.json": sidecar("IMG.jpg", 10), f"{YEAR}/IMG.jpg(1).json": sidecar("IMG.jpg", 11)}
    assert scan(files)[0].lat.fillna(0).tolist() == [11, 0, 10]


@pytest.mark.parametrize("suffix", ["", ".zip"])
def test_parts_are_read_together(tmp_path, suffix):
    same = picture()
    first = {f"{YEAR}/a.jpg": same, f"{YEAR}/b.jpg.json": sidecar("b.jpg", 10, description="Tea", favorited=True)}
    first[f"{ALBUM}/métadonnées.json"] = {"title": "Paris: day 1", "geoData": {"latitude": 5, "longitude": 5}}
    second = {f"{YEAR}/b.jpg": picture(), f"{ALBUM}/a.jpg": same, f"{ALBUM}/a.jpg.json": sidecar()}
    parts = [write(tmp_path / "export" / f"takeout-{n}{suffix}", files) for n, files in enumerate([first, second])]
    for sources in (parts, [tmp_path / "export"]):
        photos = mapmaker.load(*sources).photos.to_frame().sort_values("lat")
        rows = photos[["lat", "title", "rating", "album"]].astype(object).fillna("").to_numpy().tolist()
        assert rows == [[10, "Tea", 5, ""], [48.85, "", "", "Paris: day 1"]]


def test_two_peoples_exports_keep_their_own_sidecars(scan):
    files = {f"{who}/part1/{YEAR}/a.jpg": picture() for who in ("ana", "ben")}
    files |= {f"{who}/part2/{YEAR}/a.jpg.json": sidecar(lat=lat) for who, lat in (("ana", 1), ("ben", 2))}
    assert scan(files)[0].lat.tolist() == [1, 2]


@pytest.mark.parametrize("flag", ["trashed", "archived", "inLockedFolder"])
def test_every_copy_of_a_hidden_photo_is_skipped(scan, flag):
    same = picture(exif=exif(1, 2))
    photos, report = scan(
        {
            f"{YEAR}/a.jpg": same,
            f"{YEAR}/a.jpg.json": sidecar(**{flag: True}),
            f"{YEAR}/a-edited.jpg": picture(),
            f"{ALBUM}/a.jpg": picture(),
            f"{ALBUM}/a.jpg.json": sidecar(),
            f"{ALBUM}/renamed.jpg": same,
            f"{ALBUM}/b.jpg": picture(),
        }
    )
    assert photos.index.tolist() == [f"{ALBUM}/b.jpg"]
    assert sum(report.skipped.values()) == 4


@pytest.mark.parametrize(
    ("flag", "year_copy", "kept"), [("archived", False, 1), ("archived", True, 0), ("trashed", False, 0)]
)
def test_an_archived_photo_stays_only_if_every_copy_is_in_a_titled_album(scan, flag, year_copy, kept):
    same = picture()
    files = {f"{ALBUM}/metadata.json": {"title": "Paris"}, f"{ALBUM}/a.jpg": same}
    files[f"{ALBUM}/a.jpg.json"] = sidecar(**{flag: True})
    assert len(scan(files | ({f"{YEAR}/a.jpg": same} if year_copy else {}))[0]) == kept


def test_positions_and_times_from_the_sidecar_or_the_file(scan):
    records = {
        "moved": (sidecar(), "2023:10:06 08:31:08"),
        "no place, and abroad": (sidecar(lat=0), "2023:10:06 15:31:08"),
        "redated": (sidecar(lat=0, geoDataExif={"latitude": 48.0, "longitude": 2.0}), "2001:01:01 00:00:00"),
    }
    files = {f"{YEAR}/{name}.jpg": picture(exif=exif(35, 139, taken)) for name, (_, taken) in records.items()}
    photos, _ = scan(files | {f"{YEAR}/{name}.jpg.json": record for name, (record, _) in records.items()})
    assert photos.lat.tolist() == [48.85, 35, 48]
    assert photos.taken.astype(str).tolist() == ["2023-10-06 08:31:08", "2023-10-06 15:31:08", "2023-10-06 08:31:08"]


def test_untitled_albums_and_year_folders_in_any_language_have_no_name(scan):
    files = {"Google Foto/Sans titre(9)/metadata.json": {"title": "", "date": {}}}
    for number, folder in enumerate(["Sans titre(9)", "Fotoğraflar 2023", "Rome 2023"]):
        files |= {
            f"Google Foto/{folder}/a.jpg": picture(),
            f"Google Foto/{folder}/a.jpg.json": sidecar(utc=UTC + number),
        }
    files["Google Foto/Rome 2023/metadata.json"] = {"title": "Rome 2023"}
    assert scan(files)[0].album.dropna().tolist() == ["Rome 2023"]


def test_a_sidecar_with_no_photo_is_counted(scan):
    photos, report = scan({f"{YEAR}/a.jpg": picture(), f"{YEAR}/b.jpg.json": sidecar("b.jpg")})
    assert photos.lat.isna().all()
    assert report.skipped == {"Takeout sidecars with no photo (is a part missing?)": 1}


@pytest.mark.parametrize("name", ["export", "export.zip"])
def test_a_flickr_export_without_its_images(tmp_path, name):
    files = {"photo_31972217047.json": flickr_record("31972217047"), "albums.json": {"albums": []}}
    files["photo_31972217048.json"] = flickr_record("31972217048", geo=[], original="/etc/passwd")
    photos = mapmaker.load(write(tmp_path / name, files)).photos.to_frame().set_index("id")
    photo = photos.loc["31972217047"]
    assert (photo.lat, photo.lon, photo.accuracy, photo.views) == (49.176592, -124.72164, 16, 299)
    assert (photo.tags, photo.album, photo.photographer) == (["port alberni", "1914"], "Minerals", "museum")
    assert (photo.service, photo.image) == ("flickr", "https://live.staticflickr.com/1/31972217047_ab_o.jpg")
    assert photos.loc["31972217048", ["lat", "image"]].isna().all()


def test_a_flickr_exports_images_are_in_another_zip(tmp_path):
    records = write(tmp_path / "part1.zip", {f"photo_{n}.json": flickr_record(str(n)) for n in (111, 222, 333)})
    files = {"arsenic_111_o.jpg": picture(), "222_4f3a_o.jpg": picture(), "clip_333.mov": b"video"}
    photos = read_folders([records, images := write(tmp_path / "data-download-1.zip", files)])
    assert dict(zip(photos.texts("id"), photos.texts("image"), strict=True)) == {
        "111": f"{images}!/arsenic_111_o.jpg",
        "222": f"{images}!/222_4f3a_o.jpg",
    }
    assert photos.located.all()
