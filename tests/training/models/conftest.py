import pytest

from tests.support.tiny_models import FAMILIES, lively_model


@pytest.fixture(scope="session")
def folders(tmp_path_factory):
    """A model of each family, and a Marian model with several target languages."""
    root = tmp_path_factory.mktemp("families")
    made = {family: lively_model(family, root / family) for family in FAMILIES}
    made["marian-multi"] = lively_model("marian", root / "marian-multi", targets=["deu", "fra", "pt_BR", "pt"])
    return {name: str(folder) for name, folder in made.items()}


@pytest.fixture(params=[*FAMILIES, "marian-multi"])
def kind(request):
    return request.param
