"""The glossary and confidence reach deliveries and `translate` through the one pipeline."""

import polib
import pytest

from riffle.server.actions import glossary
from riffle.server.actions.translating import translate
from riffle.server.jobs.decoding import Translate
from riffle.server.loop.models.decoding import Decoder
from riffle.training.codes.output import Output

FILE, DOOR = "open the file", "save a door"


def set_glossary(lead, *rows):
    (path := lead.shop.folder / "terms.csv").write_text("\n".join(["source,target,status", *rows]), "utf-8")
    glossary.replace(lead.shop.db, lead.shop.project, path)


def problems_of(lead, source):
    """As `translate` gives them, and as the delivery of a file with that one source does."""
    lead.write("app.po", source)
    lead.add()
    [suggestion] = translate(lead.shop.loop, lead.shop.project, [source])
    return " ".join(suggestion.problems), " ".join(reason for _, reason in lead.deliver_all().files[0].problems)


def decoded_by_delivery(lead):
    lead.shop.runner.jobs.clear()
    lead.deliver_all()
    return sorted(source for job in lead.shop.runner.jobs if isinstance(job, Translate) for source in job.sources)


def test_a_term_that_the_model_misses_is_flagged(lead):
    set_glossary(lead, "Git,,do not translate")
    for problems in problems_of(lead, "Commit with Git"):
        assert "The glossary says not to translate “Git”." in problems


@pytest.mark.parametrize("source", ["Press button 3", "Press button 5"])
def test_a_match_with_a_forbidden_word_is_flagged(lead, source):
    lead.pairs("memory", ("Press button 3", "Knopf 3 drücken"))
    set_glossary(lead, "button,Knopf,forbidden")
    for problems in problems_of(lead, source):
        assert "The glossary forbids “Knopf” for “button”." in problems


def test_a_changed_glossary_decodes_again_only_the_sources_that_it_touches(lead):
    lead.write("app.po", FILE, DOOR)
    lead.add()
    assert decoded_by_delivery(lead) == [FILE, DOOR]
    set_glossary(lead, "file,Datei,")
    assert decoded_by_delivery(lead) == [FILE]
    set_glossary(lead, "file,Datei,", "door,Tür,", "window,Fenster,")
    assert decoded_by_delivery(lead) == [DOOR]
    assert decoded_by_delivery(lead) == []


def test_a_second_delivery_has_the_same_confidences(lead):
    lead.write("app.po", FILE, DOOR, "Commit with Git")
    lead.add()
    first, second = lead.deliver_all(), lead.deliver_all()
    assert (first.decoded, second.decoded) == (3, 0)
    assert second.files[0].confidences == first.files[0].confidences
    assert len({confidence for _, confidence in first.files[0].confidences}) > 1


def test_a_least_confidence_leaves_out_machine_text_and_never_what_people_wrote(lead):
    lead.pairs("memory", ("Delete 3 files", "3 Dateien löschen"))
    lead.write("app.po", ("Close", "Schließen"), ("Quit", "Ende", "#, fuzzy"), "Delete 5 files", FILE)
    lead.add()
    delivery = lead.deliver_all(min_confidence=1)
    assert (delivery.human, delivery.machine, delivery.untranslated) == (3, 0, 1)
    texts = [entry.msgstr for entry in polib.pofile(lead.out / "app.po")]
    assert texts == ["Schließen", "Ende", "5 Dateien löschen", ""]


def test_translate_says_when_the_model_wrote_nothing(lead, monkeypatch):
    monkeypatch.setattr(Decoder, "decode", lambda _, sources, hints: [Output("")] * len(sources))
    lost, blank = translate(lead.shop.loop, lead.shop.project, [FILE, ""])
    assert (lost.problems, blank.problems) == (("The model wrote nothing.",), ())
