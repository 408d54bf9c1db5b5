import random
import subprocess
import sys

import pytest
import sacrebleu

from riffle.training.metrics import gain_interval, score_outputs, sentence_chrf

WORDS = ["die", "Datei", "wird", "nicht", "geöffnet", "weil", "der", "Ordner", "fehlt", "und", "keine", "Kopie"]


def sentences(count, seed):
    chance = random.Random(seed)
    return [" ".join(chance.choices(WORDS, k=chance.randint(2, 14))) for _ in range(count)]


@pytest.mark.parametrize(
    ("metric", "theirs"),
    [
        ("chrf++", sacrebleu.CHRF(word_order=2)),
        ("chrf+", sacrebleu.CHRF(word_order=1)),
        ("chrf", sacrebleu.CHRF()),
        ("bleu", sacrebleu.BLEU()),
    ],
)
def test_scores_are_sacrebleus(metric, theirs):
    outputs, references = ["", *sentences(40, 0)], sentences(41, 1)
    chrf = sacrebleu.CHRF(word_order=2)
    scored = score_outputs(outputs, references, metric)
    assert scored.score == pytest.approx(theirs.corpus_score(outputs, [references]).score)
    assert scored.chrf == pytest.approx(chrf.corpus_score(outputs, [references]).score)
    assert scored.signature == str(chrf.get_signature())
    assert scored.interval[0] < scored.chrf < scored.interval[1]


def test_a_small_steady_gain_is_clear_when_paired_though_the_separate_intervals_overlap():
    old, references = sentences(100, 0), sentences(100, 1)
    new = [f"{output} {reference.split()[-1]}" for output, reference in zip(old, references, strict=True)]
    new = new[:30] + old[30:]
    before, after = score_outputs(old, references), score_outputs(new, references)
    low, high = gain_interval(new, old, references)
    assert after.interval[0] < before.interval[1]
    assert 0 < low < after.chrf - before.chrf < high


def test_a_system_gains_nothing_on_itself():
    assert gain_interval(sentences(9, 0), sentences(9, 0), sentences(9, 1)) == (0, 0)


def test_sentence_chrf_runs_from_0_to_100():
    assert (sentence_chrf("", "die Datei"), sentence_chrf("die Datei", "die Datei")) == (0, 100)


def test_unequal_lists_are_refused():
    with pytest.raises(ValueError, match="1 outputs against 2"):
        score_outputs(["a"], ["a", "b"])


def test_metrics_and_records_do_not_import_torch():
    code = "import sys, riffle.training.metrics; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
