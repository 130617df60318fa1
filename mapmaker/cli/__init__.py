"""The `mapmaker` command. Commands hold no logic, and import what they need only when they run."""

import importlib
import pkgutil

from mapmaker.cli.app import app


def main() -> None:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    app(prog_name="mapmaker")
