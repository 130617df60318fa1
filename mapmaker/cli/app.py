"""The group that every command joins, and the one place where errors become sentences."""

import os
from typing import Any

import click

from mapmaker import __version__
from mapmaker.errors import MapmakerError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        from mapmaker.cli.terminal import printable

        try:
            return super().invoke(ctx)
        except MapmakerError as error:
            raise click.ClickException(printable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException("The machine ran out of memory; narrow the job with --within.") from error


def go_offline(_context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    if wanted:
        os.environ["MAPMAKER_OFFLINE"] = "1"


offline = click.option(
    "--offline", is_flag=True, expose_value=False, callback=go_offline, help="Make no request to another machine."
)
port = click.option(
    "--port", type=click.IntRange(1, 65535), metavar="N", help="Listen on this port [the first free from 8501]."
)
no_browser = click.option("--no-browser", is_flag=True, help="Do not open a browser.")


@click.group(cls=_Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
@port
@no_browser
@offline
@click.pass_context
def app(context: click.Context, **serving: Any) -> None:
    """Turn geotagged photos into a mental map.

    With no command, opens the app on a simulated sample. A SOURCE is a table, a folder or zip of photos,
    the URL of a table, or an atlas; several may be given.
    """
    if context.invoked_subcommand is None:
        context.invoke(app.commands["open"], **serving)
    elif any(serving.values()):
        raise click.UsageError("--port and --no-browser go after `open`, or with no command.")
