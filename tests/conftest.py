import sys

import pytest


@pytest.fixture(autouse=True, scope="session")
def scratch_home(tmp_path_factory):
    """Keep the tests' atlases and caches out of the user's own folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MAPMAKER_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """Streamlit's AppTest leaves its script as `__main__`, which a later test's spawned process would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
