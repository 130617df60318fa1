import pytest

import mapmaker
from mapmaker.atlas import open_automatic
from support.camera import exif, picture, write

SPOTS = {"Home": (51.5413, -0.1425), "Cabin": (43.7439, 4.7953), "Wedding": (43.9116, 5.2003)}


def album(name, month, shift=0.0):
    lat, lon = SPOTS[name]
    tags = (exif(lat + shift + (month * 6 + n) * 2e-6, lon, f"2020:{month:02}:1{n} 12:00:00") for n in range(6))
    return {f"2020-{month:02}/{name}/{n}.jpg": picture(exif=each) for n, each in enumerate(tags)}


@pytest.fixture
def library(tmp_path, monkeypatch):
    """Opened once, with the cabin hidden and the wedding renamed. The home is private by itself."""
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "home"))
    files = album("Cabin", 7) | album("Wedding", 7)
    for month in range(1, 9):
        files |= album("Home", month)
    write(folder := tmp_path / "disk" / "Photos", files)
    atlas = open_automatic(folder)
    atlas.hide(atlas.places().set_index("name").id["Cabin"])
    atlas.rename(atlas.places().set_index("name").id["Wedding"], "Léa and Tom")
    return folder


def shared(atlas):
    return atlas.shareable()[0].places().name.tolist()


@pytest.mark.parametrize("opening", [mapmaker.load, open_automatic])
def test_corrections_follow_a_renamed_folder(library, opening):
    assert shared(opening(library.rename(library.with_name("Family")))) == ["Léa and Tom"]


@pytest.mark.parametrize("opening", [mapmaker.load, open_automatic])
def test_corrections_and_the_home_hold_in_folders_inside_and_around(library, opening):
    assert shared(opening(library / "2020-07")) == shared(opening(library.parent)) == ["Léa and Tom"]


def test_other_photos_of_the_same_spot_take_nothing_from_an_unplugged_library(library, tmp_path):
    library.rename(tmp_path / "unplugged")
    write(tmp_path / "other", album("Cabin", 7, shift=1e-4))
    assert mapmaker.load(tmp_path / "other").corrections.all() == ()


def test_the_latest_word_counts_under_whichever_path_it_was_said(library):
    month = open_automatic(library / "2020-07")
    (cabin,) = month.hidden_places()
    month.hide(cabin, False)
    assert len(shared(open_automatic(library))) == 2
    open_automatic(library).hide(cabin)
    assert shared(mapmaker.load(library / "2020-07")) == ["Léa and Tom"]
