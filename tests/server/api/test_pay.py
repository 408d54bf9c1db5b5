import csv
import io

import pytest

from tests.support.projects import german


def rows_of(sheet):
    return list(csv.DictReader(io.StringIO(sheet.decode("utf-8-sig"))))


def filled(rows, translate=german):
    lines = (f"{row['id']},{row['source']},{translate(row['source'])}" for row in rows)
    return "back.csv", "\n".join(["id,source,translation", *lines]).encode()


def export(client, **how):
    return rows_of(client.download("/batches/export", json={"count": 4, "format": "csv", **how}))


def owed(client):
    return {row["translator"]: row["amount"] for row in client("GET", "/statement")["items"]}


def stored(shop):
    tables = shop.db.column(
        "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name != 'jobs'"
    )
    return {table: shop.db.all(dict, f"SELECT * FROM {table}") for table in tables}


@pytest.fixture
def rows(client, shop):
    """Batch 1 is a sheet, of which ben has sent back two rows: a good one, and a suspect one."""
    shop.stock()
    rows = export(client)
    sheet = filled(rows[:2], lambda source: german(source) + " %s" * (source == rows[1]["source"]))
    assert client.job("/batches/import", file=sheet, data={"translator": "ben"})["result"]["suspect"] == 1
    return rows


def test_a_dry_run_stores_nothing_and_says_what_the_real_run_says(client, shop, rows):
    suspect, pool = client("GET", "/translations?status=suspect")["items"][0]["id"], client("GET", "/files?search=pool")
    file, number = pool["items"][0]["id"], 1

    def effects(method, path, body):
        if path.endswith(("export", "reread", f"/imports/{file}/undo")):
            job = client.job(path, json=body)
            assert job["state"] == "done" and not (body.get("dry_run") and job["file"]), job
            return job["result"].get("effects", {})
        return client(method, path, json=body)["effects"]

    for method, path, body, words in [
        ("PATCH", "/settings", {"budget_words": 100}, "The free budget goes from no limit"),
        ("POST", "/rates", {"translator": "cy", "per_word": 2}, "The money held"),
        ("POST", "/sheet-imports/1/move", {"translator": "cy"}, "The statement of cy gains 6 words and 12.00"),
        ("POST", "/batches/1/extend", {"days": 30}, "Reserved until"),
        ("POST", "/batches/export", {"count": 2}, "Reserved until"),
        ("POST", "/batches/2/cancel", {}, "No longer reserved: 2 tasks"),
        ("POST", f"/translations/{suspect}/send-back", {}, "To be done again by cy"),
        ("POST", f"/imports/{file}/units/{number}/correction", {"text": "Datei"}, ""),
        ("POST", f"/imports/{file}/units/{number}/correction/undo", {}, ""),
        ("POST", "/retractions", {"import_id": 1}, "The dev set goes from 6 to 0"),
        ("POST", "/retractions/1/undo", {}, "The dev set goes from 0 to 6"),
        ("POST", "/start", {}, "A round orders"),
        ("POST", "/resume", {}, "A round orders"),
        ("POST", "/batches/pay", {}, ""),
        ("POST", "/sheet-imports/1/undo", {}, "The statement of cy loses"),
        ("POST", f"/imports/{file}/undo", {}, "no longer needed"),
    ]:
        before, tried = stored(shop), effects(method, path, body | {"dry_run": True})
        assert stored(shop) == before and words in " ".join(tried["sentences"]), path
        assert effects(method, path, body) == tried | {"dry_run": False}, path


def test_uploads_and_a_verdict_can_be_tried(client, shop, rows):
    accept, before = f"/translations/{client('GET', '/translations')['items'][0]['id']}/accept", stored(shop)
    tried = client.job("/batches/import", file=filled(rows[2:]), data={"translator": "cy", "dry_run": "true"})
    assert tried["result"]["effects"]["paid_money"] == 6
    tried = client.job("/imports", file=("d.csv", b"source,target\nYes,Ja\n"), data={"role": "dev", "dry_run": "true"})
    assert tried["result"]["effects"]["dev_segments"] == 1
    assert client("POST", accept, json={"dry_run": True})["effects"]["dry_run"]
    assert stored(shop) == before
    client("POST", accept, 204)


@pytest.mark.parametrize(
    ("path", "how", "status"),
    [
        ("/start", {"data": "dry_run=true", "content_type": "application/x-www-form-urlencoded"}, 400),
        ("/start", {"data": {"dry_run": "true"}, "content_type": "multipart/form-data"}, 400),
        ("/start", {"json": {"dryrun": True}}, 422),
        ("/start?dry_run=true", {}, 400),
        ("/train", {"json": {"dry_run": True}}, 422),
    ],
)
def test_a_dry_run_that_is_asked_for_wrongly_is_not_done_for_real(client, shop, path, how, status):
    before = stored(shop.stock())
    client("POST", path, status, **how)
    assert stored(shop) == before


def test_a_cancelled_sheet_comes_back_late_and_is_paid_once_there_is_budget(client, shop, rows):
    assert rows_of(client("GET", "/batches/1/file?format=csv")) == rows[2:]
    assert client("POST", "/batches/1/cancel")["tasks"] == 2
    client("GET", "/batches/1/file", 409)
    client("PATCH", "/settings", json={"budget_words": 6})
    assert client.job("/batches/import", file=filled(rows[2:]), data={"translator": "ben"})["result"]["unpaid"] == 2
    assert (client("GET", "/batches/1")["unpaid"], owed(client)) == (2, {"ben": 6})
    client("PATCH", "/settings", json={"budget_words": 12})
    assert (client("POST", "/batches/pay")["paid"], owed(client)) == (2, {"ben": 12})
    assert client("GET", "/sheet-imports")["total"] == 2


def test_the_statements_totals_cover_every_page_and_agree_with_its_file(client, shop, rows):
    client("PATCH", "/settings", json={"currency": "EUR"})
    client("POST", "/rates", json={"translator": "cy", "per_word": 0.0125})
    assert client("GET", "/rates")["items"][0]["per_word"] == 0.0125
    client.job("/batches/import", file=filled(rows[2:]), data={"translator": "cy"})
    page = client("GET", "/statement?per_page=1&since=2020-01-01")
    assert (page["totals"]["amount"], page["currency"], page["since"]) == (6.08, "EUR", "2020-01-01")
    by_rate = rows_of(client("GET", "/statement/file?format=csv&by_rate=true"))
    assert [float(row["amount"]) for row in by_rate] == [6, 0.08, 6.08]
