"""Options that several commands share, as decorators."""

import functools
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

import click

from mapmaker import progress
from mapmaker.cli.app import offline
from mapmaker.cli.terminal import terminal_progress
from mapmaker.errors import OptionError
from mapmaker.report import counted_reason

if TYPE_CHECKING:
    from mapmaker.atlas import Atlas

Command = Callable[..., Any]
FILTERS = {
    "start": ("--from", "DATE", "Only photos from this date on, such as 2015 or 2015-06-21."),
    "end": ("--to", "DATE", "Only photos up to and including this date."),
    "months": ("--month", "MONTHS", "Only these months, such as jun-aug or 12,1."),
    "hours": ("--hour", "HOURS", "Only these hours, such as 18 or 22-4."),
    "tag": ("--tag", "TAG", "Only photos with this tag."),
    "who": ("--who", "locals|visitors", "Only photos by locals, or by visitors."),
    "local_months": ("--local-months", "N", "A local photographs a city in at least N different months [3]."),
}


def _with(command: Command, *decorators: Callable[[Command], Command]) -> Command:
    return functools.reduce(lambda inner, decorate: decorate(inner), reversed(decorators), command)


def common(command: Command) -> Command:
    """Adds --offline and --scheduler, and shows progress while the command runs."""

    @functools.wraps(command)
    def run(scheduler: str | None, **options: Any) -> Any:
        with terminal_progress(), ExitStack() as stack:
            if scheduler:
                from mapmaker.cluster import connect

                stack.enter_context(connect(scheduler))
            return command(**options)

    about = "Run the work on files and pixels on this Dask cluster."
    return _with(run, offline, click.option("--scheduler", metavar="ADDRESS", help=about))


def reading(command: Command) -> Command:
    """Adds the options of `mapmaker.load`: `within`, `columns`, `votes` and `crowd`."""
    return _with(
        command,
        click.option("--within", metavar="NAME|BOX", help="Read only a town, west,south,east,north or lat,lon,radius."),
        click.option(
            "--column",
            "columns",
            metavar="OURS=YOURS",
            multiple=True,
            callback=lambda _context, _option, pairs: _column_choices(pairs),
            help="Say which column is which, as in --column lat=y. May be repeated.",
        ),
        click.option(
            "--votes",
            default="auto",
            metavar="photographer|day|photo",
            help="What counts as one vote [photographer if there are 20, else day, else photo].",
        ),
        click.option("--crowd", is_flag=True, help="These are many people's public photos, though few are named."),
    )


def atlas_source(command: Command) -> Command:
    """Adds SOURCE..., the reading options, the filters and `common`; the command receives `atlas`."""

    @functools.wraps(command)
    def run(sources: tuple[str, ...], **options: Any) -> Any:
        from mapmaker.atlas import load
        from mapmaker.places.selection import Selection

        selection = Selection.parse(**{name: options.pop(name) for name in FILTERS})
        atlas = load(*sources, **{name: options.pop(name) for name in ("within", "columns", "votes", "crowd")})
        if atlas.folder is None:
            show_reports(atlas)
        if atlas.summary.simulated:
            progress.notice("These photos are simulated.")
        if selection:
            atlas = atlas.select(selection)
            rule = f" {selection.rule()}" if selection.who != "all" else ""
            progress.notice(f"Using {atlas.summary.photos:,} {selection.describe()}.{rule}")
        return command(atlas=atlas, **options)

    filters = (click.option(flag, name, metavar=value, help=about) for name, (flag, value, about) in FILTERS.items())
    source = click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
    return _with(run, source, reading, *filters, common)


def output_format(command: Command) -> Command:
    """Adds --format; the command receives `format`."""
    formats = click.Choice(["table", "json", "csv", "geojson"], case_sensitive=False)
    return click.option("--format", type=formats, default="table", show_default=True, help="How to print the rows.")(
        command
    )


def show_reports(atlas: "Atlas") -> None:
    for report in atlas.reports:
        for line in report.lines():
            progress.notice(line)
    if 0 < (located := atlas.summary.located) < atlas.summary.photos:
        progress.notice(f"On no map: {counted_reason(atlas.summary.photos - located, 'photos without a position')}.")


def explain_privacy(atlas: "Atlas") -> None:
    """A table without its photographer column looks like one person's, whose every landmark is a home."""
    if not atlas.summary.photographers and len(atlas.collection.regular_spots()):
        progress.notice(
            "These are taken as one person's photos, so spots photographed in many months are private. "
            'To free a town that you only visited, enter it in the app and click "I was only visiting". '
            "If they are many people's public photos, add --crowd."
        )


def _column_choices(pairs: tuple[str, ...]) -> dict[str, str]:
    if unpaired := [pair for pair in pairs if "=" not in pair]:
        raise OptionError(f"Write --column as OURS=YOURS, such as lat=y, not {unpaired[0]!r}.")
    return dict(pair.split("=", 1) for pair in pairs)
