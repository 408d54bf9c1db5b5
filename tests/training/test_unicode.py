import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from riffle.training.unicode import normal_form

MARKS = "\u0301\u0316\u0323\u0344\u0345\u034f\u0f71\u0f72\u0f73\u093e\u0bc6\u0bbe\u3099\uff9e"
runs = st.tuples(st.sampled_from("aệᾂか "), st.text(MARKS, min_size=25, max_size=80)).map("".join)


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(runs, min_size=8, max_size=8).map("".join))
def test_long_runs_of_marks_get_the_standard_form(form, text):
    assert normal_form(form, text) == unicodedata.normalize(form, text)


def test_the_library_is_never_left_a_long_run_to_sort(monkeypatch):
    given_texts, normalize = [], unicodedata.normalize
    monkeypatch.setattr(unicodedata, "normalize", lambda form, text: given_texts.append(text) or normalize(form, text))
    normal_form("NFC", "a" + "\u0301\u0316" * 500)
    assert given_texts[-1] == "a" + "\u0316" * 500 + "\u0301" * 500
