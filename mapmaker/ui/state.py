"""One visitor's state: their atlas, the place that the URL names, and what they may do."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NoReturn
from urllib.parse import urlsplit

import streamlit as st

from mapmaker import settings
from mapmaker.errors import MapmakerError
from mapmaker.ui import hosting
from mapmaker.ui.filters import filter_parameters
from mapmaker.ui.text import plain

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas
    from mapmaker.places.place import Place

_FORWARDING_HEADERS = ("forwarded", "x-forwarded", "x-real-ip", "x-client-ip", "true-client-ip", "cf-connecting", "via")


def is_direct_loopback(peer: str | None, headers: Mapping[str, str]) -> bool:
    """Whether a request came from this machine, to this machine, through no proxy. A loopback `peer` is None."""
    lowered = {name.lower(): value for name, value in headers.items()}
    if peer is not None or any(name.startswith(_FORWARDING_HEADERS) for name in lowered):
        return False
    try:
        return urlsplit(f"//{lowered.get('host', '')}").hostname in hosting.LOOPBACK_HOSTS
    except ValueError:
        return False


def is_local() -> bool:
    """Whether this visitor may use the server's paths, recent atlases, stored corrections and fetching."""
    return not hosting.host.public and is_direct_loopback(st.context.ip_address, st.context.headers)


def current_atlas() -> "Atlas":
    """The atlas that this visitor opened, or else the server's."""
    if "atlas" not in st.session_state:
        served = hosting.host.atlas
        # Guests see no photo of a private or hidden place, and their corrections stay in their own session.
        st.session_state["atlas"] = served if is_local() else served.shareable()[0].private_copy()
    return st.session_state["atlas"]


def use_atlas(atlas: "Atlas") -> None:
    """Make `atlas` this visitor's, and nobody else's. Follow with `go_to("home")` to show it."""
    st.session_state["atlas"] = atlas
    st.session_state.pop("last_place", None)


def current_place(atlas: "Atlas", parameter: str = "place") -> "Place | None":
    """The place that the URL names. A link to a place that this atlas lacks is said so, and dropped."""
    if not (wanted := st.query_params.get(parameter)):
        return None
    try:
        return atlas.place(wanted)
    except MapmakerError:
        del st.query_params[parameter]
        st.toast("The link names a place that is not in this collection.")
        return None


def go_to(page: str, place: "Place | str | None" = None, **parameters: str) -> NoReturn:
    """Switch to "world", "city", "landmark", "paths", "classify", "data" or "home", at a place or a place's id."""
    if place is not None:
        parameters["place"] = place if isinstance(place, str) else place.id
    st.switch_page(script_of(page), query_params=parameters)


def enter(place_id: str | None) -> None:
    """Go into the place just clicked, if any."""
    if place_id:
        go_to("city", place_id, **carried())


def carried() -> dict[str, str]:
    """What a link from one map to another keeps: the filters and the method's switches. The sliders start anew."""
    return filter_parameters() | {name: text for name, text in st.query_params.items() if name in ("labels", "votes")}


def place_link(place: "Place") -> None:
    st.page_link(script_of("city"), label=plain(place.name), query_params={"place": place.id} | carried())


def script_of(page: str) -> str:
    return str(settings.bundled("app.py") if page == "home" else settings.bundled("pages", f"{page}.py"))
