"""What the City page shows of the place that was entered."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import streamlit as st

from mapmaker.errors import DataError, MapmakerError
from mapmaker.geo import CITY_M, LANDMARK_M, Box, format_length, great_circle_m
from mapmaker.places.level import same_scale
from mapmaker.places.place import Place, parse_place_id, place_id, places_of
from mapmaker.ui import state
from mapmaker.ui.corrections import correction_form, correction_notes
from mapmaker.ui.filters import current_selection
from mapmaker.ui.frame import breadcrumb
from mapmaker.ui.shell import heading
from mapmaker.ui.text import counted
from mapmaker.ui.view import View, current_votes

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas


class Focus(NamedTuple):
    atlas: "Atlas"  # the photos that pass the filters, counted as the view asks
    place: Place
    inside: Place  # whose places are listed: `place`, or its city if the scale on show has nothing smaller
    ancestors: list[Place]

    @property
    def city(self) -> Place:
        return city_of(self.place, self.ancestors)


def city_of(place: Place, ancestors: list[Place]) -> Place:
    return ancestors[0] if ancestors else place


def entered_place(atlas: "Atlas") -> Place:
    """The place in the URL, or else the top city; if the filters leave that one no photo, their own top city."""
    if place := _linked_in_view(atlas) or state.current_place(atlas):
        return place
    if cities := places_of(atlas.places(CITY_M, top=1)):
        try:
            as_viewed(atlas, cities[0])
        except DataError:
            with suppress(MapmakerError):  # the page says why, beside the button that clears the filters
                cities = places_of(atlas.select(current_selection()).places(CITY_M, top=1)) or cities
        return cities[0]
    raise DataError("There is no city to show: every one is hidden, or has too few photos. See the World page.")


def as_viewed(atlas: "Atlas", area: Place | Box) -> "Atlas":
    """Filtered and counted as the URL asks: then of this area alone, which keeps a large atlas on disk."""
    if not _is_narrowed():
        return atlas
    try:
        return atlas.around(area).select(current_selection()).counting(current_votes())
    except DataError as error:
        where = area.name if isinstance(area, Place) else "this area"
        raise DataError(f"Nothing to show in {where}. {error}") from error


def focus_on(atlas: "Atlas", view: View) -> Focus:
    place = entered_place(atlas)
    ancestors = atlas.ancestors(place)
    city = city_of(place, ancestors)
    atlas = as_viewed(atlas, city)
    place = _found_again(atlas, place, view)
    holds_smaller = place.radius_m > view.scale_m and not same_scale(place.radius_m, view.scale_m)
    return Focus(atlas, place, place if holds_smaller else _found_again(atlas, city, view), ancestors)


def camera_box(focus: Focus, view: View, steps: np.ndarray | None) -> Box | None:
    """What the map should frame; None leaves that to the map, which frames the best landmarks."""
    place = focus.place
    if steps is not None:
        farthest_m = great_circle_m(steps[:, 0], steps[:, 1], place.lat, place.lon).max()
        return Box.around(place.lat, place.lon, max(farthest_m + 1.2 * place.radius_m, 2.5 * place.radius_m))
    if view.scale_m >= 10_000:
        return Box.around(place.lat, place.lon, 3 * view.scale_m)
    if place != focus.inside:
        return Box.around(place.lat, place.lon, 5 * view.scale_m)
    return None


def show_trail(atlas: "Atlas", place: Place, ancestors: list[Place]) -> None:
    """The way back, beside the form that corrects the place."""
    with st.container(key="trail", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        breadcrumb(ancestors, place.name)
        correction_form(atlas, place)


def show_title(atlas: "Atlas", focus: Focus, view: View, *, explaining: bool) -> None:
    """The way back, the place's name and figures, and what can be done with it."""
    place, summary = focus.place, focus.atlas.summary
    show_trail(atlas, place, focus.ancestors)
    by = {"photographer": f" by {counted(place.votes, 'photographer')}", "day": f" on {counted(place.votes, 'day')}"}
    which = "its places" if place == focus.inside else "the places around it"
    shows = f"The map shows {which} at a radius of {format_length(view.radius_m)}."
    if explaining:
        shows = "The map shows how it was found."
    heading(place.name, f"{counted(place.photos, 'photo')}{by.get(summary.voter, '')}. {shows}")
    has_roster = same_scale(place.radius_m, LANDMARK_M) and "image" in summary.columns
    if has_roster and st.button("See its best photos →", type="primary", width="stretch"):
        state.go_to("landmark", place, **state.carried())
    correction_notes(atlas, place)


def _is_narrowed() -> bool:
    return bool(current_selection()) or current_votes() != "auto"


def _linked_in_view(atlas: "Atlas") -> Place | None:
    """The place in the URL as the view finds it. A filter, or counting photos, makes places that the whole lacks."""
    wanted = st.query_params.get("place", "")
    if not _is_narrowed() or not (where := parse_place_id(wanted)) or abs(where[1]) > 90:
        return None
    _, lat, lon = where
    area: Place | Box = Box.around(lat, lon, CITY_M)
    with suppress(DataError):
        area = atlas.place(place_id(CITY_M, lat, lon))  # whose photos are probably cut out already
    with suppress(MapmakerError):
        return as_viewed(atlas, area).place(wanted)
    return None


def _found_again(atlas: "Atlas", place: Place, view: View) -> Place:
    try:
        return atlas.place(place.id, labels=view.labels)
    except DataError:  # the filters left it too few votes to be a place
        return replace(place, votes=0, photographers=0, photos=0)
