"""The picks as files: a contact sheet, or copies of the originals."""

import io
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image, ImageDraw, ImageFont, ImageOps

from mapmaker import progress, settings, tabular
from mapmaker.errors import MapmakerError, OptionError, SourceError, StoreError
from mapmaker.store.files import replacing
from mapmaker.vision import images

if TYPE_CHECKING:
    import pandas as pd

SHEET_SUFFIXES = (".jpg", ".jpeg", ".png", ".pdf")
MOST_ON_A_SHEET = 200
CELL, CAPTION, GAP, HEADING = (480, 360), 64, 28, 96
PAPER, MOUNT, INK, MUTED = "#faf6ec", "#efe7d3", "#2a2520", "#6e6455"
_SUFFIXES = {"JPEG": "jpg", "MPO": "jpg", "HEIF": "heic"}


def check_sheet(path: Path, *, overwrite: bool = False) -> None:
    if path.suffix.lower() not in SHEET_SUFFIXES:
        raise OptionError(f"A contact sheet's name ends in .jpg, .png or .pdf, unlike {path.name}.")
    if path.exists() and not overwrite:
        raise StoreError(f"{path} exists; choose another name, or add --overwrite.")


def write_sheet(picks: "pd.DataFrame", path: Path, title: str, *, overwrite: bool = False) -> None:
    """The rows of `Atlas.rank` side by side, each with its rank and credit."""
    check_sheet(path, overwrite=overwrite)
    if len(picks) > MOST_ON_A_SHEET:
        raise OptionError(f"A contact sheet holds at most {MOST_ON_A_SHEET} photos, not {len(picks):,}.")
    across = min(len(picks), max(3, round(len(picks) ** 0.5)))
    step = CELL[0] + GAP, CELL[1] + CAPTION + GAP
    sheet = Image.new("RGB", (GAP + across * step[0], HEADING + -(-len(picks) // across) * step[1]), PAPER)
    _write(sheet, (GAP, GAP), title, 38, INK, sheet.width - 2 * GAP)
    for number, pick in enumerate(_rows(picks)):
        x, y = GAP + number % across * step[0], HEADING + number // across * step[1]
        sheet.paste(MOUNT, (x, y, x + CELL[0], y + CELL[1]))
        try:
            sheet.paste(ImageOps.pad(images.open_image(pick["image"] or b"", CELL[0]), CELL, color=MOUNT), (x, y))
        except MapmakerError:
            _write(sheet, (x + GAP, y + GAP), "The image could not be opened.", 18, MUTED, CELL[0])
        note = "a guess" if pick["guess"] else f"group of {pick['group_size']:,}"
        name = pick.get("title") or _name(pick)
        _write(sheet, (x, y + CELL[1] + 8), f"{pick['rank']}  ·  {note}  ·  {name}", 19, INK, CELL[0])
        credit = " · ".join(filter(None, map(pick.get, ("author", "licence", "page"))))
        _write(sheet, (x, y + CELL[1] + 36), credit, 14, MUTED, CELL[0])
    with replacing(path) as scratch:
        sheet.save(scratch, quality=90)


def copy_picks(picks: "pd.DataFrame", folder: Path) -> list[Path]:
    """Copy each pick's file as `<rank>-<name>`, and the credits as a table. No other file is ever replaced.

    The picks of `Atlas.rank_each` go into a folder for each place.
    """
    if "place" not in picks:
        return _copy_place(picks, folder)
    copies, digits = [], len(str(picks["place_rank"].max()))
    for (number, name), own in picks.groupby(["place_rank", "place_name"]):
        copies += _copy_place(own, folder / f"{number:0{digits}}-{_file_name(str(name))}")
    return copies


def _copy_place(picks: "pd.DataFrame", folder: Path) -> list[Path]:
    copies = {}
    for pick in _rows(picks):
        try:
            data, suffix = _original(pick["image"])
        except MapmakerError as error:
            progress.notice(f"Pick {pick['rank']} was not copied. {error}")
            continue
        stem = _file_name(Path(_name(pick)).stem)
        copies[pick["rank"]] = _add(folder, f"{pick['rank']:0{len(str(len(picks)))}}-{stem}", suffix, data)
    if copies and (credits := [name for name in ("author", "licence", "page") if name in picks]):
        table = picks[picks["rank"].isin(copies)][credits].assign(file=[path.name for path in copies.values()])
        _add(folder, "credits", "csv", tabular.to_csv(table[["file", *credits]]).encode())
    return list(copies.values())


def _file_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "_", text)[:50]


def _rows(picks: "pd.DataFrame") -> Iterator[dict[Any, Any]]:
    yield from picks.astype(object).where(picks.notna(), None).to_dict("records")


def _name(pick: dict[str, Any]) -> str:
    ref = pick["image"]
    return Path(ref.partition("?")[0]).name if ref and not images.is_drawn(ref) else str(pick["id"])


def _original(ref: str | None) -> tuple[bytes, str]:
    if not ref:
        raise SourceError("It has no image.")
    data = images.to_jpeg(images.open_image(ref, 2000), 2000) if images.is_drawn(ref) else images.read_bytes(ref)
    images.open_image(data, 64)  # a table can name any file; only pictures are copied
    kind = str(Image.open(io.BytesIO(data), formats=images.FORMATS).format)
    return data, _SUFFIXES.get(kind, kind.lower())


def _add(folder: Path, stem: str, suffix: str, data: bytes) -> Path:
    names = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.{suffix}" for n in itertools.count(1))
    path = next(path for path in names if not path.exists() or (path.is_file() and path.read_bytes() == data))
    with replacing(path) as scratch:
        scratch.write_bytes(data)
    return path


def _write(sheet: Image.Image, at: tuple[int, int], text: str, size: int, colour: str, width: int) -> None:
    font = ImageFont.truetype(settings.bundled("data", "fonts", "SourceSerif4-Regular.ttf"), size)
    text = " ".join(text.split())[:200]
    while font.getlength(text) > width:
        text = text[:-2] + "…"
    ImageDraw.Draw(sheet).text(at, text, colour, font)
