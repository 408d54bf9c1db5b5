"""Folders, their versions, and their delivery as a tree."""

import shutil

import pytest

from riffle.integration.formats import FormatError
from riffle.server.actions import documents, imports, retractions
from riffle.server.errors import Conflict, RiffleError
from riffle.server.jobs.decoding import Translate
from riffle.server.reports.records import list_imports
from riffle.server.store import invariants


def current(lead):
    return sorted(one.name for one in list_imports(lead.shop.db, lead.shop.project).items if one.state == "active")


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def manual(lead):
    lead.write("faq/index.po", ("Why?", "Warum?"), "The garden opens in May.", "Dogs stay outside.")
    lead.write("tutorial/index.po", ("First", "Erstens"))
    return lead


def test_a_folder_gives_its_known_formats_and_lists_the_rest(manual):
    for name in (".git/config.po", "logo.png", "~$letter.docx", "drafts/old.po", "notes.txt"):
        manual.write(name, text="x")
    report = manual.add(include=["**/*.PO"], exclude=["drafts"])
    assert current(manual) == ["faq/index.po", "tutorial/index.po"]
    assert {file.path: file.reason for file in report.files_left_out} == {
        ".git/": "hidden",
        "~$letter.docx": "hidden",
        "logo.png": "its extension names no format",
        "drafts/": "excluded",
        "notes.txt": "not included",
    }


def test_one_broken_file_stores_nothing_and_is_named_by_its_path(manual):
    manual.write("zoo/index.po", text='msgid "open\n')
    with pytest.raises(FormatError, match=r"zoo/index\.po, line 1"):
        manual.add()
    assert (current(manual), tree(manual.shop.workspace.folder("imports"))) == ([], {})


def test_a_name_means_one_file_or_is_an_error(manual):
    manual.write("index.po", ("Top", "Oben"))
    manual.write("faq/more.po", ("More", "Mehr"))
    manual.write("tutorial/more.po", ("Less", "Weniger"))
    manual.add()

    def delivered(name):
        return documents.deliver(manual.shop.loop, manual.shop.project, name, manual.shop.folder / "one.po").file

    assert list(map(delivered, ["index.po", "FAQ\\index.po", "locale/tutorial/index.po"])) == [
        *("index.po", "faq/index.po", "tutorial/index.po")
    ]
    with pytest.raises(RiffleError, match=r"faq/more\.po, tutorial/more\.po"):
        delivered("more.po")
    with pytest.raises(RiffleError, match="no import"):
        delivered("other/index.po")


def test_the_next_version_reports_its_changes_and_what_is_gone_is_never_ordered(manual):
    manual.add()
    manual.write("faq/index.po", ("Why?", "Warum?"), "The garden opens in June.", "Bring your own tools.")
    shutil.rmtree(manual.folder / "tutorial")
    moved = manual.folder.rename(manual.folder.with_name("week-2"))
    report = manual.add(moved)
    assert report.changes.model_dump() == {"new": 1, "changed": 1, "gone": 2}
    assert sorted(row["source"] for row in manual.order()) == ["Bring your own tools.", "The garden opens in June."]
    assert (current(manual), invariants.breaches(manual.shop.db)) == (["faq/index.po"], [])


def test_paid_work_for_a_gone_unit_is_kept_and_is_not_ordered_again_after_a_retraction(lead):
    lead.write("app.po", "Open", ("Yes", "Ja"))
    lead.add()
    lead.buy({"Open": "Öffnen"})
    lead.write("app.po", ("Yes", "Ja"))
    lead.add()
    assert lead.shop.labeled() == {"Open": "Öffnen", "Yes": "Ja"}
    retractions.retract(lead.shop.db, lead.shop.project, translator="ana")
    assert (lead.order(), lead.shop.status.pool.segments) == ([], 0)


def test_an_unchanged_folder_changes_nothing(manual):
    manual.add()
    before = manual.shop.db.conn.total_changes, tree(manual.shop.workspace.folder("imports"))
    assert manual.add().already_imported
    assert (manual.shop.db.conn.total_changes, tree(manual.shop.workspace.folder("imports"))) == before


def test_another_folder_a_part_of_this_one_and_a_pattern_end_no_other_file(manual):
    manual.add()
    manual.add(manual.write("../site/home.po", "Welcome").parent)
    manual.write("faq/new.po", "New")
    manual.add(manual.folder / "faq")
    manual.add(include=["tutorial/*"])
    assert current(manual) == ["faq/index.po", "faq/new.po", "home.po", "tutorial/index.po"]


def test_a_folder_that_shares_only_a_name_with_another_is_refused(manual):
    manual.write("index.po", "Top")
    manual.add()
    with pytest.raises(Conflict, match=r"index\.po"):
        manual.add(manual.write("../site/index.po", "Welcome").parent)


@pytest.mark.parametrize("wrapped", [True, False])
def test_a_zip_is_the_same_folder(manual, wrapped):
    manual.add()
    where = (manual.shop.folder, "locale") if wrapped else (manual.folder,)
    shutil.make_archive(manual.shop.folder / "locale (1)", "zip", *where)
    assert manual.add(manual.shop.folder / "locale (1).zip").already_imported


def test_a_single_file_adds_to_its_namesake_with_a_hint_unless_it_replaces_it(lead):
    lead.add(lead.write("app.po", "One"))
    assert "--replace" in lead.add(lead.write("app.po", "Two")).warnings[0]
    assert lead.add(lead.write("app.po", ("Three", "Drei")), replace=True).changes.gone == 1
    assert ([row["source"] for row in lead.order()], lead.delivered()) == (["One"], [("Drei", True)])


def test_undoing_a_folders_add_brings_back_the_week_before(manual):
    manual.add()
    manual.deliver_all()
    before = tree(manual.out), manual.shop.labeled()
    manual.write("faq/index.po", ("Why?", "Wieso?"))
    shutil.rmtree(manual.folder / "tutorial")
    manual.add()
    imports.undo(manual.shop.workspace, manual.shop.project, "locale")
    manual.deliver_all(again := manual.shop.folder / "again")
    assert (tree(again), manual.shop.labeled()) == before
    imports.undo(manual.shop.workspace, manual.shop.project, "locale")
    assert current(manual) == []


def test_a_tree_takes_one_job_and_a_second_delivery_decodes_only_what_changed(manual):
    manual.write("tutorial/more.po", "save a file")
    manual.add()
    assert manual.deliver_all(pattern="{dir}/{lang}/{name}").decoded == 3
    assert sorted(tree(manual.out)) == ["faq/de/index.po", "tutorial/de/index.po", "tutorial/de/more.po"]
    manual.write("tutorial/more.po", "save a file", "open a file")
    manual.add()
    manual.deliver_all()
    jobs = [job.sources for job in manual.shop.runner.jobs if isinstance(job, Translate)]
    assert (len(jobs), jobs[1]) == (2, ["open a file"])


@pytest.mark.parametrize("pattern", ["{name}", "../{name}", "{nome}", "{name.__class__}", "{dir}/{stem}.docx", "{dir"])
def test_a_pattern_that_cannot_work_writes_nothing(manual, pattern):
    manual.add()
    with pytest.raises((RiffleError, FormatError)):
        manual.deliver_all(pattern=pattern)
    assert not manual.out.exists()


def test_a_retraction_during_a_delivery_does_not_change_it(lead, monkeypatch):
    lead.write("app.po", "Open")
    lead.add()
    lead.buy({"Open": "Öffnen"})
    lead.write("app.po", "Open", "save a file")
    lead.add()
    run = lead.shop.runner.run

    def retracting(job, *callbacks):
        retractions.retract(lead.shop.db, lead.shop.project, translator="ana")
        return run(job, *callbacks)

    monkeypatch.setattr(lead.shop.runner, "run", retracting)
    assert lead.delivered()[0] == ("Öffnen", True)


def test_a_delivery_keeps_a_file_that_riffle_did_not_write_and_overwrites_its_own(manual):
    manual.add()
    original = tree(manual.folder)
    kept = [file.kept_as for file in manual.deliver_all(manual.folder).files]
    assert kept == [str(manual.folder / "faq/index.po.bak"), None]
    manual.buy(
        {"The garden opens in May.": "Der Garten öffnet im Mai.", "Dogs stay outside.": "Hunde bleiben draußen."}
    )
    assert not any(file.kept_as for file in manual.deliver_all(manual.folder).files)
    assert tree(manual.folder)["faq/index.po.bak"] == original["faq/index.po"]


def test_a_lost_copy_is_named_and_adding_the_folder_again_mends_it(manual):
    manual.add()
    next(manual.shop.workspace.folder("imports").rglob("faq/index.po")).write_text("damaged")
    with pytest.raises(Conflict, match=r"copy of faq/index\.po"):
        manual.deliver_all()
    assert manual.add().restored_copies == ["faq/index.po"]
    assert len(manual.deliver_all().files) == 2
