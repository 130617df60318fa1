"""The content of each kind of export."""

import math
import re
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mapmaker import __version__, geo, tabular
from mapmaker.atlas import routes
from mapmaker.atlas.mapping.scene import Rosters, Scene, rosters_of
from mapmaker.errors import DataError, OptionError
from mapmaker.geo import Box
from mapmaker.maps import marks, text
from mapmaker.maps.layout import Spot, lay_out
from mapmaker.maps.regions import REGIONS
from mapmaker.maps.sheet import Points, Sheet
from mapmaker.maps.theme import DARK, LIGHT
from mapmaker.maps.view import MAX_ZOOM, View
from mapmaker.places.place import Place

if TYPE_CHECKING:
    import folium
    import numpy as np
    import pandas as pd

    from mapmaker.atlas import Atlas

HTML_WINDOW, PHONE_WINDOW = (1100, 600), (360, 460)  # most are larger, and so open on every label of the home view
MAPPED_PLACES, MAX_MAPPED_PLACES = 1000, 20_000
OPENED_PLACES, LANDMARKS_A_PLACE, PICTURED_PLACES = 40, 40, 6
MIN_DPI, MAX_DPI = 50, 600
_PLACE_COLUMNS = "id rank name lat lon radius_m votes photographers photos tags parent share city city_share"


@dataclass
class Export:
    source: "Atlas"
    radius: str | float | None = None
    _: KW_ONLY
    inside: Place | str | None = None
    region: Box | str | None = None
    top: int | None = None
    labels: str = "names"
    title: str | None = None
    dark: bool = False
    pictures: bool = True
    ranked_on: int = 40
    flows: bool = False
    dpi: float = 300

    def __post_init__(self) -> None:
        if not MIN_DPI <= self.dpi <= MAX_DPI:
            raise OptionError(f"The resolution must be between {MIN_DPI} and {MAX_DPI} dpi, not {self.dpi:g}.")
        if self.top is not None and self.top < 1:
            raise OptionError(f"The number of places must be at least 1, not {self.top}.")
        if self.ranked_on < 1:
            raise OptionError(f"A picture must be chosen among at least 1 photo, not {self.ranked_on}.")
        self.shared, self.left_out = self.source.shareable()
        # Found again among the photos that are shared: the private ones may have decided where it lay.
        which = self.inside.id if isinstance(self.inside, Place) else self.inside
        self.place = self.shared.place(which) if which else None
        self.region_name, self.box = _region(self.region)
        self.atlas = self.shared.around(self.box) if self.box and not self.place else self.shared
        if not self.atlas.summary.located:
            why = "lies in this region" if self.box else "that may be shared has a position"
            raise DataError(f"No photo {why}, so there is nothing to export.")

    def content(self, kind: str) -> bytes:
        if kind == "geojson":
            return tabular.to_geojson(self._table(), self._parameters()).encode()
        if kind == "csv":  # the parameters are columns, since a comment line would stop a GIS; the mark is for Excel
            table = self._table()
            return tabular.to_csv(table.assign(**self._parameters())).encode("utf-8-sig")
        return self.interactive().get_root().render().encode() if kind == "html" else self._poster(kind)

    def interactive(self) -> "folium.Map":
        from mapmaker.maps.html import folium_map

        scene = self._scene(*HTML_WINDOW)
        places = self._places(scene)
        opened = [place for place in scene.at_home(places) if math.isfinite(scene.landmark_zoom(place))]
        landmarks = {place: scene.landmarks(place, LANDMARKS_A_PLACE) for place in opened[:OPENED_PLACES]}
        pictured = scene.to_picture(places, dict(list(landmarks.items())[:PICTURED_PLACES]))
        points = self.shared.density_points(geo.WORLD if not self.place else self._surroundings(self.place))
        rosters = self._rosters(pictured)
        wide, narrow = (
            self._sheet(each, each.spots(places, landmarks, rosters), points, last_zoom=MAX_ZOOM)
            for each in (scene, self._scene(*PHONE_WINDOW))
        )
        return folium_map(wide, narrow)

    def _places(self, scene: Scene) -> list[Place]:
        return scene.places(MAPPED_PLACES if self.flows else min(self.top or MAPPED_PLACES, MAX_MAPPED_PLACES))

    def _rosters(self, places: list[Place]) -> Rosters:
        wanted = self.pictures and not self.flows  # pictures would cover the arrows
        return rosters_of(self.atlas, places if wanted else [], wait=True, most=self.ranked_on)

    @property
    def left_out_sentence(self) -> str:
        places, photos = self.left_out
        what = f"{photos:,} photo{'s' * (photos != 1)} of {places:,} private or hidden place{'s' * (places != 1)}"
        return f"Left out: {what}." if photos else ""

    def _poster(self, kind: str) -> bytes:
        from mapmaker.maps.poster import LANDSCAPE, PORTRAIT, poster

        wide, tall = (self._scene(*page.map_size) for page in (LANDSCAPE, PORTRAIT))
        scene = tall if tall.home.zoom > wide.home.zoom + 0.2 else wide
        places = scene.at_home(self._places(scene))
        spots = scene.spots(places, {}, self._rosters(scene.to_picture(places, {})))
        sheet = self._sheet(scene, spots, self.shared.density_points(scene.home.box), last_zoom=scene.home.zoom)
        return poster(sheet, kind, self.dpi)

    def _scene(self, width: int, height: int) -> Scene:
        subject = Box.of_points(*self._flow_rows[:, :4].reshape(-1, 2).T) if self.flows else None
        return Scene(self.atlas, width, height, self._radius_m, self.place, self.box, self.labels, subject)

    @cached_property
    def _radius_m(self) -> float:
        """Unless given: landmarks for a city, else the largest scale that is small against the frame."""
        if self.radius is not None:
            return geo.parse_radius(self.radius)
        if self.flows or self.place or (not self.box and self.atlas.only_city()):
            return geo.LANDMARK_M
        home = Scene(self.atlas, *HTML_WINDOW, box=self.box).home
        across_m = home.box.width * geo.METRES_PER_DEGREE * math.cos(math.radians(home.lat))
        return next((scale for scale in geo.SCALES_M[:2] if across_m > 12 * scale), geo.LANDMARK_M)

    def _surroundings(self, place: Place) -> Box:
        return Box.around(place.lat, place.lon, max(1.5 * place.radius_m, 5000))

    def _sheet(self, scene: Scene, spots: list[Spot], points: tuple, *, last_zoom: float) -> Sheet:
        summary = self.atlas.summary
        local = self.place or (None if self.box else self.atlas.only_city())
        title = self.title or (local.name if local else self.region_name) or _title_of(scene)
        shown = self.place or summary
        by = f" by {shown.photographers:,} photographers" if shown.photographers > 1 else ""
        what = "The main flows between places" if self.flows else "The most photographed places"
        subtitle = f"{what} at a radius of {geo.format_length(scene.radius_m)}"
        subtitle += f", found in {shown.photos if self.place else summary.located:,} photos{by}"
        notes = ["Simulated photos, not a real collection."] * summary.simulated
        notes += [f"Only {summary.selection}."] * bool(summary.selection) + [self.left_out_sentence]
        notes += ["The wider an arrow, the more photographers went that way."] * self.flows
        return Sheet(
            title=text.printable(title),
            subtitle=subtitle,
            notes=[text.printable(note) for note in notes if note],
            credits=scene.credits,
            unit="photographers" if self.flows else f"{summary.voter}s",
            theme=DARK if self.dark else LIGHT,
            home=scene.home,
            ranked=spots,
            labels=lay_out(spots, scene.home, last_zoom=last_zoom, flows=self._flow_rows if self.flows else None),
            points=Points(*points),
            flows=self._arrows(scene.home) if self.flows else (),
        )

    @cached_property
    def _flow_rows(self) -> "np.ndarray":
        return routes.flow_rows(self._drawn_flows)

    def _arrows(self, home: View) -> list[marks.Flow]:
        flows = self._drawn_flows
        names, counts = flows["origin"] + " → " + flows["destination"], flows["photographers"]
        arrows = marks.arrows(self._flow_rows, home)[::-1]
        return [marks.Flow(name, count, *arrow) for name, count, arrow in zip(names, counts, arrows, strict=True)]

    @cached_property
    def _drawn_flows(self) -> "pd.DataFrame":
        if not (self.place or self.box or self.atlas.only_city()):
            raise OptionError("A map of flows shows one city; choose it with --inside (inside=).")
        flows = self._table().head(min(self.top or marks.MAIN_FLOWS, marks.MAX_FLOWS))
        if flows.empty:
            raise DataError(
                "No two photographers went from one place to the same next one, so there is no flow to draw."
            )
        return flows

    def _table(self) -> "pd.DataFrame":
        if self.flows:
            if self.atlas.summary.photographers < 2:
                raise DataError("These flows would be one person's track, which no export holds.")
            return routes.flows(self.atlas, self._radius_m, inside=self.place, top=self.top, least=2)
        table = self.atlas.places(self._radius_m, top=self.top, inside=self.place, labels=self.labels)
        return table[_PLACE_COLUMNS.split()]

    def _parameters(self) -> dict[str, Any]:
        summary = self.atlas.summary
        return {
            "collection": summary.title,
            "collection_photos": summary.located,
            "simulated": summary.simulated,
            "selection": summary.selection,
            "inside": self.place.name if self.place else "",
            "region": " ".join(f"{side}={edge:g}" for side, edge in self.box._asdict().items()) if self.box else "",
            "radius_m": self._radius_m,
            "voter": summary.voter,
            "labels": self.labels,
            "left_out_places": self.left_out.places,
            "left_out_photos": self.left_out.photos,
            "made_with": f"Mapmaker {__version__}",
        }


def _region(region: Box | str | None) -> tuple[str, Box | None]:
    for name, box in REGIONS.items():
        if region == box or str(region).strip().casefold() == name.casefold():
            return name, box
    if region is None or isinstance(region, Box):
        return "", region
    from mapmaker.sources.areas import parse_area

    area = parse_area(region)
    return area.name if any(map(str.isalpha, region[:2])) else "", area.box


def _title_of(scene: Scene) -> str:
    name = re.sub(r"(\.[a-z]{2,7}){1,2}$", "", scene.atlas.summary.title)
    return "The photographed world" if scene.home.box.width > 300 else name[:1].upper() + name[1:]
