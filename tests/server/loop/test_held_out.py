"""A project with no dev set of its own measures on translations that it holds out, and learns them in the end."""

import pytest

from riffle.server.actions import batches, exports, priorities, projects, retractions, translating
from riffle.server.errors import Conflict
from riffle.server.jobs.decoding import Evaluate
from riffle.server.loop import held_out_sizes
from riffle.server.loop.advance import meet_requests
from riffle.server.loop.points import level_reached
from riffle.server.reports.curve import curve
from riffle.server.reports.models import list_checkpoints
from riffle.server.reports.rounds import list_trainings
from riffle.server.store import checkpoints, invariants, translations
from tests.support.desk import Desk
from tests.support.projects import DEV, POOL, SPARE, TEST


@pytest.fixture
def desk(tmp_path):
    def with_pool(pool=SPARE, **settings):
        shop = Desk(tmp_path, **{"round_sentences": 20} | settings)
        if pool:
            shop.add("pool", pool)
        return shop

    return with_pool


def sources(pairs):
    return {source for source, _ in pairs}


def held(shop):
    return sources(translations.references(shop.db, shop.project, "dev"))


def kinds(shop):
    return [each.kind for each in reversed(checkpoints.lineage(shop.db, shop.project.champion_id))]


def learned(shop):
    return len(checkpoints.learned_texts(shop.db, shop.project.champion_id, "labeled"))


def train(shop):
    projects.request_training(shop.db, shop.project)
    assert meet_requests(shop.loop, shop.project)


def test_existing_translations_are_held_out_for_free(desk):
    shop = desk(pool=POOL)
    shop.add("labeled", SPARE[:100])
    train(shop)
    [run] = shop.runner.trainings
    assert (len(run.dev), len(run.new), sources(run.dev) & sources(run.new)) == (20, 80, set())
    assert (shop.status.spending.open_words, shop.status.labeled.segments) == (0, 100)


def test_a_quarter_of_the_first_batch_goes_out_with_no_draft_and_becomes_the_dev_set(desk):
    shop = desk().start()
    drawn = {task.source for task in shop.open() if task.draft is None}
    assert (len(drawn), len(shop.open()), {task.role for task in shop.open()}) == (5, 20, {"labeled"})
    [run] = shop.finish_round().runner.trainings
    assert (sources(run.dev), len(run.new), run.promote_unless_worse) == (drawn, 15, True)
    assert not drawn & sources(run.new)


def test_the_last_round_and_the_last_run_are_one_while_the_set_is_too_small(desk):
    shop = desk(budget_words=180).start().finish_round().finish_round()
    assert all(task.draft for task in shop.open())
    *_, last = shop.finish_round().runner.trainings
    assert (kinds(shop), learned(shop), shop.status.state) == (["base", "round", "round", "last"], 60, "finished")
    assert (len(shop.runner.trainings), last.learns_dev, len(last.new), len(last.dev)) == (3, True, 28, 8)
    assert [(each.words, each.estimate) for each in curve(shop.db, shop.project).points] == [
        (0, False),
        (60, False),
        (120, False),
        (180, True),
    ]
    assert not invariants.breaches(shop.db)


def test_a_real_last_run_reports_no_score_on_what_it_learned(office):
    shop = office(round_sentences=12, rounds=2, shuffles=2)
    shop.add("pool", POOL)
    shop.start().finish_round().finish_round()
    last, first = list_trainings(shop.db, shop.project).items
    assert (last.kind, last.promoted, last.gain_interval) == ("last", True, None)
    assert last.schedule == first.schedule
    assert [(each.kind, each.chosen, each.dev_chrf) for each in last.candidates][-1] == ("soup", True, None)
    champion, parent, _ = list_checkpoints(shop.db, shop.project).items
    assert (champion.dev_is_estimate, champion.dev) == (True, parent.dev)
    translating.translate(shop.loop, shop.project, SPARE[:1])
    exports.export_model(shop.loop, shop.project, shop.folder / "model")
    assert "is an estimate" in (shop.folder / "model" / "README.md").read_text()
    folder = shop.runner.trainings[-1].out
    assert not [job for job in shop.runner.jobs if isinstance(job, Evaluate) and job.spec.location == str(folder)]


def test_the_oldest_are_released_into_training_beyond_the_limit(desk, monkeypatch):
    monkeypatch.setattr(held_out_sizes, "MOST", 6)
    shop = desk().start().finish_round()
    first = held(shop)
    run = shop.finish_round().runner.trainings[-1]
    assert (len(run.dev), len(first - held(shop))) == (6, 2)
    assert first - held(shop) <= sources(run.new) and not invariants.breaches(shop.db)


def test_a_project_that_goes_on_after_its_last_run_is_measured_on_text_that_it_has_not_learned(desk):
    shop = desk(budget_words=180).start().finish_round().finish_round().finish_round()
    shop.set(budget_words=600)
    run = shop.start().finish_round().runner.trainings[-1]
    assert kinds(shop) == ["base", "round", "round", "round"]
    assert not sources(run.dev) & sources([*run.new, *run.earlier])
    assert learned(shop) + len(run.dev) == 80 and not invariants.breaches(shop.db)


def test_a_dev_set_that_comes_later_takes_over_and_is_never_learned(desk):
    shop = desk(budget_words=180).start().finish_round()
    shop.add("dev", DEV)
    shop.add("test", TEST)
    shop.finish_round().finish_round()
    assert (kinds(shop)[-1], learned(shop), held(shop)) == ("round", 60, set(DEV))
    assert not any(run.learns_dev or sources(run.new) & {*DEV, *TEST} for run in shop.runner.trainings)


def test_a_test_set_is_not_learned_by_the_last_run(desk):
    shop = desk(budget_words=120, test_sentences=4).start()
    while shop.open():
        shop.finish_round()
    last = shop.runner.trainings[-1]
    assert (last.learns_dev, len(last.test), sources(last.test) & sources([*last.new, *last.earlier])) == (
        True,
        4,
        set(),
    )


def test_training_again_after_the_last_run_trains_nothing(desk):
    shop = desk(budget_words=180).start().finish_round().finish_round().finish_round()
    assert not projects.request_training(shop.db, shop.project).will_train
    assert len(shop.start().runner.trainings) == 3


def test_an_easier_draw_of_held_out_text_is_no_gain(desk):
    """No training changes an output here, but the second round's set scores 20 higher."""
    shop = desk(target_chrf=48, plateau_rounds=2).start().finish_round()
    shop.db.run("UPDATE scores SET chrf = 30, low = 29, high = 31")
    shop.finish_round()
    points = curve(shop.db, shop.project).points
    assert [(each.dev_chrf, each.gain) for each in points] == [(50, None), (50, 0), (50, 0)]
    assert level_reached(shop.db, shop.project) < 40
    assert "the last 2 rounds gained under" in shop.project.reason


@pytest.mark.parametrize("undo", ["cancel", "retract"])
def test_a_sentence_that_is_bought_again_with_a_draft_is_no_longer_held_out(desk, undo):
    shop = desk(pool=POOL[:20])
    drawn = {task.source for task in shop.start().open() if task.draft is None}
    projects.pause(shop.db, shop.project)
    if undo == "cancel":
        batches.cancel(shop.db, shop.project, shop.open()[0].batch_id)
    else:
        shop.finish_round()
        retractions.retract(shop.db, shop.project, translator="ana")
    priorities.finish(shop.run().loop, shop.project, "pool.jsonl")
    assert drawn and drawn < {task.source for task in shop.run().open() if task.draft}
    assert not held(shop.finish_round())


def test_translations_are_held_out_once_the_dev_set_is_retracted(desk):
    shop = desk()
    shop.add("dev", DEV)
    shop.start().finish_round()
    retractions.retract(shop.db, shop.project, import_id="dev.jsonl")
    run = shop.finish_round().runner.trainings[-1]
    assert (len(shop.runner.trainings), len(run.dev), sources(run.new) & {*DEV, *sources(run.dev)}) == (2, 4, set())


def test_a_dev_set_that_comes_later_leaves_the_held_out_text_to_learn(desk):
    shop = desk().start().finish_round()
    shop.add("dev", DEV)
    assert projects.request_training(shop.db, shop.project).will_train
    assert meet_requests(shop.loop, shop.project) and learned(shop) == 20


def test_a_finished_project_promises_no_last_run(desk):
    shop = desk(budget_words=180).start().finish_round().finish_round().finish_round()
    projects.roll_back(shop.db, shop.project)
    assert "8 held-out translations, which the champion has not learned" in shop.status.measuring.note


def test_the_model_is_rebuilt_when_a_retraction_takes_all_that_was_held_out(desk):
    shop = desk(budget_words=120)
    first, second = shop.send(20), shop.send(20)
    shop.take(first, "ana")
    shop.take(second, "ben")
    train(shop)
    assert held(shop) < {row["source"] for row in first}
    spoiled = shop.project.champion_id
    retractions.retract(shop.db, shop.project, translator="ana")
    assert meet_requests(shop.loop, shop.project)
    assert (kinds(shop), learned(shop), len(held(shop))) == (["base", "rebuild", "last"], 20, 4)
    measured = shop.runner.trainings[-2]
    assert (len(measured.new), sources(measured.new) & held(shop)) == (16, set())
    assert any("Deleted the models that learned retracted work" in message for message in shop.events("notice"))
    retractions.undo(shop.db, shop.project)
    with pytest.raises(Conflict, match="no longer on disk"):
        projects.roll_back(shop.db, shop.project, spoiled)
    assert meet_requests(shop.loop, shop.project) and learned(shop) == 40
    assert not invariants.breaches(shop.db)


def test_a_rebuild_holds_out_nothing_that_the_model_it_starts_from_has_learned(desk):
    shop = desk(budget_words=120)
    shop.add("labeled", POOL[:4])
    first, second = shop.send(20), shop.send(20)
    shop.take(first, "ana")
    shop.take(second, "ben")
    train(shop)
    retractions.retract(shop.db, shop.project, translator="ana")
    assert meet_requests(shop.loop, shop.project)
    assert (kinds(shop), learned(shop), len(held(shop))) == (["base", "imported", "rebuild", "last"], 24, 4)
    assert held(shop) < {row["source"] for row in second} and not invariants.breaches(shop.db)


def test_what_a_sound_model_has_learned_is_not_held_out(desk):
    shop = desk()
    shop.add("dev", DEV)
    shop.take(shop.send(20))
    train(shop)
    done = retractions.retract(shop.db, shop.project, import_id="dev.jsonl")
    assert "until there are new translations to hold out" in done.effects.sentences[-1]
    with pytest.raises(Conflict, match="two new translations"):
        train(shop)


def test_a_project_that_loses_its_dev_set_is_told_that_it_can_still_train(desk):
    shop = desk()
    shop.add("dev", DEV)
    shop.take(shop.send(20))
    done = retractions.retract(shop.db, shop.project, import_id="dev.jsonl", dry_run=True)
    assert done.effects.sentences[-1] == "With no dev set, some translations are held out to measure with."
