import json

import pytest

from riffle.server.actions import exports, imports, retractions
from riffle.server.errors import RiffleError
from riffle.server.reports.rounds import list_trainings
from riffle.server.store import checkpoints, synthetic
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.signals import ModelSignals
from riffle.training.models.translator import load
from tests.support.projects import DEV, POOL, SPARE, TEST, german

GERMAN_TEXT = list(dict.fromkeys(map(german, SPARE[:20])))


@pytest.fixture
def shop(office, tmp_path):
    def start(mode, **settings):
        shop = office(back_translation=mode, epochs=15, synthetic_epochs=12, always_promote=True, **settings).stock()
        (path := tmp_path / "text.de").write_text("\n".join([*GERMAN_TEXT, german(DEV[0]), german(TEST[0])]))
        imports.add(shop.workspace, shop.project, path, role="monolingual")
        return shop.start()

    return start


def test_all_trains_each_direction_on_the_others_translations_and_the_human_pairs(shop, tmp_path):
    shop = shop("all").finish_round()
    human, backward, forward = shop.runner.trainings
    assert (backward.champion.source_lang, backward.champion.target_lang, backward.settings.epochs) == ("de", "en", 12)
    assert backward.new[:6] == [pair[::-1] for pair in human.new] and backward.dev == [pair[::-1] for pair in human.dev]
    assert {english for _, english in backward.new[6:]} <= set(POOL) and len(backward.new) > 20
    made_up = synthetic.every(shop.db, shop.project.id)
    assert (
        forward.new == human.new + made_up
        and {target for _, target in made_up} <= set(GERMAN_TEXT)
        and len(made_up) > 10
    )
    assert not {text for pair in forward.new + backward.new for text in pair} & {*DEV, *TEST, *map(german, DEV + TEST)}

    status = shop.status
    assert (status.champion.kind, status.labeled.segments, status.spending.paid_words, status.dev.segments) == (
        "synthetic",
        6,
        18,
        6,
    )
    assert shop.db.column("SELECT DISTINCT origin FROM translations ORDER BY 1") == ["human", "imported"]
    exports.export_text(shop.db, shop.project, "synthetic", out := tmp_path / "synthetic.jsonl")
    assert ["synthetic" in json.loads(line)["note"] for line in out.read_text().splitlines()] == [True] * len(made_up)
    assert not any("reverse" in training.kind for training in list_trainings(shop.db, shop.project).items)
    exports.export_model(shop.loop, shop.project, tmp_path / "model")
    assert f"{len(made_up)} synthetic pairs" in (tmp_path / "model" / "README.md").read_text()
    assert len(shop.run().runner.trainings) == 3


def test_active_keeps_the_least_uncertain_share(shop):
    shop = shop("active", synthetic_share=0.25).finish_round()
    reverse = load(shop.loop.spec(checkpoints.every(shop.db, shop.project.id, reverse=True)[0]))
    texts = [*GERMAN_TEXT, german(DEV[0]), german(TEST[0])]
    entropy = ModelSignals(lambda: reverse, shop.project.settings.only(DecodeSettings)).statistic("mean_entropy", texts)
    kept = {target for _, target in synthetic.every(shop.db, shop.project.id)}
    assert kept and kept <= {texts[index] for index in entropy.argsort()[:6]}


def test_active_plus_plus_ends_with_several_models_translations_of_both_sides(shop):
    shop = shop("active++", rounds=2).finish_round().finish_round()
    final, human = shop.runner.trainings[-1], shop.labeled()
    added = final.new[len(human) :]
    assert (
        shop.project.state == "finished"
        and shop.status.champion.kind == "final"
        and len(set(final.new)) == len(final.new)
    )
    assert any(source in human for source, _ in added) and any(target in human.values() for _, target in added)
    assert all(source in human or target in human.values() for source, target in added)
    assert shop.db.value("SELECT champion_id FROM rounds WHERE number = 2") == shop.project.champion_id


def test_retracted_work_leaves_the_reverse_model_too(shop):
    shop = shop("active", keep_checkpoints=0).finish_round(who="ana")
    retractions.retract(shop.db, shop.project, translator="ana")
    shop.run().finish_round(who="ben")
    newest, *_, base = checkpoints.every(shop.db, shop.project.id, reverse=True)
    assert newest.parent_id == base.id and not checkpoints.is_tainted(shop.db, shop.project.champion_id)


def test_without_target_text_the_lead_is_told_and_the_rounds_go_on(office):
    shop = office(back_translation="all").stock().start().finish_round()
    assert shop.status.round == 2 and any("--as monolingual" in message for message in shop.events("notice"))


def test_an_answer_that_comes_during_training_still_gets_its_own_training(shop):
    shop = shop("active", reserve_share=0.5)

    def answer_the_reserve():
        shop.runner.during_training = lambda: None
        shop.loop.channel.exchange(shop.project)
        assert [shop.answer(task) for task in shop.open()] == ["stored"] * 3

    shop.runner.during_training = answer_the_reserve
    shop.finish_round().finish_round()
    assert shop.db.column("SELECT pairs FROM trainings WHERE kind = 'round'") == [6, 6]


def test_a_synthetic_source_cannot_join_dev_later(shop, tmp_path):
    shop = shop("all").finish_round()
    source, target = synthetic.every(shop.db, shop.project.id)[0]
    (path := tmp_path / "late.jsonl").write_text(json.dumps({"source": source, "target": target}))
    with pytest.raises(RiffleError, match="already trained on"):
        imports.add(shop.workspace, shop.project, path, role="dev")
