"""Schemathesis makes requests from the OpenAPI document, valid and not. None may be answered with a 500."""

import pytest
import schemathesis
from hypothesis import HealthCheck, settings
from schemathesis.checks import not_a_server_error

from tests.server.api.conftest import Client
from tests.support.commands import eventually
from tests.support.projects import Office


@pytest.fixture(scope="module")
def fuzzed(tmp_path_factory, tiny_t5):
    shop = Office(tmp_path_factory.mktemp("fuzzed"), tiny_t5, {"rate_per_word": 1}).stock().start().finish_round()
    return Client(shop)


@pytest.fixture(scope="module")
def document(fuzzed):
    return schemathesis.openapi.from_wsgi("/openapi.json", fuzzed.app)


schema = schemathesis.pytest.from_fixture("document")


@schema.parametrize()
@settings(max_examples=8, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
def test_no_request_is_answered_with_a_500(case, fuzzed):
    if "name" in case.path_parameters:
        case.path_parameters["name"] = "shop"  # or nearly every request would end in a 404
    headers = {"Authorization": fuzzed.http.environ_base["HTTP_AUTHORIZATION"]}
    response = case.call_and_validate(headers=headers, checks=[not_a_server_error])
    assert response.status_code != 401
    fuzzed.shop.db.run("UPDATE projects SET train_requested = 0")  # no scheduler runs, so its job would never end
    eventually(lambda: not fuzzed.shop.db.value("SELECT 1 FROM jobs WHERE state = 'running'"), pause=0.01)
    assert not fuzzed.shop.db.column("SELECT kind FROM jobs WHERE error LIKE '%a fault in Riffle%'")
