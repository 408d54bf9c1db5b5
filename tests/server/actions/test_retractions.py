import pytest

from riffle.server.actions import projects, retractions
from riffle.server.errors import Conflict, NotFound
from riffle.server.store import checkpoints
from tests.support.projects import POOL, SPARE


@pytest.fixture
def shop(office):
    """Checkpoint 2 learned from ana, 3 from ben, and 4 from ana again."""
    return (
        office(rounds=3, always_promote=True)
        .stock()
        .start()
        .finish_round("ana")
        .finish_round("ben")
        .finish_round("ana")
    )


def learned(shop):
    return set(checkpoints.learned_texts(shop.db, shop.project.champion_id, "labeled").values())


def test_retracted_work_leaves_the_data_and_the_model_and_can_come_back(shop):
    before = shop.labeled()
    done = retractions.retract(shop.db, shop.project, translator="Ben")
    assert (done.segments, shop.project.champion_id) == (6, 2)
    assert (len(shop.labeled()), shop.status.selectable.segments) == (12, len(POOL) - 12)
    with pytest.raises(Conflict, match="retracted"):
        projects.roll_back(shop.db, shop.project, 4)

    rebuild = shop.run().runner.trainings[-1]
    assert dict(rebuild.new + rebuild.earlier) == shop.labeled()
    assert learned(shop) == set(shop.labeled().values())

    retractions.undo(shop.db, shop.project)
    assert (shop.run().labeled(), learned(shop)) == (before, set(before.values()))
    assert shop.status.spending.paid_words == 54


def test_work_that_no_model_learned_is_retracted_with_no_rebuild(office):
    shop = office().stock().start().finish_round()
    shop.answer(shop.open()[0], who="ben")
    assert not retractions.retract(shop.db, shop.project, translator="ben").rebuild
    with pytest.raises(NotFound, match="ana, ben"):
        retractions.retract(shop.db, shop.project, translator="cleo")


def test_a_batch_and_an_import_can_be_retracted(office):
    shop = office().stock()
    shop.add("labeled", SPARE[:4])
    shop.start().finish_round()
    assert retractions.retract(shop.db, shop.project, batch_id=1).segments == 6
    assert retractions.retract(shop.db, shop.project, import_id="labeled.jsonl").segments == 4
    assert (shop.labeled(), shop.status.champion.kind) == ({}, "base")


def test_a_model_whose_data_is_retracted_while_it_trains_is_thrown_away(office):
    shop = office().stock().start()
    shop.answer(shop.open()[0], who="ben")

    def retract():
        shop.runner.during_training = lambda: None
        retractions.retract(shop.db, shop.project, translator="ben")

    shop.runner.during_training = retract
    shop.finish_round()
    assert ([len(run.new) for run in shop.runner.trainings], len(learned(shop))) == ([6, 5], 5)
