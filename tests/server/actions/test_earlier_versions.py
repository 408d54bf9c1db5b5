"""What a file or a folder is the next version of, and which file a name means."""

import shutil

import pytest

from riffle.integration.formats import ReadOptions
from riffle.server.actions import documents, imports
from riffle.server.errors import Conflict, NotFound, RiffleError
from riffle.server.reports.units import list_units
from riffle.server.store import imports as stored
from riffle.server.store import invariants

CAT, DOG, HEN = "The cat sleeps.", "Dogs stay outside.", "Bring your own tools."


def current(lead):
    return sorted(file.name for file in stored.current(lead.shop.db, lead.shop.project.id))


def for_sale(lead):
    return sorted(row["source"] for row in lead.order())


def delivered(lead, name):
    documents.deliver(lead.shop.loop, lead.shop.project, name, out := lead.shop.folder / "one.po")
    return out.read_text("utf-8")


def forget_places(lead):
    """As an older release stored single files."""
    with lead.shop.db.write():
        lead.shop.db.run("UPDATE imports SET read_from = NULL")


def zipped(lead, name, *where):
    shutil.make_archive(lead.shop.folder / name, "zip", *where)
    return lead.shop.folder / f"{name}.zip"


def test_a_next_version_is_read_as_the_previous_one_and_a_new_file_is_split_like_the_rest(lead):
    path = lead.write("a.txt", text=f"{CAT} {DOG}\n")
    lead.add(options=ReadOptions(split_sentences=True))
    assert lead.add().already_imported and lead.add(path).already_imported
    lead.write("b.txt", text=f"{DOG} {HEN}\n")
    lead.add()
    lead.add(lead.write("a.txt", text=f"{CAT} {HEN}\n"), replace=True)
    assert for_sale(lead) == [HEN, DOG, CAT]


def test_a_sheet_that_was_added_alone_keeps_its_columns_in_its_folder(lead):
    lead.write("a.po", CAT)
    lead.add(lead.write("s.csv", text=f"Alpha,Beta\nx1,{DOG}\n"), options=ReadOptions(source_column="Beta"))
    lead.add()
    assert (current(lead), for_sale(lead), lead.add().already_imported) == (["a.po", "s.csv"], [DOG, CAT], True)


def test_a_path_means_the_single_file_that_was_added_from_it(lead):
    faq = lead.add(lead.write("faq/index.po", ("Why?", "Warum?")))
    lead.add(lead.write("tutorial/index.po", ("First", "Erstens")))
    assert "Warum?" in delivered(lead, "faq/index.po") and "Erstens" in delivered(lead, "index.po")
    with pytest.raises(NotFound):
        delivered(lead, "other/index.po")
    assert [f"import {faq.id}" in file.reason for file in lead.deliver_all().left_out] == [True]
    lead.add(lead.write("../week-2/faq/index.po", ("Why?", "Wieso?")), replace=True)
    assert "Wieso?" in delivered(lead, "faq/index.po") and "Erstens" in delivered(lead, "tutorial/index.po")
    forget_places(lead)
    with pytest.raises(RiffleError, match="Give the id"):
        delivered(lead, "faq/index.po")
    assert "Erstens" in delivered(lead, str(lead.folder / "tutorial/index.po"))


def test_another_zip_of_the_same_name_and_other_text_is_the_next_version_with_a_warning(lead):
    lead.add(zipped(lead, "files", lead.write("one/a.po", CAT).parent))
    other = zipped(lead, "files", lead.write("two/b.po", DOG).parent)
    assert "little text in common" in lead.add(other).warnings[0]
    assert current(lead) == ["b.po"]


def test_replace_never_takes_a_namesake_in_another_folder_for_the_file(lead):
    lead.write("faq/index.po", CAT)
    lead.add()
    with pytest.raises(Conflict, match=r"faq/index\.po"):
        lead.add(lead.write("../mail/index.po", HEN), replace=True)
    assert lead.add(lead.write("../mail/index.po", CAT, HEN), replace=True).name == "faq/index.po"
    lead.add(lead.write("tutorial/index.po", DOG), replace=True)
    assert (current(lead), for_sale(lead)) == (["faq/index.po", "tutorial/index.po"], [HEN, DOG, CAT])


@pytest.mark.parametrize("other", ["web/po", "web/locale"])
def test_a_folder_with_the_same_paths_and_other_text_is_refused_and_their_parent_holds_both(lead, other):
    lead.add(lead.write("app/locale/messages.po", CAT).parent)
    with pytest.raises(Conflict, match="holds both"):
        lead.add(lead.write(f"{other}/messages.po", DOG).parent)
    lead.add()
    assert current(lead) == ["app/locale/messages.po", f"{other}/messages.po"]


@pytest.mark.parametrize("moved", [False, True])
def test_the_parent_of_an_added_folder_takes_it_in_and_can_be_undone(lead, moved):
    lead.add(lead.write("faq/a.po", CAT, DOG).parent)
    lead.write("faq/a.po", CAT)
    lead.write("b.po", HEN)
    folder = lead.folder.rename(lead.folder.with_name("week-2")) if moved else lead.folder
    assert lead.add(folder).changes.model_dump() == {"new": 1, "changed": 0, "gone": 1}
    assert (current(lead), for_sale(lead)) == (["b.po", "faq/a.po"], [HEN, CAT])
    assert imports.undo(lead.shop.workspace, lead.shop.project, folder.name).restored == ["a.po"]
    assert (current(lead), invariants.breaches(lead.shop.db)) == (["a.po"], [])


def test_a_zip_of_any_name_is_the_folder_or_the_part_that_it_holds(lead):
    lead.write("a.po", CAT, DOG)
    lead.write("faq/b.po", HEN, "Why?")
    lead.add()
    lead.write("a.po", CAT)
    lead.add(zipped(lead, "week2", lead.shop.folder, "locale"))
    lead.write("faq/b.po", HEN)
    lead.add(zipped(lead, "faq", lead.folder, "faq"))
    assert (current(lead), for_sale(lead)) == (["a.po", "faq/b.po"], [HEN, CAT])


def test_a_folder_follows_a_zip_that_had_its_name_before_every_path(lead):
    lead.write("a.po", CAT, DOG)
    lead.add(zipped(lead, "week1", lead.shop.folder, "locale"))
    lead.write("a.po", CAT)
    lead.add()
    assert (current(lead), for_sale(lead)) == (["locale/a.po"], [CAT])


@pytest.mark.parametrize("is_older", [False, True])
def test_a_folder_takes_in_its_files_that_were_added_alone(lead, is_older):
    lead.add(lead.write("faq/index.po", CAT, "Gone first"))
    lead.add(lead.write("faq/index.po", CAT, "Then this"))
    lead.add(lead.write("tutorial/index.po", DOG))
    other = lead.add(lead.write("../site/index.po", "Welcome"))
    if is_older:
        forget_places(lead)
    lead.write("faq/index.po", CAT)
    lead.write("new/index.po", HEN)
    assert [f"Import {other.id}," in warning for warning in lead.add().warnings] == [True]
    assert current(lead) == ["faq/index.po", "index.po", "new/index.po", "tutorial/index.po"]
    assert for_sale(lead) == [HEN, DOG, CAT, "Welcome"]


def test_a_name_means_the_file_to_translate_before_a_memory(lead):
    pool = lead.add(path := lead.write("a.po", ("Yes", "Ja")))
    lead.add(path, role="memory")
    assert stored.find_with_units(lead.shop.db, lead.shop.project, "a.po").id == pool.id
    assert len(list_units(lead.shop.db, lead.shop.project, "a.po").items) == 1
    lead.add(lead.write("a.po", ("Yes", "Jawohl")), role="memory")
    assert '"Ja"' in delivered(lead, "a.po")


def test_the_same_bytes_under_another_name_are_another_file_to_translate(lead):
    lead.add(lead.write("a/x.po", ("Yes", "Ja")))
    lead.add(lead.write("b/y.po", ("Yes", "Ja")))
    assert [file.out for file in lead.deliver_all().files] == ["x.po", "y.po"]


def test_a_next_version_may_have_no_text_left(lead):
    lead.write("a.po", CAT)
    lead.add()
    lead.write("a.po")
    assert (lead.add().changes.gone, for_sale(lead), len(lead.deliver_all().files)) == (1, [], 1)


def test_a_folder_whose_name_is_an_imports_id_is_undone_with_a_slash(lead):
    lead.add(lead.write("a.po", CAT))
    lead.add(lead.write("../1/b.po", DOG).parent)
    with pytest.raises(RiffleError, match="1/ for the folder"):
        imports.undo(lead.shop.workspace, lead.shop.project, "1")
    imports.undo(lead.shop.workspace, lead.shop.project, "1/")
    assert current(lead) == ["a.po"]


def test_a_delivery_inside_the_folder_is_not_added(lead):
    lead.write("a.po", ("Yes", "Ja"))
    lead.add()
    lead.deliver_all(lead.folder / "build")
    lead.write("build/a.po", ("Yes", "Jawohl"))
    assert [(file.path, file.reason) for file in lead.add().files_left_out] == [("build/a.po", "Riffle wrote it")]
    assert current(lead) == ["a.po"]


def test_a_translated_text_that_is_copied_back_does_not_become_the_source(lead):
    path = lead.write("a.txt", text=f"{CAT}\n")
    lead.add()
    lead.buy({CAT: "Die Katze schläft."})
    lead.deliver_all()
    shutil.copy(lead.out / "a.txt", path)
    report = lead.add()
    assert (report.already_imported, [file.path for file in report.files_left_out]) == (True, ["a.txt"])
    with pytest.raises(RiffleError, match="not source text"):
        lead.add(path, replace=True)
    assert (current(lead), for_sale(lead)) == (["a.txt"], [])


def test_a_report_cannot_take_the_place_of_a_delivered_file(lead):
    lead.write("a.po", ("Yes", "Ja"))
    lead.add()
    with pytest.raises(RiffleError, match="--report"):
        lead.deliver_all(report=lead.out / "a.po")
    assert not lead.out.exists()
