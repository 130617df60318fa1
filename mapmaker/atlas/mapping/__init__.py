"""Maps and tables to pass on. All are made from `Atlas.shareable`, so private and hidden places are in none."""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mapmaker import progress
from mapmaker.errors import OptionError, StoreError
from mapmaker.store.files import replacing

if TYPE_CHECKING:
    import folium

    from mapmaker.atlas import Atlas
    from mapmaker.atlas.mapping.contents import Export

KINDS = ("html", "png", "svg", "pdf", "geojson", "csv")


class Map:
    """A map of an atlas, which shows itself in a notebook."""

    def __init__(self, export: "Export") -> None:
        self._made = export

    @property
    def _export(self) -> "Export":
        """Afresh each time: a place may have been marked private since the map was made."""
        return replace(self._made)

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the map or its table, as the suffix says: .html, .png, .svg, .pdf, .geojson or .csv."""
        target = check_target(path, overwrite=overwrite)
        content = self.to_bytes(target.suffix.lower()[1:])
        with replacing(target) as scratch:
            scratch.write_bytes(content)
            check_target(target, overwrite=overwrite)  # drawing takes long enough for a file to appear
        if sentence := self._export.left_out_sentence:
            progress.notice(sentence)
        return target

    def to_bytes(self, kind: str) -> bytes:
        """The file that `save` writes for a suffix, such as "png"."""
        if kind not in KINDS:
            raise OptionError(f"An export is one of {', '.join(KINDS)}, not {kind!r}.")
        return self._export.content(kind)

    def to_folium(self) -> "folium.Map":
        """The interactive map, to add layers of your own to."""
        return self._export.interactive()

    def _repr_html_(self) -> str:
        return self.to_folium()._repr_html_()


def map(atlas: "Atlas", radius: str | float | None = None, **options: Any) -> Map:
    """A map of the whole collection, of the place `inside`, or of a `region` such as "Europe" or "W,S,E,N".

    The radius defaults to the scale that suits the frame. The other options are `top`, `labels`, `title`, `dark`,
    `pictures`, `ranked_on`, `dpi`, and `flows` for the flows between the places.
    """
    from mapmaker.atlas.mapping.contents import Export

    return Map(Export(atlas, radius, **options))


def export(atlas: "Atlas", path: str | os.PathLike[str], *, overwrite: bool = False, **options: Any) -> Path:
    """`atlas.map(**options).save(path)`."""
    return map(atlas, **options).save(path, overwrite=overwrite)


def check_target(path: str | os.PathLike[str], *, overwrite: bool) -> Path:
    target = Path(path).expanduser()
    if target.suffix.lower()[1:] not in KINDS:
        raise OptionError(f"The name {target.name!r} must end in one of {', '.join(f'.{kind}' for kind in KINDS)}.")
    if os.path.lexists(target) and not overwrite:
        raise StoreError(f"{target} exists; choose another name, or replace it with --overwrite (overwrite=True).")
    return target
