import pytest

from riffle.server.translation.terms import Glossary, Term

MASK, FACE_MASK = Term("mask", "Maske"), Term("face mask", "Mundschutz", "medical")
WHO, ART = Term("WHO", "OMS"), Term("art", "Kunst")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("Masks, and a mask", [MASK]),
        ("The WHO likes face-masks", [WHO, FACE_MASK]),
        ("Face the mask", [MASK]),
        ("Who starts the article?", []),
        ("Use {mask}", []),
    ],
)
def test_matches_are_whole_words_in_the_order_of_the_source(source, expected):
    assert Glossary([MASK, FACE_MASK, WHO, ART, MASK, Term("", "nichts")]).matches(source) == expected


def test_terms_match_in_a_script_without_spaces():
    term = Term("口罩", "mask")
    assert Glossary([term]).matches("请戴口罩。") == [term]


@pytest.mark.parametrize(
    ("target", "translation", "used"),
    [
        ("Maske", "Tragt Schutzmasken", True),
        ("Buch", "Die Bücher", True),
        ("маска", "Носите маску", True),
        ("masque de protection", "des masques pour la protection", True),
        ("Maske; Mundschutz (m.)", "Ein Mundschutz", True),
        ("口罩", "请戴口罩。", True),
        ("", "Egal", True),
        ("Maske", "Tragt einen Schal", False),
        ("masque de protection", "un masque", False),
        ("口罩", "罩住口", False),
        ("Ei", "Kein Wein", False),
    ],
)
def test_a_term_may_be_inflected_but_not_left_out(target, translation, used):
    term = Term("mask", target)
    assert Glossary([term]).missed("Wear a mask", translation) == ([] if used else [term])


def test_any_entry_for_a_term_will_do():
    terms = [MASK, Term("Mask", "Larve")]
    assert Glossary(terms).missed("A mask", "Eine Larve") == []
    assert Glossary(terms).missed("A mask", "Ein Schal") == terms
