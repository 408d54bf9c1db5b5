import csv
from datetime import date, timedelta

import pytest

from riffle.integration.formats import FormatError
from riffle.selection import Budget
from riffle.server.actions import sheets
from riffle.server.errors import Conflict
from riffle.server.reports.team import statement
from riffle.server.store import recalls
from tests.support.projects import POOL, german


def send(shop, name="out.csv", words=12):
    sheets.export_batch(shop.loop, shop.project, shop.folder / name, Budget(words=words))
    with (shop.folder / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def take_back(shop, rows, who="ben", separator=",", tail=""):
    with (shop.folder / "back.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows)
        file.write(tail)
    return sheets.import_batch(shop.db, shop.project, shop.folder / "back.csv", who)


def filled(rows):
    return [row | {"translation": german(row["source"])} for row in rows]


def test_a_sheet_reserves_its_rows(office):
    shop = office().stock(POOL[:10])
    rows = send(shop)
    assert (list(rows[0])[:4], len(rows)) == (["id", "source", "draft", "translation"], 4)
    elsewhere = [task.source for task in shop.start().open() if task.channel == "studio"]
    assert sorted(elsewhere + [row["source"] for row in rows]) == sorted(POOL[:10])
    with pytest.raises(Conflict, match="exists"):
        send(shop)


def test_half_done_re_sorted_and_sent_twice_each_translation_counts_once(office):
    shop = office(rate_per_word=0.5).stock()
    rows = send(shop)
    assert take_back(shop, filled(rows[:2]) + rows[2:]).stored == 2
    again = take_back(shop, filled(rows)[::-1], "BEN", separator=";")
    assert (again.stored, again.unchanged) == (2, 2)
    assert take_back(shop, filled(rows), "someone else").stored == 0
    assert shop.labeled() == {row["source"]: german(row["source"]) for row in rows}
    [row] = statement(shop.db, shop.project)
    assert (row.translator, row.sentences, row.words, row.amount) == ("ben", 4, 12, 6)
    assert statement(shop.db, shop.project, since=date.today() + timedelta(days=2)) == []


def test_an_old_copy_does_not_undo_a_correction(office):
    shop = office().stock()
    [row] = filled(send(shop, words=3))
    for version in (row, row | {"translation": "der die das"}, row):
        take_back(shop, [version])
    assert (list(shop.labeled().values()), shop.status.spending.paid_words) == (["der die das"], 3)


def test_a_row_whose_source_has_moved_is_reported_and_not_stored(office):
    shop = office().stock()
    first, second, *_ = filled(send(shop))
    back = take_back(shop, [first, second | {"source": first["source"]}])
    assert ([(one.row, one.id) for one in back.refused], back.stored) == ([(3, second["id"])], 1)


def test_a_broken_sheet_stores_nothing_and_names_the_row(office):
    shop = office().stock()
    with pytest.raises(FormatError, match="6"):
        take_back(shop, filled(send(shop)), tail='t1,"never closed\n')
    assert shop.labeled() == {}


def test_rows_that_do_not_come_back_return_to_the_pool_and_a_late_one_is_kept(office):
    shop = office(offline_days=1e-9).stock()
    rows = send(shop)
    recalls.expire(shop.db, shop.project.id)
    assert (shop.status.selectable.segments, shop.status.spending.open_words) == (len(POOL), 0)
    assert take_back(shop, filled(rows)).stored == 4


def test_sheets_alone_get_the_checks_and_feed_the_rounds(office):
    shop = office(use_studio=False).stock().start()
    assert "batch export" in shop.project.reason
    copied, *rest = send(shop)
    assert take_back(shop, [copied | {"translation": copied["source"]}, *filled(rest)]).suspect == 1
    assert (len(shop.run().runner.trainings[0].new), shop.status.round) == (3, 2)
