import pytest

from tests.support.tiny_causal import tiny_causal
from tests.support.tiny_models import tiny_model

pytest.register_assert_rewrite("tests.support.witness", "tests.support.kills")
SUPPORT = ("browser", "commands", "cluster", "leads", "projects", "hosted", "servers", "studio", "live")
pytest_plugins = [f"tests.support.{name}" for name in SUPPORT]


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    return tiny_model("t5", tmp_path_factory.mktemp("models") / "t5")


@pytest.fixture(scope="session")
def tiny_llama(tmp_path_factory):
    return tiny_causal("llama", tmp_path_factory.mktemp("models") / "llama")


@pytest.fixture(scope="session")
def tiny_m2m100(tmp_path_factory):
    return tiny_model("m2m100", tmp_path_factory.mktemp("models") / "m2m100")
