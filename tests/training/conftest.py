import copy

import pytest
import torch

from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from tests.support.tiny_causal import ARCHITECTURES, tiny_causal
from tests.support.tiny_models import FAMILIES, tiny_model


def enliven(translator):
    """A freshly made model repeats one token for ever and has no biases, which would hide most mistakes."""
    model, random = translator.model, torch.Generator().manual_seed(0)
    model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
    with torch.no_grad():
        for name, weight in [*model.named_parameters(), *model.named_buffers()]:
            noise = torch.randn(weight.shape, generator=random)
            if "norm" in name or name.endswith("bias"):
                weight += 0.1 * noise
            elif "embed_positions" not in name:
                weight.copy_(noise * (1 if "relative_attention" in name else weight.shape[1] ** -0.5))
        model.lm_head.weight *= 12 if translator.family.name == "t5" else 2
        model.lm_head.weight[translator.eos_id] = 1.1 * model.lm_head.weight[usual_ending(translator)]
    return translator


def usual_ending(translator):
    """A token that the model writes in about half of its outputs. Put in its place, the end token does too."""
    seen = torch.zeros(translator.model.config.vocab_size)
    for tokens in translator.encode_sources(["a", "open the file", "der die das ist", "not 12", "Save it!", "x y z"]):
        output = translator.model.generate(torch.tensor([tokens]), max_length=12)
        seen[output[0, 3:-1]] += 1
    return int((seen - 3.4).abs().argmin())


@pytest.fixture(scope="session")
def lively(tmp_path_factory):
    """Gives a private copy of a family's tiny model."""
    made = {}

    def make(family):
        if family in ARCHITECTURES and family not in made:
            folder = tiny_causal(family, tmp_path_factory.mktemp(family), lively=True)
            made[family] = load(ModelSpec(str(folder), "en", "de"))
        if family not in made:
            folder = tiny_model(family, tmp_path_factory.mktemp(family))
            made[family] = enliven(load(ModelSpec(str(folder), "en", "de"), "cpu"))
        translator = copy.copy(made[family])
        translator.model = copy.deepcopy(translator.model)
        return translator

    return make


@pytest.fixture(params=FAMILIES)
def each_family(request, lively):
    return lively(request.param)


@pytest.fixture
def translator(lively):
    return lively("m2m100")


@pytest.fixture
def texts():
    return [
        "a",
        "open the file",
        "der die das ist",
        "not 12",
        "Save it!",
        "x y z",
        "the file is not open, and the Datei is (50%) of a file to save",
        "to translate German and French",
    ]
