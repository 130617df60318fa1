"""What people and programs call each column, best name first."""

import re
import unicodedata
from functools import lru_cache

_SPELLINGS = {
    "id": "photoid id imageid pictureid mediaid postguid guid uuid postid flickrid pageid",
    "lat": "lat latitude gpslatitude gpslat decimallatitude photolat photolatitude geolat latdd latitudee7 "
    "breitengrad breite latitud latitudine breedtegraad szerokosc широта 纬度 緯度 y ycoord pointy geometryy "
    "northing",
    "lon": "lon longitude lng long gpslongitude gpslon gpslng gpslong decimallongitude photolon photolng "
    "photolongitude geolon geolng londd longdd longitudee7 longtitude langengrad laengengrad lange longitud "
    "longitudine lengtegraad dlugosc долгота 经度 経度 x xcoord pointx geometryx easting",
    "position": "geometrycoordinates geometry geom thegeom wkt gpsposition gpscoordinates latlon latlng latlong "
    "latitudelongitude lonlat lnglat longlat coordinates coords position location geolocation geo gps point",
    "lat_ref": "gpslatituderef latituderef latref",
    "lon_ref": "gpslongituderef longituderef lonref",
    "photographer": "photographer photographerid owner ownerid ownernsid nsid usernsid userguid userid user uid "
    "authorid creatorid accountid observer recordedby username userlogin ownername screenname artist creator "
    "byline author fotograf photographe fotografo",
    "taken": "taken datetaken takenat takendate takenon timetaken datetimeoriginal phototakentimetimestamp "
    "datestaken capturedat capturetime capturedate datecaptured postcreatedate timeobservedat observedon "
    "eventdate datetime timestamp date createdate datecreated creationdate createdat created time unixtime "
    "gpsdatetime aufnahmedatum datum fecha",
    "clock": "timetaken takentime time timeofday uhrzeit zeit heure hora",
    "title": "title phototitle posttitle objectname headline caption name titel titre titulo titolo",
    "tags": "tags usertags tagstag hashtags keywords taglist phototags tag subject hierarchicalsubject xpkeywords "
    "labels categories schlagworter stichworter motscles etiquetas",
    "image": "image imageurl imagepath imagefile img imgurl imgpath sourcefile urlz urlc urlm urll urln urls urlo "
    "downloadurl photourl filepath path filename file photo picture thumbnailurl thumburl thumbnail "
    "thumb1024url thumb256url url imgid name",
    "landmark": "landmark landmarkname landmarkid",
    "accuracy": "accuracy geoaccuracy",
    "author": "author artist creator byline ownername ownerrealname ownerusername realname usernickname username",
    "licence": "licence license licencename licensename licenseshortname licenceurl licenseurl",
    "page": "page pageurl photopageurl photopage posturl permalink link url photourl",
    "views": "views viewcount viewscount postviewscount countviews numviews",
    "rating": "rating stars",
    "album": "album albumname",
    "media": "media mediatype mimetype",
}
NAMES = {role: spellings.split() for role, spellings in _SPELLINGS.items()}
_KNOWN = {name for names in NAMES.values() for name in names}
_UNITS = re.compile(r"(.{3,}?)(?:decimaldegrees|degrees|decimal|deg|wgs84|utc|gmt|local|ms|content)")
# A nested `id` or `name` belongs to whatever holds it, which is the photo only under these.
_WRAPPERS = {
    "properties",
    "attributes",
    "fields",
    "photo",
    "image",
    "data",
    "source",
    "metadata",
    "exif",
    "xmp",
    "iptc",
}
_VAGUE = {"id", "guid", "uuid", "name", "title", "url", "link", "path", "x", "y", "date", "time", "createdat", "image"}


def folded(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


@lru_cache(maxsize=4096)
def readings(name: str) -> tuple[str, ...]:
    """What a column's name may mean: "GPS Latitude (°)", "EXIF:GPSLatitude" and "geo.gps_latitude" share one."""
    steps = [folded(step) for step in re.split(r"[.:/]", re.sub(r"\(.*?\)|\[.*?\]", "", name[:200]))]
    steps = [step for step in steps if step not in ("", "content")] or [""]
    found = []
    for start in range(len(steps)):
        tail = "".join(steps[start:])
        if start == 0 or tail not in _VAGUE or steps[start - 1] in _WRAPPERS:
            found.append(tail)
    return (*found, *(match[1] for tail in found if (match := _UNITS.fullmatch(tail))))


def is_known(name: str) -> bool:
    return not _KNOWN.isdisjoint(readings(name))


def candidates(role: str, columns: list[str]) -> list[str]:
    """The columns whose names suit a role, best first."""
    ranked = [
        (NAMES[role].index(reading), depth, name != role, place, name)
        for place, name in enumerate(columns)
        for depth, reading in enumerate(readings(name))
        if reading in NAMES[role]
    ]
    return list(dict.fromkeys(entry[-1] for entry in sorted(ranked)))
