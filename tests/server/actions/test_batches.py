"""Cancelling, extending and writing a batch, dry runs, and exports that are killed or meet each other."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest

from riffle.selection import Budget
from riffle.server.actions import batches, rates, retractions, sheet_imports, sheets
from riffle.server.actions.effects import watching
from riffle.server.errors import Conflict, NotFound
from riffle.server.loop.work import picking
from riffle.server.store import recalls, tasks
from riffle.server.store.database import Database
from tests.support.desk import Desk, read_rows, sources, write_rows
from tests.support.dying import dies_in
from tests.support.projects import POOL, german


def test_a_sheet_is_one_batch_with_its_dev_and_test_rows(desk):
    shop = desk(dev_sentences=2, test_sentences=1)
    shop.add("pool", POOL)
    shop.send(7)
    assert (shop.sent.evaluation_sentences, shop.sent.batch_ids) == (3, [shop.sent.batch_id])
    assert batches.cancel(shop.db, shop.project, shop.sent.batch_id).tasks == 7
    assert shop.status.spending.open_words == 0


def test_cancelling_frees_what_is_not_back(desk):
    shop = desk(budget_words=12).stock()
    rows = shop.send()
    shop.take(rows[:1])
    assert batches.cancel(shop.db, shop.project, 1).effects.open_words == -9
    assert len(shop.send()) == 3 and shop.take(rows).unpaid == 3
    with pytest.raises(Conflict, match="nothing to cancel"):
        batches.cancel(shop.db, shop.project, 1)
    with pytest.raises(NotFound):
        batches.cancel(shop.db, shop.project, 10**30)


def test_an_answer_that_crosses_a_recall_from_label_studio_is_paid(desk):
    shop = desk(rate_per_word=1, budget_words=18).stock().start()
    first, *_ = shop.open()
    assert batches.cancel(shop.db, shop.project, first.batch_id).effects.open_words == 0
    shop.answer(first)
    assert (shop.owed(), shop.status.spending.open_words) == ({"ana": 3}, 0)


def test_an_extension_keeps_a_sheet_in_time_and_brings_back_the_rows_that_are_free(desk, days):
    shop = desk().stock(POOL[:4])
    rows = shop.send()
    assert batches.extend(shop.db, shop.project, 1, 30).expires_at.startswith("2027-01-31")
    days(20)
    assert shop.take(rows[:1]).late == 0
    days(20)
    taken = sources(shop.send(1))
    extended = batches.extend(shop.db, shop.project, 1)
    assert (extended.tasks, extended.lost) == (2, 1)
    sheets.write_again(shop.db, shop.project, 1, shop.folder / "again.csv")
    written = [row | {"context": ""} for row in read_rows(shop.folder / "again.csv")]  # which has new matches
    assert written == [row | {"context": ""} for row in rows[1:] if row["source"] not in taken]


def test_a_new_rate_for_the_project_is_among_the_effects(desk):
    shop = desk(rate_per_word=0.1)
    with watching(shop.db, shop.project, dry_run=True) as effects:
        shop.set(rate_per_word=0.125)
    assert effects.sentences == ["New tasks pay 0.125 a word and 0 a sentence for translating."]


def test_a_dry_run_says_what_the_real_run_does_and_leaves_no_trace(desk, days):
    shop = desk(rate_per_word=1, budget_money=50, dev_sentences=2, test_sentences=1)
    shop.add("pool", POOL)
    db, out, audited = shop.db, shop.folder / "out.csv", []
    watcher = Database(shop.workspace.home / "riffle.db")

    def traces():
        return watcher.value("PRAGMA data_version"), sorted(shop.folder.rglob("*")), audited[:]

    def rehearsed(action, *arguments, **options):
        db.with_first_change, before = lambda: audited.append(action), traces()
        foreseen = action(*arguments, **options, dry_run=True).effects
        assert traces() == before and foreseen.sentences
        assert action(*arguments, **options).effects == foreseen.model_copy(update={"dry_run": False})

    rehearsed(sheets.export_batch, shop.loop, shop.project, out)
    rehearsed(rates.set_rate, db, shop.project, "ana", rates.PersonalRates(per_word=2))
    rehearsed(batches.extend, db, shop.project, 3, 20)
    rehearsed(sheets.import_batch, db, shop.project, write_rows(shop.folder, read_rows(out), german), "ben")
    rehearsed(sheet_imports.move, db, shop.project, 1, "ana")
    rehearsed(retractions.retract, db, shop.project, translator="ana")
    rehearsed(retractions.undo, db, shop.project)
    rehearsed(sheet_imports.undo, db, shop.project, 1)
    rehearsed(batches.cancel, db, shop.project, 3)


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_wherever_an_export_dies_its_rows_are_in_the_file_or_not_reserved(tmp_path, how):
    shop, outcomes = Desk(tmp_path, dev_sentences=0), set()
    shop.add("pool", POOL)
    in_files = {row["id"] for row in shop.send(1)}
    for moment in count():
        out = tmp_path / f"out-{moment}.csv"
        export = lambda: sheets.export_batch(shop.loop, shop.project, out, Budget(1))  # noqa: B023, E731
        died = dies_in(shop, export, moment, how, only_commits=True)
        was_unplaced = bool(shop.db.value("SELECT 1 FROM batches WHERE unplaced_file NOT NULL"))
        recalls.expire(shop.db, shop.project.id)
        in_files |= {row["id"] for row in read_rows(out)} if out.exists() else set()
        assert {task.uid for task in tasks.out(shop.db, shop.project.id)} == in_files
        outcomes.add((was_unplaced, out.exists()))
        if not died:
            break
    assert outcomes == {(False, False), (True, False), (True, True), (False, True)}


def export_together(shop, names):
    def export(name):
        with suppress(Conflict):
            return sheets.export_batch(shop.loop, shop.project, shop.folder / name, Budget(4))

    with ThreadPoolExecutor(len(names)) as threads:
        return [sent for sent in threads.map(export, names) if sent]


def test_two_exports_at_once_get_a_sheet_each(desk):
    shop = desk(budget_words=24).stock()
    assert [sent.sentences for sent in export_together(shop, ["a.csv", "b.csv"])] == [4, 4]
    assert sources(read_rows(shop.folder / "a.csv")).isdisjoint(sources(read_rows(shop.folder / "b.csv")))


def test_of_two_exports_to_one_file_one_reserves_rows(desk):
    shop = desk().stock()
    assert len(export_together(shop, ["a.csv", "a.csv"])) == 1
    in_file = {row["id"] for row in read_rows(shop.folder / "a.csv")}
    assert {task.uid for task in tasks.out(shop.db, shop.project.id)} == in_file


def test_an_export_selects_again_if_the_server_took_its_picks(desk, monkeypatch):
    shop, choose = desk().stock(), picking.choose

    def choose_and_be_overtaken(loop, project, search, **how):
        monkeypatch.undo()
        orders, summary = choose(loop, project, search, **how)
        picking.order(shop.db, project, "train", orders)
        shop.loop.channel.exchange(project)
        return orders, summary

    monkeypatch.setattr(picking, "choose", choose_and_be_overtaken)
    assert (len(shop.send()), len({task.source for task in shop.open()})) == (4, 8)
