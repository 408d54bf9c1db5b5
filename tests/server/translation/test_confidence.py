from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from riffle.server.actions import retractions, suspects
from riffle.server.jobs.decoding import Translate
from riffle.server.loop.models.calibration import calibrate
from riffle.server.loop.models.champions import ensure_champion
from riffle.server.store import predictions
from riffle.server.translation import confidence
from riffle.server.translation.confidence.estimating import described
from riffle.server.translation.confidence.features import Vocabulary, features_of
from riffle.server.translation.confidence.regression import Example, default
from riffle.training.codes.output import Output
from riffle.training.decoding.certainty import Certainty
from tests.support.projects import DEV, SPARE, TEST, german

SURE, UNSURE = Certainty(6, -0.05, -0.2, 0.9, 0.2), Certainty(6, -1.5, -4.0, 0.3, 3.0)
GOOD = Output("Die Datei öffnen", certainty=SURE)


def bare(output, source="Open the file"):
    return confidence.of_bare_model([source], [output], "en", "de")[0]


def estimate(shop, sources, **how):
    outputs = [Output("ganz falsch hier", certainty=SURE)] * len(sources)
    return confidence.of_project(shop.db, shop.project, shop.project.champion_id, sources, outputs, **how)


def references(shop):
    return [each.reference for each in predictions.outcomes(shop.db, shop.project.id, shop.project.champion_id, 100)]


@pytest.fixture
def shop(office):
    """With open tasks, and no example but those that a test makes."""
    shop = office().stock().start()
    shop.db.run("DELETE FROM predictions")
    return shop


def test_the_default_trusts_a_sure_model_and_doubts_faults():
    assert 1 > bare(GOOD) > 0.6 > 0.4 > bare(replace(GOOD, certainty=UNSURE)) > 0
    assert bare(replace(GOOD, placed=("%s",))) < bare(GOOD)
    assert bare(replace(GOOD, text="Open the file")) < bare(GOOD)
    assert default().names == list(features_of("a", GOOD, ("en", "de"), Vocabulary(), None))


@pytest.mark.parametrize("source, text", [("", ""), ("%s", "%s"), ("Open", ""), ("文件", "a " * 5000)], ids=range(4))
def test_any_text_gets_a_number_from_0_to_1(source, text):
    for certainty in Certainty(), Certainty(3, -float("inf"), -float("inf"), 0, 10):
        assert 0 <= bare(Output(text, certainty=certainty), source) <= 1


def test_few_examples_move_the_default_a_little_and_many_replace_it():
    chance, prior = Random(0), default()
    rows = [{"copied": chance.random()} for _ in range(2000)]
    examples = [Example(row, 0.1 + 0.3 * row["copied"]) for row in rows]
    start, few, many = (fmean(prior.updated(examples[:count]).predict(rows)) for count in (0, 1, 2000))
    assert start > few > many + 0.03 and many == pytest.approx(0.25, abs=0.01)
    assert prior.updated(examples).predict([{"copied": 0.1}, {"copied": 0.9}]) == pytest.approx([0.13, 0.37], abs=0.02)


def test_the_level_is_that_of_this_checkpoint_against_fresh_translations():
    examples = [Example({}, 0.5)] * 100 + [Example({}, 0.1, 7)] * 500 + [Example({}, 0.9, was_shown=True)] * 500
    assert default().updated(examples).predict([{}]) == pytest.approx([0.5], abs=0.05)


def test_an_answer_to_a_draft_counts_at_once_and_a_retraction_takes_it_back(shop):
    [before], opened = estimate(shop, SPARE[:1]), shop.open()
    estimate(shop, [task.source for task in opened], are_drafts=True)
    assert estimate(shop, SPARE[:1]) == [before]
    for task in opened:
        shop.answer(task)
    assert sorted(references(shop)) == sorted(german(task.source) for task in opened)
    assert estimate(shop, SPARE[:1])[0] < before - 0.15
    retractions.retract(shop.db, shop.project, translator="ana")
    assert estimate(shop, SPARE[:1]) == [before]


def test_suspect_work_and_drafts_accepted_unread_teach_nothing(shop):
    copied, hasty, *_ = shop.open()
    shop.db.run("UPDATE tasks SET draft = :draft WHERE id = :id", draft=german(hasty.source), id=hasty.id)
    estimate(shop, [copied.source, hasty.source], are_drafts=True)
    assert shop.answer(copied, copied.source) == "suspect"
    shop.set(hold_suspects=False)
    assert shop.answer(hasty, seconds=0.01) == "stored"
    assert references(shop) == []
    suspects.accept(shop.db, shop.project, shop.db.value("SELECT id FROM translations WHERE status = 'suspect'"))
    assert references(shop) == [copied.source]


def test_nothing_is_learned_from_a_translation_that_came_first_or_from_the_test_set(shop):
    shop.add("labeled", SPARE[:2])
    estimate(shop, [*SPARE[:4], *DEV, *TEST], are_drafts=True)
    shop.add("test", SPARE[2:3], "more.jsonl")
    shop.add("labeled", SPARE[3:4], "later.jsonl")
    assert references(shop) == [german(SPARE[3])]


def test_the_dev_set_calibrates_a_checkpoint_once(office):
    shop = office().stock()
    champion = ensure_champion(shop.loop, shop.project)
    shop.runner.jobs.clear()
    for _ in range(2):
        calibrate(shop.loop, shop.project, champion)
    assert [sorted(job.sources) for job in shop.runner.jobs if isinstance(job, Translate)] == [sorted(DEV)]
    assert sorted(references(shop)) == sorted(map(german, DEV))


def test_features_know_the_projects_translations_but_not_its_references(office):
    def features(source):
        [[made]] = described(shop.db, shop.project, [source], [Output(german(source))])
        return [made.features[name] for name in ("has_translations", "unknown_source", "unknown_target", "match")]

    shop = office().stock()
    assert features(DEV[0]) == features(TEST[0]) == [0, 0, 0, 0]
    shop.add("memory", ["open the file"])
    assert features("open the file") == [1, 0, 0, 1]
    has_translations, unknown_source, unknown_target, match = features("open a file")
    assert (has_translations, unknown_source) == (1, 1 / 3) and 0 < unknown_target < 1 and 0.5 < match < 1
