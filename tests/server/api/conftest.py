import io

import pytest

from riffle.server.access import tokens
from riffle.server.serving.app import create_app
from riffle.server.web.services import Services
from tests.support.commands import eventually

SHOP = "/api/v1/projects/shop"


class Client:
    """Paths that don't start with /api are the project's."""

    def __init__(self, shop):
        self.app = create_app(Services(shop.loop, shop.runner))
        self.http, self.project = self.app.test_client(), SHOP
        self.http.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {tokens.create(shop.db, 'tests')}"

    def __call__(self, method, path, status=200, **request):
        response = self.http.open(path if path.startswith("/api") else self.project + path, method=method, **request)
        assert response.status_code == status, response.text
        return response.json if response.is_json and response.data else response.data

    def job(self, path, method="POST", file=None, **request):
        """Wait for the job to end."""
        if file:
            request["data"] = request.get("data", {}) | {"file": (io.BytesIO(file[1]), file[0])}
        return self.ended(self(method, path, 202, **request))

    def ended(self, job):
        return eventually(lambda: (now := self("GET", f"/jobs/{job['id']}"))["state"] != "running" and now)

    def download(self, path, **request):
        return self("GET", f"/jobs/{self.job(path, **request)['id']}/file")


@pytest.fixture
def shop(office):
    return office(rate_per_word=1)


@pytest.fixture
def client(shop, tiny_t5, monkeypatch):
    monkeypatch.setenv("RIFFLE_ALLOWED_MODELS", str(tiny_t5))
    return Client(shop)
