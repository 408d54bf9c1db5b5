import json
import os
import socket
import sqlite3

import pytest

from riffle.server.operations import doctor


def findings(riffle, status):
    return {
        check["subject"]: f"{check['verdict']}: {check['message']}"
        for check in json.loads(riffle("doctor", "--json", status=status).out)
    }


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"http://127.0.0.1:{probe.getsockname()[1]}"


def test_a_new_machine_passes_and_gets_no_workspace(riffle, tmp_path):
    found = findings(riffle, 0)
    assert list(found) == ["device", "disk", "database", "Label Studio", "webhook"]
    assert "Create a project" in found["database"] and not (tmp_path / "home").exists()


def test_each_fault_is_named_with_its_fix(riffle, office, monkeypatch):
    shop = office().stock().start()
    assert findings(riffle, 0)["model"].startswith("ok")
    os.truncate(shop.workspace.checkpoint_path(shop.loop.champion(shop.project).folder) / "model.safetensors", 9)
    shop.db.run("UPDATE segments SET trained = 1 WHERE role = 'dev'")
    monkeypatch.setenv("LABEL_STUDIO_URL", closed_port())
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "key")
    found = findings(riffle, 1)
    assert "damaged" in found["model"] and "riffle project train shop" in found["model"]
    assert "dev or test source was trained on" in found["database"]
    assert found["Label Studio"].startswith("failed") and "LABEL_STUDIO_URL" in found["Label Studio"]
    riffle("project", "train", "shop")
    assert findings(riffle, 1)["model"].startswith("ok")


def test_an_sqlite_that_is_too_old_is_named(riffle, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "SQLite 3.35" in findings(riffle, 1)["database"]


def test_a_damaged_database_is_named(riffle, office):
    shop = office().stock()
    shop.db.close()
    with (shop.workspace.home / "riffle.db").open("r+b") as file:
        file.seek(4096 * 8)
        file.write(b"\xff" * 4096 * 8)
    assert "backup" in findings(riffle, 1)["database"]


@pytest.mark.studio
def test_a_webhook_that_cannot_come_back_is_named(riffle, serve_riffle, studio, api, monkeypatch):
    monkeypatch.setattr(doctor, "PROBE_SECONDS", 0.5)
    monkeypatch.setenv("LABEL_STUDIO_URL", studio.url)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", studio.api_key)
    serve_riffle(RIFFLE_URL=closed_port())
    projects = api("GET", "projects/")["count"]
    found = findings(riffle, 1)
    assert found["Label Studio"].startswith("ok") and "Correct RIFFLE_URL" in found["webhook"]
    assert api("GET", "projects/")["count"] == projects


def test_a_gpu_that_cannot_run_a_kernel_fails_until_the_cpu_is_chosen(riffle, monkeypatch):
    monkeypatch.setattr(
        "riffle.training.devices.available_devices", lambda kind: ["cpu" if kind == "cpu" else "cuda:99"]
    )
    found = findings(riffle, 1)["device"]
    assert found.startswith("failed") and "cannot compute on cuda:99" in found and "RIFFLE_DEVICE=cpu" in found
    monkeypatch.setenv("RIFFLE_DEVICE", "cpu")
    assert findings(riffle, 0)["device"] == "ok: PyTorch has run a test computation on cpu."
