import pytest

from riffle.server import clock
from tests.support.desk import Clock, Desk


@pytest.fixture
def desk(tmp_path):
    """desk(**settings) gives an empty project with no model."""
    return lambda **settings: Desk(tmp_path, **settings)


@pytest.fixture
def days(monkeypatch):
    """The clock stands at 1 January 2027, and days(N) moves it on."""
    monkeypatch.setattr(clock, "from_now", stopped := Clock())
    return stopped.pass_days
