"""What holds for every format. A new one needs only its line in `tests/support/samples.py`."""

import random
import zipfile
from dataclasses import replace

import pytest
from lxml import etree

from riffle.integration.formats import FormatError, ReadOptions, Rendering, deliver, limits, read_units
from riffle.integration.formats.registry import BUILT_IN
from tests.support.samples import sample

OPTIONS = ReadOptions(source_lang="en", target_lang="de")
SENTENCES = ["Wash your hands.", "Drink clean water.", "Café hours are short."]
MARKUP = [
    """Say "yes" or 'no', it's free; a, b""",
    "<b>bold</b> &amp; & <script>x</script> ]]> <!-- a --> <g7>b</g7>",
    r"*a* _b_ `c` [d](e) ![f] ~~g~~ | h \n \\ \" \u0041 {\an8} $t(i)",
    "# Heading: - [a] = b",
    "1. Item",
    "=SUM(A1)",
    "@string/other",
    "- yes",
    "> null",
    '"}, {"a": "b',
    "Ends in a backslash \\",
    "00:00:09,000 --> 00:00:10,000 X1:1",
    "字 😀 עברית",
]
every = pytest.mark.parametrize("suffix", BUILT_IN)
every_delivered = pytest.mark.parametrize("suffix", [suffix for suffix, each in BUILT_IN.items() if each.delivers])


def units_in(path):
    return list(read_units(path, OPTIONS))


def delivery(path, texts):
    deliver(path, OPTIONS, out := path.with_stem("delivered"), [Rendering(text, human=True) for text in texts])
    return out


def content(path):
    """The bytes. In an Office file, a delivery also sets the language of runs, which this leaves out."""
    if not zipfile.is_zipfile(path):
        return path.read_bytes()

    def shown(part):
        root = etree.fromstring(part)
        etree.strip_elements(root, "{*}lang")
        etree.strip_attributes(root, "lang", "{http://www.w3.org/XML/1998/namespace}space")
        kept = (each for each in root.iter() if len(each) or each.attrib or not each.tag.endswith("}rPr"))
        return [(each.tag, dict(each.attrib), each.text) for each in kept]

    with zipfile.ZipFile(path) as archive:
        return {name: (shown if name.endswith(".xml") else bytes)(archive.read(name)) for name in archive.namelist()}


@every
def test_a_file_gives_its_sentences_in_order(tmp_path, suffix):
    assert [unit.source for unit in units_in(sample(tmp_path, suffix, SENTENCES))] == SENTENCES


@every_delivered
def test_each_source_as_its_own_translation_gives_the_same_document(tmp_path, suffix):
    out = delivery(path := sample(tmp_path, suffix, SENTENCES), SENTENCES)
    if BUILT_IN[suffix].keeps_sources or any(unit.target for unit in units_in(out)):
        expected = [replace(unit, target=unit.source, row=0) for unit in units_in(path)]
        assert [replace(unit, row=0) for unit in units_in(out)] == expected
    else:
        assert content(out) == content(path)


@every_delivered
def test_markup_and_quotes_in_a_translation_stay_text(tmp_path, suffix):
    texts = [f"{text}{end}" for text in MARKUP for end in ("", " Done.")]
    path = sample(tmp_path, suffix, [f"Sentence number {number}." for number in range(len(texts))])
    before, after = units_in(path), units_in(delivery(path, texts))
    assert [unit.target or unit.unfinished or unit.source for unit in after] == texts
    assert [unit.unit_id for unit in after] == [unit.unit_id for unit in before]


@every_delivered
@pytest.mark.parametrize("count", [2, 4])
def test_a_wrong_number_of_texts_is_refused_and_nothing_is_written(tmp_path, suffix, count):
    path = sample(tmp_path, suffix, SENTENCES)
    with pytest.raises(FormatError, match="Add the file again"):
        delivery(path, ["Text."] * count)
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", [each for each in BUILT_IN if each not in (".xlsx", ".xlsm", ".docx", ".pptx")])
def test_a_byte_order_mark_and_crlf_change_nothing(tmp_path, suffix):
    clean = units_in(path := sample(tmp_path, suffix, SENTENCES))
    lines = path.read_bytes().decode("utf-8-sig").splitlines()
    path.write_bytes("".join(line + "\r\n" for line in lines).encode("utf-8-sig"))
    assert units_in(path) == clean
    if BUILT_IN[suffix].delivers:
        written = delivery(path, ["Eins.", "Zwei.", "Drei."]).read_bytes()
        assert written.startswith(b"\xef\xbb\xbf") and written.count(b"\n") == written.count(b"\r\n")


@every
def test_a_damaged_file_raises_nothing_but_an_error_that_names_it(tmp_path, suffix):
    path, chance = sample(tmp_path, suffix, SENTENCES), random.Random(0)
    whole = path.read_bytes()
    for _ in range(30):
        start = chance.randrange(len(whole))
        for damaged in (whole[:start], whole[:start] + bytes([chance.randrange(256)]) + whole[start + 1 :]):
            path.write_bytes(damaged)
            try:
                assert all(unit.source.strip() for unit in units_in(path))
            except FormatError as error:
                assert str(error).startswith(path.name)


@every
def test_too_many_units_are_refused(tmp_path, monkeypatch, suffix):
    path = sample(tmp_path, suffix, [f"Sentence number {number}." for number in range(30)])
    monkeypatch.setattr(limits, "MAX_ROWS", 20)
    with pytest.raises(FormatError, match="over 20"):
        units_in(path)
