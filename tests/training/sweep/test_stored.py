"""A large model's round, which trains adapters and keeps its copies of the weights on the disk."""

import pytest
import torch

from riffle.training.backends.choice import open_backend
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.errors import ModelError
from riffle.training.sweep import soup
from riffle.training.sweep.stored import StoredWeights
from riffle.training.trainer import train
from tests.support.tiny_rounds import saved_weights, tiny_request


@pytest.mark.parametrize("kind", ["uniform", "greedy"])
def test_a_large_model_gets_what_adapters_give_in_memory(tiny_m2m100, tmp_path, monkeypatch, kind):
    def trained(name, **settings):
        settings |= {"epochs": 5, "check_collapse": False, "soup": kind, "shuffles": 3}
        result = train(tiny_request(tiny_m2m100, tmp_path / name, settings, always_promote=True), ["cpu"])
        return result.candidates, saved_weights(tmp_path / name)

    candidates, weights = trained("small", lora_rank=16)
    folders = []
    monkeypatch.setattr("riffle.training.models.size.MOST_WEIGHTS_OF_A_SMALL_MODEL", 1000)
    monkeypatch.setattr("riffle.training.settings.MOST_WEIGHTS_OF_A_SMALL_MODEL", 1000)
    monkeypatch.setattr(soup.StoredWeights, "__init__", _noting(folders))
    large_candidates, large_weights = trained("large")
    assert [each.dev_loss for each in large_candidates] == [each.dev_loss for each in candidates]
    torch.testing.assert_close(large_weights, weights, rtol=0, atol=0)
    assert len(folders) >= 4 and set(folders) == {tmp_path}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["large", "small"]


@pytest.mark.parametrize("family", ["t5", "m2m100", "marian"])
def test_a_large_model_decodes_the_same_from_its_own_weights(lively, texts, monkeypatch, family):
    def signals():
        found = dict(open_backend(lively(family), DecodeSettings(backend="fast", max_new_tokens=8)).signals(texts))
        return [found[at]["draft"] for at in sorted(found)], [found[at]["mean_entropy"] for at in sorted(found)]

    drafts, entropies = signals()
    monkeypatch.setattr("riffle.training.models.size.MOST_WEIGHTS_OF_A_SMALL_MODEL", 1000)
    assert signals() == (drafts, pytest.approx(entropies, abs=1e-4))


def _noting(folders, start=StoredWeights.__init__):
    return lambda self, folder: folders.append(folder) or start(self, folder)


def test_a_weight_is_overwritten_in_place_whatever_its_layout(tmp_path):
    stored, matrix = StoredWeights(tmp_path), torch.arange(6.0).view(2, 3)
    stored.update({"matrix": matrix.T, "number": torch.tensor(7.0)})
    stored["matrix"] *= 2
    torch.testing.assert_close(dict(stored), {"matrix": 2 * matrix.T, "number": torch.tensor(7.0)})


def test_a_disk_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="Could not keep a copy of the model in"):
        StoredWeights(tmp_path / "file")
