"""The app's front door. It shows whichever page suits the collection; every page also stands alone."""

import runpy

from mapmaker.ui.shell import opening_script

runpy.run_path(str(opening_script()))
