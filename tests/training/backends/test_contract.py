"""What every back end must do. The expected values come from transformers, one text at a time."""

import numpy as np
import pytest
import torch

from riffle.training.backends.choice import open_backend
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.fitting.examples import encode
from riffle.training.models.spec import ModelSpec, saved_spec
from riffle.training.models.translator import load
from riffle.training.settings import TrainSettings
from riffle.training.sweep.soup import weights_of
from tests.support.tiny_models import FAMILIES, tiny_model
from tests.support.tiny_rounds import PAIRS
from tests.training.reference import STATISTICS, generated

CASES = [(name, family) for family in FAMILIES for name in ("fast", "generic")] + [
    ("generic", "bart"),
    ("causal", "llama"),
]
TWO_ARCHITECTURES = [case for case in CASES if case[1] in ("t5", "marian")]


def settings_for(name, **changes):
    backend = "auto" if name == "causal" else name
    return DecodeSettings(backend=backend, length_cap_ratio=1.3, length_cap_extra=8, max_new_tokens=16, **changes)


def texts_in_order(results):
    return [written.text for written in in_order(results)]


def in_order(results):
    return [result for _, result in sorted(results, key=lambda pair: pair[0])]


@pytest.mark.parametrize(("name", "family"), CASES)
def test_translations_and_signals_are_those_of_transformers(lively, texts, name, family):
    translator, settings = lively(family), settings_for(name)
    backend, expected = open_backend(translator, settings), [generated(translator, text, settings) for text in texts]
    assert backend.name == name
    assert len({len(row["tokens"]) for row in expected}) > 1
    assert texts_in_order(backend.translate([*texts, " "])) == [*(row["draft"] for row in expected), ""]
    for signals, embedded, row in zip(
        in_order(backend.signals(texts)), in_order(backend.embed(texts)), expected, strict=True
    ):
        assert signals["draft"] == row["draft"]
        np.testing.assert_allclose([signals[each] for each in STATISTICS], row["statistics"], rtol=1e-3, atol=1e-4)
        np.testing.assert_allclose([signals["embedding"], embedded["embedding"]], [row["embedding"]] * 2, atol=1e-4)


@pytest.mark.parametrize(("name", "family"), [*TWO_ARCHITECTURES, ("generic", "bart"), ("causal", "llama")])
def test_beam_search_is_that_of_transformers(lively, texts, name, family):
    translator, settings = lively(family), settings_for(name, beam=2)
    expected = [generated(translator, text, settings)["draft"] for text in texts[:3]]
    assert texts_in_order(open_backend(translator, settings).translate(texts[:3])) == expected


@pytest.mark.parametrize(("name", "family"), CASES)
def test_dropout_follows_the_seed_and_the_rate_but_not_the_batch(lively, texts, name, family):
    def entropies(texts, seeds, **changes):
        backend = open_backend(translator, settings_for(name, **changes))
        return np.array([row["mean_entropy"] for row in in_order(backend.signals(texts, seeds))])

    translator, texts = lively(family), texts[4:7]
    together = entropies(texts, [1, 2, 3])
    np.testing.assert_allclose(entropies(texts, [1, 2, 3], decode_batch_tokens=1), together, rtol=1e-3)
    for other in entropies(texts, [4, 5, 6]), entropies(texts, None), entropies(texts, [1, 2, 3], scoring_dropout=0.4):
        assert np.abs(other - together).min() > 1e-5


@pytest.mark.parametrize("name", ["fast", "generic"])
def test_a_model_without_dropout_gets_some(translator, name, tmp_path):
    translator.model.config.dropout = translator.model.config.attention_dropout = 0.0
    translator.save(tmp_path / "saved")
    first, second = in_order(
        open_backend(load(saved_spec(tmp_path / "saved")), settings_for(name)).signals(["a"] * 2, [1, 2])
    )
    assert first["mean_entropy"] != second["mean_entropy"]


@pytest.mark.parametrize("name", ["auto", "fast", "generic", "causal"])
def test_decoding_changes_neither_the_model_nor_the_random_state(lively, texts, name, monkeypatch):
    translator = lively("llama" if name == "causal" else "m2m100")
    monkeypatch.setattr("riffle.training.backends.choice._chosen", {})
    translator.model.train()
    state, weights = torch.get_rng_state(), weights_of(translator.model)
    backend = open_backend(translator, settings_for(name, scoring_dropout=0.3))
    before = texts_in_order(backend.translate(texts[:2]))
    list(backend.signals(texts[:2], [1, 2]))
    assert texts_in_order(backend.translate(texts[:2])) == before
    assert all(module.training for module in translator.model.modules())
    assert torch.equal(torch.get_rng_state(), state)
    torch.testing.assert_close(weights_of(translator.model), weights, rtol=0, atol=0)


@pytest.mark.parametrize("name", ["fast", "generic", "causal"])
@pytest.mark.parametrize(
    "changes", [{"lora_rank": 0}, {"lora_rank": 16, "gradient_checkpointing": True}], ids=["all", "lora"]
)
def test_what_is_fine_tuned_is_translated_and_saved(tiny_t5, tiny_llama, name, changes, tmp_path):
    translator = load(ModelSpec(str(tiny_llama if name == "causal" else tiny_t5), "en", "de"))
    backend, (sources, targets) = open_backend(translator, settings_for(name)), zip(*PAIRS, strict=True)
    assert texts_in_order(backend.translate(sources)) != list(targets)
    settings = TrainSettings(train_dropout=0, train_precision="float32", **changes)
    run = backend.fine_tune([encode(translator, PAIRS)[0]] * 40, settings, seed=0)
    assert list(run.steps(1e-2)) == list(range(1, 41))
    run.finish()
    backend.save(tmp_path / "saved")
    for each in backend, open_backend(load(saved_spec(tmp_path / "saved")), settings_for(name)):
        assert texts_in_order(each.translate(sources)) == list(targets)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("changes", [{"label_smoothing": 0.1}, {"train_embeddings": "all"}], ids=["seen", "all"])
def test_both_back_ends_train_to_the_same_weights(family, changes, tmp_path):
    def trained(name):
        translator = load(spec)
        examples = encode(translator, PAIRS)[0]
        settings = TrainSettings(train_dropout=0, train_precision="float32", scale_rates=False, **changes)
        run = open_backend(translator, settings_for(name)).fine_tune([examples[:3], examples[1:]], settings, seed=0)
        list(run.steps(1e-3))
        losses = run.losses(examples)
        run.finish()
        # Softmax ignores a key's bias, so its gradient is rounding error, which Adam scales up.
        return losses, {key: value for key, value in weights_of(translator.model).items() if "k_proj.bias" not in key}

    spec, config = ModelSpec(str(tiny_model(family, tmp_path)), "en", "de"), tmp_path / "config.json"
    config.write_text(config.read_text().replace('"attention_dropout": 0.1', '"attention_dropout": 0.0'))
    torch.testing.assert_close(trained("generic"), trained("fast"), rtol=1e-4, atol=2e-4)


@pytest.mark.parametrize(("name", "family"), CASES)
def test_a_translation_is_rated_and_completed_as_transformers_does(lively, name, family):
    translator, source, target = lively(family), "open the file", "die Datei ist"
    backend, [[example], _] = open_backend(translator, settings_for(name)), encode(translator, [(source, target)])
    inputs = {"input_ids": torch.tensor([example.source]), "decoder_input_ids": torch.tensor([example.decoder_input])}
    if name == "causal":
        inputs = {"input_ids": torch.tensor([example.source + example.decoder_input])}
    with torch.no_grad():
        scores = translator.model(**inputs).logits[0, -example.target_tokens :]
    scores[:, [word[0] for word in translator.model.generation_config.bad_words_ids or ()]] = -torch.inf
    labels = example.labels[-example.target_tokens : -1]
    rated, nothing = in_order(backend.rate([(source, target), ("", "")]))
    expected = scores.log_softmax(1)[range(len(labels)), labels]
    np.testing.assert_allclose([token.log_probability for token in rated], expected, atol=0.05)
    assert not nothing
    assert "".join(target[token.start : token.start + len(token.text)] for token in rated) == "dieDateiist"
    assert [token.likeliest[0].strip() for token in rated] == [
        text.strip() for text in translator.texts_of(scores[:-1].argmax(1, keepdim=True).tolist())
    ]

    room = settings_for(name).length_cap(len(example.source) - len(translator.encode_sources([""])[0])) - len(labels)
    written = translator.model.generate(**inputs, max_length=None, max_new_tokens=room)[0].tolist()
    written = written[len(example.source) :] if name == "causal" else written
    start, whole = translator.texts_of([example.decoder_input, written])
    assert in_order(backend.complete([(source, target)])) == [whole[len(start) :]]
