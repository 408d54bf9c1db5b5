import os
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from riffle.server.access import tokens
from riffle.server.dashboard import login_path
from riffle.server.environment import Environment
from riffle.server.errors import RiffleError
from riffle.server.loop.scheduler import Scheduler
from riffle.server.operations import backup
from riffle.server.serving.app import create_app
from riffle.server.store import imports
from riffle.server.web import background
from riffle.server.web.services import Services
from riffle.server.workspace import Workspace
from tests.support.commands import eventually
from tests.support.projects import SPARE, write_corpus

TESTS = Path(__file__).parents[2]
DAMAGED = re.compile(r"database is damaged \(.*\)\. Stop the server, and keep a copy")


def zero_page(shop, name):
    """The first page of a table or an index."""
    page = shop.db.value("SELECT rootpage FROM sqlite_master WHERE name = :name", name=name)
    shop.db.value("PRAGMA wal_checkpoint(TRUNCATE)")
    shop.db.close()
    with (shop.workspace.home / "riffle.db").open("r+b") as file:
        file.seek(4096 * (page - 1))
        file.write(bytes(4096))


def test_every_command_names_a_damaged_page_alike_and_no_backup_is_made_of_it(office, riffle, tmp_path):
    zero_page(office().stock(), "segments")
    write_corpus(tmp_path / "more.jsonl", SPARE[:3], translated=False)
    assert DAMAGED.search(riffle("backup", "backup.zip", status=1).err)
    assert not list(tmp_path.glob("*.zip")) and not list(tmp_path.glob("tmp*"))
    assert DAMAGED.search(riffle("add", "shop", "more.jsonl", status=1).err)
    assert DAMAGED.search(riffle("doctor", status=1).out)
    (tmp_path / "home" / "riffle.db").write_bytes(b"not a database" * 1000)
    assert DAMAGED.search(riffle("status", status=1).err)


def test_the_server_names_damage_alike_and_takes_no_further_step(office):
    shop = office().stock().start()
    token = {"Authorization": f"Bearer {tokens.create(shop.db, 'lead')}"}
    zero_page(shop, "translations")
    shop.move_to(Workspace(shop.workspace.home))
    (client := (app := create_app(Services(shop.loop, shop.runner))).test_client()).get(login_path(app))
    assert DAMAGED.search(client.get("/api/v1/projects/shop/translations", headers=token).json["message"])
    assert DAMAGED.search(client.get("/projects/shop/translations").text)
    job = background.submit(
        shop.workspace, shop.project, "export", lambda _: shop.workspace.db.column("SELECT text FROM translations")
    )
    assert DAMAGED.search(eventually(lambda: background.find(shop.db, shop.project, job.id).error))
    shop.db.run("UPDATE rounds SET step = 'training' WHERE number = 1")
    scheduler, steps = Scheduler(shop.loop, Environment(riffle_retry_seconds=0.01)), []
    scheduler._run(scheduler._step, shop.project.id)
    scheduler._run(steps.append, shop.project.id)
    assert DAMAGED.search(shop.status.activity) and not steps and not shop.events("step_failed")


@pytest.mark.parametrize("lost", ["tasks", "translations_by_segment", "batches", "checkpoints"])
def test_a_rescue_saves_the_translations(office, riffle, monkeypatch, lost):
    shop = office().stock().start()
    for task in shop.open():
        shop.answer(task)
    riffle("export", "shop", "labeled", "--out", "before.jsonl")
    zero_page(shop, lost)
    said = riffle("rescue", "rescued").out
    assert (f"table {lost} are lost" in said) == (lost != "translations_by_segment")
    assert ("6 rows of tasks" in said) == (lost == "batches")
    monkeypatch.setenv("RIFFLE_HOME", "rescued")
    riffle("export", "shop", "labeled", "--out", "after.jsonl")
    assert Path("after.jsonl").read_text() == Path("before.jsonl").read_text() != ""
    assert "paused" in riffle("status").out and riffle("backup", "backup.zip")


def test_a_rescue_loses_only_the_rows_of_the_damaged_page(office, riffle, tmp_path):
    shop = office()
    shop.add("labeled", SPARE)
    with shop.db.write():
        for number in range(300):
            shop.db.add("terms", project_id=shop.project.id, source=f"term {number:03}", target="x" * 200, note="")
    shop.db.value("VACUUM")
    shop.db.close()
    pages = bytearray((file := tmp_path / "home" / "riffle.db").read_bytes())
    start = pages.index(b"term 150x") // 4096 * 4096
    gone = {each.decode() for each in re.findall(rb"term \d{3}", pages[start : start + 4096])}
    pages[start : start + 4096] = bytes(4096)
    file.write_bytes(pages)
    assert "table terms are lost" in riffle("rescue", "rescued").out and file.read_bytes() == pages
    shop.move_to(Workspace(tmp_path / "rescued"))
    assert set(shop.db.column("SELECT source FROM terms")) == {f"term {number:03}" for number in range(300)} - gone
    assert shop.status.labeled.segments == len(SPARE)


@pytest.mark.parametrize("fate", ["emptied", "deleted", "without tables"])
def test_a_lost_database_is_not_taken_for_a_new_workspace(office, riffle, tiny_t5, fate):
    shop = office().stock().start()
    shop.db.close()
    (file := shop.workspace.home / "riffle.db").unlink()
    if fate != "deleted":
        with closing(sqlite3.connect(file)) as db:
            db.execute("SELECT 1" if fate == "emptied" else "VACUUM")
    before = sorted(shop.workspace.home.rglob("*"))
    create = "project", "create", "shop", "--source-lang", "en", "--target-lang", "de", "--model", tiny_t5
    for command in (["status"], create, ["token", "create", "lead"], ["backup", "backup.zip"]):
        assert "shows that the workspace was in use" in riffle(*command, status=1).err
    assert sorted(shop.workspace.home.rglob("*")) == before


def test_lost_files_are_named_and_all_the_rest_is_backed_up(office, riffle, tmp_path, monkeypatch):
    shop = office(always_promote=True).stock().start().finish_round()
    assert "verified" in riffle("backup", "whole.zip").out
    dev, _, pool = (shop.workspace.home / "imports" / file.file for file in imports.current(shop.db, shop.project.id))
    dev.unlink()
    pool.write_text(pool.read_text().replace("open", "shut"))
    os.truncate(shop.workspace.checkpoint_path(shop.loop.champion(shop.project).folder) / "model.safetensors", 9)
    for said in (riffle("doctor", status=1).out, riffle("backup", "backup.zip", status=3).err):
        assert all(f"{what} is damaged or missing" in said for what in ("dev.jsonl", "pool.jsonl", "the champion,"))
        assert "test.jsonl" not in said
    monkeypatch.setenv("RIFFLE_HOME", "new")
    assert "pool.jsonl is damaged" in riffle("restore", "backup.zip").err
    riffle("project", "train", "shop")
    assert shop.move_to(Workspace(tmp_path / "new")).status.champion.kind == "rebuild"


def test_a_backup_that_does_not_read_back_is_not_reported(office, tmp_path):
    def spoil(stage, *_):
        if stage == "reading it back":
            with next(tmp_path.glob(".*.zip")).open("r+b") as file:
                file.seek(500)
                file.write(b"spoiled")

    with pytest.raises(RiffleError, match="cannot be written to"):
        backup.back_up(office().workspace, tmp_path / "backup.zip", progress=spoil)
    assert not list(tmp_path.glob("*.zip"))


def test_a_backup_leaves_an_older_workspace_and_its_running_server_alone(riffle, tmp_path):
    def formats(path):
        with closing(sqlite3.connect(path)) as db:
            return db.execute("SELECT count(*) FROM _sqlite_migrations").fetchone()[0]

    shutil.unpack_archive(TESTS / "server" / "store" / "format-1.zip", home := tmp_path / "home")
    with FileLock(home / "locks" / "server.lock"):
        assert "Stop that server" in riffle("status", status=1).err
        riffle("backup", "backup.zip")
    with zipfile.ZipFile("backup.zip") as archive:
        assert formats(archive.extract("riffle.db", tmp_path)) == formats(home / "riffle.db") == 1
    assert backup.restore(tmp_path / "backup.zip", tmp_path / "new").db.value("SELECT name FROM projects") == "shop"
