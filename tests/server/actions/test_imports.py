import sqlite3

import pytest

from riffle.integration.formats import FormatError, ReadOptions, read_units
from riffle.server.actions import exports, imports
from riffle.server.actions.adding import reading
from riffle.server.errors import RiffleError
from riffle.server.store import importing
from riffle.server.workspace import Workspace
from tests.support.projects import DEV, POOL, SPARE, german


def add_text(shop, text, name="text.txt", **how):
    (shop.folder / name).write_text(text, encoding="utf-8")
    return imports.add(shop.workspace, shop.project, shop.folder / name, **how)


def traces(shop):
    files = list(shop.workspace.folder("imports").iterdir())
    return shop.db.value("SELECT count(*) FROM imports"), shop.status.pool.segments, len(files)


def test_repeats_share_a_segment_whatever_their_spacing_and_composition(office):
    shop = office()
    report = add_text(shop, "Café  noir\nCafe\u0301 noir \nTea\n")
    assert (report.units, report.segments, report.words) == (3, 2, 3)
    assert add_text(shop, "Tea\nMilk\n", "more.txt").known_segments == 1
    assert (shop.status.pool.segments, shop.db.value("SELECT count(*) FROM units")) == (3, 5)


def test_a_dry_run_shows_the_rows_and_what_is_left_out_and_stores_nothing(office):
    shop = office()
    report = add_text(shop, "German;English\nJa;Yes\n;No\n", "pairs.csv", role="labeled", dry_run=True)
    assert [(row.source, row.target) for row in report.preview] == [("Yes", "Ja")]
    assert [(one.reason, one.rows) for one in report.left_out] == [("no translation", [3])]
    assert traces(shop) == (0, 0, 0)


def test_adding_a_file_again_changes_nothing(office):
    shop = office()
    first, second = shop.add("labeled", POOL), shop.add("labeled", POOL)
    assert second.already_imported and second.id == first.id
    assert shop.db.value("SELECT count(*) FROM translations") == len(POOL)


def test_a_file_that_breaks_late_stores_nothing_and_names_the_row(office, monkeypatch):
    monkeypatch.setattr(reading, "CHUNK", 2)
    shop = office()
    with pytest.raises(FormatError, match="6"):
        add_text(shop, "".join(f'{{"source": "line {word}"}}\n' for word in "abcde") + "{broken\n", "pool.jsonl")
    assert traces(shop) == (0, 0, 0)


def test_an_import_that_is_cut_short_while_storing_leaves_nothing_in_use(office, monkeypatch):
    monkeypatch.setattr(importing, "CHUNK", 10)
    shop = office()

    def interrupt(stage, done, total):
        if stage == "storing" and done > 10:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        shop.add("pool", POOL, progress=interrupt)
    assert traces(shop) == (0, 0, 0)
    assert shop.add("pool", POOL).segments == shop.status.pool.segments == len(POOL)


def test_undoing_an_import_keeps_what_was_paid_for_and_recalls_the_rest(office):
    shop = office().stock().start()
    shop.answer(shop.open()[0])
    imports.undo(shop.workspace, shop.project, "pool.jsonl")
    shop.loop.channel.exchange(shop.project)
    assert (shop.status.pool.segments, len(shop.labeled()), shop.open()) == (0, 1, [])


def test_what_was_trained_on_cannot_join_dev(office):
    shop = office().stock().start().finish_round()
    learned = list(shop.labeled())
    with pytest.raises(RiffleError, match="already trained on"):
        shop.add("dev", learned, "late.jsonl")
    assert shop.add("dev", [learned[0], SPARE[0]], "late.jsonl").left_out[0].rows == [1]
    assert shop.status.dev.segments == len(DEV) + 1


@pytest.mark.parametrize("role", ["labeled", "background"])
def test_imported_pairs_that_were_trained_on_cannot_join_dev(office, role):
    shop = office().stock()
    shop.add(role, SPARE[:4])
    with pytest.raises(RiffleError, match="already trained on"):
        shop.start().add("dev", SPARE[:2], "late.jsonl")


def test_imported_pairs_that_look_wrong_get_a_warning_and_are_kept(office):
    shop = office()
    report = add_text(shop, "source,target\nTake 2 pills,Nimm 5 Pillen\n", "pairs.csv", role="labeled")
    assert "Row 2" in report.warnings[0] and len(shop.labeled()) == 1


def test_swapped_columns_get_a_warning(office):
    shop = office().stock()
    rows = "".join(f"{german(source)},{source}\n" for source in POOL)
    report = add_text(shop, f"source,target\n{rows}", "pairs.csv", role="labeled", dry_run=True)
    assert any("swapped" in warning for warning in report.warnings)


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "tsv", "xlsx", "tmx", "xlf", "xlf2", "po"])
def test_an_export_reads_back_the_same(office, suffix):
    shop, pairs = office(), [("=SUM(A1)", "=SUMME(A1)"), ('a "b", <c> & d', "a „b“; <c> & d")]
    add_text(
        shop, 'source\ttarget\n=SUM(A1)\t=SUMME(A1)\n"a ""b"", <c> & d"\ta „b“; <c> & d\n', "a.tsv", role="labeled"
    )
    assert exports.export_text(shop.db, shop.project, "labeled", out := shop.folder / f"out.{suffix}") == 2
    assert [
        (unit.source, unit.target) for unit in read_units(out, ReadOptions(source_lang="en", target_lang="de"))
    ] == pairs


def test_no_statement_can_erase_or_rewrite_a_translation(office):
    shop = office().stock()
    for sql in ("DELETE FROM translations", "UPDATE translations SET text = ''"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            shop.db.run(sql)


def test_a_workspace_of_a_newer_riffle_is_refused(office):
    shop = office()
    shop.db.add("_sqlite_migrations", migration_set="riffle", name="from_the_future", applied_at="2099-01-01")
    with pytest.raises(RiffleError, match="newer Riffle"):
        Workspace(shop.workspace.home)
