"""The examples in the README and the manual run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import mapmaker
from mapmaker import tabular
from mapmaker.cli import commands

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    """Python blocks and `mapmaker` lines of shell blocks, in order. `open` serves until stopped: see tests/app."""
    for language, block in re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S):
        if language == "python":
            yield block
        else:
            lines = [line for line in block.replace("\\\n", " ").splitlines() if line.startswith("mapmaker ")]
            arguments = [shlex.split(line.partition(" > ")[0], comments=True)[1:] for line in lines]
            yield from (each for each in arguments if each and each[0] != "open")


def by_name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=by_name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    photos = mapmaker.sample(2000).photo_table().drop(columns="source")
    Path("photos.csv").write_text(tabular.to_csv(photos), "utf-8", newline="")
    names = {}
    for example in examples(page):
        if isinstance(example, str):
            exec(compile(example, page.name, "exec"), names)
        else:
            monkeypatch.setenv("MAPMAKER_OFFLINE", "")  # so that an example's --offline ends with it
            done = CliRunner().invoke(commands(), example, catch_exceptions=False)
            assert done.exit_code == 0, (example, done.stderr)


@pytest.mark.parametrize("page", PAGES, ids=by_name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
