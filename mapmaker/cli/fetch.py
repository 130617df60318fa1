"""`mapmaker fetch`."""

import sys
from pathlib import Path
from typing import Any

import click

from mapmaker import progress, settings
from mapmaker.cli.app import app
from mapmaker.cli.options import common, show_reports

QUESTION = (
    "Wikimedia answers 20 times faster when it can reach whoever is asking.\n"
    "Your email or web address, sent with each request and remembered (Enter for none)"
)


# A box in the western hemisphere starts with a minus, and is not an option.
@app.command(context_settings={"ignore_unknown_options": True})
@click.argument("service", type=click.Choice(["commons", "flickr"], case_sensitive=False))
@click.argument("area")
@click.option("-o", "--output", type=Path, metavar="ATLAS", help="A new folder, or an atlas to replace [automatic].")
@click.option("--budget", type=int, metavar="N", help="Sample if N requests cannot read all [600; 300 for Flickr].")
@click.option("--complete", is_flag=True, help="Read every photo, however long it takes.")
@click.option("--contact", metavar="EMAIL|URL", help="How the service can reach you; remembered.")
@common
def fetch(service: str, area: str, contact: str | None, **options: Any) -> None:
    """Fetch an area's photos from Wikimedia Commons or Flickr.

    AREA is a town ("Paris", "Portland, Oregon"), LAT,LON,RADIUS or WEST,SOUTH,EAST,NORTH.
    Flickr needs your key in FLICKR_API_KEY. Run an interrupted fetch again to resume it.
    """
    from mapmaker.atlas import fetching
    from mapmaker.store.contact import known_contact

    can_ask = sys.stdin.isatty() and not settings.offline()
    if can_ask and service == "commons" and contact is None and known_contact() is None:
        contact = click.prompt(QUESTION, default="", show_default=False, err=True)
    atlas = fetching.fetch(service, area, contact=contact, **options)
    show_reports(atlas)
    progress.notice(f'Stored {atlas.summary.photos:,} photos. See the map with: mapmaker open "{atlas.folder}"')
