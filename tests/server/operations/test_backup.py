import hashlib
import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from riffle.integration.formats import ReadOptions, read_batch, write_batch
from riffle.integration.studio.local import LocalStudio
from riffle.server.actions import documents, exports, imports, projects, sheets
from riffle.server.errors import RiffleError
from riffle.server.loop.work import assigning
from riffle.server.operations.backup import back_up, restore
from riffle.server.workspace import Workspace
from tests.support.commands import eventually
from tests.support.live import Live
from tests.support.projects import POOL, german
from tests.support.studio import Api
from tests.support.witness import Witness, check_champion, check_workspace, stored


def everything(db):
    tables = db.column("SELECT name FROM sqlite_master WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'")
    return {table: db.all(dict, f"SELECT * FROM {table}") for table in tables}


def test_a_restored_or_moved_workspace_is_whole_and_goes_on(office, tmp_path):
    shop = office(always_promote=True).stock().start().finish_round()
    (tmp_path / "letter.txt").write_text("not a file")
    imports.add(shop.workspace, shop.project, tmp_path / "letter.txt")
    before = everything(shop.db)
    back_up(shop.workspace, tmp_path / "backup.zip")
    assert (tmp_path / "backup.zip").stat().st_mode & 0o077 == 0
    shop.db.close()
    moved = Workspace(shutil.move(shop.workspace.home, tmp_path / "moved"))
    for workspace in (moved, restore(tmp_path / "backup.zip", tmp_path / "far" / "restored")):
        assert everything(workspace.db) == before
        assert shop.move_to(workspace).finish_round().status.champion.parent_id == 2
        assert documents.deliver(shop.loop, shop.project, "letter.txt", workspace.home / "out.txt").machine == 1
        check_champion(workspace)


def test_a_backup_without_models_is_trained_again(office, tmp_path):
    shop = office(always_promote=True).stock().start().finish_round()
    back_up(shop.workspace, tmp_path / "backup.zip", with_models=False)
    (tmp_path / "volume" / "lost+found").mkdir(parents=True)
    projects.pause(shop.move_to(restore(tmp_path / "backup.zip", tmp_path / "volume")).db, shop.project)
    with pytest.raises(RiffleError, match="rebuilt first"):
        exports.export_model(shop.loop, shop.project, tmp_path / "model")
    assert shop.run().status.champion.kind == "rebuild"
    check_champion(shop.workspace)


def test_backups_made_during_rounds_each_have_their_champion(office, tmp_path):
    shop, done, made = office(keep_checkpoints=0, always_promote=True).stock().start(), threading.Event(), []

    def keep_backing_up():
        while not done.is_set():
            back_up(shop.workspace, path := tmp_path / f"{len(made)}.zip", progress=lambda *_: done.wait(0.03))
            made.append(path)

    (thread := threading.Thread(target=keep_backing_up)).start()
    try:
        while len(made) < 4 and thread.is_alive():
            shop.finish_round()
    finally:
        done.set()
        thread.join()
    assert len(made) >= 4
    for path in made:
        check_champion(workspace := restore(path, path.with_suffix("")))
        check_workspace(workspace, stored(shop.db))


@pytest.mark.studio
@pytest.mark.parametrize("backed_up", ["before anything was published", "in round 1"])
def test_a_restore_takes_back_what_was_sent_and_paid_since_the_backup(live, tmp_path, backed_up):
    run = live(budget_words=45, reserve_share=0.5)
    if backed_up == "in round 1":
        run.tick().translate(limit=1)
    back_up(run.workspace, tmp_path / "backup.zip")
    run.finish_rounds(2).translate(limit=1)
    paid_words = 3 * len(run.submitted)

    run.workspace = run.shop.move_to(restore(tmp_path / "backup.zip", tmp_path / "new")).workspace
    run.restart()
    run.shop.set(seed=5)  # so that it does not just pick the same segments again
    run.tick().tick().check_at_rest()
    assert run.shop.status.spending.paid_words == paid_words
    assert any("Took back" in message for message in run.shop.events("notice"))


@pytest.mark.studio
def test_a_bought_dev_set_is_still_the_dev_set_after_a_restore(live, office, studio, api, tmp_path):
    shop = office(dev_sentences=3, test_sentences=2, round_sentences=4)
    shop.add("pool", POOL)
    projects.start(shop.db, shop.project)
    back_up(shop.workspace, tmp_path / "backup.zip")
    run = Live(shop, studio.url, studio.api_key, api).finish_rounds(1)
    roles = "SELECT text, role FROM segments WHERE state = 'translated' ORDER BY id"
    before = shop.db.all(dict, roles)
    run.workspace = shop.move_to(restore(tmp_path / "backup.zip", tmp_path / "new")).workspace
    run.restart()
    run.tick().tick().check_at_rest()
    assert shop.db.all(dict, roles) == before and {row["role"] for row in before} == {"dev", "test", "pool"}


def test_a_sheet_that_went_out_after_the_backup_is_taken_back_but_not_a_changed_row(office, tmp_path):
    shop = office(use_studio=False).stock()
    back_up(shop.workspace, tmp_path / "backup.zip")
    sheets.export_batch(shop.loop, shop.project, tmp_path / "out.csv")
    rows = [replace(row, translation=german(row.source)) for row in read_batch(tmp_path / "out.csv", ReadOptions())]
    write_batch(tmp_path / "back.csv", [replace(rows[0], source="a made up source"), *rows[1:]], "en", "de")
    shop.move_to(restore(tmp_path / "backup.zip", tmp_path / "new"))
    back = sheets.import_batch(shop.db, shop.project, tmp_path / "back.csv", "ana")
    assert (back.stored, len(back.refused), shop.status.spending.paid_words) == (5, 1, 15)


@pytest.mark.parametrize("imported", ["before serving", "after its sentences were bought again"])
def test_a_sheet_from_after_the_backup_keeps_to_the_budget(office, tmp_path, imported):
    shop = office(budget_words=18).stock()
    back_up(shop.workspace, tmp_path / "backup.zip")
    sheets.export_batch(shop.loop, shop.project, tmp_path / "out.csv")
    rows = [replace(row, translation=german(row.source)) for row in read_batch(tmp_path / "out.csv", ReadOptions())]
    write_batch(tmp_path / "back.csv", rows, "en", "de")
    shop.move_to(restore(tmp_path / "backup.zip", tmp_path / "new"))
    if imported == "before serving":
        sheets.import_batch(shop.db, shop.project, tmp_path / "out.csv", "ben")
    ordered = [task for task in shop.start().open() if task.channel == "studio"]
    assert len([shop.answer(task) for task in ordered]) == (0 if imported == "before serving" else 6)
    assert sheets.import_batch(shop.db, shop.project, tmp_path / "back.csv", "ben").stored == 6
    assert shop.status.spending.paid_words == 18


@pytest.mark.studio
def test_reviews_from_after_the_backup_land_on_the_versions_that_they_were_of(live, api, tmp_path, monkeypatch):
    monkeypatch.setattr(assigning, "same_person", lambda first, second: False)  # one account plays both people
    run = live(round_sentences=1, reviewed_only=True, hold_suspects=False).tick()
    back_up(run.workspace, tmp_path / "backup.zip")
    returned = [{"from_name": "verdict", "to_name": "source", "type": "choices", "value": {"choices": ["returned"]}}]
    for text, verdict in (("das das", returned), ("die Datei", api.result("die Datei"))):
        api.answer(run.waiting()[0]["id"], text)
        [review] = api.unanswered(run.tick().shop.status.studio_projects["review"])
        api("POST", f"tasks/{review['id']}/annotations/", {"result": verdict})
        run.poll()
        run.poll()
    versions = "SELECT text, status, reviewed FROM translations WHERE task_id ORDER BY id"
    before = run.shop.db.conn.execute(versions).fetchall()
    run.workspace = run.shop.move_to(restore(tmp_path / "backup.zip", tmp_path / "new")).workspace
    run.restart()
    run.poll()
    assert (
        run.shop.db.conn.execute(versions).fetchall()
        == before
        == [("das das", "rejected", 0), ("die Datei", "accepted", 1)]
    )
    assert not api.unanswered(run.shop.status.studio_projects["review"])


@pytest.mark.studio
def test_the_commands_carry_a_running_server_and_its_label_studio_to_another_folder(
    office, riffle, serve_riffle, tmp_path, monkeypatch
):
    shop = office(round_sentences=4).stock()
    projects.start(shop.db, shop.project)
    (server := serve_riffle()).await_round(1)
    witness = Witness(shop.workspace, Api(LocalStudio(tmp_path / "home" / "studio")))
    witness.translate(limit=2)
    assert "ok      webhook" in riffle("doctor").out
    riffle("backup", "backup.zip")
    server.stop()
    shutil.rmtree(tmp_path / "home")

    monkeypatch.setenv("RIFFLE_HOME", str(tmp_path / "elsewhere"))
    assert "1 project" in riffle("restore", "backup.zip").out
    server, witness.workspace = serve_riffle(), Workspace(tmp_path / "elsewhere")
    assert len(witness.translate()) == 2
    server.await_round(2)
    eventually(lambda: "Waiting" in server.get()["activity"])
    witness.check_at_rest()


def test_a_bad_backup_or_a_used_folder_is_refused_and_nothing_is_written(office, riffle, tmp_path, monkeypatch):
    office().stock()
    riffle("backup", "good.zip")
    assert "exists" in riffle("backup", "good.zip", status=1).err
    assert "not empty" in riffle("restore", "good.zip", status=1).err
    good = Path("good.zip").read_bytes()
    Path("short.zip").write_bytes(good[: len(good) // 2])
    with zipfile.ZipFile("good.zip") as archive:
        database = archive.getinfo("riffle.db")
    inside = database.header_offset + database.compress_size // 2
    Path("flipped.zip").write_bytes(good[:inside] + bytes([good[inside] ^ 1]) + good[inside + 1 :])
    with zipfile.ZipFile("other.zip", "w") as archive:
        archive.writestr("notes.txt", "")
    monkeypatch.setenv("RIFFLE_HOME", "new")
    for name, cause in (("short", "damaged"), ("flipped", "damaged"), ("other", "no riffle.db"), ("none", "No such")):
        assert cause in riffle("restore", f"{name}.zip", status=1).err
        assert not Path("new").exists()


def test_a_newer_workspace_is_refused_untouched(office, tmp_path):
    shop = office()
    shop.db.add("_sqlite_migrations", migration_set="riffle", name="from_the_future", applied_at="2099")
    shop.db.close()
    with zipfile.ZipFile(tmp_path / "backup.zip", "w") as archive:
        archive.write(shop.workspace.home / "riffle.db", "riffle.db")
    shutil.rmtree(shop.workspace.home / "locks")
    with closing(sqlite3.connect(shop.workspace.home / "riffle.db")) as db:
        db.execute("PRAGMA journal_mode = DELETE")

    def files():
        return {path: hashlib.sha256(path.read_bytes()).digest() for path in shop.workspace.home.rglob("*")}

    before = files()
    for attempt in (lambda: Workspace(shop.workspace.home), lambda: restore(tmp_path / "backup.zip", tmp_path / "new")):
        with pytest.raises(RiffleError, match="newer Riffle"):
            attempt()
    assert files() == before and not (tmp_path / "new").exists()
