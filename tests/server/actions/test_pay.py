"""Who is paid what, when ordinary actions meet."""

import csv
from datetime import date

import pytest

from riffle.server.actions import batches, imports, projects, rates, retractions, sheet_imports, suspects
from riffle.server.actions.effects import watching
from riffle.server.errors import Conflict
from riffle.server.operations.backup import back_up, restore
from riffle.server.reports.statement import statement, total_of, write_statement
from riffle.server.reports.team import list_sheet_imports, translators
from riffle.server.reports.translations import list_translations
from riffle.server.store import tasks
from tests.support.desk import sources
from tests.support.leads import Lead
from tests.support.projects import DEV, POOL, SPARE, advance_until_waiting, german


def faulty(source):
    return german(source) + " {x}"


def send_suspects_back(shop):
    held = list_translations(shop.db, shop.project, status="suspect").items
    return [suspects.send_back(shop.db, shop.project, one.id, "No braces.") for one in held]


def set_rate(shop, who, per_word):
    return rates.set_rate(shop.db, shop.project, who, rates.PersonalRates(per_word=per_word))


def test_a_sheet_in_time_is_paid_in_full_though_a_late_one_answered_its_rows(desk, days):
    shop = desk(rate_per_word=1, budget_words=36).stock(POOL[:4])
    first = shop.send()
    days(15)
    second = shop.send()
    assert sources(second) == sources(first)
    late = shop.take(first, "ana")
    assert (late.late, late.unpaid, late.effects.needless_rows) == (4, 0, 4)
    shop.add("pool", SPARE, "more.jsonl")
    assert len(shop.send(50)) == 4
    assert shop.take(second, "ben").unpaid == 0
    assert shop.owed() == {"ana": 12, "ben": 12}


def test_late_work_is_stored_and_paid_once_the_budget_is_raised(desk, days):
    shop = desk(rate_per_word=1, budget_words=15).stock()
    first = shop.send()
    days(15)
    shop.send()
    back = shop.take(first, "ana")
    assert (back.stored, back.unpaid, back.unpaid_words, shop.owed()) == (4, 3, 9, {"ana": 3})
    assert "stored, but unpaid" in " ".join(back.effects.sentences)
    assert shop.status.spending.unpaid_words == 9
    days(31)
    shop.set(budget_words=100)
    shop.send(1)
    assert "Late work is still unpaid: 9 words." in " ".join(shop.sent.effects.sentences)
    assert batches.pay_unpaid(shop.db, shop.project).paid == 3
    assert shop.status.spending.unpaid_words == 0
    assert [row.amount for row in statement(shop.db, shop.project, since=date(2027, 2, 1))] == [9]


@pytest.mark.parametrize("with_another_file", [False, True])
def test_a_sheet_outlives_the_undoing_of_its_file(desk, with_another_file):
    shop = desk(rate_per_word=1, budget_words=24).stock(POOL[:8])
    first = shop.send()
    undone = imports.undo(shop.workspace, shop.project, "pool.jsonl")
    assert (undone.effects.withdrawn_tasks, undone.effects.needless_rows) == (0, 4)
    shop.add("pool", SPARE if with_another_file else POOL[:8])
    second = shop.send(50)
    assert len(second) == 4 and sources(second).isdisjoint(sources(first))
    shop.take(first, "ana"), shop.take(second, "ben")
    assert shop.owed() == {"ana": 12, "ben": 12}


def test_a_sheet_outlives_a_version_in_which_its_units_are_gone_or_translated(desk):
    lead = Lead(shop := desk(rate_per_word=1, budget_words=6, dev_sentences=0))
    lead.write("a.po", *POOL[:2])
    lead.add()
    rows = shop.send()
    lead.write("a.po", (POOL[0], german(POOL[0])), POOL[2])
    assert lead.add().effects.needless_rows == 2
    assert lead.order() == []
    assert (shop.take(rows).late, shop.owed()) == (0, {"ben": 6})


def test_undoing_a_retraction_leaves_a_sheet_out_and_says_so(desk):
    shop = desk(rate_per_word=1, budget_words=24).stock(POOL[:4])
    shop.take(shop.send(), "ana")
    retractions.retract(shop.db, shop.project, translator="ana")
    rows = shop.send()
    effects = retractions.undo(shop.db, shop.project).effects
    assert (effects.withdrawn_tasks, effects.needless_rows, shop.status.spending.open_words) == (0, 4, 12)
    assert "4 tasks (12 words) of batch 2" in effects.sentences[0]
    assert (shop.take(rows).late, shop.owed()) == (0, {"ana": 12, "ben": 12})


@pytest.mark.parametrize("remedy", ["undo the file", "add a dev set"])
def test_unsent_dev_and_test_tasks_end_with_their_reason(desk, remedy):
    shop = desk(use_studio=False, dev_sentences=3, test_sentences=2)
    shop.add("pool", POOL, "wrong.jsonl")
    projects.start(shop.db, shop.project)
    advance_until_waiting(shop.loop, shop.project)
    bought = tasks.unsent(shop.db, shop.project.id)
    if remedy == "undo the file":
        effects = imports.undo(shop.workspace, shop.project, "wrong.jsonl").effects
        shop.add("pool", SPARE[:50])
    else:
        effects = shop.add("dev", DEV).effects
    assert (effects.withdrawn_tasks, shop.status.spending.open_words, shop.status.selectable.segments) == (5, 0, 50)
    assert any(message.startswith("Took back 5 tasks") for message in shop.events("notice"))
    rows = shop.send(6)
    assert {row["id"] for row in rows}.isdisjoint(task.uid for task in bought)
    assert shop.sent.evaluation_sentences == (5 if remedy == "undo the file" else 0)
    assert sources(rows) <= set(SPARE if remedy == "undo the file" else POOL)


def test_a_sheet_of_copied_sources_is_not_owed_and_stays_out(desk):
    shop = desk(rate_per_word=1, dev_sentences=0)
    shop.add("pool", [*POOL[:3], "open", "save"])
    rows = shop.send(5)
    back = shop.take(rows, translate=str)
    assert (back.stored, back.copies, shop.owed(), shop.labeled()) == (0, 5, {}, {})
    assert shop.take(rows, translate=str, keep_copies=True, dry_run=True).stored == 5
    assert (shop.take(rows).late, shop.owed()) == (0, {"ben": 11})


def test_work_that_is_sent_back_goes_to_its_author_and_is_paid_once(desk):
    shop = desk(rate_per_word=1, budget_words=18).stock()
    shop.take(rows := shop.send(), "ben", faulty)
    assert send_suspects_back(shop) == [True] * 4
    assert sources(shop.send(9, translator="ana")).isdisjoint(sources(rows))
    assert all(task.channel == "sheet" and task.source not in sources(rows) for task in shop.start().open())
    assert shop.status.sent_back == 4
    again = shop.send(9)
    assert (sources(again), shop.sent.translator, shop.status.sent_back) == (sources(rows), "ben", 0)
    assert "No braces." in again[0]["context"]
    assert (shop.take(again, "ben").stored, shop.owed(), shop.status.spending.paid_words) == (4, {"ben": 12}, 12)


@pytest.mark.parametrize("expires", [False, True])
def test_whoever_else_does_it_again_takes_over_its_pay(desk, days, expires):
    shop = desk(rate_per_word=1, budget_money=12).stock(POOL[:4])
    shop.take(shop.send(), "ben", faulty)
    send_suspects_back(shop)
    again = shop.send()
    if expires:
        days(15)
        shop.set(budget_money=24)
        again = shop.send()
    back = shop.take(again, "cleo")
    assert shop.owed() == {"cleo": 12}
    sheet_imports.undo(shop.db, shop.project, back.id)
    assert shop.owed() == {"ben": 12}


def test_sending_back_a_suspect_edit_keeps_the_good_translation(desk):
    shop = desk().stock()
    [row] = rows = shop.send(1)
    shop.take(rows), shop.take(rows, translate=faulty)
    assert send_suspects_back(shop) == [False]
    assert (shop.labeled(), shop.status.spending.open_words) == ({row["source"]: german(row["source"])}, 0)


def test_an_import_under_a_mistyped_name_moves_with_its_pay_and_its_work(desk):
    shop = desk(rate_per_word=1, use_studio=False).stock().start()
    set_rate(shop, "ben", 0.5)
    back = shop.take(shop.send(), "bne")
    shop.run()
    sheet_imports.move(shop.db, shop.project, back.id, "BEN")
    assert (shop.owed(), [one.translator for one in translators(shop.db, shop.project)]) == ({"ben": 6}, ["ben"])
    [listed] = list_sheet_imports(shop.db, shop.project).items
    assert (listed.translator, listed.first_named, listed.batch_ids) == ("ben", "bne", [shop.sent.batch_id])
    assert retractions.retract(shop.db, shop.project, translator="ben").rebuild


def test_an_undone_import_takes_its_pay_and_can_be_made_again(desk):
    shop = desk(rate_per_word=1, use_studio=False).stock().start()
    back = shop.take(rows := shop.send())
    assert sheet_imports.undo(shop.run().db, shop.project, back.id).rebuild
    assert (shop.owed(), shop.labeled(), shop.status.spending.open_words) == ({}, {}, 12)
    with pytest.raises(Conflict, match="import the sheet again"):
        retractions.undo(shop.db, shop.project)
    assert (shop.take(rows).late, shop.owed(), len(shop.labeled())) == (0, {"ben": 12}, 4)


@pytest.mark.parametrize("verdict", ["bad_source", "returned"])
def test_a_verdict_on_work_whose_import_was_undone_leaves_its_row_out(desk, verdict):
    shop = desk(rate_per_word=1, review_rate_per_word=0.5, review_share=1).stock()
    back = shop.take(rows := shop.send(1))
    [review] = shop.run().open("review")
    sheet_imports.undo(shop.db, shop.project, back.id)
    shop.answer(review, who="rev", kind=verdict)
    assert (shop.take(rows).late, shop.owed()) == (0, {"ben": 3, "rev": 1.5})


def test_an_import_that_a_later_one_builds_on_is_undone_after_it(desk):
    shop = desk().stock()
    first = shop.take(rows := shop.send(), translate=faulty)
    second = shop.take(rows)
    with pytest.raises(Conflict, match=f"import {second.id} has changed"):
        sheet_imports.undo(shop.db, shop.project, first.id)
    sheet_imports.undo(shop.db, shop.project, second.id)
    assert (shop.status.suspects, shop.status.spending.paid_words) == (4, 12)


def test_open_work_holds_the_highest_rate_that_can_earn_it(desk):
    shop = desk(rate_per_word=1, budget_money=18).stock()
    set_rate(shop, "ana", 2)
    out = shop.start().open()
    with pytest.raises(Conflict, match=r"pass the budget by 9\.00"):
        set_rate(shop, "ana", 3)
    for task, who in zip(out, ["ana", "ana", "ben"], strict=True):
        shop.answer(task, who=who)
    assert shop.owed() == {"ana": 12, "ben": 3}


def test_a_volunteers_sheet_needs_no_money_and_pays_nobody_else(desk):
    shop = desk(rate_per_word=1, budget_money=0).stock()
    rates.set_rate(shop.db, shop.project, "vera", rates.VOLUNTEER)
    rows = shop.send(translator="vera")
    with pytest.raises(Conflict, match="reserved for vera"):
        shop.take(rows, "ben")
    back = shop.take(rows, "Vera")
    with pytest.raises(Conflict, match="does not cover"):
        sheet_imports.move(shop.db, shop.project, back.id, "ben")
    assert shop.owed() == {"vera": 0}


def test_a_statement_is_rounded_once_and_its_parts_add_up(desk, days, tmp_path):
    shop = desk(rate_per_word=0.335, currency="EUR").stock()
    shop.take(shop.send(1), "ana"), shop.take(shop.send(1), "ben")
    set_rate(shop, "ben", 0.555)
    shop.take(shop.send(1), "ben")
    ana, ben = rows = statement(shop.db, shop.project, until=date(2027, 1, 31))
    assert (ana.amount, ben.amount, total_of(rows).amount) == (1.01, 2.67, 3.68)
    assert [(line.per_word, line.amount) for line in ben.rates] == [(0.335, 1.01), (0.555, 1.66)]

    def written(**how):
        write_statement(rows, tmp_path / "pay.csv", **how)
        return list(csv.reader((tmp_path / "pay.csv").read_text("utf-8-sig").splitlines()))

    assert written()[1:] == [
        ["ana", "1", "3", "1.01", "0", "0", "0", "EUR", "", "2027-01-31"],
        ["ben", "2", "6", "2.67", "0", "0", "0", "EUR", "", "2027-01-31"],
    ]
    assert written(by_rate=True)[-1] == ["", "total", "", "", "3", "9", "3.68", "", "EUR", "", "2027-01-31"]


def test_late_rows_cost_no_more_in_a_large_project(desk, days):
    """Counted in SQLite's own instructions, which no other process changes."""
    shop, steps = desk(budget_words=10**6, rate_per_word=1, review_share=1, dev_sentences=0, buy_matches=True), []
    shop.add("pool", [f"open the file {number}" for number in range(2300)])

    def cost_of_a_row():
        rows, totals = shop.send(60), []
        days(15)
        for part in (rows[:10], rows[10:20], rows[20:]):
            shop.db.conn.set_progress_handler(lambda: steps.append(1), 100)
            assert shop.take(part, translate=lambda source: f"ist die Datei {source.split()[-1]}").late == len(part)
            totals.append(len(steps))
            steps.clear()
        return (totals[2] - totals[1]) / 30

    small = cost_of_a_row()
    shop.send(2000)
    assert cost_of_a_row() < 1.5 * small


def test_the_status_rounds_as_the_statement_does(desk):
    shop = desk(rate_per_word=0.125).stock()
    shop.take(shop.send(3))
    assert shop.status.spending.paid_money == shop.owed()["ben"] == 1.13


def test_a_new_rate_says_what_it_does_to_unpaid_work(desk, days):
    shop = desk(rate_per_word=1, budget_words=12).stock()
    first = shop.send()
    days(15)
    shop.send()
    shop.take(first, "ana")
    said = set_rate(shop, "ana", 0.5).effects.sentences
    assert said == ["The late work of ana that is still unpaid goes from 12.00 to 6.00."]


def test_a_new_currency_says_that_it_converts_nothing(desk):
    shop = desk(rate_per_word=1, currency="EUR").stock()
    shop.take(shop.send())
    with watching(shop.db, shop.project) as effects:
        shop.set(currency="USD")
    assert "the 12.00 EUR that are paid or held become 12.00 USD" in effects.sentences[0]


def test_work_done_again_and_moved_to_its_author_stays_in_the_period_that_paid_it(desk, days):
    def in_january():
        return {row.translator: row.amount for row in statement(shop.db, shop.project, until=date(2027, 1, 31))}

    shop = desk(rate_per_word=1).stock()
    shop.take(shop.send(), "ben", faulty)
    send_suspects_back(shop)
    days(40)
    back = shop.take(shop.send(), "bne")
    sheet_imports.move(shop.db, shop.project, back.id, "ben")
    assert in_january() == shop.owed() == {"ben": 12}
    sheet_imports.move(shop.db, shop.project, back.id, "cleo")
    assert (in_january(), shop.owed()) == ({}, {"cleo": 12})


@pytest.mark.parametrize("who", ["ben", "cleo"])
def test_work_that_was_sent_back_after_a_backup_is_paid_once_in_its_restore(desk, tmp_path, who):
    shop = desk(rate_per_word=1).stock()
    shop.take(shop.send(), "ben", faulty)
    back_up(shop.workspace, tmp_path / "backup.zip")
    send_suspects_back(shop)
    again = shop.send()
    shop.move_to(restore(tmp_path / "backup.zip", tmp_path / "restored"))
    back = shop.take(again, who)
    assert (back.late, shop.owed(), shop.status.suspects, len(shop.labeled())) == (0, {who: 12}, 0, 4)


def test_tasks_that_waited_at_a_backup_and_went_out_since_do_not_go_out_again(desk, tmp_path):
    shop = desk(dev_sentences=4, test_sentences=4)
    shop.add("pool", POOL)
    shop.send(1)
    back_up(shop.workspace, tmp_path / "backup.zip")
    rows = shop.send(3)
    shop.move_to(restore(tmp_path / "backup.zip", tmp_path / "restored"))
    shop.take(rows, translate=lambda source: "")
    assert sources(shop.send(10)).isdisjoint(sources(rows))
