import pytest

from riffle.server.errors import Conflict
from riffle.server.loop.work import picking
from riffle.server.reports.team import statement


@pytest.mark.parametrize(
    ("settings", "sentences"),
    [
        ({"budget_words": 26}, 8),
        ({"budget_money": 2.5, "rate_per_word": 0.1}, 8),
        ({"budget_money": 3.5, "rate_per_sentence": 0.5}, 7),
        ({"budget_words": 26, "reserve_share": 1, "second_share": 0.5}, 8),
    ],
)
def test_paid_and_open_work_never_pass_the_budget(office, settings, sentences):
    shop = office(**settings).stock().start()
    while shop.status.state == "running":
        assert shop.status.spending.paid_words + shop.status.spending.open_words <= 3 * sentences
        for task in shop.open("second"):
            shop.answer(task, who="ben")
        shop.finish_round()
    spent = shop.status.spending
    assert spent.paid_words + spent.open_words == 3 * sentences
    assert sum(row.words for row in statement(shop.db, shop.project)) == spent.paid_words
    assert "budget is spent" in shop.status.activity


def test_a_budget_that_is_lowered_while_the_picks_are_made_still_holds(office, monkeypatch):
    shop, order = office().stock(), picking.order

    def lower_and_order(db, project, purpose, orders, **options):
        if purpose == "train" and len(orders) == 6:
            shop.set(budget_words=10)
        return order(db, project, purpose, orders, **options)

    monkeypatch.setattr(picking, "order", lower_and_order)
    assert shop.start().status.spending.open_words == 9


def test_the_lead_is_told_once_that_the_budget_is_nearly_spent(office):
    shop = office(budget_words=39).stock().start()
    assert not shop.events("budget_low")
    assert len(shop.finish_round().finish_round().events("budget_low")) == 1


def test_a_budget_cannot_be_set_below_what_is_out(office):
    shop = office().stock().start()
    with pytest.raises(Conflict, match="18 words"):
        shop.set(budget_words=10, rounds=7)
    assert shop.project.settings.rounds is None


def test_a_raised_budget_lets_a_finished_project_go_on(office):
    shop = office(budget_words=18).stock().start().finish_round()
    assert shop.status.state == "finished"
    shop.set(budget_words=24)
    assert len(shop.start().open()) == 2


def test_a_new_rate_leaves_earlier_work_at_its_price(office):
    shop = office(rate_per_word=1, rounds=1).stock().start().finish_round()
    shop.set(rate_per_word=2, rounds=2)
    shop.start().finish_round()
    assert [row.amount for row in statement(shop.db, shop.project)] == [18 + 36]


def test_a_target_score_stops_the_project(office):
    shop = office(target_chrf=15, epochs=30).stock().start()
    assert shop.status.state == "running"
    assert "reached the target" in shop.finish_round().status.activity


def test_a_plateau_stops_the_project(office):
    shop = office(plateau_rounds=2, learning_rate=1e-9).stock().start().finish_round()
    assert shop.status.state == "running"
    assert "plateau" in shop.finish_round().status.activity
