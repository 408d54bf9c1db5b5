import csv
import io
import zipfile

from tests.support.projects import DEV, POOL, german


def test_a_project_is_created_set_started_paused_and_resumed(client, shop, tiny_t5):
    new = {"name": "second", "source_lang": "en", "target_lang": "ht", "model": str(tiny_t5), "settings": {"rounds": 2}}
    assert client("POST", "/api/v1/projects", 201, json=new)["notices"]
    client("POST", "/api/v1/projects", 409, json=new)
    page = client("GET", "/api/v1/projects?per_page=1&page=2")
    assert ([one["name"] for one in page["items"]], page["total"]) == (["shop"], 2)
    assert client("PATCH", "/settings", json={"rounds": 4})["values"]["rounds"] == 4
    shop.stock()
    assert [client("POST", path)["state"] for path in ("/start", "/pause", "/resume")] == [
        "running",
        "paused",
        "running",
    ]


def test_an_upload_can_be_tried_added_and_undone(client, shop):
    sheet = "pairs.csv", "\n".join(["en;de", *(f"{source};{german(source)}" for source in DEV)]).encode()
    tried = client.job("/imports", file=sheet, data={"role": "dev", "dry_run": "true"})["result"]
    assert (tried["preview"][0]["source"], client("GET", "")["dev"]["segments"]) == (DEV[0], 0)
    added = client.job("/imports", file=sheet, data={"role": "dev"})["result"]
    assert client("GET", "")["dev"]["segments"] == len(DEV)
    client.job(f"/imports/{added['id']}/undo")
    assert [one["state"] for one in client("GET", "/imports")["items"]] == ["undone"]
    assert "line 1" in client.job("/imports", file=("../../bad.jsonl", b"{"))["error"]
    assert not list(shop.workspace.folder("uploads").iterdir())


def test_train_now_then_rounds_curve_exports_and_rollback(client, shop):
    shop.set(always_promote=True)
    shop.stock().start()
    assert client("GET", "/tasks?round=1")["items"][0]["rank"] == 1
    shop.answer(shop.open()[0])
    job = client("POST", "/train", 202)
    shop.run()
    assert client.ended(job)["result"]["champion_id"] == 2
    assert client("GET", "/rounds/1")["trainings"][0]["candidates"][0]["seed"] is not None
    assert [point["words"] for point in client("GET", "/curve")["points"]] == [0, 3]
    assert client("GET", "/dev-examples")["total"] == len(DEV)
    assert len(client("POST", "/translate", json={"sources": POOL[:2]})["translations"]) == 2
    assert client.download("/exports/text", json={"role": "labeled"}).count(b"\n") == 1
    model = zipfile.ZipFile(io.BytesIO(client.download("/exports/model", json={})))
    assert "shop-transformers/README.md" in model.namelist()
    assert client("POST", "/rollback", json={})["champion"]["id"] == 1


def test_a_sheet_goes_out_comes_back_is_judged_paid_and_retracted(client, shop):
    shop.stock()
    assert client.job("/glossary", "PUT", file=("terms.csv", b"source,target\nvalve,Ventil\n"))["result"]["terms"] == 1
    sheet = client.download("/batches/export", json={"count": 3, "format": "csv"}).decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(sheet)))
    back = "\n".join(["id,source,translation", *(f"{row['id']},{row['source']},{row['source']}" for row in rows)])
    how = {"translator": "ben", "keep_copies": "true"}
    result = client.job("/batches/import", file=("back.csv", back.encode()), data=how)["result"]
    assert (result["stored"], result["suspect"]) == (3, 3)

    first, second, _ = client("GET", "/translations?status=suspect")["items"]
    client("POST", f"/translations/{first['id']}/accept", 204)
    assert client("POST", f"/translations/{second['id']}/send-back", json={"comment": "Copied."})["new_task"]
    assert client("GET", "/translators")["items"][0]["suspects"] == 3
    assert client("GET", "/statement")["items"][0]["amount"] == 9
    assert b"ben,3,9,9" in client("GET", "/statement/file?format=csv")

    retraction = client("POST", "/retractions", json={"translator": "ben"})
    assert shop.labeled() == {}
    client("POST", f"/retractions/{retraction['id']}/undo")
    assert list(shop.labeled()) == [first["source"]]


def test_a_document_is_delivered(client, shop):
    added = client.job("/imports", file=("notes.txt", b"open the file\n\n42\n"))["result"]
    shop.add("labeled", ["open the file"])
    assert client.download(f"/imports/{added['id']}/deliver") == b"ist die Datei\n\n42\n"
