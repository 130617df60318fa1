"""`mapmaker photos`, `places`, `cities` and `build`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mapmaker import progress
from mapmaker.cli.app import app
from mapmaker.cli.options import atlas_source, common, explain_privacy, output_format, reading, show_reports
from mapmaker.cli.output import show

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

SCREENFUL = 30
top_option = click.option("--top", type=int, metavar="N", help=f"List the first N [{SCREENFUL} in a table, else all].")
labels_option = click.option(
    "--labels",
    default="names",
    metavar="names|ratio",
    help="Name places as people write them, or by the talk's tag ratio [names].",
)


@app.command()
@atlas_source
@click.option("--radius", metavar="LENGTH", help="Add each photo's place at this radius, such as 100m.")
@top_option
@output_format
def photos(atlas: "Atlas", radius: str | None, top: int | None, format: str) -> None:
    """List the photos as they were read."""
    table = atlas.photo_table(radius, top=_rows(top, format))
    brief = ["id", "lat", "lon", "photographer", "taken", *(["place_name"] if radius else []), "title", "tags", "image"]
    show(table, format, brief=brief)
    if format == "table" and len(table) < atlas.summary.photos:
        progress.notice(f"These are the first {len(table):,} of {atlas.summary.photos:,} photos; --top shows more.")


@app.command()
@atlas_source
@click.option("--radius", default="100m", metavar="LENGTH", help="From 10m to 1000km: 100km finds cities [100m].")
@click.option("--inside", metavar="PLACE", help="Only the places inside this one, given by name or id.")
@labels_option
@top_option
@output_format
def places(atlas: "Atlas", radius: str, inside: str | None, labels: str, top: int | None, format: str) -> None:
    """List the places that people photograph, best first."""
    table = atlas.places(radius, top=_rows(top, format), inside=inside, labels=labels)
    progress.notice(atlas.summary.voter_sentence)
    explain_privacy(atlas)
    share = ["share"] if inside else ["city", "city_share"]
    show(table, format, brief=["rank", "name", "votes", "photos", *share, "lat", "lon", "private", "tags"])
    if not len(table):
        progress.notice("No place has enough votes; try a larger --radius, or --votes photo.")
    elif top is None and len(table) == _rows(top, format):
        progress.notice(f"These are the first {SCREENFUL}; --top shows more.")


@app.command()
@atlas_source
@click.option("--by-saliency", is_flag=True, help="Rank the large cities by the share of their top ten landmarks.")
@labels_option
@click.option("--top", type=int, default=15, metavar="N", help="List the first N [15].")
@output_format
def cities(atlas: "Atlas", by_saliency: bool, labels: str, top: int, format: str) -> None:
    """List the top cities, with their landmarks and saliency."""
    table = atlas.saliency().head(top) if by_saliency else atlas.cities(top, labels=labels)
    progress.notice(atlas.summary.voter_sentence)
    show(table, format, brief=["rank", "name", "votes", "photos", "saliency", "tags" if by_saliency else "landmarks"])


@app.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, type=Path, metavar="ATLAS", help="A new folder, or an atlas to update.")
@click.option(
    "--pictures", type=click.IntRange(0), default=0, metavar="N", help="Also pick the photos of the top N landmarks."
)
@reading
@common
def build(sources: tuple[str, ...], pictures: int, **options: Any) -> None:
    """Store the photos and their named places as an atlas."""
    from mapmaker.atlas import build as build_atlas

    atlas = build_atlas(*sources, **options)
    show_reports(atlas)
    if pictures:
        atlas.prepare_pictures(pictures)
    progress.notice(f"{atlas.summary.voter_sentence} Stored {atlas.summary.photos:,} photos in {atlas.folder}.")


def _rows(top: int | None, format: str) -> int | None:
    return SCREENFUL if top is None and format == "table" else top
