import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.integration.formats import FormatError, ReadOptions, Rendering, Unit
from riffle.integration.formats.rendering import Renderer
from riffle.integration.formats.sentences import join_sentences, sentence_spans
from riffle.selection import count_words

THAI = [
    "กรุณาล้างมือด้วยสบู่และน้ำสะอาดก่อนรับประทานอาหารทุกครั้ง",
    "หากมีไข้สูงติดต่อกันเกินสองวันควรรีบไปพบแพทย์ที่โรงพยาบาลใกล้บ้าน",
    "เด็กเล็กและผู้สูงอายุควรได้รับวัคซีนป้องกันไข้หวัดใหญ่ทุกปี",
    "ควรดื่มน้ำต้มสุกและหลีกเลี่ยงอาหารที่ปรุงไม่สุก",
    "เจ้าหน้าที่จะมาเยี่ยมบ้านของท่านในวันจันทร์หน้าเวลาเก้าโมงเช้า",
]


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("en", "Approx. 5 mg is fine. |Max. 3 tablets a day. |It costs approx. USD 5, incl. VAT. |Ask Dr. Ames."),
        ("en", "Use a conc. solution. |The temp. (37 degrees) is fine. |Pay the est. $40."),
        ("en", "Open System.Console now. |See example.org/a?B=1 too."),
        ("en", "Look here. |See the picture. <x1/>"),
        ("en", "1. Wash your hands. |2. Dry them."),
        ("en", "It works.<x1/> |It is cheap.<x2/>"),
        ("en", 'He said "Stop. Look." |A line\nbreak is no end.'),
        ("de", "Am 3. Mai gibt es ca. 5 Stück. |Tägl. zwei nehmen."),
        ("ka", "გამარჯობა მეგობარო. |როგორ ხარ?"),
        ("zh", "你好。|他说：“再见。”|好！"),
        ("km", "សូមលាងដៃ។ |ផឹកទឹក ទឹកដោះគោ ។ល។ រាល់ថ្ងៃ។|ទៅពេទ្យ៕"),
        ("bo", "༄༅། །བཀྲ་ཤིས་བདེ་ལེགས། |སྐུ་གཟུགས་བདེ་པོ་ཡིན་པས། །|ང་བདེ་པོ་ཡིན།"),
        ("my", "လက်ဆေးပါ။ |ရေသောက်ပါ။"),
        ("th", " |".join(THAI)),
        ("th", f"{THAI[0]} และ{THAI[3]}"),
        ("th", "ควรรับประทานผลไม้ทุกวัน เช่น มะม่วง กล้วย ส้ม วันละ 2 ครั้งหลังอาหารเช้าและอาหารเย็น"),
    ],
)
def test_sentences_end_at_the_bars(language, marked):
    text = marked.replace("|", "")
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert [text[start:end] for start, end in sentence_spans(text, language)] == expected


def test_a_thai_paragraph_gives_sentences_of_a_fair_length(save, read):
    units = read(save("a.txt", " ".join(THAI) + "\nกรุณาล้างมือ\n"), source_lang="th", split_sentences=True)
    assert [unit.row for unit in units] == [1, 1, 1, 1, 1, 2]
    assert all(3 <= count_words(unit.source) <= 20 for unit in units)


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*" \n.។།。😀5", "Go", "on. ", "<b>", "</b>", "<x1/>", THAI[3]])).map("".join))
def test_only_whitespace_lies_outside_the_sentences(text):
    sentences = [text[start:end] for start, end in sentence_spans(text, "en")]
    assert "".join("".join(sentences).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in sentences)


@pytest.mark.parametrize(
    ("source", "language", "translations", "expected"),
    [
        (" Sit down. Wait here.\n", "zh", ["请坐。", "请稍等。"], " 请坐。请稍等。\n"),
        ("Sit down.  Wait here.", "jpn_Jpan", ["「座って」", "PCで待つ。"], "「座って」PCで待つ。"),
        ("Sit down.\nWait here.", "zh-TW", ["請坐。", "請稍等。"], "請坐。\n請稍等。"),
        ("Sit down. Wait here.", "zh", ["Sit down.", "Wait here."], "Sit down. Wait here."),
        ("Sit down.  Wait here.", "de", ["Setz dich.", "Warte."], "Setz dich.  Warte."),
        ("请坐。请稍等。", "ko", ["앉으세요", "기다리세요"], "앉으세요 기다리세요"),
    ],
)
def test_sentences_are_spaced_as_the_target_language_is(source, language, translations, expected):
    assert join_sentences(source, sentence_spans(source, None), translations, language) == expected
    options = ReadOptions(target_lang=language, split_sentences=True)
    assert Renderer([Rendering(text, True) for text in translations], options).whole(Unit(source)).text == expected


def test_a_kept_text_is_neither_changed_nor_checked():
    kept = Rendering(" ", True, kept=True)
    renderer = Renderer([kept], ReadOptions())
    assert renderer.whole(Unit("One\n", " ", problem="unreadable"), check=lambda text: "wrong") == kept
    assert not renderer.report.problems


def test_a_finished_text_keeps_its_lines_and_takes_the_outer_spaces_of_its_source():
    renderer = Renderer([Rendering("Eins\n  zwei ", True)], ReadOptions())
    assert renderer.whole(Unit("\n One\n  two\n")) == Rendering("\n Eins\n  zwei\n", True)


def test_what_the_reader_could_not_show_is_flagged():
    renderer = Renderer([Rendering("Eins", True)], ReadOptions())
    assert renderer.whole(Unit("One", row=3, problem="unreadable")).problem == "unreadable"
    assert renderer.report.problems == [(3, "unreadable")]


def test_too_few_or_too_many_texts_are_an_error():
    with pytest.raises(FormatError, match="more units than"):
        Renderer([], ReadOptions()).whole(Unit("One"))
    with pytest.raises(FormatError, match="fewer units than"):
        Renderer([Rendering("Eins", True)], ReadOptions()).finish()


def test_a_text_longer_than_a_window_is_split_only_between_its_sentences():
    wanted = [f"Sentence {number} has {'many ' * (number % 9)}words." for number in range(400)]
    wanted[200] = "This one goes " + "on and " * 1500 + "on."
    text = " ".join(wanted)
    assert [text[start:end] for start, end in sentence_spans(text, "en")] == wanted
