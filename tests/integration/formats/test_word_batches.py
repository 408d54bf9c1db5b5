"""A large Word file is read and written in batches. Where they are cut must change nothing."""

import re
import zipfile

import pytest
from lxml import etree

from riffle.integration.formats import FormatError, limits
from riffle.integration.formats.word import batches, comments
from tests.integration.formats.word_files import NOTE, control, p, row, run, table, write_docx

GONE = "<w:rPr><w:del/></w:rPr>"
DELETED_ROW = row(p(run("Gone")), "<w:del/>")
BLOCKS = [
    p(run("Plain"), run(" "), run("bold", "<w:b/>")),
    p(run("Joined "), properties=GONE) + "<w:bookmarkEnd/>" + p(run("twice "), properties=GONE) + p(run("over")),
    p(run("Before")) + p(properties=GONE) + table(*[row(p(run("Cell")) * 3)] * 3, DELETED_ROW, DELETED_ROW),
    p(run("Across "), properties=GONE) + table(DELETED_ROW, DELETED_ROW) + p(run("a table")),
    table(row(table(row(p(run("Inner")) * 4)) + p(run("Outer")))),
    control(p(run("Bound")) * 4, "<w:dataBinding/>"),
    p(run("Noted"), f"<w:del>{NOTE}</w:del>") + "\n  <!-- a -->\n",
]
NOTES = "".join(f'<w:footnote w:id="{number}">{p(run("Note"))}</w:footnote>' for number in range(5))


def parts(path):
    with zipfile.ZipFile(path) as archive:
        found = {name: etree.tostring(etree.fromstring(archive.read(name))) for name in archive.namelist()}
    return {name: re.sub(rb'date="[^"]*"', b"", content) for name, content in found.items()}


@pytest.mark.parametrize("size", [31, 300, 1000])
def test_the_size_of_a_batch_changes_nothing(tmp_path, read, delivered, monkeypatch, size):
    path = write_docx(tmp_path, "".join(BLOCKS * 2) + "<w:sectPr/>", footnotes=NOTES)

    def result():
        out, report = delivered(path, {"Cell": "خلية"}, problems=["Cell", "Bound"], target_lang="ar")
        return read(path), parts(out), report

    whole = result()
    monkeypatch.setattr(batches, "BATCH_BYTES", size)
    monkeypatch.setattr(comments, "IN_A_BATCH", 3)
    assert result() == whole


def test_only_what_cannot_be_cut_counts_against_the_limit(tmp_path, read, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 500)
    monkeypatch.setattr(limits, "MAX_PARSED_BYTES", 2000)
    many = p(run("Word")) * 100
    assert len(read(write_docx(tmp_path, many + control(table(row(many), *[row(p(run("Row")))] * 100))))) == 300
    with pytest.raises(FormatError, match="a paragraph or a tracked deletion takes over"):
        read(write_docx(tmp_path, p(run("Word") * 100)))
