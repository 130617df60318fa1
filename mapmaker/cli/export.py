"""`mapmaker export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mapmaker import progress
from mapmaker.cli.app import app
from mapmaker.cli.options import atlas_source, explain_privacy
from mapmaker.cli.places import labels_option

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas


def _checked_early(context: click.Context, _option: click.Parameter, path: Path) -> Path:
    """A wrong name is refused before the sources are read, which can take minutes."""
    from mapmaker.atlas.mapping import check_target

    return check_target(path, overwrite=context.params["overwrite"])


@app.command()
@click.option(
    "-o",
    "--output",
    required=True,
    type=Path,
    metavar="FILE",
    callback=_checked_early,
    help="A map (.html), a poster (.png, .svg, .pdf) or a table (.geojson, .csv).",
)
@click.option("--overwrite", is_flag=True, is_eager=True, help="Replace FILE if it exists.")
@click.option("--inside", metavar="PLACE", help="Map one city or other place, given by name or id.")
@click.option("--region", metavar="NAME|BOX", help="Frame a region such as Europe, a town, or west,south,east,north.")
@click.option("--radius", metavar="LENGTH", help="The places' radius, such as 100m [the scale that suits the frame].")
@click.option("--top", type=int, metavar="N", help="Only the first N places or flows [1000 on a map, all in a table].")
@labels_option
@click.option("--flows", is_flag=True, help="Write the flows between places: arrows on a map, rows in a table.")
@click.option("--title", metavar="TEXT", help="The map's title [the name of the place or collection].")
@click.option("--dark", is_flag=True, help="Use the dark theme.")
@click.option("--pictures/--no-pictures", default=True, help="Show the places' best photos [yes].")
@click.option("--ranked-on", default=40, metavar="N", help="Choose among N photos of a place not yet ranked [40].")
@click.option("--dpi", type=float, default=300, metavar="N", help="The resolution of the A3 poster [300].")
@atlas_source
def export(atlas: "Atlas", output: Path, **options: Any) -> None:
    """Write a map, a poster or a table, as the file's suffix says."""
    from mapmaker.atlas import mapping

    explain_privacy(atlas)
    progress.notice(f"Wrote {mapping.export(atlas, output, **options)}.")
