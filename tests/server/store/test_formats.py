"""A workspace of each released format opens whole, and goes on.

To keep one of the present format: python -m tests.server.store.test_formats NUMBER
"""

import shutil
import sqlite3
import sys
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from riffle.server.access import audit, tokens
from riffle.server.actions import documents, glossary, imports, retractions
from riffle.server.operations.backup import back_up, restore
from riffle.server.store.database import migrations
from tests.support.projects import SPARE, Office
from tests.support.tiny_models import tiny_model
from tests.support.witness import check_champion, check_workspace, stored

KEPT = sorted(Path(__file__).parent.glob("format-*.zip"))


def test_every_format_has_its_workspace():
    assert [path.stem for path in KEPT] == [f"format-{number + 1}" for number in range(len(migrations._migrations))]


@pytest.mark.parametrize("kept", KEPT, ids=lambda path: path.stem)
def test_it_opens_whole_and_goes_on(kept, office, tmp_path):
    workspace = restore(kept, tmp_path / "restored")
    with zipfile.ZipFile(kept) as archive, closing(sqlite3.connect(archive.extract("riffle.db", tmp_path))) as old:
        for (table,) in old.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall():
            before = old.execute(f"SELECT * FROM {table}")
            after = workspace.db.conn.execute(
                f"SELECT {', '.join(column[0] for column in before.description)} FROM {table}"
            )
            assert set(before) <= set(after), table
    shop = office().move_to(workspace)
    assert (shop.status.round, shop.status.spending.paid_words, shop.status.suspects) == (3, 36, 1)
    check_workspace(workspace, stored(shop.db))
    shop.finish_round()
    assert shop.status.champion.kind == "round" and shop.status.round == 4
    assert not any("damaged" in message for kind in ("notice", "new_champion") for message in shop.events(kind))
    check_champion(workspace)
    assert documents.deliver(shop.loop, shop.project, "letter.txt", tmp_path / "letter.de.txt").machine == 1


def test_a_new_workspace_has_the_schema_of_a_migrated_one(office, tmp_path):
    """So schema.sql cannot be edited in the place of a migration."""
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    assert restore(KEPT[0], tmp_path / "restored").db.all(dict, schema) == office().db.all(dict, schema)


def keep(number, folder):
    shop = Office(folder, tiny_model("t5", folder / "t5"), {"rate_per_word": 0.1, "keep_checkpoints": 0}).stock()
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
    shop.db.change("projects", shop.project.id, model="tiny-t5")  # not this machine's folder
    back_up(shop.workspace, folder / "backup.zip")
    shutil.copyfile(folder / "backup.zip", Path(__file__).with_name(f"format-{number}.zip"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        keep(sys.argv[1], Path(scratch))
