"""XMP, inside a file or beside it."""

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

# The properties that hold each field, best first.
_NAMES = {
    "title": (f"{DC}title", f"{PHOTOSHOP}Headline"),
    "caption": (f"{DC}description",),
    "author": (f"{DC}creator",),
    "licence": (f"{CREATIVE_COMMONS}license",),
    "rating": (f"{XMP}Rating",),
    "created": (f"{XMP}CreateDate", f"{EXIF}DateTimeDigitized"),
    "taken": (f"{EXIF}DateTimeOriginal", f"{PHOTOSHOP}DateCreated"),
    "lat": (f"{EXIF}GPSLatitude", f"{DJI}GpsLatitude"),
    "lon": (f"{EXIF}GPSLongitude", f"{DJI}GpsLongitude", f"{DJI}GpsLongtitude"),  # as DJI spells it
    "lat_ref": (f"{EXIF}GPSLatitudeRef",),
    "lon_ref": (f"{EXIF}GPSLongitudeRef",),
}
_KEYWORDS, _BAR_PATHS, _SLASH_PATHS = f"{DC}subject", f"{LIGHTROOM}hierarchicalSubject", f"{DIGIKAM}TagsList"
_WANTED = {_KEYWORDS, _BAR_PATHS, _SLASH_PATHS}.union(*_NAMES.values())


def read_xmp(packet: bytes) -> Fields:
    if not (properties := _properties(packet)):
        return {}
    said = {
        field: fields.tidy(properties[name][0])
        for field, names in _NAMES.items()
        for name in reversed(names)
        if name in properties
    }
    paths = [path.replace("/", "|") for path in properties.get(_SLASH_PATHS, ())] + properties.get(_BAR_PATHS, [])
    found = fields.known(
        **{field: unless_filler(said[field]) for field in ("title", "caption", "author", "licence") if field in said},
        tags=fields.keywords(properties.get(_KEYWORDS, ()), paths),
        rating=fields.stars(fields.number(said.get("rating", 0))),
    )
    for field in said.keys() & {"created", "taken"}:
        found |= fields.clock(said[field], field)
    if "lat" in said or "lon" in said:
        lat, lon = (fields.degrees(said.get(axis, ""), said.get(f"{axis}_ref", "")) for axis in ("lat", "lon"))
        found |= fields.position(lat, lon)
    return found


def _properties(packet: bytes) -> dict[str, list[str]]:
    """The photo's own properties. Those nested in a structure, such as a place shown or a face, are not."""
    properties: dict[str, list[str]] = {}
    if b"<!ENTITY" in packet:
        return properties
    builder = ElementTree.TreeBuilder()
    holder = builder.start("holder", {})
    with suppress(ElementTree.ParseError, LookupError, ValueError):  # keep what came before a fault
        ElementTree.XMLParser(target=builder).feed(packet.lstrip())
    for description in next(holder.iter(f"{RDF}RDF"), holder).iterfind(f"{RDF}Description"):
        properties |= {name: [value] for name, value in description.attrib.items() if name in _WANTED and value}
        for element in (element for element in description if element.tag in _WANTED):
            items = sorted(element.iter(f"{RDF}li"), key=lambda item: item.get(LANGUAGE) != "x-default")
            texts = [item.text or item.get(f"{RDF}resource", "") for item in items or [element]]
            if values := [text for text in texts if text.strip()]:
                properties[element.tag] = values
    return properties
