from collections import Counter
from functools import partial

import pytest

from mapmaker import settings
from mapmaker.vision import features, images
from support.scenes import encoded, require_model, wall
from support.services import serving

thumbnails = partial(features.extract_one, features.THUMBNAIL)


@pytest.fixture(autouse=True)
def decoded(tmp_path, monkeypatch):
    """An empty cache, and the list of the images that get decoded."""
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "home"))
    calls, real = [], images.open_image
    monkeypatch.setattr(images, "open_image", lambda source: calls.append(source) or real(source))
    return calls


def written(path, subject):
    wall(subject).save(path)
    return str(path)


def test_content_is_looked_at_once_under_any_name(tmp_path, decoded):
    first = thumbnails([written(tmp_path / "a.jpg", 0)] * 2)
    assert thumbnails([str(tmp_path / "a.jpg"), written(tmp_path / "b.jpg", 0)]) == first
    assert len(decoded) == 1


def test_an_edited_file_is_looked_at_again(tmp_path):
    assert thumbnails([written(tmp_path / "a.jpg", 0)]) != thumbnails([written(tmp_path / "a.jpg", 1)])


def test_a_damaged_cache_is_computed_again(tmp_path):
    first = thumbnails(sources := [written(tmp_path / "a.jpg", 0)])
    next(settings.cache_home().glob(f"features/{features.THUMBNAIL}/*/*")).write_bytes(b"cut short")
    assert thumbnails(sources) == first


def test_missing_and_broken_images_are_counted_and_passed_over(tmp_path, caplog):
    (tmp_path / "bad.jpg").write_text("no image")
    sources = [str(tmp_path / "bad.jpg"), None, written(tmp_path / "a.jpg", 0), str(tmp_path), "a\0b", "sample:no"]
    results = features.extract(sources, [features.QUALITY])
    assert [bool(result.values) for result in results] == [False, False, True, False, False, False]
    features.report(Counter(result.fault for result in results))
    assert "2 with a damaged or oversized image; 1 without an image; 2 with a missing file" in caplog.text


def test_links_are_fetched_once_and_only_from_allowed_addresses(monkeypatch):
    asked = []
    with serving(lambda path, *_: asked.append(path) or (200, {}, encoded(wall(0)))) as address:
        assert thumbnails([f"{address}/a.jpg"]) == [None]
        assert not asked
        monkeypatch.setenv("MAPMAKER_ALLOW_PRIVATE", "1")
        assert thumbnails([f"{address}/a.jpg"])[0]
        assert features.extract_one(features.SIFT, [f"{address}/a.jpg"])[0]
        monkeypatch.setenv("MAPMAKER_OFFLINE", "1")
        assert features.extract([f"{address}/b.jpg"], [features.SIFT])[0].fault == features.OFFLINE
    assert asked == ["/a.jpg"]


def test_uploads_leave_nothing_on_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("MAPMAKER_ALLOW_PRIVATE", "1")
    with serving(lambda *_: (200, {}, encoded(wall(0)))) as address:
        assert all(thumbnails([f"{address}/a.jpg", written(tmp_path / "a.jpg", 1)], cache=False))
    assert all(thumbnails([encoded(wall(2))]))
    assert not [path for path in settings.home().rglob("*") if path.is_file()]


def test_a_vector_does_not_depend_on_its_batch():
    require_model()
    sources = [encoded(wall(subject)) for subject in range(3)]
    together = features.extract_one(features.EMBEDDING, sources)
    assert len(set(together)) == 3
    assert together[1:2] == features.extract_one(features.EMBEDDING, sources[1:2])
