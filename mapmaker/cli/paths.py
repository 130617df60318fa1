"""`mapmaker paths`."""

from typing import TYPE_CHECKING, Any

import click

from mapmaker import progress
from mapmaker.cli.app import app
from mapmaker.cli.options import atlas_source, output_format
from mapmaker.cli.output import show
from mapmaker.cli.places import SCREENFUL, top_option

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

_BRIEF = {
    "flows": ["rank", "origin", "destination", "photographers", "trips", "minutes", "metres"],
    "sequences": ["rank", "places", "photographers", "trips", "minutes"],
    "segments": None,
}


@app.command()
@atlas_source
@click.option(
    "--show",
    "kind",
    type=click.Choice(list(_BRIEF)),
    default="flows",
    help="Flows between two places, sequences of several, or each step from photo to photo [flows].",
)
@click.option("--radius", default="100m", metavar="LENGTH", help="The size of a place [100m].")
@click.option("--inside", metavar="PLACE", help="Only inside this place, given by name or id.")
@click.option("--length", type=int, default=3, metavar="N", help="The number of places in a sequence [3].")
@click.option("--least", type=int, metavar="N", help="Only what N photographers did [2; 1 in a personal library].")
@click.option("--landmarks", default=25, metavar="N", help="Stop at each city's top N places; 0 for all of them [25].")
@top_option
@output_format
def paths(atlas: "Atlas", kind: str, length: int, top: int | None, format: str, **options: Any) -> None:
    """List how people move, from the photos that they took within 30 minutes of each other."""
    from mapmaker.atlas import routes

    atlas, (places, photos) = atlas.shareable()
    if photos:
        progress.notice(f"Left out: {photos:,} photos at private or hidden places ({places:,}).")
    cut = top is None and format == "table"
    top = SCREENFUL if cut else top
    if kind == "segments":
        table = routes.paths(atlas, inside=options["inside"], top=top)
    elif kind == "sequences":
        table = routes.sequences(atlas, length=length, top=top, **options)
    else:
        table = routes.flows(atlas, top=top, **options)
    if kind == "sequences" and format == "table":
        table["places"] = table["places"].map(" → ".join)
    show(table, format, brief=_BRIEF[kind])
    if not len(table):
        hint = "" if kind == "segments" else " Try --least 1, or a larger --radius."
        progress.notice(f"These photos make no {kind}.{hint}")
    elif cut and len(table) == top:
        progress.notice(f"These are the first {SCREENFUL}; --top shows more.")
