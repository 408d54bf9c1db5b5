"""Needs CUDA, and no network. `python -m benchmarks.gpu` runs these and then times training."""

import pytest
import torch

from riffle.training.backends.choice import open_backend
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.evaluation import evaluate
from riffle.training.fitting.examples import encode
from riffle.training.models.spec import ModelSpec, saved_spec
from riffle.training.models.translator import load
from riffle.training.settings import TrainSettings
from riffle.training.trainer import train
from tests.support.tiny_models import FAMILIES, tiny_model
from tests.support.tiny_rounds import PAIRS, tiny_request

pytestmark = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")]


def started(folder, device, pairs=PAIRS, **settings):
    translator = load(ModelSpec(str(folder), "en", "de"), device)
    backend = open_backend(translator, DecodeSettings())
    return backend.fine_tune([encode(translator, pairs)[0]] * 2, TrainSettings(train_dropout=0, **settings), seed=0)


@pytest.mark.parametrize("family", FAMILIES)
def test_gradients_agree_with_the_cpus(family, tmp_path):
    folder = tiny_model(family, tmp_path)
    runs = [started(folder, device, train_precision="float32") for device in ("cuda:0", "cpu")]
    for run in runs:
        next(run.steps(1e-3))
    gradients = [[weight.grad for weight in run.optimizer.weights.values()] for run in runs]
    torch.testing.assert_close(*gradients, rtol=1e-2, atol=1e-3, check_device=False)


def test_bfloat16_and_fused_adamw_are_chosen(tiny_t5):
    run = started(tiny_t5, "cuda:0")
    assert run.bf16 == torch.cuda.is_bf16_supported(including_emulation=False)
    assert run.optimizer.adam.defaults["fused"]


@pytest.mark.parametrize("model", ["tiny_t5", "tiny_m2m100"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"lora_rank": 16}, {"gradient_checkpointing": True, "micro_batch_tokens": 20}, {"keep_optimizer": True}],
    ids=str,
)
def test_a_round_learns_and_its_saved_model_reproduces_the_score(model, settings, request, tmp_path):
    asked = tiny_request(request.getfixturevalue(model), tmp_path / "out", settings | {"epochs": 60})
    result = train(asked, ["cuda:0"])
    assert result.promoted and result.dev.chrf > 50
    assert evaluate(load(saved_spec(asked.out), "cuda:0"), PAIRS, asked.decoding).outputs == result.dev.outputs


def test_a_real_shortage_of_memory_splits_the_batch(tiny_t5):
    run = started(tiny_t5, "cuda:0", [("a " * 400, "die " * 400)] * 512, micro_batch_tokens=1_000_000)
    torch.cuda.empty_cache()
    allowed = torch.cuda.memory_reserved(0) + (512 << 20)
    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.get_device_properties(0).total_memory, 0)
    try:
        assert list(run.steps(1e-3)) == [1, 2]
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0, 0)
    assert run.micro_batch_tokens < 400_000 and not run.diverged()


@pytest.mark.skipif(torch.cuda.device_count() < 2, reason="needs two GPUs")
def test_shuffles_share_two_gpus(tiny_t5, tmp_path):
    torch.zeros(1, device="cuda:1")
    torch.cuda.reset_peak_memory_stats(1)
    result = train(tiny_request(tiny_t5, tmp_path / "out", {"shuffles": 4}), ["cuda:0", "cuda:1"])
    assert result.promoted and torch.cuda.max_memory_allocated(1) > 100_000
