import subprocess
import sys

import numpy as np
import pytest
import torch

from riffle.training.decoding import signals as signals_module
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.signals import ModelSignals
from riffle.training.decoding.translate import translate
from riffle.training.errors import ModelError

SETTINGS = DecodeSettings(max_new_tokens=12)


def signals_of(translator, cache=None, progress=lambda *_: None, **changes):
    return ModelSignals(lambda: translator, SETTINGS.model_copy(update=changes), cache, progress)


def without_a_model(cache, **changes):
    return ModelSignals(lambda: pytest.fail("the model was loaded"), SETTINGS.model_copy(update=changes), cache)


def test_importing_does_not_import_torch():
    code = "import sys, riffle.training.decoding.signals; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_one_decode_answers_every_later_question_after_a_restart(translator, texts, tmp_path):
    signals_of(translator, tmp_path).statistic("mean_p1", texts)
    asked = [*texts[::-1], texts[2]]
    cached, fresh = without_a_model(tmp_path), signals_of(translator)
    np.testing.assert_allclose(cached.embeddings(asked), fresh.embeddings(asked), atol=1e-5)
    assert cached.drafts(asked) == translate(translator, asked, SETTINGS)
    assert cached.statistic("total_entropy", asked) == pytest.approx(fresh.statistic("total_entropy", asked), rel=1e-4)


def test_both_dropout_signals_share_their_decodes(translator, texts, tmp_path):
    signals_of(translator, tmp_path).dropout_entropy(texts, 3, seed=1)
    assert without_a_model(tmp_path).dropout_drafts(texts, 2, 1) == signals_of(translator).dropout_drafts(texts, 2, 1)


@pytest.mark.parametrize("change", [{"max_new_tokens": 2}, {"scoring_dropout": 0.5}, {"decode_precision": "bfloat16"}])
def test_other_settings_do_not_read_stale_signals(translator, texts, tmp_path, change):
    before = signals_of(translator, tmp_path).dropout_entropy(texts, 2, 0)
    assert not np.allclose(signals_of(translator, tmp_path, **change).dropout_entropy(texts, 2, 0), before)


def test_new_spelling_rules_apply_to_cached_drafts(translator, texts, tmp_path):
    drafts = signals_of(translator, tmp_path).drafts(texts)
    letter = "".join(drafts).strip()[0]
    assert without_a_model(tmp_path, spelling={letter: "¤"}).drafts(texts) == [d.replace(letter, "¤") for d in drafts]


def test_an_interrupted_pool_resumes(translator, texts, tmp_path, monkeypatch):
    def interrupt(stage, done, total):
        if done == 5:
            raise KeyboardInterrupt

    monkeypatch.setattr(signals_module, "_PART_ROWS", 2)
    with pytest.raises(KeyboardInterrupt):
        signals_of(translator, tmp_path, interrupt).drafts(texts)
    told = []
    drafts = signals_of(translator, tmp_path, lambda *news: told.append(news)).drafts(texts)
    assert drafts == translate(translator, texts, SETTINGS)
    assert told == [("scoring", done, 4) for done in (1, 2, 3, 4)]


@pytest.mark.parametrize("while_open", [False, True])
def test_a_damaged_cache_is_computed_again(translator, texts, tmp_path, caplog, while_open):
    signals = signals_of(translator, tmp_path)
    drafts = signals.drafts(texts)
    for part in tmp_path.rglob("*.npz"):
        part.write_bytes(part.read_bytes()[:200])
    assert (signals if while_open else signals_of(translator, tmp_path)).drafts(texts) == drafts
    assert "unreadable" in caplog.text
    assert without_a_model(tmp_path).drafts(texts) == drafts


def test_a_big_pool_streams_into_a_memmap(translator, texts, tmp_path, monkeypatch):
    expected = signals_of(translator).embeddings(texts)
    for name in ("_PART_ROWS", "_EMBEDDING_ROWS_IN_MEMORY"):
        monkeypatch.setattr(signals_module, name, 3)
    embeddings = signals_of(translator, tmp_path, shard_segments=3).embeddings(texts)
    assert isinstance(embeddings, np.memmap)
    assert embeddings.dtype == np.float32
    np.testing.assert_allclose(embeddings, expected, atol=1e-5)


def test_no_texts_need_no_model(tmp_path):
    signals = without_a_model(tmp_path)
    assert signals.drafts([]) == signals.dropout_drafts([], 3, 0) == []
    assert len(signals.statistic("mean_p1", [])) == len(signals.embeddings([])) == 0
    assert signals.dropout_entropy([], 3, 0).shape == (0, 3)


def test_a_blank_text_is_certain(translator):
    signals = signals_of(translator)
    assert signals.drafts([" ", "a"])[0] == ""
    assert [signals.statistic(name, [" "])[0] for name in ("mean_p1", "mean_entropy")] == [1, 0]
    assert not signals.embeddings([" "]).any()


def test_an_over_long_text_is_scored_whole_and_counted_even_from_the_cache(translator, tmp_path):
    sentences = ["the file is not open and the file is not a file.", "der die das ist und nicht Datei und die Datei."]
    translator.max_tokens = max(map(len, translator.encode_sources(sentences)))
    signals = signals_of(translator, tmp_path)
    whole, *parts = signals.statistic("total_entropy", [" ".join(sentences), *sentences])
    assert whole == pytest.approx(sum(parts), rel=1e-4)
    cached = without_a_model(tmp_path)
    cached.embeddings([" ".join(sentences), *sentences] * 2)
    assert signals.too_long == cached.too_long == 1


@pytest.mark.parametrize("batch_tokens", [1, 150])
def test_signals_do_not_depend_on_the_batch(lively, texts, batch_tokens):
    together, apart = signals_of(lively("t5")), signals_of(lively("t5"), decode_batch_tokens=batch_tokens)
    assert apart.drafts(texts) == together.drafts(texts)
    assert apart.dropout_drafts(texts[4:], 2, 7) == together.dropout_drafts(texts, 2, 7)[4:]
    assert apart.dropout_entropy(texts[4:], 2, 7) == pytest.approx(together.dropout_entropy(texts, 2, 7)[4:], rel=1e-3)


def test_passes_and_seeds_differ_even_if_the_model_ships_without_dropout(translator, texts):
    translator.model.config.dropout = translator.model.config.attention_dropout = 0.0
    signals = signals_of(translator)
    entropies = np.concatenate([signals.dropout_entropy(texts[:2], 3, seed) for seed in (0, 1)])
    assert len(np.unique(entropies)) == entropies.size


def test_a_diverged_model_is_refused_and_nothing_is_cached(translator, texts, tmp_path):
    translator.model.lm_head.weight.data[5] = torch.nan
    with pytest.raises(ModelError, match="not numbers"):
        signals_of(translator, tmp_path).statistic("mean_entropy", texts)
    assert not list(tmp_path.rglob("*.npz"))
