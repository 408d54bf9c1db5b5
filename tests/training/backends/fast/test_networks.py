"""The packed forward pass against transformers' own padded one."""

import pytest
import torch
import transformers
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from riffle.training.backends.fast.fitting import feed_forward
from riffle.training.backends.fast.fitting.embeddings import Embeddings, SeenEmbeddings
from riffle.training.backends.fast.fitting.networks import network_of
from riffle.training.backends.fast.fitting.operations import dropout, fused_attention, plain_attention
from riffle.training.backends.fast.fitting.packing import pack
from riffle.training.fitting.examples import IGNORED, encode
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from tests.support.tiny_models import FAMILIES, lively_model
from tests.support.tiny_rounds import PAIRS


@pytest.fixture(scope="module", params=[*FAMILIES, "gated t5"])
def translator(request, tmp_path_factory):
    folder = lively_model(request.param.split()[-1], tmp_path_factory.mktemp("model"))
    if request.param == "gated t5":
        sizes = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 2, "num_heads": 4}
        config = transformers.T5Config(
            vocab_size=200, feed_forward_proj="gated-gelu", tie_word_embeddings=False, decoder_start_token_id=0, **sizes
        )
        torch.manual_seed(0)
        transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    return load(ModelSpec(str(folder), "en", "de"))


def padded_loss(translator, examples):
    def padded(field, value):
        rows = [torch.tensor(getattr(example, field)) for example in examples]
        return pad_sequence(rows, batch_first=True, padding_value=value)

    sources, targets = padded("source", translator.pad_id), padded("decoder_input", translator.pad_id)
    logits = translator.model(sources, sources != translator.pad_id, decoder_input_ids=targets).logits
    return functional.cross_entropy(logits.flatten(0, 1), padded("labels", IGNORED).flatten())


def packed_loss(translator, examples, embeddings, sparse=False):
    batch = pack(examples, translator.device)
    network = network_of(translator.model)(translator.model, embeddings, None, False, sparse)
    return functional.cross_entropy(network.logits(batch), batch.labels)


@pytest.mark.parametrize("sparse", [False, True])
def test_loss_and_gradients_are_those_of_transformers(translator, sparse, monkeypatch):
    monkeypatch.setattr(feed_forward, "_SPARSE_BELOW", 1.0)
    examples, _ = encode(translator, PAIRS)
    weights = [weight for name, weight in translator.model.named_parameters() if weight.requires_grad]
    ours = packed_loss(translator, examples, Embeddings(translator.model), sparse)
    theirs = padded_loss(translator, examples)
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=1e-4)
    gradients = [torch.autograd.grad(loss, weights, materialize_grads=True) for loss in (ours, theirs)]
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-3)


def test_seen_rows_get_the_gradients_of_the_whole_table(translator):
    examples, _ = encode(translator, PAIRS)
    seen = SeenEmbeddings(translator.model, examples, torch.float32)
    ours = torch.autograd.grad(packed_loss(translator, examples, seen), list(seen.changes.values()))
    theirs = torch.autograd.grad(padded_loss(translator, examples), list(seen.changes))
    for table, change, whole in zip(seen.changes, ours, theirs, strict=True):
        torch.testing.assert_close(change[:-1], whole[seen.rows[table]], rtol=1e-3, atol=1e-3)
        assert not change[-1].any()


def test_the_gpus_attention_agrees_with_the_cpus():
    torch.manual_seed(0)
    query, key, value = torch.randn(3, 2, 4, 5, 8)
    bias = torch.randn(2, 4, 5, 5).masked_fill(torch.arange(5) > 2, -torch.inf)
    arguments = query, key, value, bias, 0.3, 0.0
    torch.testing.assert_close(fused_attention(*arguments), plain_attention(*arguments))


@pytest.mark.parametrize("rate", [0.1, 0.3])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropped = dropout(torch.ones(301, 333), rate)
    assert (dropped == 0).float().mean().item() == pytest.approx(rate, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
