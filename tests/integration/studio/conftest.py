import uuid

import pytest

from riffle.integration.studio.client import Studio


@pytest.fixture(scope="session")
def client(studio):
    return Studio(studio.url, studio.api_key)


@pytest.fixture
def project(client):
    return client.ensure_project(uuid.uuid4().hex, "Test", "translate", "en", "de")
