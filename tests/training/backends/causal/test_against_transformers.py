"""The causal back end, for each kind of architecture, against transformers with one text at a time."""

import numpy as np
import pytest
import torch

from riffle.training.backends.causal.loss import CausalLoss
from riffle.training.backends.choice import open_backend
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.fitting.examples import encode
from riffle.training.settings import TrainSettings
from tests.support.tiny_causal import ARCHITECTURES
from tests.support.tiny_rounds import PAIRS
from tests.training.reference import STATISTICS, generated

SHORT = DecodeSettings(length_cap_ratio=0.5, length_cap_extra=3, max_new_tokens=6)


@pytest.fixture(params=ARCHITECTURES)
def translator(request, lively):
    return lively(request.param)


def in_order(results):
    return [result for _, result in sorted(results, key=lambda pair: pair[0])]


def test_a_batch_of_unequal_texts_gives_what_each_gives_alone(translator, texts):
    texts, backend = texts[3:7], open_backend(translator, SHORT)
    for signals, embedded, text in zip(
        in_order(backend.signals(texts)), in_order(backend.embed(texts)), texts, strict=True
    ):
        row = generated(translator, text, SHORT)
        assert signals["draft"] == row["draft"]
        np.testing.assert_allclose([signals[each] for each in STATISTICS], row["statistics"], rtol=1e-3, atol=1e-4)
        np.testing.assert_allclose([signals["embedding"], embedded["embedding"]], [row["embedding"]] * 2, atol=1e-4)


def test_the_loss_and_its_gradient_are_those_of_the_target_alone(translator):
    model, examples = translator.model, encode(translator, PAIRS)[0]
    expected = []
    for example in examples:
        tokens = torch.tensor([example.source + example.decoder_input])
        logits = model(tokens).logits[0, len(example.source) :]
        expected.append(torch.nn.functional.cross_entropy(logits, torch.tensor(example.labels), reduction="sum"))
    gradients = torch.autograd.grad(sum(expected), list(model.parameters()))
    loss = CausalLoss(translator, examples, TrainSettings(train_embeddings="all"), bf16=False)
    assert loss._packs == (model.config.model_type in ("llama", "gpt2"))
    np.testing.assert_allclose(loss.by_example(examples), [each.item() for each in expected], rtol=1e-4)
    loss.backward(examples, 1.0)
    torch.testing.assert_close([weight.grad for weight in model.parameters()], list(gradients), rtol=1e-2, atol=2e-3)


def test_adapters_learn_with_dropout_and_leave_a_plain_model(translator):
    names, examples = list(translator.model.state_dict()), encode(translator, PAIRS)[0]
    backend = open_backend(translator, SHORT)
    run = backend.fine_tune([examples] * 2, TrainSettings(train_dropout=0.05, train_precision="float32"), seed=0)
    assert all("lora_" in name for name in run.optimizer.weights)
    assert not run.loss.seen_embeddings
    before = run.losses(examples).sum()
    list(run.steps(1e-3))
    assert run.losses(examples).sum() < before
    run.finish()
    assert list(translator.model.state_dict()) == names
    first, second = in_order(backend.signals(["a"] * 2, [1, 2]))
    assert first["mean_entropy"] != second["mean_entropy"]


@pytest.mark.parametrize("translator", ["llama", "gpt2", "gemma2", "lfm2"], indirect=True)
def test_beam_search_over_unequal_texts_is_that_of_transformers(translator, texts):
    settings = SHORT.model_copy(update={"beam": 2, "length_cap_extra": 6})
    written = in_order(open_backend(translator, settings).translate(texts[:4]))
    assert [each.text for each in written] == [generated(translator, text, settings)["draft"] for text in texts[:4]]
    assert all(-10 < each.certainty.mean_log_probability < 0 for each in written)
