from dataclasses import replace

import pytest

from riffle.integration.formats import FormatError, ReadOptions, Unit, limits, read_units, write_units


@pytest.mark.parametrize("name", ["a.txt", "A.TXT", "train.en", "dev.eng_Latn", "sentences"])
def test_a_line_is_a_unit(save, read, name):
    units = read(save(name, "\ufeffOne \r\n\r\n  \nTwo\u2028still two\rThree"))
    assert [(unit.row, unit.source) for unit in units] == [(1, "One"), (4, "Two\u2028still two"), (5, "Three")]


def test_another_encoding_is_named_in_the_error_and_then_read(save, pairs):
    path = save("a.txt", "Tea\nCafé\n".encode("cp1252"))
    with pytest.raises(FormatError, match=r"a\.txt, line 2: .*--encoding"):
        pairs(path)
    assert pairs(path, encoding="cp1252") == [("Tea", None), ("Café", None)]


def test_aligned_files_keep_their_alignment_over_blank_lines(save):
    left_out = []
    files = save("a.en", "One\n\nThree\nFour\n"), save("a.de", "Eins\nZwei\n\nVier\n\n")
    units = read_units(files[0], ReadOptions(), files[1], lambda row, reason: left_out.append(row))
    assert [(unit.source, unit.target) for unit in units] == [("One", "Eins"), ("Three", None), ("Four", "Vier")]
    assert left_out == [2]


@pytest.mark.parametrize(("name", "message"), [("a.de", "2 lines, but a.de has 1"), ("a.csv", "both be plain text")])
def test_files_that_are_not_aligned_are_refused(save, name, message):
    with pytest.raises(FormatError, match=message):
        list(read_units(save("a.en", "One\nTwo\n"), ReadOptions(), save(name, "Eins\n")))


def test_paragraphs_are_split_only_when_asked_and_untranslated(save, pairs):
    path = save("a.tsv", "Dr. Ames is in. Wait here.\t\nSit. Stay.\tSitz. Bleib.\n<b>Stop. Look.</b> Go. Now.\t\n")
    assert len(pairs(path)) == 3
    sources = [source for source, _ in pairs(path, split_sentences=True)]
    assert sources == ["Dr. Ames is in.", "Wait here.", "Sit. Stay.", "<b>Stop. Look.</b> Go.", "Now."]


def test_text_is_delivered_line_for_line(save, delivered):
    path = save("a.txt", "Title\r\n\r\n  Sit down.  Wait here.\r\n")
    out, report = delivered(path, {"Title": "Der\nTitel", "Sit down.": "Setz dich."}, split_sentences=True)
    assert out.read_bytes() == b"Der Titel\r\n\r\n  Setz dich.  WAIT HERE.\r\n"
    assert (report.human, report.machine, report.machine_rows) == (2, 1, [3])


def test_sentences_written_without_spaces_get_them_in_translation(save, delivered):
    translations = {"你好。": "Hallo.", "再见。": "Tschüss."}
    out, _ = delivered(save("a.txt", "你好。再见。"), translations, source_lang="zh", split_sentences=True)
    assert out.read_text("utf-8") == "Hallo. Tschüss."


def test_an_empty_translation_is_flagged_and_loses_no_line(save, delivered):
    out, report = delivered(save("a.txt", "One\n"), {"One": " "})
    assert out.read_text() == "One\n"
    assert [row for row, _ in report.problems] == [1]


def test_a_failed_write_leaves_the_old_file_and_no_other(save, tmp_path):
    path = save("a.txt", "old")
    with pytest.raises(FormatError, match="no place for translations"):
        write_units(path, [Unit("One"), Unit("Two", "Zwei")], "en", "de")
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "old")]


def test_limits_are_enforced(save, read, monkeypatch):
    with pytest.raises(FormatError, match="row 2: a text is over 100,000"):
        read(save("a.txt", "One\n" + "x" * 100_001))
    with pytest.raises(FormatError, match="line 1: the line is over 2,000,000"):
        read(save("a.txt", "x" * 2_000_001))
    monkeypatch.setattr(limits, "MAX_ROWS", 2)
    with pytest.raises(FormatError, match="over 2 lines"):
        read(save("a.txt", "a\nb\nc\n"))


def test_an_unknown_extension_and_a_missing_file_are_explained(save, read, tmp_path):
    with pytest.raises(FormatError, match=r"a\.pdf: the extension must be one of .*\.xlsx"):
        read(save("a.pdf", "%PDF"))
    with pytest.raises(FormatError, match=r"^b\.xlsx: No such file"):
        read(tmp_path / "b.xlsx")


@pytest.mark.parametrize(
    "line",
    [
        '{"source": "One", "target": "Eins", "id": 7}',
        '{"Source": "One", "Target": "Eins", "ID": "7"}',
        '{"de": "Eins", "en": "One", "source": "a website", "id": 7}',
        '{"id": 7, "translation": {"de": "Eins", "en": "One"}}',
    ],
)
def test_json_lines_keys(save, read, line):
    assert read(save("a.jsonl", f"\n{line}\n")) == [Unit("One", "Eins", "7", row=2)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("[", "not a JSON object"),
        ("[" * 5000, "not a JSON object"),
        ('["One"]', "not a JSON object"),
        ('{"body": "One"}', "--source-column"),
        ('{"source": ["One"]}', "not text"),
        ('{"source": "\\ud800"}', "not a character"),
    ],
    ids=range(6),
)
def test_a_broken_json_line_is_named(save, read, line, message):
    with pytest.raises(FormatError, match=f"line 2: .*{message}"):
        read(save("a.jsonl", '{"source": "Fine"}\n' + line))


@pytest.mark.parametrize(
    ("saved", "named"),
    [("utf-8", None), ("utf-8", "utf-8-sig"), ("utf-16-be", "utf-16"), ("utf-16-le", "utf-16")],
)
def test_delivered_text_keeps_its_encoding_and_byte_order_mark(save, delivered, saved, named):
    out, _ = delivered(save("a.txt", "\ufeffDoor\r\rEnd".encode(saved)), {"Door": "Tür"}, encoding=named)
    assert out.read_bytes() == "\ufeffTür\r\rEND".encode(saved)


def test_a_control_character_in_a_line_is_reported(save, delivered):
    _, report = delivered(save("a.txt", "One\nRing\a twice\n"), {"Ring\a twice": "Zweimal"})
    assert report.problems == [(2, "the source has characters that cannot be shown (U+0007)")]


def test_json_lines_have_statuses_limits_and_notes_of_any_shape(save, read, tmp_path):
    line = '{"source": "One", "target": "Eins", "status": "machine", "maxLength": 8, "note": ["a", "b"]}'
    [unit] = read(save("a.jsonl", line))
    assert unit == Unit("One", note='["a", "b"]', row=1, unfinished="Eins", machine=True, max_length=8)
    write_units(tmp_path / "b.jsonl", [unit], "en", "de")
    assert [(each.unfinished, each.machine) for each in read(tmp_path / "b.jsonl")] == [("Eins", True)]


@pytest.mark.parametrize("suffix", [".po", ".csv", ".tsv", ".xlsx", ".jsonl"])
def test_an_export_keeps_one_id_on_several_forms(tmp_path, read, suffix):
    units = [Unit("%d boxes", f"%d form {form}", "main.c:7", "cart", "Boxes\nof tea") for form in range(3)]
    write_units(path := tmp_path / f"a{suffix}", units, "en", "de")
    assert [replace(unit, row=0) for unit in read(path)] == units
