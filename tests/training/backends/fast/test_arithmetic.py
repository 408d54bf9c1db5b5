import numpy as np
import pytest
import torch

from riffle.training.backends.dropout import Dropout, Rates
from riffle.training.backends.fast.decoding import linear
from riffle.training.backends.fast.decoding.vocabulary import Vocabulary
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.signals import ModelSignals
from riffle.training.errors import ModelError

INT8 = pytest.param("int8", marks=pytest.mark.skipif(not linear._is_x86(torch.zeros(1)), reason="needs AVX2"))


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize("precision", ["float32", "bfloat16", INT8])
def test_a_product_is_as_close_as_its_precision_allows(precision):
    weight, bias, inputs = torch.randn(70, 64), torch.randn(70), torch.randn(9, 64)
    # Every product at its largest, which is where 8-bit sums would overflow.
    weight[0], inputs[0], inputs[1] = 1, 3, 0
    exact = inputs @ weight.T + bias
    error = (linear.product(weight, bias, getattr(torch, precision))(inputs) - exact).norm(dim=1) / exact.norm(dim=1)
    assert error.max() < (1e-5 if precision == "float32" else 0.03)


def test_other_processors_get_the_plain_product_and_a_clear_refusal_of_int8(monkeypatch):
    monkeypatch.setattr(linear, "_is_x86", lambda weight: False)
    weight, inputs = torch.randn(5, 4), torch.randn(3, 4)
    torch.testing.assert_close(linear.product(weight, None, torch.float32)(inputs), inputs @ weight.T)
    with pytest.raises(ModelError, match="x86"):
        linear.product(weight, None, torch.int8)


@pytest.mark.parametrize("density", [0, 0.03, 0.9])
def test_skipping_zeros_gives_the_same_product(density):
    weight, bias = torch.randn(16, 100), torch.randn(16)
    inputs = torch.rand(12, 100) * (torch.rand(12, 100) < density)
    inputs[[0, 5, 11]] = 0
    torch.testing.assert_close(linear.SparseProduct(weight, bias)(inputs), inputs @ weight.T + bias)


@pytest.mark.parametrize("size", [5, 128, 4097, 9000])
def test_the_vocabulary_reduces_to_the_definitions(size):
    weight, bias, hidden = torch.randn(size, 8), torch.randn(size), torch.randn(300, 8) * 4
    logits = (0.5 * hidden @ weight.T + bias).double()
    logits[:, -1] = -torch.inf
    top = logits.softmax(-1).topk(2)
    (p1, p2), entropy = top.values.T, torch.special.entr(logits.softmax(-1)).sum(-1)
    tokens, statistics = Vocabulary(weight, bias, 0.5, [size - 1], torch.float32)(hidden)
    assert torch.equal(tokens, top.indices[:, 0])
    torch.testing.assert_close(statistics, torch.stack([p1, p1 - p2, entropy], dim=1).float(), atol=1e-4, rtol=0)


def test_dropout_masks_have_their_rate_and_are_unrelated_across_positions_and_places():
    dropout = Dropout.of(Rates(hidden=0.25), torch.full((50,), 12345), torch.arange(50))
    masks = torch.cat([dropout.at(site)(torch.ones(50, 4096), 0.25) for site in range(3)]).numpy()
    assert (masks == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert masks.mean() == pytest.approx(1, abs=0.01)
    assert np.abs(np.corrcoef(masks) - np.eye(len(masks))).max() < 0.1


@pytest.mark.parametrize("precision", ["bfloat16", INT8])
def test_lower_precision_stays_close_in_every_family(each_family, texts, precision):
    def entropy(precision):
        settings = DecodeSettings(max_new_tokens=1, decode_precision=precision)
        return ModelSignals(lambda: each_family, settings).statistic("mean_entropy", texts)

    assert 1e-5 < np.abs(entropy(precision) - entropy("float32")).mean() < 0.15
