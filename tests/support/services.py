"""Stand-ins for Wikimedia Commons and Flickr on loopback, with the caps and errors that their documentation gives.

    with StandIn(table) as server:
        server.use(monkeypatch)      # or pass `server.environment` to a child process

The table needs `lat` and `lon`, and may have `photographer`, `taken`, `title`, `tags`, `uploaded` (Unix time),
`uploader`, `file`, `extmetadata` and `image`. `picture(image)` gives the bytes of a thumbnail.
"""

import json
import threading
from contextlib import contextmanager, suppress
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd

from mapmaker.geo import great_circle_m

KEY = "5ec2e7a91c0ffee5ec2e7a91c0ffee00"
HOUSEKEEPING = ["CC-BY-SA-4.0", "Self-published work", "Taken with Nikon D70"]


@contextmanager
def serving(respond):
    """Yields the address of a server that answers `respond(path, parameters, headers) -> (status, headers, body)`."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            url = urlsplit(self.path)
            form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            status, headers, body = respond(url.path, dict(parse_qsl(form or url.query)), self.headers)
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    if value is not None:
                        self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.handle_error = lambda *_: None  # clients are killed on purpose
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


class StandIn:
    """`requests` lists the API calls. `interfere(number, parameters)` may return a response to send instead."""

    def __init__(self, table, picture=None, *, searchable=True, details_at_once=50, seed=0):
        self.table = pd.DataFrame(table).reset_index(drop=True)
        self.rows = self.table.to_dict("records")
        self.lat, self.lon = self.table.lat.to_numpy(float), self.table.lon.to_numpy(float)
        spread = np.linspace(1.2e9, 1.6e9, len(self.table)).astype(int)
        self.uploaded = self.table.uploaded.to_numpy() if "uploaded" in self.table else spread
        self.picture, self.searchable, self.details_at_once, self.seed = picture, searchable, details_at_once, seed
        self.requests, self.agents, self.thumbnails = [], [], []
        self.interfere = lambda number, parameters: None
        self.draws = 0

    def __enter__(self):
        self._serving = serving(self._respond)
        self.url = self._serving.__enter__()
        self.environment = {
            "MAPMAKER_COMMONS_URL": f"{self.url}/w/api.php",
            "MAPMAKER_FLICKR_URL": f"{self.url}/services/rest/",
            "MAPMAKER_REQUESTS_PER_MINUTE": "6000000",
            "MAPMAKER_ALLOW_PRIVATE": "1",
            "MAPMAKER_OFFLINE": "0",
            "FLICKR_API_KEY": KEY,
        }
        return self

    def __exit__(self, *error):
        self._serving.__exit__(*error)

    def use(self, monkeypatch):
        for name, value in self.environment.items():
            monkeypatch.setenv(name, value)
        return self

    def _respond(self, path, parameters, headers):
        if path.startswith("/thumb/"):
            self.thumbnails.append(row := int(path.split("/")[2]))
            image = self.rows[row].get("image")
            return (200, {}, self.picture(image)) if isinstance(image, str) else (404, {}, b"")
        self.requests.append(parameters)
        self.agents.append(headers["User-Agent"])
        service = self._commons if path == "/w/api.php" else self._flickr
        return self.interfere(len(self.requests), parameters) or (200, {}, service(parameters))

    def _inside(self, west, south, east, north):
        return (self.lat >= south) & (self.lat <= north) & (self.lon >= west) & (self.lon <= east)

    def _field(self, row, name, default=""):
        value = self.rows[row].get(name)
        return default if value is None or value is pd.NaT or isinstance(value, float) else value

    def _page(self, row):
        name = self._field(row, "file", f"{self._field(row, 'title', 'Photo')} {row}.jpg")
        return {"pageid": int(row) + 1, "ns": 6, "title": f"File:{name}"}

    def _position(self, row):
        return {"lat": self.lat[row], "lon": self.lon[row], "primary": True}

    def _commons(self, asked):
        if asked.get("list") == "geosearch":
            return self._geosearch(asked)
        if "pageids" in asked:
            return self._details(asked)
        if not self.searchable:
            return {"error": {"code": "search-text-disabled"}}
        radius, lat, lon = (asked.get("srsearch") or asked["gsrsearch"]).removeprefix("nearcoord:").split(",")
        rows = np.flatnonzero(great_circle_m(self.lat, self.lon, float(lat), float(lon)) <= int(radius[:-1]))
        if "srsearch" in asked:
            return {"query": {"searchinfo": {"totalhits": len(rows)}, "search": [self._page(row) for row in rows[:1]]}}
        if asked.get("gsrsort") == "random":
            rows = np.random.default_rng([self.seed, self.draws]).permutation(rows)
            self.draws += 1
        pages = [self._page(row) for row in rows[: min(int(asked.get("gsrlimit", 10)), 500)]]
        for page in pages[: min(int(asked.get("colimit", 10)), 500)]:
            page["coordinates"] = [self._position(page["pageid"] - 1)]
        return {"query": {"pages": pages}} if pages else {"batchcomplete": True}

    def _geosearch(self, asked):
        north, west, south, east = map(float, asked["gsbbox"].split("|"))
        if north <= south or max(abs(west), abs(east)) > 180 or max(abs(north), abs(south)) > 90:
            return {"error": {"code": "invalid-bbox"}}
        middle = (north + south) / 2
        if not 100 <= great_circle_m(north, 0, south, 0) * great_circle_m(middle, west, middle, east) <= 4e8:
            return {"error": {"code": "toobig"}}
        rows = np.flatnonzero(self._inside(west, south, east, north))
        distances = great_circle_m(self.lat[rows], self.lon[rows], middle, (west + east) / 2)
        nearest = rows[np.argsort(distances, kind="stable")[: min(int(asked.get("gslimit", 10)), 500)]]
        # A file that was deleted since it was indexed takes a place in the answer, and is then left out.
        files = [self._page(row) | self._position(row) for row in nearest if not self.rows[row].get("deleted")]
        return {"query": {"geosearch": files}}

    def _details(self, asked):
        rows = [int(page) - 1 for page in asked["pageids"].split("|")]
        if len(rows) > 50:
            return {"error": {"code": "toomanyvalues"}}
        start = int(asked.get("iicontinue", 0))
        stop = start + self.details_at_once
        pages = [self._page(row) for row in rows]
        for row, page in list(zip(rows, pages, strict=True))[start:stop]:
            tags, artist = list(self._field(row, "tags", [])), self._field(row, "photographer", f"Person {row}")
            said = {
                "Artist": f"<bdi>{escape(artist)}</bdi>",
                "Categories": "|".join([*tags, *HOUSEKEEPING]),
                "DateTimeOriginal": str(self._field(row, "taken")),
                "LicenseShortName": "CC BY-SA 4.0",
            } | self._field(row, "extmetadata", {})
            info = {
                "user": self._field(row, "uploader", "Upload bot"),
                "mime": "image/jpeg",
                "thumburl": f"{self.url}/thumb/{row}/{asked['iiurlwidth']}px-photo.jpg",
                "descriptionurl": f"https://commons.wikimedia.org/wiki/File:Photo_{row}.jpg",
                "extmetadata": {name: {"value": value} for name, value in said.items()},
            }
            page["imageinfo"] = [info]
            page |= {"categories": [{"ns": 14, "title": f"Category:{tag}"} for tag in tags]} if tags else {}
        more = {"continue": {"iicontinue": str(stop), "continue": "||"}} if stop < len(rows) else {}
        return more | {"query": {"pages": pages}}

    def _flickr(self, asked):
        if asked.get("api_key") != KEY:
            return {"stat": "fail", "code": 100, "message": f"Invalid API Key ({asked.get('api_key')})"}
        west, south, east, north = map(float, asked["bbox"].split(","))
        first, last = int(asked.get("min_upload_date", 2**40)), int(asked.get("max_upload_date", 2**40))
        rows = np.flatnonzero(
            self._inside(west, south, east, north) & (self.uploaded >= first) & (self.uploaded <= last)
        )
        rows = rows[np.argsort(self.uploaded[rows], kind="stable")]
        size, page = min(int(asked.get("per_page", 100)), 250), int(asked.get("page", 1))
        start = (page - 1) * size if page * size <= 4000 else 0
        photos = [self._flickr_photo(row) for row in rows[start : start + size]]
        found = {"page": page, "pages": -(-len(rows) // size), "total": str(len(rows)), "photo": photos}
        return {"photos": found, "stat": "ok"}

    def _flickr_photo(self, row):
        number = str if row % 2 else float
        taken = str(self._field(row, "taken"))
        return {
            "id": str(row + 1),
            "owner": self._field(row, "photographer", f"{row}@N00"),
            "ownername": f"Name {row}",
            "title": self._field(row, "title"),
            "latitude": number(self.lat[row]),
            "longitude": number(self.lon[row]),
            "accuracy": "16",
            "datetaken": taken or "2020-01-01 00:00:00",
            "datetakenunknown": "0" if taken else "1",
            "datetakengranularity": 0,
            "tags": " ".join([*self._field(row, "tags", []), "geo:lat=1.5"]),
            "license": "4" if row % 2 else 12,
            "views": "7",
            "url_m": f"{self.url}/thumb/{row}/photo.jpg",
        }
