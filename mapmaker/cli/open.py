"""`mapmaker open`: the app."""

import click

from mapmaker.cli.app import app, no_browser, offline, port
from mapmaker.cli.options import explain_privacy, reading, show_reports
from mapmaker.cli.terminal import terminal_progress


@app.command("open")
@click.argument("sources", metavar="[SOURCE...]", nargs=-1)
@reading
@port
@no_browser
@click.option("--public", is_flag=True, help="Serve others: no paths, recent atlases, stored corrections or fetching.")
@click.option("--address", default="127.0.0.1", show_default=True, help="Listen on this address. Others need --public.")
@offline
def open_app(
    sources: tuple[str, ...] | None,
    within: str | None,
    columns: dict[str, str] | None,
    votes: str,
    crowd: bool,
    port: int | None,
    no_browser: bool,
    public: bool,
    address: str,
) -> None:
    """Open the app on SOURCE, or on a simulated sample."""
    from mapmaker.maps import precompile
    from mapmaker.ui import server

    port = server.usable_port(address, port, public=public)
    precompile.start()
    atlas = None
    if sources:
        from mapmaker.atlas import open_automatic

        with terminal_progress():
            atlas = open_automatic(*sources, within=within, columns=columns, votes=votes, crowd=crowd)
            show_reports(atlas)
            explain_privacy(atlas)
    elif within or columns or crowd or votes != "auto":
        raise click.UsageError("--within, --column, --votes and --crowd need a SOURCE.")
    server.serve(
        atlas,
        address=address,
        port=port,
        public=public,
        browser=not no_browser,
        announce=lambda url: click.echo(f"Mapmaker is at {url} (Ctrl+C stops it).", err=True),
    )
