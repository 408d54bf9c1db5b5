import pytest

from riffle.integration.formats.languages import closeness, standard_tag

STANDARD = {
    "hat_Latn": "ht",
    "deu_Latn": "de",
    "arb_Arab": "ar",
    "zho_Hant": "zh-Hant",
    "ilo_Latn": "ilo-Latn",
    "pt_BR": "pt-BR",
    "en-us": "en-US",
    "sr@latin": "sr-Latn",
    "tl": "tl",
    "no": "no",
    "not a tag": "not a tag",
}


@pytest.mark.parametrize(("given", "standard"), STANDARD.items())
def test_a_tag_has_a_standard_form_that_still_fits_it(given, standard):
    assert standard_tag(given) == standard_tag(standard) == standard
    assert closeness(standard, given)
