from datetime import datetime

import pytest

from riffle.server.actions import projects
from riffle.server.errors import Conflict
from riffle.server.loop.work import picking
from riffle.server.reports.curve import curve
from riffle.server.reports.models import list_checkpoints
from riffle.server.reports.rounds import list_trainings
from tests.support.projects import DEV, POOL, SPARE, TEST, german


def sources(pairs):
    return {source for source, _ in pairs}


def test_rounds_follow_each_other_and_each_learns_its_own_batch(office):
    shop = office(rounds=2, shuffles=2).stock().start()
    first = {task.source for task in shop.open()}
    second = {task.source for task in shop.finish_round().open()}
    shop.finish_round()

    one, two = shop.runner.trainings
    assert (sources(one.new), sources(two.new), sources(two.earlier)) == (first, second, first)
    assert len(first | second) == 12
    assert two.champion.location == str(one.out)
    assert [(point.round, point.words) for point in curve(shop.db, shop.project).points] == [(0, 0), (1, 18), (2, 36)]
    assert [len(each.candidates) for each in list_trainings(shop.db, shop.project).items] == [3, 3]
    assert (shop.status.state, shop.open()) == ("finished", [])


def test_each_round_is_drafted_by_the_champion_of_its_time(office):
    shop = office().stock().start()
    for _ in range(2):
        assert {task.draft_checkpoint_id for task in shop.open()} == {shop.project.champion_id}
        assert all(task.draft is not None for task in shop.open())
        shop.finish_round()


def test_no_dev_or_test_source_is_selected_or_trained_on(office):
    shop = office(round_sentences=50).stock(pool=[*DEV, *TEST, *POOL[:4]])
    shop.add("labeled", [DEV[0], SPARE[0]])
    shop.add("background", [TEST[0], SPARE[1]])
    assert {task.source for task in shop.start().open()} == set(POOL[:4])
    shop.finish_round()
    assert {source for run in shop.runner.trainings for source in sources(run.new)} == {*POOL[:4], *SPARE[:2]}
    assert "pool has run out" in shop.status.activity


def test_a_skip_a_flag_and_a_blank_are_neither_learned_nor_paid_nor_sent_again(office):
    shop = office().stock(POOL[:8]).start()
    skipped, flagged, blank, *rest = shop.open()
    shop.answer(skipped, kind="skip")
    shop.answer(flagged, kind="bad_source")
    shop.answer(blank, "  ")
    shop.finish_round()
    assert sources(shop.runner.trainings[0].new) == {task.source for task in rest}
    assert (shop.status.spending.paid_words, len(shop.open())) == (9, 2)


def test_an_edit_is_a_new_version_that_is_paid_once_and_reaches_the_next_model(office):
    shop = office().stock().start()
    task = shop.open()[0]
    shop.finish_round()
    assert [shop.answer(task, "die das der") for _ in range(2)] == ["stored", "unchanged"]
    shop.finish_round()
    versions = shop.db.column("SELECT text FROM translations WHERE task_id = :id", id=task.id)
    assert versions == [german(task.source), "die das der"]
    assert (task.source, "die das der") in shop.runner.trainings[1].new
    assert shop.status.spending.paid_words == 36


def test_a_worse_model_is_not_promoted_and_its_labels_join_the_next_round(office):
    shop = office(always_promote=False, learning_rate=1e-9).stock().start()
    base = shop.project.champion_id
    shop.finish_round().finish_round()
    assert shop.project.champion_id == base
    assert [len(run.new) for run in shop.runner.trainings] == [6, 12]


@pytest.mark.parametrize(("answered", "hours", "trains"), [(5, 1, False), (3, 0, False), (5, 0, True), (6, 1, True)])
def test_training_starts_with_the_whole_batch_or_with_a_share_after_the_wait(office, answered, hours, trains):
    shop = office(ready_share=0.8, ready_wait_hours=hours).stock().start()
    for task in shop.open()[:answered]:
        shop.answer(task)
    assert bool(shop.run().runner.trainings) == trains


def test_training_waits_for_its_window_unless_it_is_asked_for(office):
    shop = office(train_window=f"* {(datetime.now().hour + 12) % 24} * * *").stock().start().finish_round()
    assert "training window" in shop.project.reason and not shop.runner.trainings
    projects.request_training(shop.db, shop.project)
    assert len(shop.run().runner.trainings) == 1


def test_a_paused_project_stores_answers_and_does_nothing_else(office):
    shop = office().stock().start()
    projects.pause(shop.db, shop.project)
    assert (len(shop.finish_round().labeled()), shop.runner.trainings) == (6, [])
    assert shop.start().status.round == 2


def test_a_reserve_is_out_while_the_model_trains_and_gets_the_new_champions_drafts(office):
    shop, seen = office(reserve_share=0.5).stock().start(), []
    shop.runner.during_training = lambda: (shop.loop.channel.exchange(shop.project), seen.extend(shop.open()))
    shop.finish_round()
    assert (len(seen), len(shop.open())) == (3, 6)
    assert {task.uid for task in seen} < {task.uid for task in shop.open()}
    assert {task.draft_checkpoint_id for task in shop.open()} == {shop.project.champion_id}


def test_without_a_dev_set_one_is_bought_first_with_no_drafts(office):
    shop = office(dev_sentences=4, test_sentences=3)
    shop.add("pool", POOL)
    bought = shop.start().open()
    assert [(task.role, task.draft) for task in bought] == [("dev", None)] * 4 + [("test", None)] * 3
    shop.finish_round().finish_round()
    assert not sources(shop.runner.trainings[0].new) & {task.source for task in bought}
    assert (curve(shop.db, shop.project).evaluation_words, shop.status.spending.paid_words) == (21, 39)


def test_the_champion_is_scored_again_when_dev_changes(office):
    shop = office().stock().start()
    shop.add("dev", SPARE[:2], "more.jsonl")
    assert len(shop.finish_round().runner.trainings[0].champion_dev.outputs) == len(DEV) + 2


@pytest.mark.parametrize("step", ["selecting", "publishing", "translating", "training"])
def test_a_step_that_is_cut_short_before_it_is_stored_can_be_repeated(office, step):
    shop = office().stock().start()
    if step == "training":
        projects.change_settings(shop.db, shop.project, {"rounds": 1})
        shop.finish_round()
        shop.db.change("projects", shop.project.id, state="running")
    before = shop.db.all(dict, "SELECT uid, state FROM tasks"), len(shop.runner.trainings)
    shop.db.run("UPDATE rounds SET step = :step WHERE number = 1", step=step)
    shop.run()
    assert (shop.db.all(dict, "SELECT uid, state FROM tasks"), len(shop.runner.trainings)) == before


def test_old_checkpoints_leave_the_disk_and_a_kept_one_can_be_made_champion(office):
    shop = office(keep_checkpoints=1, always_promote=True).stock().start().finish_round().finish_round().finish_round()
    assert [one.on_disk for one in list_checkpoints(shop.db, shop.project).items] == [True, True, False, True]
    assert len(list(shop.workspace.folder("checkpoints").iterdir())) == 3
    with pytest.raises(Conflict, match="no longer on disk"):
        projects.roll_back(shop.db, shop.project, 2)
    assert projects.roll_back(shop.db, shop.project).champion_id == 3
    assert len(shop.finish_round().runner.trainings[-1].new) == 12


def test_background_data_is_kept_only_if_dev_improves_and_is_not_paid_work(office):
    shop = office(learning_rate=1e-9, always_promote=True).stock()
    shop.add("background", SPARE[:10])
    assert shop.start().status.champion.kind == "base"
    shop.set(learning_rate=1e-2, epochs=10)
    shop.add("background", SPARE[10:40], "more.jsonl")
    shop.finish_round()
    assert [one.kind for one in list_checkpoints(shop.db, shop.project).items] == ["round", "background", "base"]
    assert (curve(shop.db, shop.project).points[-1].words, len(shop.labeled())) == (18, 6)


def test_spelling_rules_reach_training_and_leave_the_text_as_typed(office):
    shop = office(spelling={"’": "'"}).stock().start()
    task = shop.open()[0]
    shop.answer(task, "d’ie das der")
    assert shop.finish_round().labeled()[task.source] == "d’ie das der"
    assert shop.runner.trainings[0].decoding.spelling == {"’": "'"}


def test_a_large_pool_offers_each_round_another_sample(office):
    shop = office(pool_sample=20).stock(SPARE)
    first = picking.free_segments(shop.loop, shop.project)[1]
    second = picking.free_segments(shop.start().finish_round().loop, shop.project)[1]
    assert 17 <= len(first) <= 23 and len(second) <= 23 and set(second) - set(first)
    assert SPARE.index(first[0]) < 20 and SPARE.index(first[-1]) > len(SPARE) - 20
