"""A real Label Studio for the whole test run. RIFFLE_TEST_STUDIO_DIR names the folder of one that already runs."""

import json
import os
from pathlib import Path
from urllib.parse import quote

import httpx
import pytest

from riffle.integration.studio.local import DATABASE_FILE, LocalStudio
from tests.support.postgres import StudioOnPostgres, postgres


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="run Label Studio on PostgreSQL")


@pytest.fixture(scope="session")
def studio(tmp_path_factory, pytestconfig):
    if pytestconfig.getoption("postgres"):
        with postgres() as port, StudioOnPostgres(tmp_path_factory.mktemp("studio"), port) as running:
            yield running
            assert not (running.folder / DATABASE_FILE).exists()
    elif folder := os.environ.get("RIFFLE_TEST_STUDIO_DIR"):
        yield LocalStudio(Path(folder))
    else:
        with LocalStudio(tmp_path_factory.mktemp("studio")) as running:
            yield running


class Api:
    """Label Studio's API as another program sees it, so that the client is not its own witness."""

    def __init__(self, studio):
        headers = {"Authorization": f"Token {studio.api_key}"}
        self.http = httpx.Client(base_url=f"{studio.url}/api/", headers=headers, timeout=120, trust_env=False)

    def __call__(self, method, path, body=None):
        response = self.http.request(method, path, json=body).raise_for_status()
        return response.json() if response.content else None

    def tasks(self, project):
        return self("GET", f"tasks/?project={project}&fields=all&page_size=10000")["tasks"]

    def unanswered(self, project):
        none = {"operator": "equal", "type": "Number", "value": 0}
        filters = [none | {"filter": f"filter:tasks:{kind}_annotations"} for kind in ("total", "cancelled")]
        query = quote(json.dumps({"filters": {"conjunction": "and", "items": filters}}))
        return self("GET", f"tasks/?project={project}&include=id,data&page_size=1000&query={query}")["tasks"]

    def uids(self, project):
        return [task["data"]["uid"] for task in self.tasks(project)]

    def ids(self, project):
        return {task["data"].get("uid"): task["id"] for task in self.tasks(project)}

    def answer(self, task_id, text, **fields):
        return self("POST", f"tasks/{task_id}/annotations/", {"result": self.result(text), **fields})["id"]

    @staticmethod
    def result(text):
        return [{"from_name": "translation", "to_name": "source", "type": "textarea", "value": {"text": [text]}}]


@pytest.fixture(scope="session")
def api(studio):
    return Api(studio)
