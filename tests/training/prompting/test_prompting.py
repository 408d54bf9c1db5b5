import pytest

from riffle.training.prompting.chat import Reply
from riffle.training.prompting.examples import ExampleIndex
from riffle.training.prompting.prompts import Wording
from riffle.training.prompting.replies import read_reply

GERMAN = Wording("en", "de", "")


@pytest.mark.parametrize(
    "reply",
    [
        " Öffne die Datei.\n",
        "German: Öffne die Datei.",
        "**German:** Öffne die Datei.",
        '"Öffne die Datei."',
        "Sure! Here is the translation: „Öffne die Datei.“",
        "Certainly!\n\nHere's the German:\n\n**Öffne die Datei.**",
        "Hier ist die Übersetzung:\nÖffne die Datei.",
        "```text\nÖffne die Datei.\n```",
        "<think>\nAn order.\n</think>\n\nÖffne die Datei.",
        "English: Open the file.\nGerman: Öffne die Datei.",
    ],
)
def test_what_a_model_puts_around_a_translation_is_taken_off(reply):
    assert read_reply(Reply(reply), "Open the file.", GERMAN) == ("Öffne die Datei.", None)


@pytest.mark.parametrize(
    ("source", "reply"),
    [
        ('"Open it."', "„Öffne sie.“"),
        ("German: 3 files", "German: 3 Dateien"),
        ("Google Translate says: no", "Google Translate sagt: nein"),
        ("Okay", "Okay"),
        ("It opens at 9", "Hinweis: Es öffnet um 9"),
        ("I can't help you.", "Ich kann dir nicht helfen."),
    ],
)
def test_a_translation_that_only_looks_wrapped_stays_whole(source, reply):
    assert read_reply(Reply(reply), source, GERMAN) == (reply, None)


def test_what_may_be_a_refusal_in_english_is_kept_for_a_person_to_check():
    reading = read_reply(Reply("I can't help you."), "Ich kann dir nicht helfen.", Wording("de", "en", ""))
    assert reading == ("I can't help you.", "refused")


@pytest.mark.parametrize(
    ("sources", "text", "expected"),
    [
        (["open the red", "open the red one", "open the red box", "a door", "no"], "open the red door", [0, 3]),
        (["打开红色的", "打开红色的盒子", "一扇门", "不"], "打开红色的门", [0, 2]),
    ],
)
def test_examples_cover_the_source_rather_than_repeat_its_nearest_match(sources, text, expected):
    index = ExampleIndex([(source, "") for source in sources])
    assert index.covering(text, 2) == [(sources[at], "") for at in expected]
    assert sorted(index.covering(text, 9)) == sorted((source, "") for source in sources)
