import csv
import io
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from mapmaker.cli import commands
from support.planted import two_towns


def run(*arguments):
    return CliRunner().invoke(commands(), list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def source(tmp_path):
    two_towns().to_csv(tmp_path / "photos.csv", index=False)
    return tmp_path / "photos.csv"


def test_results_go_to_standard_output_and_notices_to_standard_error(source):
    done = run("places", source, "--radius", "0.1km", "--top", 2, "--format", "json")
    assert [(place["rank"], place["photographers"]) for place in json.loads(done.stdout)] == [(1, 60), (2, 30)]
    assert "Read 220 photos" in done.stderr
    assert "how many people" in done.stderr


def test_geojson_puts_longitude_first(source):
    first = json.loads(run("places", source, "--format", "geojson").stdout)["features"][0]
    assert first["geometry"]["coordinates"] == pytest.approx([2.2945, 48.8584], abs=2e-4)


def test_users_text_drives_neither_a_spreadsheet_nor_the_terminal(source):
    two_towns().assign(title='=HYPERLINK("x") \x1b[2J').to_csv(source, index=False)
    first = next(csv.DictReader(io.StringIO(run("photos", source, "--format", "csv").stdout)))
    assert first["title"].startswith("'=HYPERLINK")
    assert "\x1b" not in CliRunner().invoke(commands(), ["photos", str(source)], color=True).stdout.partition("\n")[2]


def test_build_then_list_a_citys_landmarks(source, tmp_path):
    assert run("build", source, "-o", tmp_path / "atlas").exit_code == 0
    assert "Obelisk" in run("places", tmp_path / "atlas", "--inside", "Rome").stdout
    assert "Windmill" not in run("places", tmp_path / "atlas", "--within", "Rome").stdout
    assert "Lighthouse · Windmill · Aqueduct" in run("cities", tmp_path / "atlas").stdout


def test_filters_find_the_places_again(source):
    places = json.loads(run("places", source, "--tag", "windmill", "--format", "json").stdout)
    assert [place["photos"] for place in places] == [120]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (None, [], "no such file"),
        ("a,b\n1,2\n", [], "column"),
        ("lat,lon,image\n,,a.jpg\n", [], "has a position"),
        ("lat,lon\n1.5,2.5\n", ["--radius", "3 miles"], "not a length"),
        ("lat,lon\n1.5,2.5\n", ["--radius", "2m"], "between 10m and 1000km"),
        ("lat,lon\n1.5,2.5\n", ["--votes", "photographer"], "no photographer column"),
        ("lat,lon\n1.5,2.5\n", ["--column", "lat"], "OURS=YOURS"),
    ],
)
def test_bad_input_gets_one_sentence(tmp_path, text, options, message):
    if text:
        (tmp_path / "table.csv").write_text(text)
    done = run("places", tmp_path / "table.csv", *options)
    assert (done.exit_code, done.stdout) == (1, "")
    assert message in done.stderr.splitlines()[-1]


@pytest.mark.parametrize(
    ("command", "heavy"), [("--help", {"numpy", "pyarrow"}), ("places", {"sklearn", "cv2", "streamlit"})]
)
def test_commands_import_only_what_they_need(source, command, heavy):
    arguments = [sys.executable, "-X", "importtime", "-m", "mapmaker", command, source]
    imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert not heavy & {line.rpartition("|")[2].strip() for line in imports.splitlines()}
