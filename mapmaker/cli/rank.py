"""`mapmaker rank`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mapmaker import progress
from mapmaker.cli.app import app
from mapmaker.cli.options import atlas_source, output_format
from mapmaker.cli.output import show
from mapmaker.errors import OptionError
from mapmaker.ranking import BANDWIDTH, METHODS, MOST_PHOTOS

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas


@app.command()
@atlas_source
@click.option("--place", metavar="PLACE", help="Rank one place, given by name or id [all of SOURCE as one place].")
@click.option("--each", type=int, metavar="N", help="Rank each of the N best places, of SOURCE or inside --place.")
@click.option("--radius", default="100m", metavar="LENGTH", help="The radius of the places for --each [100m].")
@click.option("--top", type=int, default=5, metavar="N", help="Pick N photos [5].")
@click.option("--method", type=click.Choice(METHODS), default=METHODS[0], help=f"How to pick [{METHODS[0]}].")
@click.option("--all", "every", is_flag=True, help=f"Look at every photo [{MOST_PHOTOS}, spread over the voters].")
@click.option(
    "--bandwidth",
    type=float,
    default=BANDWIDTH,
    metavar="SHARE",
    help=f"The density kernel's width, as a share of the median distance [{BANDWIDTH}].",
)
@click.option("--published", is_flag=True, help="Order and pick as the papers do, with no discounts.")
@click.option("--embeddings", type=Path, metavar="FILE", help="Your own: .npy, a row a photo; or Parquet, by id.")
@click.option("--sheet", type=Path, metavar="FILE", help="Write the picks as a contact sheet (.jpg, .png or .pdf).")
@click.option(
    "--copy", type=Path, metavar="FOLDER", help="Copy the picks' files into this folder; with --each, a folder a place."
)
@click.option("--overwrite", is_flag=True, help="Replace the contact sheet if it exists.")
@output_format
def rank(
    atlas: "Atlas",
    place: str | None,
    each: int | None,
    radius: str,
    every: bool,
    sheet: Path | None,
    copy: Path | None,
    overwrite: bool,
    format: str,
    **options: Any,
) -> None:
    """Pick the photos that show a place best."""
    from mapmaker.atlas import pictures
    from mapmaker.ranking import keepsakes

    if sheet and each is not None:
        raise OptionError("A contact sheet shows one place, so --sheet does not go with --each.")
    if sheet:
        keepsakes.check_sheet(sheet, overwrite=overwrite)
    options["most"] = None if every else MOST_PHOTOS
    brief = ["rank", "id", "group_size", "photos", "quality", "guess", "repeat"]
    if each is None:
        show(picks := pictures.rank(atlas, place, **options), format, brief=[*brief, "image"])
    else:
        picks = pictures.rank_each(atlas, each, radius, inside=place, **options)
        show(picks, format, brief=["place_name", *brief])
    if sheet:
        title = atlas.place(place).name if place else atlas.summary.title
        keepsakes.write_sheet(picks, sheet, title + " (simulated)" * atlas.summary.simulated, overwrite=overwrite)
        progress.notice(f"Wrote {sheet}.")
    if copy:
        progress.notice(f"Copied {len(keepsakes.copy_picks(picks, copy))} of {len(picks)} picks to {copy}.")
