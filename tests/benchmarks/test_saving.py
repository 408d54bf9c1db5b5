"""The headline figure rests on the baseline's loss, and on how its curve is read."""

import numpy as np
import pytest

from benchmarks.saving.estimate import saving, with_interval, words_needed
from benchmarks.saving.plain import PlainModel
from tests.support.tiny_models import lively_model


@pytest.mark.parametrize(
    ("score", "words"), [(50, 1000), (52, 2000), (51, 1000 * 2**0.5), (54, 2000 * 2**0.5), (47, 500), (59, 8000)]
)
def test_the_curve_is_read_in_log_words(score, words):
    assert words_needed([1000, 2000, 4000], np.array([50.0, 52, 56]), score) == pytest.approx(words)


def test_the_interval_holds_the_true_saving_about_as_often_as_it_says():
    chance, held = np.random.default_rng(0), 0
    for _ in range(25):
        baseline = {
            words: list(chance.normal(mean, 0.4, seeds))
            for words, mean, seeds in [(1000, 50, 3), (2000, 53, 3), (4000, 56, 1)]
        }
        _, low, high = with_interval(baseline, list(chance.normal(53, 0.4, 3)), draws=1000)
        held += low < 2000 < high
        assert high / low < 4
    assert held >= 22


def test_a_saving_has_no_interval_unless_both_sides_have_several_seeds():
    assert saving({1000: [50], 4000: [54]}, [51.5, 52.5], 1000) == "2.00x"
    assert saving({1000: [49, 51], 4000: [54]}, [52], 1000) == "2.00x"
    assert saving({1000: [49.9, 50.1], 4000: [54]}, [51.9, 52.1], 1000).startswith("2.00x (")


def test_the_baseline_has_the_loss_of_a_padded_batch(tmp_path):
    plain = PlainModel(str(lively_model("t5", tmp_path)), "de")
    pairs = [("open the file", "Datei"), ("save", "das ist nicht die Datei"), ("a file is not open", "und")]
    padded = plain.tokenizer(
        [plain.prefix + source for source, _ in pairs],
        text_target=[target for _, target in pairs],
        padding=True,
        return_tensors="pt",
    ).to(plain.device)
    padded["labels"][padded["labels"] == plain.tokenizer.pad_token_id] = -100
    assert plain.loss(pairs).item() == pytest.approx(plain.model(**padded).loss.item(), rel=1e-4)
