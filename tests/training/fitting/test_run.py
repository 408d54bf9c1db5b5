import pytest
import torch

from riffle.training.backends.choice import open_backend
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.fitting.examples import encode
from riffle.training.fitting.optimizer import rate_at, rate_scales
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from riffle.training.settings import PAPER, TrainSettings
from riffle.training.sweep.soup import weights_of
from tests.support.tiny_rounds import MPS_IS_FULL, PAIRS


@pytest.fixture(params=["fast", "generic"])
def started(request):
    def start(folder, steps=3, **settings):
        translator = load(ModelSpec(str(folder), "en", "de"))
        examples, _ = encode(translator, PAIRS)
        backend = open_backend(translator, DecodeSettings(backend=request.param))
        return backend.fine_tune([examples] * steps, TrainSettings(**{"train_precision": "float32"} | settings), seed=0)

    return start


def first_gradients(run):
    next(run.steps(1e-3))
    return [weight.grad for weight in run.optimizer.weights.values()]


def test_accumulated_gradients_are_the_whole_batchs(started, tiny_t5):
    whole = first_gradients(started(tiny_t5, train_dropout=0))
    torch.testing.assert_close(first_gradients(started(tiny_t5, train_dropout=0, micro_batch_tokens=1)), whole)


@pytest.mark.parametrize("model", ["tiny_t5", "tiny_m2m100"])
def test_checkpointing_changes_no_gradient_even_with_dropout(started, model, request):
    folder = request.getfixturevalue(model)
    plain = first_gradients(started(folder, train_dropout=0.2))
    torch.testing.assert_close(first_gradients(started(folder, train_dropout=0.2, gradient_checkpointing=True)), plain)


def test_the_dev_loss_is_retried_in_parts_too(started, tiny_t5):
    run = started(tiny_t5)
    examples, by_example = run.batches[0], run.loss.by_example
    whole, most = run.losses(examples), 1

    def small_device(part):
        if len(part) > most:
            raise RuntimeError(MPS_IS_FULL)
        return by_example(part)

    run.loss.by_example = small_device
    assert run.losses(examples) == pytest.approx(whole, rel=1e-2)
    most = 0
    with pytest.raises(RuntimeError, match="MPS"):
        run.losses(examples)


@pytest.mark.parametrize("error", [torch.OutOfMemoryError(), RuntimeError(MPS_IS_FULL)], ids=["cuda", "mps"])
def test_a_batch_that_runs_out_of_memory_is_retried_in_parts(started, tiny_t5, error):
    whole = first_gradients(started(tiny_t5, train_dropout=0))
    run, sizes = started(tiny_t5, train_dropout=0), []
    backward = run.loss.backward

    def small_device(batch, weight):
        checksum = backward(batch, weight)  # Leaves gradients behind, as a failure late in the pass does.
        sizes.append(len(batch))
        if sizes[-1] > 1:
            raise error
        return checksum

    run.loss.backward = small_device
    torch.testing.assert_close(first_gradients(run), whole)
    assert sizes[0] == 4 and sizes[-4:] == [1] * 4


@pytest.mark.parametrize("model", ["tiny_t5", "tiny_m2m100"])
@pytest.mark.parametrize("settings", [{}, {"lora_rank": 4}, {"train_precision": "bfloat16"}], ids=str)
def test_finishing_leaves_a_plain_model_that_keeps_what_was_learned(started, model, settings, request):
    folder = request.getfixturevalue(model)
    run = started(folder, steps=5, **settings)
    examples = run.batches[0]
    before = run.losses(examples).sum()
    list(run.steps(1e-1 if "lora_rank" in settings and model != "tiny_t5" else 1e-2))  # As their usual rates differ.
    learned = run.losses(examples).sum()
    run.finish()
    assert weights_of(run.model).keys() == weights_of(started(folder).model).keys()
    assert learned < 0.95 * before
    plain = started(folder)
    plain.model.load_state_dict(run.model.state_dict())
    assert plain.losses(examples).sum() == pytest.approx(learned, rel=0.02)


def test_the_paper_preset_is_plain_adamw_with_a_falling_rate(started, tiny_t5):
    run = started(tiny_t5, **PAPER | {"train_dropout": 0})
    list(run.steps(1e-3))
    model = load(ModelSpec(str(tiny_t5), "en", "de")).model
    optimizer = torch.optim.AdamW(model.parameters(), lr=1e-3, weight_decay=0)
    decay = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, total_iters=3)
    rows = run.batches[0]
    sources = torch.nn.utils.rnn.pad_sequence([torch.tensor(row.source) for row in rows], True)
    labels = torch.nn.utils.rnn.pad_sequence([torch.tensor(row.labels) for row in rows], True, -100)
    for _ in range(3):
        optimizer.zero_grad()
        model(sources, sources != 0, labels=labels).loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        decay.step()
    torch.testing.assert_close(weights_of(run.model), weights_of(model), rtol=0, atol=1e-4)


def test_the_rate_rises_then_falls_and_no_step_is_wasted():
    assert [rate_at(step, 5, warmup=0.2) for step in range(5)] == [0.5, 1, 0.75, 0.5, 0.25]
    assert rate_at(0, 1, warmup=0.9) == 1


def test_rates_follow_the_size_of_the_weights(started, tiny_t5):
    model = started(tiny_t5).model
    attention, scales = model.encoder.block[0].layer[0].SelfAttention, rate_scales(model)
    assert scales[attention.q.weight] < scales[attention.k.weight] == 1 < scales[model.shared.weight]
