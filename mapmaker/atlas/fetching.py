"""From the name of a place to a stored atlas of its photos on Wikimedia Commons or Flickr."""

import hashlib
import math
import re
from importlib import import_module
from pathlib import Path

from mapmaker import progress, settings
from mapmaker.atlas.building import build
from mapmaker.atlas.core import Atlas
from mapmaker.errors import OptionError
from mapmaker.sources.areas import Area, parse_area
from mapmaker.sources.services import LEAST_BUDGET, SERVICES, famous
from mapmaker.sources.services.client import requests_per_minute
from mapmaker.store.contact import known_contact, remember_contact
from mapmaker.store.folder import check_writable


def fetch(
    service: str,
    area: str | Area,
    output: str | Path | None = None,
    *,
    budget: int | None = None,
    complete: bool = False,
    contact: str | None = None,
) -> Atlas:
    """Fetch the metadata of an area's photos from "commons" or "flickr", and store it as an atlas.

    `area` is a town's name, "west,south,east,north" or "lat,lon,radius". If its photos need more than `budget`
    requests, a weighted random sample is taken; `complete` reads them all. `contact` is an email or web address
    for the User-Agent, and is remembered. A fetch that was interrupted resumes when it is run again.
    """
    if service not in SERVICES:
        raise OptionError(f"Photos can be fetched from {' or '.join(SERVICES)}, not from {service!r}.")
    if budget is not None and (complete or budget < LEAST_BUDGET):
        raise OptionError(f"Give a budget of at least {LEAST_BUDGET} requests, or ask for a complete fetch.")
    area, requests = parse_area(area), None if complete else budget or SERVICES[service].budget
    folder = _prepare(service, output or _folder(service, area.name, area.box), requests, contact)
    photos = import_module(f"mapmaker.sources.services.{service}").fetch_photos(area, requests)
    if photos.has("weight"):
        progress.notice("The budget allowed only a random sample, so votes are estimates; a larger one reads more.")
    return build(photos, output=folder, title=f"{area.name} on {SERVICES[service].title}")


def fetch_famous(output: str | Path | None = None, *, photos_each: int = 60, contact: str | None = None) -> Atlas:
    """Photos from Wikimedia Commons of ten famous landmarks, with a `landmark` column to train a classifier on."""
    landmarks = famous.famous_landmarks()
    folder = _prepare("commons", output or _folder("commons", "famous"), famous.REQUESTS_EACH * len(landmarks), contact)
    photos = famous.fetch_landmarks(landmarks, photos_each)
    return build(photos, output=folder, title="Famous landmarks on Wikimedia Commons")


def delay_without_contact(service: str, requests: int | None) -> str | None:
    """How much longer a fetch takes for want of a contact, if it does."""
    slow, fast = requests_per_minute(service), SERVICES[service].requests_per_minute
    if known_contact() or slow >= fast:
        return None
    longer = f"{fast / slow:.0f} times as long"
    if requests:
        longer += f": up to {math.ceil(requests / slow)} minutes instead of {math.ceil(requests / fast)}"
    return f"Without a contact, {SERVICES[service].title} allows {slow} requests a minute, so this takes {longer}."


def _prepare(service: str, output: str | Path, requests: int | None, contact: str | None) -> Path:
    """Whatever can be refused is refused before the first request."""
    folder = Path(output).expanduser()
    check_writable(folder)
    if contact is not None:
        remember_contact(contact)
    if not settings.offline() and (delay := delay_without_contact(service, requests)):
        progress.notice(delay)
    return folder


def _folder(service: str, name: str, *identity: object) -> Path:
    """Among the automatic atlases, so that the app lists it."""
    digest = hashlib.sha256(repr((name, identity)).encode()).hexdigest()[:12]
    return settings.home() / "atlases" / "-".join([service, *re.findall(r"\w+", name[:40]), digest])
