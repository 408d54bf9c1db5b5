"""Riffle runs the models' layers itself, so these hold it to what transformers computes."""

import numpy as np
import pytest
import torch
import transformers

from riffle.training.backends.dropout import Dropout
from riffle.training.backends.fast.decoding.greedy import FastDecoder
from riffle.training.decoding.pieces import pieces_of
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.signals import ModelSignals
from riffle.training.decoding.translate import translate
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from tests.training.reference import STATISTICS, generated

SETTINGS = DecodeSettings(
    backend="fast", length_cap_ratio=1.3, length_cap_extra=8, max_new_tokens=24, decode_precision="float32"
)


def assert_matches_generate(translator, texts, settings=SETTINGS):
    expected = [generated(translator, text, settings) for text in texts]
    decoded = dict(FastDecoder(translator, settings).decode(pieces_of(translator, texts, settings)))
    assert [decoded[index].tokens for index in range(len(texts))] == [row["tokens"] for row in expected]
    signals = ModelSignals(lambda: translator, settings)
    np.testing.assert_allclose(signals.embeddings(texts), [row["embedding"] for row in expected], atol=1e-4)
    statistics = np.stack([signals.statistic(name, texts) for name in STATISTICS], axis=1)
    np.testing.assert_allclose(statistics, [row["statistics"] for row in expected], rtol=1e-3, atol=1e-4)
    assert signals.drafts(texts) == [row["draft"] for row in expected]
    return expected


@pytest.mark.t5
def test_t5_small_gives_the_tokens_statistics_and_embeddings_of_transformers():
    texts = ["The house is small.", "Save", "Scientists announced a new tool on Monday, which costs about one cent."]
    expected = assert_matches_generate(load(ModelSpec("google-t5/t5-small", "en", "de"), "cpu"), texts)
    assert expected[0]["draft"] == "Das Haus ist klein."


def test_a_gated_t5_with_its_own_output_layer_does_too(lively, texts):
    translator = lively("t5")
    sizes = {"d_model": 32, "d_kv": 12, "d_ff": 48, "num_layers": 2, "num_decoder_layers": 1, "num_heads": 2}
    config = transformers.T5Config(
        vocab_size=translator.model.config.vocab_size,
        feed_forward_proj="gated-gelu",
        tie_word_embeddings=False,
        **sizes,
    )
    torch.manual_seed(0)
    model = transformers.T5ForConditionalGeneration(config).eval()
    model.generation_config, translator.model = translator.model.generation_config, model
    assert_matches_generate(translator, texts[:3])


def test_an_adapter_in_training_counts(translator, texts):
    import peft

    before = translate(translator, texts[:3], SETTINGS)
    torch.manual_seed(0)
    config = peft.LoraConfig(r=2, target_modules=["q_proj", "v_proj", "fc2"], init_lora_weights=False)
    peft.inject_adapter_in_model(config, translator.model)
    assert [row["draft"] for row in assert_matches_generate(translator, texts[:3])] != before


def test_beam_search_in_batches_equals_one_text_at_a_time(each_family, texts):
    settings = SETTINGS.model_copy(update={"beam": 3, "length_penalty": 0.7, "max_new_tokens": 10})
    expected = [generated(each_family, text, settings)["draft"] for text in texts]
    assert translate(each_family, texts, settings) == expected
    assert translate(each_family, texts, settings.model_copy(update={"beam": 1})) != expected


def test_dropout_acts_where_it_does_in_training(each_family, texts, monkeypatch):
    """With a fixed pattern in place of the random masks, both sides must compute the same thing."""

    def pattern(width, rate):
        return 1 + rate * torch.arange(width).cos()

    def patterned(values, p=0.5, training=True, inplace=False):
        return values * ((1 + p) if values.dim() == 4 else pattern(values.shape[-1], p)) if training else values

    config = each_family.model.config
    if each_family.family.name != "t5":
        config.attention_dropout, config.activation_dropout = 0.2, 0.3
    config._attn_implementation = "eager"
    model = type(each_family.model)(config)
    model.lm_head.weight = torch.nn.Parameter(model.lm_head.weight.clone())
    model.load_state_dict(each_family.model.state_dict())
    model.generation_config, each_family.model = each_family.model.generation_config, model.train()
    monkeypatch.setattr(torch.nn.functional, "dropout", patterned)
    monkeypatch.setattr(Dropout, "_masks", lambda self, width, rate: pattern(width, rate))
    monkeypatch.setattr(Dropout, "attention", lambda self, weights: weights * (1 + self.rates.attention))

    entropy = ModelSignals(lambda: each_family, SETTINGS).dropout_entropy(texts[:2], 1, seed=0)[:, 0]
    assert entropy == pytest.approx(
        [generated(each_family, text, SETTINGS)["statistics"][2] for text in texts[:2]], rel=1e-3
    )


@pytest.mark.gpu
@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
def test_a_gpu_matches_generate_in_float32_and_stays_close_by_default(each_family, texts):
    one_step = DecodeSettings(max_new_tokens=1)
    on_cpu = ModelSignals(lambda: each_family, one_step).dropout_entropy(texts, 2, seed=0)
    each_family.model.to("cuda")
    assert_matches_generate(each_family, texts)
    assert ModelSignals(lambda: each_family, one_step).dropout_entropy(texts, 2, 0) == pytest.approx(on_cpu, abs=0.3)
    assert len(translate(each_family, texts, DecodeSettings(beam=2, max_new_tokens=8))) == len(texts)
