"""XMP, inside a file or beside it."""

import re
from contextlib import suppress
from xml.etree import ElementTree

from mapmaker.sources.folders import fields
from mapmaker.sources.folders.exif import unless_filler
from mapmaker.sources.folders.fields import Fields

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
DC = "{http://purl.org/dc/elements/1.1/}"
EXIF = "{http://ns.adobe.com/exif/1.0/}"
XMP = "{http://ns.adobe.com/xap/1.0/}"
PHOTOSHOP = "{http://ns.adobe.com/photoshop/1.0/}"
LIGHTROOM = "{http://ns.adobe.com/lightroom/1.0/}"
DIGIKAM = "{http://www.digikam.org/ns/1.0/}"
CREATIVE_COMMONS = "{http://creativecommons.org/ns#}"
DJI = "{http://www.dji.com/drone-dji/1.0/}"
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"

# Phones and cameras write a packet into every photo, and most hold nothing that is read here.
_WORTH_PARSING = re.compile(
    rb"GPSLat|GpsLat|Date|Rating|ubject|TagsList|title|description|creator|Headline|license|\0.\0"
)


def read_xmp(packet: bytes) -> Fields:
    properties = _properties(packet.strip(b"\0") if packet[:1] == b"<" and packet[1:2] != b"\0" else packet)

    def first(*names: str) -> str:
        for name in names:
            if name in properties:
                return fields.tidy(properties[name][0])
        return ""

    hierarchies = [path.replace("/", "|") for path in properties.get(f"{DIGIKAM}TagsList", ())]
    hierarchies += properties.get(f"{LIGHTROOM}hierarchicalSubject", ())
    found = fields.known(
        title=unless_filler(first(f"{DC}title", f"{PHOTOSHOP}Headline")),
        caption=unless_filler(first(f"{DC}description")),
        author=unless_filler(first(f"{DC}creator")),
        licence=first(f"{CREATIVE_COMMONS}license"),
        tags=fields.keywords(properties.get(f"{DC}subject", ()), hierarchies),
        rating=fields.stars(fields.number(first(f"{XMP}Rating"))),
    )
    found |= fields.clock(first(f"{XMP}CreateDate", f"{EXIF}DateTimeDigitized"), "created")
    found |= fields.clock(first(f"{EXIF}DateTimeOriginal", f"{PHOTOSHOP}DateCreated"))
    lat = first(f"{EXIF}GPSLatitude", f"{DJI}GpsLatitude")
    lon = first(f"{EXIF}GPSLongitude", f"{DJI}GpsLongitude", f"{DJI}GpsLongtitude")  # as DJI spells it
    if lat or lon:
        references = first(f"{EXIF}GPSLatitudeRef"), first(f"{EXIF}GPSLongitudeRef")
        found |= fields.position(*map(fields.degrees, (lat, lon), references))
    return found


def _properties(packet: bytes) -> dict[str, list[str]]:
    """The photo's own properties. Those nested in a structure, such as a place shown or a face, are not."""
    properties: dict[str, list[str]] = {}
    if not _WORTH_PARSING.search(packet) or b"<!ENTITY" in packet:
        return properties
    builder = ElementTree.TreeBuilder()
    holder = builder.start("holder", {})
    with suppress(ElementTree.ParseError, LookupError, ValueError):  # keep what came before a fault
        ElementTree.XMLParser(target=builder).feed(packet.lstrip())
    for description in next(holder.iter(f"{RDF}RDF"), holder).iterfind(f"{RDF}Description"):
        properties |= {name: [value] for name, value in description.attrib.items() if value}
        for element in description:
            items = sorted(element.iter(f"{RDF}li"), key=lambda item: item.get(LANGUAGE) != "x-default")
            texts = [item.text or item.get(f"{RDF}resource", "") for item in items or [element]]
            if values := [text for text in texts if text.strip()]:
                properties[element.tag] = values
    return properties
