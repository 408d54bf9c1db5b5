"""A project with no dev set of its own measures on translations that it holds out, and learns them in the end."""

import pytest

from riffle.server.actions import exports, projects, translating
from riffle.server.jobs.decoding import Evaluate
from riffle.server.loop.advance import meet_requests
from riffle.server.reports.curve import curve
from riffle.server.reports.models import list_checkpoints
from riffle.server.reports.rounds import list_trainings
from riffle.server.store import checkpoints, invariants, translations
from tests.support.desk import Desk
from tests.support.projects import POOL, SPARE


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
