import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.spelling import Spelling

CREOLE = {"’": "'", "ʼ": "'", "tch": "ch", "c": "k", "u": "ou", "é": "e", "\u200b": ""}


@pytest.mark.parametrize(
    ("rules", "text", "expected"),
    [
        ({}, "e\u0301 as typed", "e\u0301 as typed"),
        (CREOLE, "m’ap lʼa", "m'ap l'a"),
        (CREOLE, "tcha ca cha", "cha ka cha"),
        (CREOLE, "nu nou", "nou nou"),
        (CREOLE, "e\u0301 é É", "e e É"),
        (CREOLE, "a\u200bb", "ab"),
        (CREOLE, "cu %u {count} <u>cu</u> `cu` https://cu.org", "kou %u {count} <u>kou</u> `cu` https://cu.org"),
        ({"e\u0301": "e"}, "é", "e"),
        ({".*": r"\1"}, "a.*b", r"a\1b"),
    ],
)
def test_rules_rewrite_text(rules, text, expected):
    assert Spelling(rules).apply(text) == expected


@settings(derandomize=True, max_examples=200, database=None, deadline=None)
@given(st.text("’ʼ'chkoué a"))
def test_text_in_the_new_spelling_stays_as_it_is(text):
    once = Spelling(CREOLE).apply(text)
    assert Spelling(CREOLE).apply(once) == once


@pytest.mark.parametrize(
    ("rules", "cause"), [({"": "a"}, "nothing to replace"), ({"a": "b", "b": "c"}, "change again")]
)
def test_unusable_rules_are_refused_with_the_settings(rules, cause):
    with pytest.raises(ValueError, match=cause):
        DecodeSettings(spelling=rules)


def test_rules_leave_a_projects_own_codes_alone():
    assert DecodeSettings(spelling={"c": "k"}, code_patterns=r":\w+").speller().apply("ca :count") == "ka :count"
