"""Results on standard output."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from mapmaker.cli.options import output_format
from mapmaker.cli.terminal import printable

if TYPE_CHECKING:
    from mapmaker.tabular import Table

__all__ = ["output_format", "show"]
WIDEST_TEXT = 48


def show(table: "Table", format: str, *, brief: Sequence[str] | None = None) -> None:
    """Print rows. `brief` names the columns that are worth a person's screen; other formats get all."""
    from mapmaker import tabular

    if format == "table":
        columns = tabular.columns_of({name: table[name] for name in brief or table})
        click.echo(_aligned({name: values for name, values in columns.items() if not brief or _is_filled(values)}))
    else:
        writer = {"json": tabular.to_json, "csv": tabular.to_csv, "geojson": tabular.to_geojson}[format]
        sys.stdout.buffer.write(writer(table).encode(errors="replace"))
        sys.stdout.buffer.flush()


def _is_filled(values: list) -> bool:
    return not values or any(values)


def _aligned(columns: dict[str, list]) -> str:
    from rich.cells import cell_len

    padded = []
    for name, values in columns.items():
        cells = [name, *(_cell(name, value) for value in values)]
        width = max(map(cell_len, cells))
        numeric = all(value is None or isinstance(value, int | float) for value in values)
        gaps = (" " * (width - cell_len(cell)) for cell in cells)
        padded.append([gap + cell if numeric else cell + gap for cell, gap in zip(cells, gaps, strict=True)])
    header, *lines = ("  ".join(row).rstrip() for row in zip(*padded, strict=True))
    return "\n".join([click.style(header, bold=True), *lines])


def _cell(name: str, value: Any) -> str:
    if value is None or isinstance(value, bool):
        return "yes" if value else ""
    if isinstance(value, float):
        if name.endswith(("share", "saliency")):
            return f"{value:.0%}"
        return f"{value:.5f}" if name.startswith(("lat", "lon")) else f"{value:.4g}"
    if isinstance(value, list | int) or name == "title":
        between = " · " if name == "landmarks" else ", "  # a name may hold a comma
        text = printable(between.join(map(str, value)) if isinstance(value, list) else str(value))
        return text if len(text) <= WIDEST_TEXT else text[: WIDEST_TEXT - 1] + "…"
    return printable(str(value))
