import os
import signal
from importlib import import_module

import pytest
import units
from hypothesis import settings
from support import Uci

from coachwhip.uci.shell import ENDING_SIGNALS

settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("quick")

# A background job ignores Ctrl-C, and nohup a hang-up. A child would inherit that, but not a handler.
signal.signal(signal.SIGINT, signal.default_int_handler)
for number in signal.Signals:
    if number.name in ENDING_SIGNALS and signal.getsignal(number) == signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


def pytest_sessionstart():
    """An editable install goes on running the old core until it is rebuilt."""
    for unit in units.unit_names():
        if units.digest(unit) != import_module(f"coachwhip.engine.core.{unit}").SOURCE_DIGEST:
            pytest.exit(f"the compiled unit '{unit}' is stale: run `pip install -e .` again", 1)


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setitem(os.environ, "COACHWHIP_HOME", str(tmp_path / "home"))


@pytest.fixture
def uci():
    session = Uci()
    yield session
    session.kill()
