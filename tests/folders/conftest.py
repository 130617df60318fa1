import pytest

from mapmaker.sources.folders import read_folders
from support import camera


@pytest.fixture
def scan(tmp_path):
    """Write files and read them. Gives the photos by id, and the report."""

    def scan(files, name="library"):
        photos = read_folders([camera.write(tmp_path / name, files)])
        return photos.to_frame().set_index("id"), photos.reports[0]

    return scan


@pytest.fixture
def only(scan):
    """The one photo that a file holds."""
    return lambda data, name="a.jpg": scan({name: data})[0].loc[name]
