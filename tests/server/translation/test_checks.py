import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.server.translation.checks import agreement, check_translation, edit_share
from riffle.server.translation.terms import Glossary, Term

SOURCE = "Wash your hands before every meal."
GERMAN = "Waschen Sie sich vor jeder Mahlzeit die Hände."


def codes(source, translation, language="de", **options):
    findings = check_translation(source, translation, source_lang="en", target_lang=language, **options)
    return [finding.code for finding in findings]


@pytest.mark.parametrize(
    ("source", "translation", "language"),
    [
        ("1,234.50", "1.234,5", "de"),
        ("1,234,567", "1\u202f234\u202f567", "fr"),
        ("10,000", "10’000", "de-CH"),
        ("150,000", "१,५०,०००", "hi"),
        ("3.5", "٣٫٥", "ar"),
        ("20,000", "2万", "zh"),
        ("1.5 million", "1 500 000", "fr"),
        ("3:30 pm", "15 h 30", "fr"),
        ("11:00", "11 Uhr", "de"),
        ("12/31/2020", "31.12.2020", "de"),
        ("the 1960s", "les années 60", "fr"),
        ("19th century", "XIXe siècle", "fr"),
        ("23 days", "dreiundzwanzig Tage", "de"),
        ("3 days", "twa jou", "ht"),
        ("five days", "5 Tage", "de"),
        ("100 miles", "160 km", "de"),
        ("40 knots (74 km/h)", "74 km/h", "de"),
    ],
)
def test_a_number_may_be_written_the_local_way(source, translation, language):
    assert "number" not in codes(source, translation, language)


@pytest.mark.parametrize(
    ("source", "translation", "language"),
    [
        ("2.5 mg", "25 mg", "de"),
        ("2.5 mg", "5,2 mg", "de"),
        ("5 mg", "5000 mg", "de"),
        ("1,000 mg", "1 mg", "de"),
        ("1,500 mg", "1,5 mg", "de"),
        ("5 million", "50 Millionen", "de"),
        ("Take 3 pills", "Nimm Pillen", "de"),
        ("Take 3 pills", "Nimm vier Pillen", "de"),
        ("3 days", "4 jou", "ht"),
        ("Call 911", "Rele", "ht"),
        ("10:30", "10:45", "de"),
        ("100 miles", "700 km", "de"),
        ("14 days", "١٥ يوما", "ar"),
    ],
)
def test_a_lost_or_changed_number_is_found(source, translation, language):
    assert codes(source, translation, language) == ["number"]


@pytest.mark.parametrize(
    ("source", "translation", "language", "expected"),
    [
        (SOURCE, GERMAN, "de", []),
        (SOURCE, " ", "de", ["empty"]),
        (SOURCE, SOURCE.lower().rstrip("."), "de", ["copy"]),
        (SOURCE, SOURCE, "ru", ["copy"]),
        (SOURCE, SOURCE, "en-GB", []),
        ("Google Chrome", "Google Chrome", "ru", []),
        ("%s: https://example.org/a/b", "%s: https://example.org/a/b", "de", []),
        ("``git commit --all now``", "``git commit --all now``", "de", []),
        ("Copy %1$s there", "Dorthin kopieren", "de", ["placeholder"]),
        (SOURCE, "Hände", "de", ["length"]),
        (SOURCE, GERMAN * 3, "de", ["length"]),
        (SOURCE, "每顿饭前要洗手。", "zh", []),
        (SOURCE, "食事の前に手を洗ってください。", "ja", []),
        (SOURCE, "Moyte ruki pered kazhdoy yedoy.", "ru", ["script"]),
        (SOURCE, "Мойте руки перед каждой едой.", "de", ["script"]),
        (SOURCE, "Perite ruke pre svakog obroka.", "sr", []),
        (SOURCE, "Perite ruke pre svakog obroka.", "sr-Cyrl", ["script"]),
        (SOURCE, "Мойте руки перед каждой едой.", "qaa", []),
        ("Open Microsoft PowerPoint", "Открыть Microsoft PowerPoint", "ru", []),
    ],
)
def test_findings(source, translation, language, expected):
    assert codes(source, translation, language) == expected


def test_only_an_unchanged_draft_at_an_impossible_speed_is_unread():
    assert codes(SOURCE, GERMAN, draft=GERMAN + " ", seconds=0.6) == ["unread"]
    assert codes(SOURCE, GERMAN, draft=GERMAN, seconds=3) == []
    assert codes(SOURCE, GERMAN, draft=GERMAN, seconds=None) == []
    assert codes(SOURCE, GERMAN, draft="Hände waschen.", seconds=0.6) == []


def test_a_missed_term_is_a_finding():
    assert codes(SOURCE, GERMAN, glossary=Glossary([Term("meal", "Essen"), Term("hand", "Hand")])) == ["term"]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text() | st.text("0123456789٣.,:' pm万("), st.text(), st.sampled_from(["de", "ar", "ja", "ht", "qaa-Qaaa"]))
def test_any_text_can_be_checked_and_keeps_its_own_numbers(source, translation, language):
    found = codes(source, translation, language)
    assert len(found) == len(set(found))
    assert not {"number", "placeholder", "length"} & set(codes(source, source, language))


def test_edit_share():
    assert edit_share("", "") == edit_share("café  au lait", "cafe\u0301 au lait") == 0
    assert edit_share("Haus", "Maus") == 0.25
    assert edit_share("", "Haus") == 1


def test_agreement_is_symmetric_and_spans_the_scale():
    other = "Vor jeder Mahlzeit die Hände waschen."
    assert agreement("Ja", "Ja") == 100
    assert agreement("abc", "xyz") == 0
    assert 40 < agreement(GERMAN, other) == agreement(other, GERMAN) < 90


def test_a_files_limit_patterns_and_other_plural_text_are_checked():
    assert codes(SOURCE, GERMAN, max_length=len(GERMAN)) == []
    assert codes(SOURCE, GERMAN, max_length=len(GERMAN) - 1) == ["limit"]
    assert codes("Hi :name", "Hallo :Name", patterns=[r":\w+"]) == ["placeholder"]
    assert codes("One file", "%d файл", "ru") == ["placeholder"]
    assert codes("One file", "%d файл", "ru", also_source="%d files") == []
