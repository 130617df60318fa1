from contextlib import ExitStack

import numpy as np
import pandas as pd
import pytest

from mapmaker.store import web
from support.services import StandIn


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No journal and no contact from another test, and no real pauses between retries."""
    monkeypatch.setenv("MAPMAKER_HOME", str(tmp_path / "home"))
    for name in ("MAPMAKER_CONTACT", "MAPMAKER_OFFLINE", "MAPMAKER_ALLOW_PRIVATE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(web, "FIRST_PAUSE_S", 0.001)


@pytest.fixture
def stand_in(monkeypatch):
    with ExitStack() as stack:
        yield lambda table, **options: stack.enter_context(StandIn(table, **options)).use(monkeypatch)


@pytest.fixture(scope="session")
def town():
    """9,000 photos around 50° N 10° E: twelve spots of falling size (`spot`), and a third scattered (-1)."""
    rng = np.random.default_rng(0)
    shares = 0.85 ** np.arange(12)
    spot = rng.permutation(np.r_[rng.choice(12, 6000, p=shares / shares.sum()), np.full(3000, -1)])
    centres = np.c_[np.linspace(-0.03, 0.03, 12), rng.uniform(-0.04, 0.04, 12)]
    offsets = np.where(
        spot[:, None] < 0, rng.uniform(-0.05, 0.05, (9000, 2)), centres[spot] + rng.normal(0, 2e-4, (9000, 2))
    )
    people = [f"Person {number}" for number in rng.integers(0, 2000, 9000)]
    return pd.DataFrame({"lat": 50 + offsets[:, 0], "lon": 10 + offsets[:, 1], "spot": spot, "photographer": people})
