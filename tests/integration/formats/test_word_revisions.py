import pytest

from tests.integration.formats.word_files import NOTE, find, p, row, run, table, texts, write_docx

DELETED_MARK = "<w:rPr><w:del/></w:rPr>"
REVISIONS = "//w:del | //w:ins | //w:delText | //*[starts-with(name(), 'w:move') or contains(name(), 'Change')]"


def deleted(text):
    return f"<w:del><w:r><w:delText>{text}</w:delText></w:r></w:del>"


def inserted(content):
    return f"<w:ins>{content}</w:ins>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (p(run("Take "), deleted("three"), inserted(run("two") + deleted("!"))), ["Take two"]),
        (
            p("<w:moveFromRangeStart/>", f"<w:moveFrom>{run('Go')}</w:moveFrom>", run("Stay"))
            + p(f"<w:moveTo>{run('Go')}</w:moveTo>", properties="<w:rPr><w:ins/></w:rPr>"),
            ["Stay", "Go"],
        ),
        (
            p(run("Come "), properties=DELETED_MARK)
            + '<w:bookmarkStart w:id="1"/>'
            + p(run("back "), properties=DELETED_MARK)
            + p(run("soon.")),
            ["Come back soon."],
        ),
        (p(run("One")) + p(deleted("Two"), properties=DELETED_MARK) + table(row(p(run("Three")))), ["One", "Three"]),
        (p(run("Last"), properties=DELETED_MARK), ["Last"]),
        (table(row(p(run("Old")), "<w:del/>"), row(p(run("New")), "<w:ins/>")), ["New"]),
        (table(row(p(deleted("Old"), properties=DELETED_MARK), "<w:del/>")) + p(run("After")), ["After"]),
        (p(run("Plain", "<w:rPrChange><w:rPr><w:b/></w:rPr></w:rPrChange>")), ["Plain"]),
    ],
)
def test_tracked_changes_are_accepted_in_the_sources_and_the_delivery(tmp_path, read, delivered, body, expected):
    path = write_docx(tmp_path, body)
    assert [unit.source for unit in read(path)] == expected
    out, report = delivered(path, {})
    assert (texts(out), report.problems) == ([text.upper() for text in expected], [])
    assert not find(out, REVISIONS + " | //w:tbl[not(w:tr)]")
    assert len(find(out, "//w:bookmarkStart")) == body.count("bookmarkStart")


def test_a_deleted_reference_takes_its_footnote_along(tmp_path, read, delivered):
    notes = "".join(f'<w:footnote w:id="{id}">{p(run(text))}</w:footnote>' for id, text in ((1, "Old"), (2, "Kept")))
    path = write_docx(tmp_path, p(run("Text"), f"<w:del>{NOTE}</w:del>", NOTE.replace("1", "2")), footnotes=notes)
    assert [unit.source for unit in read(path)] == ["Text", "Kept"]
    assert find(delivered(path, {})[0], "//w:footnote/@w:id", "footnotes") == ["2"]
