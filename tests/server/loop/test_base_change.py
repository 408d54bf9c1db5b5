"""Another base model takes over only by winning on dev."""

from dataclasses import replace

import pytest

from riffle.server.actions import bases, imports, projects
from riffle.server.errors import Conflict
from riffle.server.jobs.decoding import Evaluate
from riffle.server.jobs.training import Prepare, Train
from riffle.server.loop.advance import meet_requests
from riffle.server.reports.curve import curve
from riffle.server.reports.models import list_checkpoints
from riffle.server.reports.rounds import list_trainings
from riffle.server.store import checkpoints, invariants
from riffle.training.errors import ModelError
from riffle.training.metrics import score_outputs
from tests.support.desk import Desk, FakeRunner
from tests.support.projects import POOL, SPARE


class Contest(FakeRunner):
    """A model gets the first `right` sentences right, and one more with each training."""

    def __init__(self):
        super().__init__()
        self.right, self.during_training = {"none": 0}, lambda: None

    def run(self, job, *callbacks):
        if isinstance(job, Prepare) and job.spec.location not in self.right:
            raise ModelError("Could not load it.")
        result = super().run(job, *callbacks)
        match job:
            case Prepare():
                self.right[str(job.out)] = self.right[job.spec.location]
            case Evaluate():
                return self.scored(job.spec.location, job.pairs)
            case Train(request=request):
                self.during_training()
                self.right[str(request.out)] = self.right[request.champion.location] + 1
                scores = {"dev": self.scored(str(request.out), request.dev), "champion_dev": request.champion_dev}
                return result.model_copy(update=scores)
        return result

    def scored(self, location, pairs):
        references = [target for _, target in pairs]
        outputs = [target if at < self.right[location] else "x" for at, target in enumerate(references)]
        return score_outputs(outputs, references, "chrf++")


@pytest.fixture
def desk(tmp_path):
    def contested(**settings):
        shop = Desk(tmp_path, **settings)
        shop.runner = Contest()
        shop.loop = replace(shop.loop, runner=shop.runner)
        return shop

    return contested


def change(shop, model, right=None):
    if right is not None:
        shop.runner.right[str(model)] = right
    bases.change_base(shop.db, shop.project, str(model))
    assert meet_requests(shop.loop, shop.project) and not invariants.breaches(shop.db)
    return shop.project.model


def line(shop):
    return [each.kind for each in reversed(checkpoints.lineage(shop.db, shop.project.champion_id))]


def on_disk(shop):
    return {each.model for each in list_checkpoints(shop.db, shop.project).items if each.on_disk}


def test_a_winner_takes_over_with_every_translation_and_a_rollback_brings_the_old_base_back(desk, tiny_t5):
    shop = desk().stock().start().finish_round()
    old, labeled, out = shop.project.champion_id, shop.labeled(), shop.open()
    assert change(shop, tiny_t5, right=3) == str(tiny_t5)
    run = shop.runner.trainings[-1]
    assert (dict(run.new), run.remembered, line(shop)) == (labeled, None, ["base", "challenge"])
    assert (shop.labeled(), shop.open(), shop.project.model_licence) == (labeled, out, "unknown")
    assert "won with dev chrF++" in shop.events("new_champion")[-1]
    projects.roll_back(shop.db, shop.project)
    assert (shop.project.champion_id, shop.project.model, shop.project.model_licence) == (old, "none", "MIT")


def test_a_tie_loses_even_under_always_promote_and_its_files_go_with_the_next_training(desk, tiny_t5):
    shop = desk(always_promote=True, keep_checkpoints=0).stock().start().finish_round()
    assert change(shop, tiny_t5, right=0) == "none"
    assert "did not beat the champion" in shop.events("notice")[-1]
    assert not list_trainings(shop.db, shop.project).items[0].promoted
    assert on_disk(shop) == {"none", str(tiny_t5)}
    assert on_disk(shop.finish_round()) == {"none"}
    assert len(list(shop.workspace.folder("checkpoints").iterdir())) == 2


def test_the_lead_can_choose_a_loser_but_a_plain_rollback_never_does(desk, tiny_t5):
    shop = desk(keep_checkpoints=9).stock().start().finish_round()
    change(shop, tiny_t5, right=0)
    loser = list_checkpoints(shop.db, shop.project).items[0].id
    shop.finish_round()
    assert [projects.roll_back(shop.db, shop.project).model for _ in range(2)] == ["none", "none"]
    assert projects.roll_back(shop.db, shop.project, loser).model == str(tiny_t5)


def test_a_model_that_fails_ends_the_change_and_the_rounds_go_on(desk, tiny_t5):
    shop = desk().stock().start().finish_round()
    assert (change(shop, tiny_t5), shop.project.next_model) == ("none", None)
    assert "Could not load it." in shop.events("notice")[-1]
    assert line(shop.finish_round()) == ["base", "round", "round"]


def test_a_champion_that_cannot_train_does_not_block_the_change(desk, tiny_t5):
    def fail_once():
        shop.runner.during_training = lambda: None
        raise ModelError("The device ran out of memory.")

    shop = desk().stock().start().finish_round()
    shop.add("labeled", SPARE[:5])
    shop.runner.during_training = fail_once
    assert change(shop, tiny_t5, right=3) == str(tiny_t5) and len(shop.runner.trainings[-1].new) == 11


def test_a_change_that_is_taken_back_during_its_training_changes_nothing(desk, tiny_t5):
    shop = desk().stock().start().finish_round()
    shop.runner.during_training = lambda: bases.change_base(shop.db, shop.project, "none")
    assert change(shop, tiny_t5, right=5) == "none"


def test_with_nothing_to_beat_the_base_just_changes(desk, tiny_t5, tiny_m2m100):
    shop = desk()
    assert (change(shop, tiny_t5, right=0), shop.project.champion_id) == (str(tiny_t5), None)
    shop.add("pool", POOL)
    assert change(shop.start(), tiny_m2m100, right=0) == str(tiny_m2m100)
    assert shop.runner.trainings == [] and line(shop.finish_round()) == ["base", "round"]


def test_a_trained_champion_is_not_replaced_without_a_dev_set(desk, tiny_t5):
    shop = desk(dev_sentences=0).stock().start().finish_round()
    imports.undo(shop.workspace, shop.project, "dev.jsonl")
    with pytest.raises(Conflict, match="has to win on dev"):
        bases.change_base(shop.db, shop.project, str(tiny_t5))


def test_after_a_last_run_both_are_compared_on_text_that_neither_has_learned(desk, tiny_t5):
    shop = desk(round_sentences=20, budget_words=180)
    shop.add("pool", SPARE)
    shop.start().finish_round().finish_round().finish_round()
    first = curve(shop.db, shop.project).points[0].dev_chrf
    assert change(shop, tiny_t5, right=4) == str(tiny_t5)
    *_, contest, last = shop.runner.trainings
    assert (len(contest.new), set(contest.new) & set(contest.dev), last.learns_dev) == (32, set(), True)
    assert line(shop) == ["base", "challenge", "last"]
    assert len(checkpoints.learned_texts(shop.db, shop.project.champion_id, "labeled")) == 60
    assert curve(shop.db, shop.project).points[0].dev_chrf == pytest.approx(first)


def test_two_rollbacks_undo_a_change_and_the_last_run_after_it(desk, tiny_t5):
    shop = desk(round_sentences=20, budget_words=180)
    shop.add("pool", SPARE)
    before = shop.start().finish_round().finish_round().finish_round().status.champion
    change(shop, tiny_t5, right=4)
    assert [projects.roll_back(shop.db, shop.project).model for _ in range(2)] == [str(tiny_t5), "none"]
    assert shop.status.champion == before


def test_a_last_run_that_is_kept_keeps_the_model_that_its_score_is_from(desk, tiny_t5):
    shop = desk(round_sentences=20, budget_words=180, keep_checkpoints=2)
    shop.add("pool", SPARE)
    before = shop.start().finish_round().finish_round().finish_round().status.champion
    change(shop, tiny_t5, right=4)
    projects.roll_back(shop.db, shop.project, before.id)
    assert shop.status.champion == before


def test_a_rollback_after_more_rounds_returns_to_the_last_run(desk):
    shop = desk(round_sentences=20, budget_words=180)
    shop.add("pool", SPARE)
    last = shop.start().finish_round().finish_round().finish_round().project.champion_id
    shop.set(budget_words=600)
    shop.start().finish_round()
    assert projects.roll_back(shop.db, shop.project).champion_id == last
