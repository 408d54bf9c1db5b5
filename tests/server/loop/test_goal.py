"""The goal, the rounds that follow from the budget, and the picks for documents."""

import pytest

from riffle.selection import Budget
from riffle.server.actions import imports
from riffle.server.loop import stopping
from riffle.server.loop.models.champions import ensure_champion
from riffle.server.loop.work import picking, planning
from riffle.server.store import batches, rounds
from tests.support.projects import POOL, SPARE

DEFAULTS = {"strategy": "", "round_sentences": "", "hold_back_junk": ""}


def add_lines(shop, name, lines):
    (path := shop.folder / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    imports.add(shop.workspace, shop.project, path)


def picked(shop, size):
    ensure_champion(shop.loop, shop.project)
    return picking.pick(shop.loop, shop.project, "offline", size)


@pytest.mark.parametrize(
    ("total", "ends"),
    [
        (0, [0]),
        (150, [150]),
        (300, [135, 300]),
        (1000, [450, 750, 1000]),
        (10_000, [1125, 2250, 4500, 7500, 10_000]),
    ],
)
def test_round_ends(total, ends):
    assert planning.round_ends(total) == ends


def test_the_goal_follows_from_the_budgets_share_of_the_pool(office):
    shop = office(**DEFAULTS).stock()

    def goal(**changes):
        shop.set(**changes)
        return planning.goal(shop.db, shop.project), planning.picks_for_documents(shop.db, shop.project)

    assert goal() == ("model", False)
    assert goal(budget_words=14) == ("model", False)
    assert goal(budget_words=15) == ("documents", True)
    assert goal(budget_words="", budget_money=1.5, rate_per_word=0.1) == ("documents", True)
    assert goal(strategy="term-coverage") == ("documents", False)
    assert goal(goal="documents") == ("documents", True)
    assert goal(strategy="random") == ("documents", False)
    assert goal(strategy="", goal="model") == ("model", False)


def test_a_project_from_before_goals_goes_on_as_it_did(office):
    shop = office(**DEFAULTS, budget_words=120).stock()
    shop.db.run("UPDATE projects SET predates_goals = 1")
    assert planning.goal(shop.db, shop.project) == "model"
    assert planning.round_size(shop.db, shop.project) == Budget(100)
    shop.set(goal="documents")
    assert planning.round_size(shop.db, shop.project) == Budget(words=120)


@pytest.mark.parametrize(("goal", "reserve"), [("documents", 0), ("model", 0.3)])
def test_a_budget_is_spent_in_three_rounds(office, goal, reserve):
    shop = office(**DEFAULTS, goal=goal, budget_words=420, reserve_share=reserve, epochs=1).stock(POOL + SPARE)
    shop.start()
    while shop.open():
        shop.finish_round()
    assert [point.words for point in rounds.points(shop.db, shop.project.id)] == [0, 189, 315, 420]
    assert "The budget is spent" in shop.status.activity


def test_documents_buy_what_is_repeated_first(office):
    shop = office(**DEFAULTS, goal="documents")
    add_lines(shop, "a.txt", [*POOL[:20], *[POOL[7]] * 30])
    [task] = picked(shop, Budget(1))
    assert task.source == POOL[7]
    assert batches.by_id(shop.db, shop.project, task.batch_id).strategy == "documents"


@pytest.mark.parametrize(("goal", "is_reached"), [("", True), ("documents", True), ("model", False)])
def test_near_duplicates_and_long_segments_are_bought_once_nothing_else_is_left(office, goal, is_reached):
    shop, long = office(**DEFAULTS, goal=goal, buy_matches=True), " ".join(["word"] * 201)
    add_lines(shop, "a.txt", ["Try again", "Try Again", long, "Close", "42"])
    assert len({task.source.lower() for task in picked(shop, Budget(2))} & {"try again", "close"}) == 2
    assert stopping.can_pick(shop.loop, shop.project) == is_reached
    assert [task.source.lower() for task in picked(shop, Budget(9))] == (["try again", long] if is_reached else [])
    assert not stopping.can_pick(shop.loop, shop.project)
