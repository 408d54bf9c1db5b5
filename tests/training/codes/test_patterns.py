import pytest

from riffle.training.codes import patterns
from riffle.training.codes.comparing import placeholder_problem
from riffle.training.codes.protected import protected_codes
from riffle.training.decoding.settings import DecodeSettings


@pytest.fixture(autouse=True)
def short_timeout(monkeypatch):
    monkeypatch.setattr(patterns, "_SECONDS", 0.05)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (r'["\\$[A-Z]+\\$", "a"]', [r"\$[A-Z]+\$", "a"]),
        (r"\$[A-Z]+\$", [r"\$[A-Z]+\$"]),
        ("[A-Z]_[0-9]", ["[A-Z]_[0-9]"]),
        (["a"], ["a"]),
        ("[]", []),
        ("", []),
    ],
)
def test_patterns_are_a_list_or_one_text(given, expected):
    settings = DecodeSettings(code_patterns=given)
    assert settings.code_patterns == expected
    assert (settings.signature() == DecodeSettings().signature()) == (not expected)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("(", "not a regular expression"),
        ("a*", "matches an empty text"),
        ("a" * 201, "over 200 characters"),
        (["a"] * 21, "at most 20"),
        ("(a{999}){999}", "too large counts"),
        ("(a|aa)+$", "takes too long"),
        (r'["\$"]', "not JSON"),
    ],
)
def test_an_unusable_pattern_is_refused_with_its_cause(given, cause):
    with pytest.raises(ValueError, match=cause):
        DecodeSettings(code_patterns=given)


def test_a_pattern_that_runs_away_on_one_text_is_stopped():
    slow, text = ["(é|éé)+$"], "é" * 200 + "!"
    assert "takes too long" in placeholder_problem(text, text, slow)
    with pytest.raises(patterns.SlowPatternError, match="code_patterns"):
        protected_codes(text, slow)


def test_empty_matches_are_no_codes_and_crossing_matches_are_one():
    assert [code.text for code in protected_codes("a bcd %s!", [r"\b", "bc", "cd", "s!"])] == ["bcd", "%s!"]
