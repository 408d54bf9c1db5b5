"""What the status, the curve and the commands say, in the states in which it is easy to say something untrue."""

from dataclasses import replace

import pytest

from riffle.integration.formats import ReadOptions, read_batch, write_batch
from riffle.server.actions import exports, imports, projects, retractions, sheets, translating
from riffle.server.errors import Conflict
from riffle.server.reports.curve import curve
from riffle.server.reports.models import list_checkpoints
from tests.support.projects import DEV, POOL, SPARE, german


def served(shop):
    with shop.workspace.serving():
        return shop.status.activity


def translate_a_sheet(shop):
    sheets.export_batch(shop.loop, shop.project, out := shop.folder / "out.csv")
    rows = [replace(row, translation=german(row.source)) for row in read_batch(out, ReadOptions())]
    write_batch(shop.folder / "back.csv", rows, "en", "de")
    sheets.import_batch(shop.db, shop.project, shop.folder / "back.csv", "ana")
    return shop.run()


def on_disk(shop):
    return [one.id for one in list_checkpoints(shop.db, shop.project).items if one.on_disk]


@pytest.mark.parametrize(
    ("budget", "junk"),
    [({"budget_words": 18}, []), ({"budget_words": 20}, []), ({"budget_words": 20}, ["12345"]),
     ({"budget_money": 2, "rate_per_word": 0.1}, []),
     ({"budget_money": 4.15, "rate_per_word": 0.1, "rate_per_sentence": 0.3}, [])],
)  # fmt: skip
def test_a_project_of_sheets_alone_finishes_when_no_export_can_follow(office, budget, junk):
    shop = office(use_studio=False, hold_back_junk=True, **budget).stock([*POOL, *junk]).start()
    assert "riffle batch export shop" in served(shop) and "Label Studio" not in served(shop)
    assert translate_a_sheet(shop).status.state == "finished"
    assert "budget is spent" in shop.status.activity and len(shop.events("finished")) == 1
    with pytest.raises(Conflict):
        sheets.export_batch(shop.loop, shop.project, shop.folder / "next.csv")


def test_it_advises_an_export_while_one_sentence_is_still_affordable(office):
    shop = translate_a_sheet(office(use_studio=False, budget_words=21).stock().start())
    assert "riffle batch export shop" in served(shop)
    assert sheets.export_batch(shop.loop, shop.project, shop.folder / "next.csv").sentences == 1


def test_a_reason_for_stopping_is_given_only_while_it_holds(office):
    shop = office(budget_words=18).stock().start().finish_round()
    assert "budget is spent" in shop.status.activity
    shop.set(budget_words=100)
    assert "spent" not in shop.status.activity and "Resume" in shop.status.activity
    shop.set(rounds=1)
    assert "done its 1 round" in shop.status.activity


def test_an_empty_pool_is_told_from_a_translated_one(office):
    shop = office().stock(POOL[:2]).start()
    imports.undo(shop.workspace, shop.project, "pool.jsonl")
    assert "no text to translate" in shop.run().run().status.activity
    shop.add("labeled", POOL[:2])
    assert "all of it is translated" in shop.start().status.activity


def test_a_paused_project_says_what_becomes_of_the_work_that_is_out(office):
    shop = office().stock().start()
    projects.pause(shop.db, shop.project)
    assert served(shop) == "Paused. It has 6 tasks out. Answers are still stored."
    assert "wait there for `riffle serve`" in shop.status.activity


def test_nobody_is_told_to_answer_a_dev_set_that_was_never_ordered(office):
    shop = office(budget_words=0, dev_sentences=4)
    shop.add("pool", POOL)
    assert "none is on order" in served(shop.start())


@pytest.mark.parametrize("way_out", ["a new dev set", "a rollback"])
def test_retracting_the_dev_sets_translator_is_said_and_no_text_comes_from_the_base_model(office, riffle, way_out):
    shop = office(dev_sentences=4, test_sentences=0, always_promote=True, rounds=1)
    shop.add("pool", POOL)
    shop.start().finish_round(who="ana").answer(shop.open()[0], who="ben")
    shop.finish_round(who="ana")
    with shop.workspace.serving():
        assert "Waiting for a dev set" in riffle("retract", "shop", "--translator", "ana").out
    for said in (served(shop.run()), shop.status.activity):
        assert "has to be rebuilt" in said and "Waiting for a dev set" in said and "About to" not in said
    with pytest.raises(Conflict, match="Waiting for a dev set"):
        exports.export_model(shop.loop, shop.project, shop.folder / "model")
    with pytest.raises(Conflict, match="rollback shop 1"):
        translating.translate(shop.loop, shop.project, SPARE[:1])
    if way_out == "a rollback":
        projects.roll_back(shop.db, shop.project, 1)
    else:
        shop.add("dev", DEV)
    assert shop.run().status.champion.kind == ("base" if way_out == "a rollback" else "rebuild")
    assert translating.translate(shop.loop, shop.project, SPARE[:1]) and "rebuilt" not in served(shop)


def test_the_curve_and_the_forecast_follow_a_rollback_and_a_retraction(office):
    shop = office(always_promote=True).stock().start()
    for who in ("ana", "ben", "ana"):
        shop.finish_round(who)
    before = curve(shop.db, shop.project, 0)
    projects.roll_back(shop.db, shop.project, 2)
    after = curve(shop.db, shop.project, 0)
    assert (after.points[-1].champion_id, after.points[-1].words) == (2, 54)
    assert after.forecast.chrf == after.points[-1].dev_chrf == shop.status.champion.dev.chrf != before.forecast.chrf

    projects.roll_back(shop.db, shop.project, 4)
    retractions.retract(shop.db, shop.project, translator="ben")
    waiting = curve(shop.db, shop.project)
    assert [point.champion_id for point in waiting.points] == [1, 2, 2] and "rebuilt" in waiting.outlook
    rebuilt = curve(shop.run().db, shop.project)
    assert [(point.round, point.champion_id) for point in rebuilt.points] == [(0, 1), (1, 2), (3, 5)]
    assert rebuilt.points[-1].dev_chrf == shop.status.champion.dev.chrf and rebuilt.forecast is None


@pytest.mark.parametrize("cause", ["retraction", "rollback"])
def test_the_checkpoint_that_was_gone_back_to_outlasts_those_that_were_left(office, cause):
    shop = office(always_promote=True, keep_checkpoints=2, start_from="champion").stock().start()
    for who in ("ana", "ben", "ana"):
        shop.finish_round(who)
    if cause == "retraction":
        retractions.retract(shop.db, shop.project, translator="ben")
    else:
        projects.roll_back(shop.db, shop.project, 2)
        projects.request_training(shop.db, shop.project)
    assert on_disk(shop.run()) == [5, 4, 2, 1]
    assert projects.roll_back(shop.db, shop.project).champion_id == 2


@pytest.mark.parametrize("always_promote", [True, False])
def test_train_now_says_whether_anything_will_be_trained(office, riffle, always_promote):
    shop = office(always_promote=always_promote, learning_rate=1e-9).stock().start().finish_round()
    asked = projects.request_training(shop.db, shop.project)
    assert not asked.will_train and "nothing new" in asked.message and shop.project.requested is None
    with shop.workspace.serving():
        assert "nothing new" in riffle("project", "train", "shop").out
    shop.add("dev", SPARE[:2], "more.jsonl")
    asked, trained = projects.request_training(shop.db, shop.project), len(shop.runner.trainings)
    assert len(shop.run().runner.trainings) == trained + asked.will_train
    assert shop.status.champion.dev.segments == len(DEV) + 2

    shop.answer(shop.open()[0])
    assert projects.request_training(shop.db, shop.project).will_train
    assert "riffle project train shop" in shop.status.activity and served(shop) == "About to train."
    assert len(shop.run().runner.trainings) == trained + asked.will_train + 1
