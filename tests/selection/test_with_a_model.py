"""The strategies on the real scorer, with a tiny model."""

import pytest

from riffle.selection.registry import BUILT_IN
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.signals import ModelSignals
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from tests.selection.made_up import indices, run, scores, sentences
from tests.support.tiny_models import tiny_model

POOL, LABELED = sentences(20, lengths=(2, 6)), sentences(3, seed=1, lengths=(7, 8))


@pytest.fixture(scope="module")
def scorers(tmp_path_factory):
    translator = load(ModelSpec(str(tiny_model("t5", tmp_path_factory.mktemp("t5"))), "en", "de"), "cpu")
    batches = [DecodeSettings(max_new_tokens=6, decode_batch_tokens=tokens) for tokens in (10_000, 60)]
    return [ModelSignals(lambda: translator, settings) for settings in batches]


@pytest.mark.parametrize("name", [name for name, strategy in BUILT_IN.items() if strategy.needs_model])
def test_picks_do_not_depend_on_the_models_batch_size(name, scorers):
    large, small = (run(name, POOL, count=5, labeled=LABELED, model=model, dropout_passes=3) for model in scorers)
    assert len(large.picks) == 5
    assert indices(small) == indices(large)
    assert scores(small) == pytest.approx(scores(large), rel=1e-3, abs=1e-5)
