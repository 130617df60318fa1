import base64
import csv
import io
import json
import re
import zlib
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from matplotlib.figure import Figure
from PIL import Image, ImageColor

import mapmaker
from mapmaker import geo, progress
from mapmaker.atlas.mapping import KINDS
from mapmaker.cli import commands
from mapmaker.errors import DataError, OptionError, StoreError
from mapmaker.maps.lettering import Lettering
from mapmaker.maps.theme import LIGHT
from mapmaker.maps.view import unproject
from maps import planted


def drawing_in(html):
    return json.loads(re.search(r"showExport\(map_\w+, (\{.*\})\);", html.decode())[1])


def backdrop_of(drawing):
    cells = drawing["cells"]
    x, y, photos = np.frombuffer(zlib.decompress(base64.b64decode(cells["url"].split(",")[1])), "<i4").reshape(3, -1)
    return *unproject(np.cumsum(x) / 2 ** cells["bits"], np.cumsum(y) / 2 ** cells["bits"]), photos


def lines_in(svg):
    """Matplotlib draws an SVG's text as outlines, and names each in a comment."""
    ElementTree.fromstring(svg)
    return [ElementTree.fromstring(f"<a>{line}</a>").text for line in re.findall(r"<!-- (.*?) -->", svg.decode())]


def rows_in(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.fixture(scope="module")
def hostile():
    return planted.named(planted.HOSTILE).map(title="{{ 7*7 }} </title> $a$", dpi=50)


def test_hostile_names_stay_text_in_the_html(hostile):
    html = hostile.to_bytes("html")
    assert [place["name"] for place in drawing_in(html)["places"].values()] == planted.HOSTILE
    assert b"<b id" not in html and b"<img src=x" not in html
    assert b"<title>{{ 7*7 }} &lt;/title&gt; $a$</title>" in html
    assert "&lt;iframe" not in hostile._repr_html_() and "{{ 2+2 }}" in hostile._repr_html_()


def test_hostile_names_stay_text_on_the_poster(hostile):
    lines = lines_in(hostile.to_bytes("svg"))
    assert {name.replace("--", "- -") for name in planted.HOSTILE} | {"{{ 7*7 }} </title> $a$"} <= set(lines)
    assert hostile.to_bytes("pdf").startswith(b"%PDF")


def test_hostile_names_stay_text_in_the_tables(hostile):
    features = json.loads(hostile.to_bytes("geojson"))["features"]
    assert [feature["properties"]["name"] for feature in features] == planted.HOSTILE
    names = [row["name"] for row in rows_in(hostile.to_bytes("csv"))]
    assert names == [f"'{name}" if name[0] in "=@" else name for name in planted.HOSTILE]


def test_tables_carry_the_parameters_that_made_them():
    chart = planted.named(["A", "B", "C"]).select(end="2020-06-20").map("150m", top=2)
    geojson, rows = json.loads(chart.to_bytes("geojson")), rows_in(chart.to_bytes("csv"))
    made = geojson["properties"]
    assert (made["radius_m"], made["voter"], made["simulated"]) == (150, "photographer", False)
    assert "2020" in made["selection"] and rows[1]["selection"] == made["selection"]
    assert geojson["features"][0]["geometry"]["coordinates"] == pytest.approx(planted.ring(3)[0][::-1], abs=1e-4)
    assert len(rows) == 2


@pytest.mark.parametrize("correct", ["mark_private", "hide"])
def test_private_and_hidden_places_are_in_no_export(correct):
    atlas = planted.named(["Harbour", "Secret", "Market", "Castle"])
    atlas_place = atlas.place("Secret")
    chart = atlas.map(dpi=50)
    getattr(atlas, correct)(atlas_place)
    left_out = "Left out: 39 photos of 1 private or hidden place."

    drawing = drawing_in(chart.to_bytes("html"))
    lat, lon, photos = backdrop_of(drawing)
    assert photos.sum() == 40 + 38 + 37 and geo.great_circle_m(lat, lon, atlas_place.lat, atlas_place.lon).min() > 200
    assert left_out in drawing["about"] and left_out in lines_in(chart.to_bytes("svg"))
    assert rows_in(chart.to_bytes("csv"))[0]["left_out_photos"] == "39"
    flows = atlas.map(flows=True)
    assert rows_in(flows.to_bytes("csv"))
    for content in (each.to_bytes(kind) for each in (chart, flows) for kind in ("html", "svg", "geojson", "csv")):
        assert b"Secret" not in content and atlas_place.id.encode() not in content
        assert b"Market" in content and not re.search(rb"user-\d+-x", content)
    with pytest.raises(DataError):
        atlas.map(inside=atlas_place)


def test_pictures_lose_their_metadata_and_keep_the_credit_of_their_licence(tmp_path):
    chart = mapmaker.load(planted.pictured(tmp_path, 2)).map(ranked_on=2, dpi=50)
    html, svg = chart.to_bytes("html"), chart.to_bytes("svg")
    first, second = drawing_in(html)["places"].values()
    assert first["roster"][0]["credit"] == "Ada </script>{{ 3+3 }}, CC BY 4.0"
    assert any("1: Ada </script>{{ 3+3 }}, CC BY 4.0" in line for line in lines_in(svg))
    assert second["picture"] and all(b"Unlicensed" not in each and b"user-1" not in each for each in (html, svg))
    for url in (first["picture"], second["roster"][0]["url"]):
        jpeg = base64.b64decode(url.split(",")[1])
        assert not Image.open(io.BytesIO(jpeg)).getexif() and b"SERIAL" not in jpeg


def test_flows_are_drawn_as_arrows_and_listed_in_the_index():
    atlas = planted.named(["Gate", "Bridge", "Market"])
    chart = atlas.map(flows=True, dpi=50)
    lines = lines_in(chart.to_bytes("svg"))
    assert lines[lines.index("Gate → Bridge") + 1] == "39" and lines[lines.index("Bridge → Market") + 1] == "38"
    (_, thin), (curve, thick) = drawing_in(chart.to_bytes("html"))["flows"]
    gate, bridge = atlas.place("Gate"), atlas.place("Bridge")
    assert thin < thick and geo.great_circle_m(*curve[0], gate.lat, gate.lon) < 50
    assert geo.great_circle_m(*curve[-1], bridge.lat, bridge.lon) < 50
    pixels = np.asarray(Image.open(io.BytesIO(chart.to_bytes("png"))).convert("RGB"))
    assert (pixels == ImageColor.getrgb(LIGHT.mark)).all(axis=2).sum() > 100
    assert len(drawing_in(atlas.map(flows=True, top=1).to_bytes("html"))["flows"]) == 1
    assert drawing_in(chart.to_bytes("html"))["routes"] == [["Gate → Bridge", 39], ["Bridge → Market", 38]]


def test_a_map_of_flows_frames_them_rather_than_the_best_places():
    rng = np.random.default_rng(0)
    spots = [(45.43123 + 0.003 * n, 12.33456) for n in range(12)]
    crowd = pd.DataFrame(np.repeat(spots, 30, axis=0) + rng.normal(0, 5e-5, (360, 2)), columns=["lat", "lon"])
    walk = {"lat": 45.43123, "lon": [12.6123, 12.6183] * 2, "taken": ["2020-05-01 10:05", "2020-05-01 10:15"] * 2}
    frame = pd.concat([crowd, pd.DataFrame(walk)]).assign(photographer=[*map(str, range(360)), *"aabb"])
    drawing = drawing_in(mapmaker.load(frame).map(flows=True).to_bytes("html"))
    (_, west), (_, east) = drawing["home"]["bounds"]
    assert 12.5 < west < 12.6123 and 12.6183 < east < 12.7


def test_a_map_of_flows_needs_one_city_and_a_shared_flow():
    with pytest.raises(OptionError, match="--inside"):
        planted.pacific().map(flows=True).to_bytes("png")
    with pytest.raises(DataError, match="no flow"):
        planted.named(["Alone"]).map(flows=True).to_bytes("html")


def test_one_persons_track_is_not_exported():
    alone = mapmaker.load(planted.table(planted.ring(3)).assign(photographer="me"))
    for kind in ("geojson", "html", "svg"):
        with pytest.raises(DataError, match="track"):
            alone.map(flows=True).to_bytes(kind)


def test_simulated_photos_are_labelled():
    chart = mapmaker.sample(photos=2000).map(pictures=False, top=5, dpi=50)
    assert "Simulated" in drawing_in(chart.to_bytes("html"))["about"][1]
    assert "Simulated photos, not a real collection." in lines_in(chart.to_bytes("svg"))
    assert rows_in(chart.to_bytes("csv"))[0]["simulated"] == "True"


def test_a_region_ranks_its_own_places_across_180():
    atlas = planted.pacific()
    rows = rows_in(atlas.map("100km", region="179,-25,-170,-10").to_bytes("csv"))
    assert [(row["rank"], row["votes"]) for row in rows] == [("1", "39"), ("2", "38"), ("3", "35")]
    with pytest.raises(DataError, match="region"):
        atlas.map(region="Europe")


def test_one_dominant_place_does_not_push_the_others_off_the_map():
    frame = planted.table([(51.5, -0.1), (51.53, -0.1)])
    frame = pd.concat([frame[:40], frame[-3:]])
    drawing = drawing_in(mapmaker.load(frame).map().to_bytes("html"))
    (south, _), (north, _) = drawing["home"]["bounds"]
    assert south < 51.5 and north > 51.53


def test_a_pacific_collection_is_not_torn():
    drawing = drawing_in(planted.pacific().map().to_bytes("html"))
    longitudes = [place["at"][1] for place in drawing["places"].values()]
    assert len(longitudes) >= 6 and np.ptp(longitudes) < 15


@pytest.mark.parametrize("positions", [[(10, 20)], [(90, 0), (-90, 0), (0, 180)], [(48, 2)] * 3])
def test_the_smallest_collections_have_a_map(positions):
    chart = mapmaker.load(pd.DataFrame(positions, columns=["lat", "lon"])).map(dpi=50)
    assert backdrop_of(drawing_in(chart.to_bytes("html")))[2].sum() == len(positions)
    assert sorted(Image.open(io.BytesIO(chart.to_bytes("png"))).size) == pytest.approx([585, 827], abs=1)


def test_arabic_is_joined_and_thai_marks_are_stacked_with_the_bundled_fonts():
    class Strict(progress.Listener):
        def notice(self, message):
            raise AssertionError(message)

    with progress.listening(Strict()):
        letters = Lettering(Figure().add_subplot(), 1, planted.SCRIPTS)
    word = "خليفة"
    assert letters.width(word, 20) < 0.8 * sum(letters.width(letter, 20) for letter in word)
    assert letters.width("กี้ก", 20) == pytest.approx(letters.width("กก", 20), rel=0.05)


def test_an_existing_file_is_replaced_only_on_request(tmp_path):
    atlas, target = planted.named(["A", "B"]), tmp_path / "places.CSV"
    target.write_text("mine")
    with pytest.raises(StoreError, match="exists"):
        atlas.map().save(target)
    assert target.read_text() == "mine"
    atlas.export(target, overwrite=True)
    assert len(rows_in(target.read_bytes())) == 2 and list(tmp_path.iterdir()) == [target]


@pytest.mark.parametrize("options", [{"top": 0}, {"dpi": 1e6}, {"radius": "wide"}, {"region": "1,2"}])
def test_a_bad_option_gets_a_sentence_and_writes_nothing(tmp_path, options):
    with pytest.raises(OptionError):
        planted.named(["A"]).export(tmp_path / "map.png", **options)
    assert not list(tmp_path.iterdir())


def test_the_command_writes_every_kind_and_checks_the_name_before_it_reads(tmp_path):
    planted.table(planted.ring(3)).to_csv(source := tmp_path / "photos.csv", index=False)

    def run(*arguments):
        return CliRunner().invoke(commands(), ["export", *map(str, arguments)])

    for kind in KINDS:
        assert run(source, "-o", tmp_path / f"map.{kind}", "--dpi", 50).exit_code == 0
        assert (tmp_path / f"map.{kind}").stat().st_size > 500
    assert "exists" in run("missing.csv", "-o", tmp_path / "map.csv").stderr
    assert ".geojson" in run("missing.csv", "-o", tmp_path / "map.doc").stderr
    assert run(source, "-o", tmp_path / "map.csv", "--flows", "--overwrite").exit_code == 0
    assert rows_in((tmp_path / "map.csv").read_bytes())[0]["photographers"] == "39"
