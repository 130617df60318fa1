import json

import pandas as pd
import pytest
from click.testing import CliRunner
from PIL import Image

import mapmaker
from mapmaker.cli.rank import rank
from mapmaker.errors import OptionError, StoreError
from support.scenes import remove_model, write_walls


@pytest.fixture
def table(tmp_path, monkeypatch):
    remove_model(monkeypatch)
    monkeypatch.chdir(tmp_path)
    write_walls(tmp_path / "walls", (8, 1, 1, 1, 1)).assign(author="=Ann", licence="CC0").to_csv("t.csv", index=False)
    return "t.csv"


def run(*arguments):
    return CliRunner().invoke(rank, [*arguments, "--format", "json"], catch_exceptions=False).stdout


@pytest.mark.usefixtures("table")
def test_a_folder_without_positions_is_ranked():
    (first,) = json.loads(run("walls", "--top", "1", "--method", "canonical", "--all"))
    assert (first["id"][:2], first["group_size"], first["guess"]) == ("0-", 8, False)


def test_a_contact_sheet_never_replaces_a_file_unasked(table):
    run(table, "--sheet", "sheet.png")
    assert Image.open("sheet.png").size == (1552, 1000)
    with pytest.raises(StoreError, match="--overwrite"):
        run(table, "--sheet", "sheet.png")
    with pytest.raises(OptionError, match="ends in"):
        run(table, "--sheet", "sheet.txt")
    run(table, "--sheet", "sheet.png", "--overwrite", "--top", "1")
    assert Image.open("sheet.png").size == (536, 548)
    run(table, "--sheet", "sheet.pdf")


def test_copies_are_the_originals_with_their_credits_and_replace_nothing(table, tmp_path):
    first, _ = json.loads(run(table, "--top", "2", "--copy", "best"))
    copy = tmp_path / "best" / f"1-{first['id']}.jpg"
    assert copy.read_bytes() == (tmp_path / "walls" / f"{first['id']}.jpg").read_bytes()
    credits = pd.read_csv("best/credits.csv")
    assert (credits.file[0], credits.licence[0]) == (copy.name, "CC0")
    assert not credits.author[0].startswith("=")
    copy.write_text("my edit")
    run(table, "--top", "2", "--copy", "best")
    assert copy.read_text() == "my edit"
    assert len(list(copy.parent.glob("*.jpg"))) == 3


def test_each_place_gets_a_folder_of_its_picks_but_a_private_one(tmp_path, monkeypatch):
    remove_model(monkeypatch)
    monkeypatch.chdir(tmp_path)
    photos = write_walls(tmp_path / "walls", (6, 5, 4))
    photos.assign(lat=photos.lat + 0.01 * photos.id.str[0].astype(int)).to_csv("t.csv", index=False)
    atlas = mapmaker.load("t.csv")
    home, tower, bridge = atlas.places().id
    atlas.mark_private(home)
    atlas.rename(tower, "../Tower")
    atlas.rename(bridge, "Bridge")
    picks = json.loads(run("t.csv", "--each", "9", "--top", "1", "--copy", "best"))
    assert [(pick["place_name"], pick["id"][0]) for pick in picks] == [("../Tower", "1"), ("Bridge", "2")]
    assert sorted(copy.parent.name for copy in tmp_path.glob("best/*/*.jpg")) == ["1-_Tower", "2-Bridge"]
