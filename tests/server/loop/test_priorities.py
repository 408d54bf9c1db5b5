"""Priorities of files, files for people only, and a batch that finishes one file."""

import json

import pytest

from riffle.selection import Budget
from riffle.server.actions import documents, imports, priorities
from riffle.server.errors import Conflict
from tests.server.loop.test_goal import DEFAULTS, add_lines, picked
from tests.support.desk import Desk, read_rows
from tests.support.projects import GERMAN, POOL, SPARE, german

FIRST, SECOND = POOL[:10], POOL[10:20]


@pytest.fixture
def shop(office):
    shop = office(**DEFAULTS, rate_per_word=0.1)
    add_lines(shop, "a.txt", FIRST)
    add_lines(shop, "b.txt", SECOND)
    return shop


@pytest.mark.parametrize(("high", "low", "wanted"), [("a.txt", "b.txt", FIRST), ("b.txt", "a.txt", SECOND)])
def test_a_high_file_is_bought_before_a_low_one(shop, high, low, wanted):
    priorities.set_priority(shop.db, shop.project, high, "high")
    priorities.set_priority(shop.db, shop.project, low, "low")
    picks = {task.source for task in picked(shop, Budget(5)) if task.draft is not None}  # One more is drawn at random.
    assert len(picks) == 4 and picks < set(wanted)


def test_a_priority_that_changes_no_pick_says_so(shop):
    shop.set(goal="model")
    assert "changes no pick" in priorities.set_priority(shop.db, shop.project, "a.txt", "high").notes[0]


def test_a_file_for_people_only_is_bought_first_and_gets_no_machine_text(shop):
    shop.set(strategy="random", budget_words=12)
    assert "still need 30 words" in priorities.set_priority(shop.db, shop.project, "b.txt", "people-only").notes[1]
    bought = {task.source for task in picked(shop, Budget(9))}
    assert len(bought) == 4 and set(SECOND[:3]) < bought < set(SECOND)
    shop.loop.channel.exchange(shop.project)
    for task in shop.open():
        shop.answer(task)
    report = documents.deliver(shop.loop, shop.project, "b.txt", out := shop.folder / "b.de.txt")
    assert out.read_text().splitlines() == [german(each) if each in bought else each for each in SECOND]
    assert (report.human, report.machine, report.untranslated, report.people_share) == (4, 0, 6, 0.4)
    assert "people only" in report.problems[0][1]
    assert documents.deliver(shop.loop, shop.project, "a.txt", shop.folder / "a.de.txt").machine == 10


def test_a_priority_holds_for_the_next_version(shop):
    priorities.set_priority(shop.db, shop.project, "b.txt", "people-only")
    (shop.folder / "b.txt").write_text(f"{POOL[30]}\n")
    imports.add(shop.workspace, shop.project, shop.folder / "b.txt", replace=True)
    assert picked(shop, Budget(2))[0].source == POOL[30]


def test_a_file_is_finished_whole_or_not_at_all(shop):
    shop.set(budget_money=2.9)
    with pytest.raises(Conflict, match=r"takes 30 words.*covers 27"):
        priorities.finish(shop.loop, shop.project, "b.txt")
    shop.set(budget_money=3)
    assert priorities.finish(shop.loop, shop.project, "b.txt", dry_run=True).words == 30
    assert shop.status.spending.open_words == 0
    priorities.finish(shop.loop, shop.project, "b.txt")
    shop.loop.channel.exchange(shop.project)
    assert [task.source for task in shop.open()] == SECOND
    with pytest.raises(Conflict, match=r"nothing left to order.*not back.*10 segments"):
        priorities.finish(shop.loop, shop.project, "b.txt")


def test_finishing_a_file_leaves_money_for_its_review(shop):
    shop.set(budget_money=4.4, review_rate_per_word=0.05, reviewed_only=True)
    with pytest.raises(Conflict, match=r"about 4.50, and the free budget covers their translation but not their"):
        priorities.finish(shop.loop, shop.project, "b.txt")
    assert shop.status.spending.open_words == 0
    shop.set(budget_money=4.5)
    assert priorities.finish(shop.loop, shop.project, "b.txt", dry_run=True).words == 30


def test_a_file_for_people_only_says_what_translators_skipped(tmp_path):
    shop = Desk(tmp_path).stock().start()
    shop.answer(shop.open()[0], kind="skip")
    assert "skipped 1 segment" in priorities.set_priority(shop.db, shop.project, "pool.jsonl", "people-only").notes[-1]


def test_a_lead_finishes_a_file_by_a_sheet(riffle, shop):
    assert "bought before any other" in riffle("import", "priority", "shop", "a.txt", "people-only").out
    assert "--out" in riffle("batch", "finish", "shop", "a.txt", "--translator", "ben", status=1).err
    riffle("batch", "finish", "shop", "a.txt", "--out", "a.csv", "--translator", "ben")
    assert [row["source"] for row in read_rows(shop.folder / "a.csv")] == FIRST
    quoted = json.loads(riffle("quote", "shop", "--json").out)
    assert [(file["priority"], file["ordered"]) for file in quoted["files"]] == [("people-only", 30), ("normal", 0)]


@pytest.mark.parametrize("sentences", [8, 20, 24])
def test_what_is_held_out_takes_no_money_from_a_file_for_people_only(tmp_path, sentences):
    shop = Desk(tmp_path, budget_words=3 * sentences, round_sentences=None)
    add_lines(shop, "a.txt", SPARE)
    add_lines(shop, "b.txt", POOL[:20])
    priorities.set_priority(shop.db, shop.project, "b.txt", "people-only")
    ordered = shop.start().open()
    assert len({task.source for task in ordered} & {*POOL[:20]}) == min(sentences, 20)
    assert any(task.draft is None for task in ordered)


def test_a_budget_that_just_covers_a_file_for_people_only_finishes_it(tmp_path):
    shop = Desk(tmp_path, budget_words=300, round_sentences=None, round_words=100)
    add_lines(shop, "a.txt", GERMAN)
    add_lines(shop, "b.txt", SPARE[:100])
    priorities.set_priority(shop.db, shop.project, "b.txt", "people-only")
    shop.start()
    while shop.open():
        shop.finish_round()
    assert documents.deliver(shop.loop, shop.project, "b.txt", tmp_path / "b.de.txt").human == 100


def test_a_file_for_people_only_comes_first_in_a_pool_that_is_sampled(tmp_path):
    shop = Desk(tmp_path, pool_sample=10, round_sentences=10).stock(SPARE)
    add_lines(shop, "b.txt", SECOND)
    priorities.set_priority(shop.db, shop.project, "b.txt", "people-only")
    assert {task.source for task in shop.start().open()} == {*SECOND}


def test_a_batch_that_is_paid_by_the_word_and_by_the_sentence_leaves_money_for_its_review(tmp_path):
    rates = {"rate_per_word": 0.1, "rate_per_sentence": 0.5, "review_rate_per_word": 0.05}
    shop = Desk(tmp_path, **rates, budget_money=6.4, reviewed_only=True, round_sentences=20)
    shop.add("pool", [f"{word} is five words long" for word in ("one", "two", "three", "four", "five", "six", "seven")])
    assert len(shop.send(20)) == 5  # 1.25 each with its review, and 1.00 without


def test_a_budget_of_the_exact_cost_buys_everything(tmp_path):
    shop = Desk(tmp_path, rate_per_word=0.1, rate_per_sentence=0.5, budget_money=2.3, round_sentences=20)
    shop.add("pool", ["open the door", "close a window", "sit down"])
    assert len(shop.send(20)) == 3
