"""Which column is which: by name, checked and completed by what the first rows hold."""

import re
from collections.abc import Mapping
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mapmaker.errors import OptionError
from mapmaker.sources.tables import flickr, positions, values
from mapmaker.sources.tables.column_names import NAMES, candidates, folded, readings
from mapmaker.sources.tables.raw import NotPhotosError

ROLES = (
    *("id", "lat", "lon", "position", "photographer", "taken", "clock", "title", "tags", "image", "landmark"),
    *("accuracy", "author", "licence", "page", "views", "rating", "album", "weight"),
)
IMAGE_FILE = r"(?i)\.(jpe?g|png|tiff?|webp|avif|hei[cf]|gif|dng|cr[23]|nef|arw|raf|orf|rw2)(\?.*)?$"
ISO_DATE = r"^\d{4}[-:/]\d\d[-:/]\d\d([ T]|$)"
NOT_WHEN_TAKEN = "upload|post|publi|modif|updat|access|added|import|export|fetch|crawl|join|birth|change|profile|last"


def choose_columns(sample: pa.Table, chosen: Mapping[str, str]) -> dict[str, str]:
    """Each role's column. `chosen` wins, and a role chosen as "" stays empty."""
    available = sample.column_names
    given = {role: _named(name, available) for role, name in chosen.items() if role in ROLES and name}
    found = flickr.yfcc_columns(sample) or _recognised(sample, given)
    if "position" in given:
        found = {role: name for role, name in found.items() if role not in ("lat", "lon")}
    roles = {role: name for role, name in found.items() if role not in chosen} | given
    if "lat" in roles and "lon" in roles:
        roles.pop("position", None)
    elif "position" in roles or not {"lat", "lon"} & roles.keys():
        roles = {role: name for role, name in roles.items() if role not in ("lat", "lon", "lat_ref", "lon_ref")}
    else:
        has, lacks = ("lat", "lon") if "lat" in roles else ("lon", "lat")
        raise NotPhotosError(
            f"{roles[has]!r} holds {has} but none of {_listed(available)} is {lacks}, "
            f"so name it with --column {lacks}=NAME"
        )
    if not {"lat", "position", "image", "tags"} & roles.keys():
        raise NotPhotosError(
            f"it has no position columns, and no images or tags, among {_listed(available)}, "
            "so name them with --column lat=NAME --column lon=NAME"
        )
    return {role: roles[role] for role in (*ROLES, *roles) if role in roles}


def _named(name: str, available: list[str]) -> str:
    alike = [column for column in available if folded(column) == folded(name)]
    if name not in available and len(alike) != 1:
        raise NotPhotosError(f"it has no column {name!r}, only {_listed(available)}")
    return name if name in available else alike[0]


def _listed(names: list[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:20]) + (" and more" if len(names) > 20 else "")


def check_roles(chosen: Mapping[str, str], settings: Mapping[str, tuple[str, ...]]) -> None:
    for key, value in chosen.items():
        if key in settings and value not in settings[key]:
            raise OptionError(f"The column setting {key} is {' or '.join(settings[key])}, not {value!r}.")
        if key not in settings and key not in ROLES:
            raise OptionError(f"There is no column role {key!r}: use one of {', '.join(ROLES)}.")


def _recognised(sample: pa.Table, given: Mapping[str, str]) -> dict[str, str]:
    @cache
    def texts(name: str) -> pa.Array:
        return values.text(values.single(sample[name])).drop_null()

    def suits(role: str, name: str) -> bool:
        plain = name == role or role in readings(name)
        if role == "position":
            return positions.holds_pairs(texts(name))
        if not len(texts(name)):
            return role not in ("image", "page") or plain or "image" in folded(name)
        if role == "image":
            named = plain or re.search("image|img(?!id)|sourcefile|thumb", folded(name))
            return bool(named) or values.share(texts(name), IMAGE_FILE + "|^sample:") > 0.5
        if role == "page":
            return values.share(texts(name), "^https?://") > 0.5
        if role == "clock":
            return values.share(texts(name), r"^\d\d?:\d\d") > 0.5
        if role == "taken":
            return values.share(texts(name), r"^\d\d?:\d\d(:\d\d)?( ?[AaPp][Mm])?$") < 0.5
        if role == "accuracy":  # elsewhere than Flickr, an accuracy is in metres
            levels = values.numbers(texts(name))
            levels = levels[~np.isnan(levels)]
            return bool(np.isin(levels, np.arange(17)).sum() > 0.95 * len(levels))
        if role == "id" and not re.search("^id$|photo|image|picture|flickr", folded(name)):
            return _distinct_share(texts(name)) > 0.5
        return True

    roles = dict(given)
    # Vague names such as `url` and `name` go to the first role that their content suits.
    for role in sorted(NAMES.keys() - given.keys(), key=lambda role: (role == "title", list(NAMES).index(role))):
        used = {name for other, name in roles.items() if (role, other) != ("author", "photographer")}
        names = [name for name in candidates(role, sample.column_names) if name not in used and suits(role, name)]
        if role == "photographer":
            names = [name for name in names if name != "author" or len(names) == 1] or names
            if len(sample) >= 20:  # a column that never repeats is the photo's, where another does repeat
                names.sort(key=lambda name: name != role and _distinct_share(texts(name)) == 1)
        names.sort(key=lambda name: name != role and not len(texts(name)))
        if names:
            roles[role] = names[0]

    def spare() -> list[str]:
        return [name for name in sample.column_names if name not in roles.values() and len(texts(name))]

    by_content = {"taken": ISO_DATE, "image": IMAGE_FILE, "photographer": flickr.ACCOUNT, "position": positions.WKT}
    for role, pattern in by_content.items():
        for name in spare() if role not in roles else ():
            unsuited = re.search(NOT_WHEN_TAKEN if role == "taken" else "avatar|icon|profile|thumb", folded(name))
            if not unsuited and values.share(texts(name), pattern) > 0.9:
                roles[role] = name
                break
    if "id" not in roles and (linked := flickr.id_column(sample, roles, spare())):
        roles["id"] = linked
    if "taken" not in roles:
        roles.pop("clock", None)
    return roles


def _distinct_share(texts: pa.Array) -> float:
    return pc.count_distinct(texts).as_py() / max(1, len(texts))
