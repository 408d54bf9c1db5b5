"""A workspace of each released format opens whole, and goes on.

To keep one of the present format: python -m tests.server.store.test_upgrades NUMBER
"""

import shutil
import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from riffle.server.access import audit, tokens
from riffle.server.actions import documents, glossary, imports, retractions
from riffle.server.errors import Conflict
from riffle.server.operations.backup import back_up, restore
from riffle.server.reports import team
from riffle.server.store import migrations
from riffle.server.workspace import Workspace
from tests.support.leads import Lead
from tests.support.projects import SPARE, Office
from tests.support.tiny_models import tiny_model
from tests.support.witness import check_champion, check_workspace, stored

HERE = Path(__file__).parent
KEPT = sorted(HERE.glob("format-?.zip"))
PARTLY_TRANSLATED = HERE / "format-1-partly-translated.zip"
"""Format 1 with a partly translated PO file and a translated corpus as its pool, two paid answers, an old pair that
had displaced one of them, and a training that was asked for."""

RENAMED = {"occurrences": "units"}
# An upgrade settles segments again, which raises the memory's revision.
MOVED = {"train_requested", "rebuild_requested", "revision"}


def unpacked(kept, home):
    """A backup holds a workspace's files as they lay."""
    with zipfile.ZipFile(kept) as archive:
        archive.extractall(home)
    return home


def opened(kept, home):
    return Workspace(unpacked(kept, home))


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return list(db.iterdump())


def test_every_format_has_its_workspace():
    assert [path.stem for path in KEPT] == [f"format-{number + 1}" for number in range(migrations.present_version())]


@pytest.mark.parametrize("way", [opened, restore], ids=["workspace", "backup"])
@pytest.mark.parametrize("kept", KEPT, ids=lambda path: path.stem)
def test_it_opens_whole_and_goes_on(kept, way, office, tmp_path):
    workspace, old_home = way(kept, tmp_path / "new"), unpacked(kept, tmp_path / "old")
    with closing(sqlite3.connect(old_home / "riffle.db")) as old:
        for (table,) in old.execute("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'"):
            names = ", ".join(row[1] for row in old.execute(f"PRAGMA table_info({table})") if row[1] not in MOVED)
            after = workspace.db.conn.execute(f"SELECT {names} FROM {RENAMED.get(table, table)}").fetchall()
            assert table.startswith("sqlite_") or set(old.execute(f"SELECT {names} FROM {table}")) <= set(after), table
    for path in old_home.glob("*/*/*"):
        assert (workspace.home / path.relative_to(old_home)).read_bytes() == path.read_bytes()

    shop = office().move_to(workspace)
    assert (shop.status.round, shop.status.spending.paid_words, shop.status.suspects) == (3, 36, 1)
    check_workspace(workspace, stored(shop.db))
    assert [(row.translator, row.words, row.amount) for row in team.statement(shop.db, shop.project)] == [
        *(("ana", 21, 2.1), ("ben", 15, 1.5))
    ]
    shop.finish_round()
    assert shop.status.champion.kind == "round" and shop.status.round == 4
    assert not any("damaged" in message for kind in ("notice", "new_champion") for message in shop.events(kind))
    check_champion(workspace)
    assert documents.deliver(shop.loop, shop.project, "letter.txt", tmp_path / "letter.de.txt").machine == 1


def test_a_new_workspace_has_the_schema_of_a_migrated_one(office, tmp_path):
    """So a released format's script cannot be edited in the place of a migration."""
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert restore(KEPT[0], tmp_path / "restored").db.all(dict, schema) == office().db.all(dict, schema)


def test_an_old_pool_stays_as_it_was_until_one_command_puts_its_translations_to_use(office, riffle, tmp_path):
    lead = Lead(office().move_to(opened(PARTLY_TRANSLATED, tmp_path / "old")))
    shop, finished = lead.shop, [("Öffnen", True), ("Schließen", True), ("Speichern", True), ("Abdruck", False)]
    assert (shop.status.pool.segments, shop.status.unused_translations, shop.project.requested) == (5, 1, "train")
    assert (shop.labeled(), lead.delivered()[:4]) == ({"Open": "Öffnen", "Close": "Zumachen"}, finished)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RIFFLE_HOME", str(shop.workspace.home))
        riffle(*riffle("status", "shop").out.partition("To use them: riffle ")[2].split()[:3])
        assert "reread" not in riffle("status", "shop").out
    assert shop.labeled() == {"Open": "Öffnen", "Close": "Schließen", "Save": "Speichern"}
    assert (lead.delivered()[:4], shop.status.spending.paid_words) == (finished, 2)
    assert sorted(row["source"] for row in lead.order()) == ["No", "Print", "Quit", "Yes"]


def test_an_upgrade_first_copies_the_database(tmp_path):
    before = dump(unpacked(KEPT[0], tmp_path) / "riffle.db")
    Workspace(tmp_path)
    assert [dump(copy) for copy in (tmp_path / "before-upgrade").iterdir()] == [before]


def test_an_upgrade_waits_until_an_older_server_is_stopped(tmp_path):
    before = dump(unpacked(KEPT[0], tmp_path) / "riffle.db")
    with FileLock(tmp_path / "locks" / "server.lock"), pytest.raises(Conflict, match="older `riffle serve`"):
        Workspace(tmp_path)
    assert dump(tmp_path / "riffle.db") == before
    assert migrations.version_of(Workspace(tmp_path).db) == migrations.present_version()


@pytest.fixture
def next_migration(monkeypatch):
    monkeypatch.setattr(migrations.migrations, "_migrations", list(migrations.migrations._migrations))
    return migrations.migrations(name="next")


def test_a_migration_that_rebuilds_a_table_leaves_it_append_only(next_migration, tmp_path):
    next_migration(
        lambda db: [db.table(name).transform(column_order=["created_at"]) for name in ("translations", "audit")]
    )
    db = opened(KEPT[0], tmp_path).db
    assert db.table("translations").columns[0].name == "created_at"
    for sql in ("DELETE FROM translations", "UPDATE translations SET text = ''", "DELETE FROM audit"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            db.run(sql)


def test_a_migration_that_fails_leaves_the_old_format_whole(next_migration, tmp_path):
    next_migration(lambda db: 1 / 0)
    before = dump(unpacked(KEPT[0], tmp_path) / "riffle.db")
    with pytest.raises(ZeroDivisionError):
        Workspace(tmp_path)
    assert dump(tmp_path / "riffle.db") == before


def keep(number, folder):
    shop = Office(
        folder, tiny_model("t5", folder / "t5"), {"rate_per_word": 0.1, "keep_checkpoints": 0, "always_promote": True}
    ).stock()
    shop.add("labeled", SPARE[:3])
    shop.start().finish_round(who="ana")
    retractions.retract(shop.db, shop.project, import_id="labeled.jsonl")
    shop.answer(shop.run().open()[0], "die {name}")
    shop.finish_round(who="ben")
    (folder / "letter.txt").write_text("not a file")
    imports.add(shop.workspace, shop.project, folder / "letter.txt")
    (folder / "terms.csv").write_text("source,target\nfile,Datei\n")
    glossary.replace(shop.db, shop.project, folder / "terms.csv")
    tokens.create(shop.db, "reader", "read", [shop.project], days=1)
    audit.record(shop.db, "token lead", "POST /api/v1/projects/shop/start", project=shop.project)
    for table in ("projects", "checkpoints", "trainings"):  # no folder of this machine is kept
        shop.db.run(f"UPDATE {table} SET model = 'tiny-t5'")
    shop.db.run("UPDATE imports SET read_from = '/' || name")
    shop.db.conn.execute("VACUUM")
    back_up(shop.workspace, folder / "backup.zip")
    shutil.copyfile(folder / "backup.zip", Path(__file__).with_name(f"format-{number}.zip"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        keep(sys.argv[1], Path(scratch))
