import pytest
from transformers.models.m2m_100 import tokenization_m2m_100
from transformers.models.mbart50 import tokenization_mbart50
from transformers.models.nllb import tokenization_nllb

from riffle.training.errors import ModelError
from riffle.training.models.families import M2M100, MBART50, NLLB
from riffle.training.models.languages import match, name_of, nearest

CODES = [family.languages.trained for family in (M2M100, MBART50, NLLB)]


def test_the_lists_of_codes_are_those_of_transformers():
    theirs = [
        tokenization_m2m_100.FAIRSEQ_LANGUAGE_CODES["m2m100"],
        tokenization_mbart50.FAIRSEQ_LANGUAGE_CODES,
        tokenization_nllb.FAIRSEQ_LANGUAGE_CODES,
    ]
    assert [sorted(codes) for codes in CODES] == [sorted(codes) for codes in theirs]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ("ht HT hat hat_Latn ht-HT", ["ht", None, "hat_Latn"]),
        ("fil tl tgl_Latn fil-PH", ["tl", "tl_XX", "tgl_Latn"]),
        ("pt pt-BR pt_br pt_XX por", ["pt", "pt_XX", "por_Latn"]),
        ("zh zh-CN zh-Hans cmn", ["zh", "zh_CN", "zho_Hans"]),
        ("zh-TW zh-Hant zho_Hant", ["zh", "zh_CN", "zho_Hant"]),
        ("ar ar-EG arb", ["ar", "ar_AR", "arb_Arab"]),
        ("sw swh sw-KE", ["sw", "sw_KE", "swh_Latn"]),
        ("no nb nob", ["no", None, "nob_Latn"]),
        ("nn", [None, None, "nno_Latn"]),
        ("nso", ["ns", None, "nso_Latn"]),
        ("ko ko-Kore", ["ko", "ko_KR", "kor_Hang"]),
        ("he iw", ["he", "he_IL", "heb_Hebr"]),
        ("fa fa-IR", ["fa", "fa_IR", "pes_Arab"]),
        ("fa-AF prs", ["fa", "fa_IR", "prs_Arab"]),
        ("ps", ["ps", "ps_AF", "pbt_Arab"]),
        ("ff", ["ff", None, "fuv_Latn"]),
        ("tw twi", [None, None, "twi_Latn"]),
        ("ak", [None, None, "aka_Latn"]),
        ("sr-Latn", ["sr", None, None]),
        ("gsw gcf qaa", [None, None, None]),
    ],
)
def test_ordinary_tags_find_each_familys_code(tags, expected):
    for tag in tags.split():
        assert [match(tag, codes) for codes in CODES] == expected, tag


@pytest.mark.parametrize(
    ("tags", "code"),
    [
        ("pt-BR pt_br", "pob"),
        ("pt pt-PT pt-AO", "por"),
        ("zh zh-Hans zh-CN", "cmn_Hans"),
        ("zh-Hant zh-TW", "cmn_Hant"),
    ],
)
def test_marian_gets_its_most_exact_token(tags, code):
    codes = ["cmn", "cmn_Hans", "cmn_Hant", "pob", "por", "yue_Hans", "yue_Hant", "zho"]
    assert {match(tag, codes) for tag in tags.split()} == {code}


@pytest.mark.parametrize("codes", CODES, ids=["m2m100", "mbart50", "nllb"])
def test_every_code_of_a_family_finds_itself(codes):
    assert [match(code, codes) for code in codes] == list(codes)


def test_nllb_has_every_language_of_m2m100_but_two():
    assert [code for code in CODES[0] if not match(code, CODES[2])] == ["br", "fy"]


def test_a_missing_language_starts_from_a_near_one_and_never_from_english():
    assert nearest("ht", CODES[1]) == "fr_XX"
    assert nearest("sr-Latn", CODES[2]) == "srp_Cyrl"
    assert nearest("yo", CODES[1]) is None


def test_names():
    assert [name_of(tag) for tag in ("de-AT", "hat_Latn", "swh", "qaa")] == [
        "German",
        "Haitian Creole",
        "Swahili",
        "qaa",
    ]


@pytest.mark.parametrize("tag", ["", "German language", "de--DE", "und", "x-mine", "12"])
def test_a_malformed_tag_is_refused(tag):
    with pytest.raises(ModelError, match="not a language tag"):
        name_of(tag)
