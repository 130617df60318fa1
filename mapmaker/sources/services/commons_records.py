"""What a Commons file page says: its author, its date, its categories, and whose vote it is."""

import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from html.parser import HTMLParser
from typing import Any
from urllib.parse import unquote

from mapmaker.sources.folders import fields

METADATA = "Artist|Credit|DateTimeOriginal|Categories|Assessments|LicenseShortName"
BULK_FILES = 10
RATINGS = {"featured": 5.0, "poty": 5.0, "potd": 5.0, "quality": 4.0, "valued": 4.0}

# Most housekeeping categories are marked hidden, and are not asked for. These are the kinds that are not always.
_HOUSEKEEPING = re.compile(
    r"""^(cc[- ]|pd[- ]|gfdl|fal$|self-published|licen[sc]e|public\ domain|attribution$|creative\ commons|user:
        |(all\ )?(media|files?|images?|pages?|photos?|photographs?|pictures?|uploads?|works?|artworks?)
         \ (by|from|with|without|needing|missing|lacking|using|taken|uploaded|contributed|reviewed|requiring
           |supported|containing|not|which|that|to|in\ need)\b
        |(taken|uploaded|created|scanned|supported)\ (with|by|via|from)\b|(quality|valued)\ images|featured\ pictures
        |uncategori[sz]ed|unidentified|retouched|personality\ rights|items\ with|flickr|panoramio|fop-|nofop
        |f-number|exposure\ time|iso\ speed|lens\ focal)
      |\bphotographs\ taken\ on\b|\bwiki\ loves\b|\bwikidata\b|\breviewed\ by\b|\b(vrts|otrs)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_INSTITUTION = re.compile(r"(Media contributed by|(Images|Files|Media|Photographs) from the) ")
_SHARING_SITE = re.compile(
    r"flickr|panoramio|geograph|500px|unsplash|pixabay|mapillary|inaturalist|wik[it]|archive\.org"
)
_NOBODY = re.compile(r"(unknown|anonym|unbekannt|inconnu|not (stated|provided)|n/?a\b|own work|self\b).*|\W*", re.I)


class _Markup(HTMLParser):
    """The visible text of a fragment, and its links."""

    def __init__(self, html: object) -> None:
        super().__init__()
        self.links: list[str] = []
        self._pieces: list[str] = []
        self._hidden_in: str | None = None
        self.feed(str(html or "")[:20_000])
        self.close()
        self.text = fields.tidy("".join(self._pieces).strip())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        if tag in ("style", "script") or re.search(r"display:\s*none", values.get("style") or ""):
            self._hidden_in = self._hidden_in or tag
        elif tag in ("br", "p", "div", "li", "td", "dd"):
            self._pieces.append(" ")
        elif link := values.get("href"):
            self.links.append(link)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_in:
            self._hidden_in = None

    def handle_data(self, data: str) -> None:
        if not self._hidden_in:
            self._pieces.append(data)


def read_page(page: dict[str, Any]) -> dict[str, Any]:
    """Columns by name, and under "institution" what `merge_bulk_uploads` needs."""
    info = page["imageinfo"][0]
    said = {name: str(item.get("value", "")) for name, item in (info.get("extmetadata") or {}).items()}
    artist, uploader = _Markup(said.get("Artist")), fields.tidy(info.get("user"))
    author = "" if _NOBODY.fullmatch(artist.text) else artist.text
    accounts = [match[1] for link in artist.links if (match := re.search(r"[/=]User:([^/&?#]+)", link))]
    everything = said.get("Categories", "").split("|")
    visible = [category["title"].partition(":")[2] for category in page.get("categories", ())]
    return fields.known(
        title=fields.tidy(page["title"].partition(":")[2].rpartition(".")[0]),
        photographer=unquote(accounts[0]).replace("_", " ") if accounts else author or uploader,
        institution=None if accounts else _institution(said.get("Credit", ""), everything, uploader),
        author=author or uploader,
        licence=_Markup(said.get("LicenseShortName")).text,
        page=fields.link(info.get("descriptionurl")),
        image=fields.link(info.get("thumburl")),
        taken=_taken(said.get("DateTimeOriginal", "")),
        rating=max(filter(None, map(RATINGS.get, said.get("Assessments", "").split("|"))), default=None),
    ) | {"tags": fields.keywords(name for name in visible or everything if not _HOUSEKEEPING.search(name))}


def merge_bulk_uploads(records: list[dict[str, Any]]) -> None:
    """An archive's thousand photographers did not each choose to show this place: the archive is one voter."""
    sizes = Counter(record.get("institution") for record in records)
    for record in records:
        if (institution := record.get("institution")) and sizes[institution] >= BULK_FILES:
            record["photographer"] = institution


def _institution(credit_html: str, categories: list[str], uploader: str) -> str | None:
    """The collection that a file was taken from. People's own work, also by way of a sharing site, is from none."""
    if "int-own-work" in credit_html:
        return None
    if collection := next(filter(_INSTITUTION.match, categories), None):
        return _INSTITUTION.sub("", collection).partition(",")[0]
    credit = _Markup(credit_html)
    hosts = [match[1] for link in credit.links if (match := re.match(r"(?:https?:)?//(?:www\.)?([^/]+)", link))]
    if own_site := next((host for host in hosts if not _SHARING_SITE.search(host)), None):
        return None if any("flickr" in host for host in hosts) else own_site
    is_shared = hosts or _SHARING_SITE.search(credit.text.lower()) or _NOBODY.fullmatch(credit.text)
    return None if is_shared else uploader


def _taken(html: str) -> str | None:
    """Free text such as "circa 1900" or "May 2010" names no day, and stays unknown."""
    if "upload" in html.lower():  # "(original upload date)"
        return None
    marked = re.search(r'datetime="([^"]+)"', html)
    text = marked[1] if marked else _Markup(html).text.removeprefix("Taken on").strip()
    if written := re.match(r"(\d\d? [A-Z][a-z]+ \d{4})(?:, (\d\d:\d\d(?::\d\d)?))?", text):
        with suppress(ValueError):
            text = f"{datetime.strptime(written[1], '%d %B %Y').date()} {written[2] or ''}"
    return fields.clock(text).get("taken")
