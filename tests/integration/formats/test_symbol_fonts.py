import pytest

from riffle.integration.formats.symbol_fonts import shown_as


@pytest.mark.parametrize(
    ("font", "characters", "expected"),
    [
        ("Symbol", "m\uf06d\uf0a3³°W 5\uf0d6\uf0e5\uf0f2≤", [*"µµ≤≥°Ω 5√∑∫≤"]),
        ("wingdings", "ü\uf0e0JŸ1", [*"✓→☺•", None]),
        ("Webdings", "a ", [None, " "]),
        ("Arial", "m\uf06d", ["m", None]),
        (None, "m", ["m"]),
    ],
)
def test_a_character_is_read_as_its_font_draws_it(font, characters, expected):
    assert [shown_as(character, font) for character in characters] == expected
