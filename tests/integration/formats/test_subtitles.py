import pysubs2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.integration.formats import FormatError


def srt(*texts, seconds=4, pause=0):
    def time(at):
        return f"00:{at // 60:02}:{at % 60:02},000"

    step = seconds + pause
    cues = (f"{at + 1}\n{time(at * step)} --> {time(at * step + seconds)}\n{text}\n" for at, text in enumerate(texts))
    return "\n".join(cues)


def cues_in(path):
    return [cue.text.replace("\\N", "\n") for cue in pysubs2.load(path, keep_html_tags=True)]


@pytest.mark.parametrize(
    ("cues", "sources"),
    [
        (["We went to\nthe market", "in London today."], ["We went to the market in London today."]),
        (["We went to", "London. Then we", "ate."], ["We went to London.", "Then we ate."]),
        (["Ask Mr.", "Smith."], ["Ask Mr. Smith."]),
        (["Yes. Go.", "Now!"], ["Yes. Go.", "Now!"]),
        (["I thought...", "...that you left."], ["I thought that you left."]),
        (["Wait...", "Who is it?"], ["Wait...", "Who is it?"]),
        (["- Hello.\n-I came to", "- see you.\n- Why?"], ["Hello.", "I came to see you.", "Why?"]),
        (["[door slams]", "who is it?"], ["[door slams]", "who is it?"]),
        (["PARIS, 1920", "It was cold."], ["PARIS, 1920", "It was cold."]),
        (["ANA: Come\nBEN: No."], ["ANA: Come", "BEN: No."]),
        (["<i>It was a</i>\n<i>long day</i>", "<i>at <b>work</b>.</i>"], ["It was a long day at <g1>work</g1>."]),
        (["{\\an8}<font color=red>Stop, <laughs> a < b</font>"], ["Stop, <laughs> a < b"]),
        (["我们今天\n去了市场，", "买了菜", "你好"], ["我们今天去了市场，买了菜", "你好"]),
        (["and so"] * 10, [" ".join(["and so"] * 8), "and so and so"]),
    ],
)
def test_a_unit_is_a_whole_sentence_of_one_speaker(save, read, cues, sources):
    assert [unit.source for unit in read(save("a.srt", srt(*cues)))] == sources


def test_a_long_pause_ends_a_sentence(save, read):
    assert len(read(save("a.srt", srt("We went", "home.", pause=3)))) == 2


def test_a_sentence_is_shared_out_over_its_cues_with_their_styling(save, delivered):
    cues = ["<i>When the rain stops,</i>", "{\\an8}we will go to <b>the old market</b>. It is", "big.", "Same."]
    out, report = delivered(
        save("a.srt", srt(*cues)),
        {
            "When the rain stops, we will go to <g1>the old market</g1>.": (
                "Wenn der Regen aufhört, gehen wir alle zusammen auf <g1>den alten Markt</g1>."
            ),
            "It is big.": "Er ist groß.",
            "Same.": "Same.",
        },
    )
    second = "{\\an8}gehen wir alle zusammen\nauf <b>den alten Markt</b>. Er ist"
    assert out.read_text() == srt("<i>Wenn der Regen aufhört,</i>", second, "groß.", "Same.")
    assert (report.human, report.problems) == (3, [])


@pytest.mark.parametrize(
    ("cues", "translation", "expected"),
    [
        (
            ["He <b>ran</b> and", "ran on."],
            "<g1>Er lief immer weiter</g1>.",
            ["<b>Er lief immer</b>", "<b>weiter</b>."],
        ),
        (["I thought...", "... that it was."], "Ich dachte, es sei so.", ["Ich dachte,...", "... es sei so."]),
        (["When it stops", "we will go."], "雨が止んだら、市場に行きます。", ["雨が止んだら、", "市場に行きます。"]),
        (["Hello to", "you all."], "สวัสดีทุกคน", ["สวัสดี", "ทุกคน"]),
        (["One line."], "Erste Zeile\n\n2\nzweite", ["Erste Zeile 2 zweite"]),
    ],
)
def test_cuts_fall_between_words_and_close_their_styles(save, read, delivered, cues, translation, expected):
    [unit] = read(path := save("a.srt", srt(*cues)))
    assert cues_in(delivered(path, {unit.source: translation})[0]) == expected


def test_what_a_viewer_cannot_read_is_flagged(save, delivered):
    texts = {"Long.": "Wort " * 20 + "Ende.", "Fast.": "Das geht hier viel zu schnell.", "Yes we can.": "Ja."}
    texts |= {"Wide.": "字" * 34, "Fine.": "Gut."}
    out, report = delivered(save("a.srt", srt("Long.", "Fast.", "Yes we", "can.", "Wide.", "Fine.", seconds=1)), texts)
    assert sorted(report.problems) == [
        (3, "a line is too long to read: it takes the room of 55 characters, and 42 fit"),
        (7, "the cue is too long to read in its 1.0 seconds: it takes the room of 30 characters, and 21 fit"),
        (11, "the translation has fewer words than its sentence has cues, so its end is shown again"),
        (19, "a line is too long to read: it takes the room of 45 characters, and 42 fit"),
    ]
    assert cues_in(out)[2:4] == ["Ja.", "Ja."]


VTT = """WEBVTT - A film
Language: en

STYLE
::cue(.loud) { color: red }

NOTE Keep this

intro
00:01.000 --> 00:04.000 align:start position:10%
<v.loud Ana>Tom &amp; I <c.loud>left</c>.</v>
<v Ben>So <00:03.000>soon

00:04.000 --> 00:06.000
<v Ben>again?

stray words

00:07.000 --> 00:08.000
1999
"""


def test_webvtt_keeps_its_settings_voices_styles_and_notes(save, read, delivered):
    left_out = []
    units = read(path := save("a.vtt", VTT), lambda *each: left_out.append(each))
    assert [(unit.row, unit.source) for unit in units] == [
        (11, "Tom & I <g1>left</g1>."),
        (12, "So <x1/>soon"),
        (15, "again?"),
    ]
    assert units[2].note == "a subtitle with room for about 42 characters; said by Ben"
    assert left_out == [(17, "text outside a cue"), (20, "no words")]
    texts = ["Tom & ich <g1>gingen</g1>.", "So <x1/>bald", "--> <wieder>?"]
    out, _ = delivered(path, {unit.source: text for unit, text in zip(units, texts, strict=True)})
    expected = VTT.replace(": en", ": de").replace(" I ", " ich ").replace("left", "gingen").replace("soon", "bald")
    assert out.read_text() == expected.replace("again", "--&gt; &lt;wieder&gt;")


def test_another_reader_takes_no_translation_for_a_tag_or_a_timing(save, delivered):
    texts = {"One.": "<i>a</i> {\\an8} \\N", "Two.": "00:00:09,000 --> 00:00:10,000"}
    out, _ = delivered(save("a.srt", srt(*texts)), texts)
    assert [cue.text.replace("\u2060", "") for cue in pysubs2.load(out)] == list(texts.values())


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n\n", "\n"),
        lambda text: "\n\n" + text.replace("\n", " \n") + "\n\n",
        lambda text: text.replace(",000", ".0").replace(" --> ", "-->"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: text.replace("\n2\n", "\n\ufeff2\n"),
        lambda text: text.replace("\n2\n", "\n").replace("to\n", "to\n\n"),
    ],
)
def test_srt_as_people_save_it_reads_the_same(save, read, change):
    units = read(save("a.srt", change(srt("We went to\nthe market", "today.", "Good."))))
    assert [unit.source for unit in units] == ["We went to the market today.", "Good."]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.srt", srt("One.", "Two.").replace("4,000 -->", "4,000 ->"), "line 6: the cue's timing"),
        ("a.srt", srt("One.") + "\n2\nTwo.\n", "line 5: the cue's timing"),
        ("a.srt", "Just words.\n", "line 1: the cue's timing"),
        ("a.srt", srt("<i>a" * 101), "line 3: its markup is nested over 100"),
        ("a.vtt", srt("One."), "line 1: it does not start with WEBVTT"),
        ("a.vtt", "WEBVTT\n\n00:01.000 --> soon\nOne.\n", "line 3: the cue's timing"),
        ("a.vtt", "WEBVTT\n\n00:01.000 -> 00:02.000\nOne.\n", "line 3: the cue's timing"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(save, read, name, content, message):
    with pytest.raises(FormatError, match=f"{name}, {message}"):
        read(save(name, content))


PIECES = ["a", "Bc", " ", " ", "\n", ".", "...", ",", "- ", "<i>", "</i>", "<b>", "</b>", "{\\an8}", "字", "1", "<g1>"]
TEXTS = st.lists(st.sampled_from([*PIECES, "</g1>", "<x1/>", "\u00a0", "♪"]), max_size=12).map("".join)


def test_any_translation_leaves_the_same_cues_with_words_in_each(save, read, delivered):
    @settings(max_examples=50, deadline=None)
    @given(st.lists(TEXTS, min_size=1, max_size=4), TEXTS)
    def check(cues, translation):
        path = save("a.srt", srt(*(f"{cue}a".replace("\n", "\nb") for cue in cues)))
        out, _ = delivered(path, {unit.source: f"{translation}z" for unit in read(path)})
        before, after = pysubs2.load(path), pysubs2.load(out)
        assert [(cue.start, cue.end) for cue in after] == [(cue.start, cue.end) for cue in before]
        assert all(cue.plaintext.strip() for cue in after) and "\n\n\n" not in out.read_text()
        assert read(out)

    check()
