import json
from pathlib import Path


def test_a_delivered_machine_text_is_found_corrected_and_sent_back_and_the_project_archived(riffle, tiny_t5):
    flags = "--source-lang", "en", "--target-lang", "de", "--model", tiny_t5, "--set", "max_new_tokens=4"
    riffle("project", "create", "app", *flags)
    Path("a.txt").write_text("Open the file\nSave the file\n")
    riffle("add", "app", "a.txt")
    riffle("deliver", "app", "--all", "--out", "out")
    [first] = json.loads(riffle("segment", "list", "app", "--search", "open", "--file", "a.txt", "--json").out)
    assert first["origin"] == "model" and first["text"] in next(Path("out").rglob("*.txt")).read_text()
    assert "in 1 place" in riffle("segment", "correct", "app", first["id"], "Öffne die Datei").out
    assert "Öffne die Datei" in riffle("segment", "show", "app", first["id"]).out
    riffle("segment", "send-back", "app", first["id"] + 1)
    assert json.loads(riffle("status", "app", "--json").out)["spending"]["open_words"] == 3
    riffle("project", "archive", "app")
    assert "Archived: app." in riffle("status").out
    assert "riffle project unarchive app" in riffle("project", "start", "app", status=1).err
    riffle("project", "unarchive", "app")
    assert "Archived" not in riffle("status").out
