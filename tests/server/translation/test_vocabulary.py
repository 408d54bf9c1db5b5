import pytest

from riffle.server.translation.checks.vocabulary import foreign_share, mtld, overused, profile, word_use
from tests.support.projects import SPARE


def test_a_word_is_overused_only_if_it_is_often_wrong_and_rare_in_the_references():
    references = ["der Hund"] * 8 + ["ein Gebet"] * 2
    assert [str(word) for word in overused(["Gebet, Hund!"] * 10, references)] == [
        '"gebet" (in 10 translations, and 2 references)'
    ]
    assert overused(["Gebet"] * 4 + ["Hund"] * 6, references) == overused(references, references) == []


def test_trained_and_outside_words():
    pairs = [("a dog", "ein Hund"), ("Ann's cat", "Anns Katze"), ("a bird", "ein Vogel"), ("no", "nein")]
    outputs = ["ein Hund", "Anns kat", "der Vogel", "nein"]
    use = word_use(outputs, pairs, trained={"ein", "hund", "katze", "der"})
    assert (use.never_generated, use.missing_trained, use.outside_right, use.outside_wrong) == (1 / 3, 0.5, 0.5, 0.25)
    assert foreign_share(outputs, pairs, {"kat", "vogel"}) == 0.25


def test_mtld_and_coverage():
    assert mtld(["a", "b"] * 6) == 3 and mtld(["a", "b"]) is None
    assert mtld(list("abcda")) == pytest.approx(5 / (0.2 / 0.28))
    found = profile(["The cat.", "the old dog"], {"the", "cat", "old", "dog", "a"}, {"cat", "bird"})
    assert (found.mean_words, found.pool_coverage, found.test_coverage) == (2.5, 0.8, 0.5)


def test_a_lead_is_told_when_a_new_champion_overuses_a_word(office, riffle):
    shop = office(epochs=20, hold_suspects=False).stock()
    shop.add("dev", SPARE[:10], name="more.jsonl")
    for task in shop.start().open():
        shop.answer(task, "Haus")
    shop.run()
    assert shop.events("overused_word") == [
        'On dev, checkpoint 2 overuses "haus" (in 16 translations, and 0 references).'
    ]
    assert '"haus" (in 16' in riffle("study", "failure-modes", "--project", "shop").out
    assert "pool coverage  1.00" in riffle("study", "text", "--project", "shop").out
