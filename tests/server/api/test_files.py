import io
import zipfile

import pytest

from riffle.server.access import tokens
from riffle.server.store import projects
from riffle.server.web import messages

GROUP = "/api/v1/projects/site-de"


def catalogue(**entries):
    header = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n'
    return header + "".join(f'\nmsgid "{old.replace("_", " ")}"\nmsgstr "{new}"\n' for old, new in entries.items())


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "docs.zip", buffer.getvalue()


FIRST = {"a/index.po": catalogue(open_the_file="Datei öffnen"), "b/index.po": catalogue(save_a_file=""), "x.png": ""}


def test_a_zip_is_a_folder_with_versions_and_its_last_add_is_undone(client):
    report = client.job("/imports", file=zipped(FIRST | {"c.txt": "of", "d.txt": "a"}), data={"exclude": ["c*", "d*"]})
    assert [file["path"] for file in report["result"]["files_left_out"]] == ["c.txt", "d.txt", "x.png"]
    assert report["result"]["finished"] == 1
    second = client.job("/imports", file=zipped({"a/index.po": catalogue(open_a_file="")}))["result"]
    assert [file["state"] for file in second["files"]] == ["changed", "gone"]
    [current] = client("GET", "/files")["items"]
    assert (current["folder"], client("GET", "/imports")["total"]) == ("docs", 3)
    client.job(f"/imports/{current['id']}/undo", json={"whole_folder": True})
    assert [file["name"] for file in client("GET", "/files")["items"]] == ["a/index.po", "b/index.po"]
    assert client("GET", "/files?search=B/")["total"] == 1
    assert client.job("/imports/reread")["result"] == {"imports": []}


def test_a_file_is_replaced_or_retranslated_and_messages_name_fields(client):
    client.job("/imports", file=("app.po", catalogue(open="auf").encode()))
    newer = "app.po", catalogue(open="auf", save="sichern").encode()
    assert "with `replace`" in client.job("/imports", file=newer, data={"dry_run": "true"})["result"]["warnings"][0]
    report = client.job("/imports", file=newer, data={"replace": "true", "retranslate": "true"})["result"]
    assert (report["changes"]["new"], report["unfinished"], client("GET", "/files")["total"]) == (1, 2, 1)
    assert "`encoding=cp1252`" in client.job("/imports", file=("a.txt", b"caf\xe9"))["error"]


def test_everything_is_delivered_as_a_zip_with_a_report_that_has_no_path_of_the_server(client, shop):
    client.job("/imports", file=zipped(FIRST))
    client.job("/imports", file=("old.csv", b"source,target\nsave a file,sichern\n"), data={"role": "memory"})
    job = client.job("/deliver", json={"names": "{dir}/{lang}/{name}"})
    assert (job["result"]["to_check"], job["result"]["files"][1]["origins"]) == (1, {"memory": 1})
    archive = zipfile.ZipFile(io.BytesIO(client("GET", f"/jobs/{job['id']}/file")))
    assert archive.read("shop-delivery/a/de/index.po").decode() == FIRST["a/index.po"]
    assert "would both be written" in client.job("/deliver", json={"names": "{name}"})["error"]
    assert "b/index.po" in client.job("/imports", file=zipped({"b/index.po": "broken"}))["error"]
    assert str(shop.folder) not in str([client("GET", path) for path in ("/jobs", "/files", "/imports", "/events")])


def test_one_unit_is_corrected_and_the_correction_is_taken_back(client):
    added = client.job("/imports", file=("app.po", catalogue(open="auf", **{"save\\n%s": "sichern\\n%s"}).encode()))
    units = f"/imports/{added['result']['id']}/units"
    [unit] = client("GET", f"{units}?search=SICHERN")["items"]
    assert (unit["number"], unit["source"], unit["origin"]) == (2, "save\n%s", "file")
    assert "%s" in client("POST", f"{units}/2/correction", 400, json={"text": "speichern"})["message"]
    corrected = client("POST", f"{units}/2/correction", json={"text": "speichern\n%s"})
    assert (corrected["text"], corrected["origin"]) == ("speichern\n%s", "correction")
    assert client("POST", f"{units}/2/correction/undo")["text"] == "sichern\n%s"
    client("POST", f"{units}/2/correction/undo", 409)
    client("POST", f"{units}/3/correction", 404, json={"text": "x"})


@pytest.fixture
def group(client, tiny_t5):
    new = {"name": "site", "source_lang": "en", "target_lang": "de,fr", "model": str(tiny_t5)}
    assert client("POST", "/api/v1/projects", 201, json=new)["group"] == "site"
    client.project = GROUP
    return client


def test_one_add_and_one_delivery_serve_the_siblings(group):
    report = group.job("/imports", file=("n.txt", b"42\n"), data={"siblings": "true"})["result"]
    assert [each["project"] for each in report["siblings"]] == ["site-fr"]
    assert [one["name"] for one in group("GET", "/api/v1/groups/site")["items"]] == ["site-de", "site-fr"]
    names = zipfile.ZipFile(io.BytesIO(group.download("/deliver", json={"siblings": True}))).namelist()
    assert {"site-delivery/de/n.txt", "site-delivery/fr/n.txt"} <= set(names)
    assert group("GET", "/api/v1/projects/site-fr/audit")["total"] == 3


def test_a_token_for_one_sibling_reaches_no_other_even_through_its_jobs(group, shop):
    group.job("/imports", file=("n.txt", b"42\n"), data={"siblings": "true"})
    delivery = group.job("/deliver", json={"siblings": True})
    token = tokens.create(shop.db, "german", only=[projects.named(shop.db, "site-de")])
    group.http.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {token}"
    group("POST", "/deliver", 403, json={"siblings": True})
    group("POST", "/imports", 403, data={"siblings": "true", "file": (io.BytesIO(b"7"), "m.txt")})
    group("GET", f"/jobs/{delivery['id']}/file", 404)
    assert "site-fr" not in str([group("GET", path) for path in ("/jobs", "/audit", "/api/v1/groups/site")])
    assert group.job("/deliver")["state"] == "done"


def test_a_flag_inside_the_users_own_text_stays():
    message = "The source is 'Use --replace'. That file's columns need --source-column."
    assert messages.for_api(message) == "The source is 'Use --replace'. That file's columns need `source_column`."
    assert messages.for_api("Add one: riffle add a.b FILE --as dev") == "Add one: `POST /imports` with `role=dev`."


def test_a_delivery_leaves_out_what_the_model_is_not_sure_of(client):
    added = client.job("/imports", file=("app.po", catalogue(open_the_file="").encode()))["result"]
    for path in ("/deliver", f"/imports/{added['id']}/deliver"):
        assert client.job(path, json={"min_confidence": 1})["result"]["untranslated"] == 1
    client("POST", "/deliver", 422, json={"min_confidence": 60})
