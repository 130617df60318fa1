import pytest
from streamlit.testing.v1 import AppTest

from mapmaker import settings


@pytest.fixture
def open_page(monkeypatch):
    """Run a page without a browser, for a visitor who has `atlas` open, with these query parameters."""
    monkeypatch.setenv("MAPMAKER_OFFLINE", "1")

    def run(name, atlas=None, state=(), **query):
        app = AppTest.from_file(settings.bundled("app.py"), default_timeout=120)
        for key, value in (dict(state) | ({"atlas": atlas} if atlas else {})).items():
            app.session_state[key] = value
        if name != "home":
            app.switch_page(f"pages/{name}.py")
        app.query_params.update(query)
        app.run()
        assert not [(error.message, error.stack_trace) for error in app.exception]
        return app

    return run
