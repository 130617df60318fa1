import pytest


@pytest.fixture(autouse=True, scope="session")
def scratch_home(tmp_path_factory):
    """Keep the tests' atlases and caches out of the user's own folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MAPMAKER_HOME", str(tmp_path_factory.mktemp("home")))
        yield
