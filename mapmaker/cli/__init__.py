"""The `mapmaker` command. Commands hold no logic, and import what they need only when they run."""

import atexit
import gc
import importlib
import pkgutil

import click

from mapmaker.cli.app import app


def commands() -> click.Group:
    """The group, once each module here has added its commands."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return app


def main() -> None:
    # Scanning the libraries' objects for garbage, during imports and again on exit, is a quarter of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    commands()(prog_name="mapmaker")
