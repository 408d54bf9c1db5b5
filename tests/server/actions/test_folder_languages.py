"""Which language a folder's files are taken to be in."""

import pytest

from riffle.integration.formats import ReadOptions
from riffle.server.errors import RiffleError
from riffle.server.store import imports as stored


def current(lead):
    return sorted(file.name for file in stored.current(lead.shop.db, lead.shop.project.id))


def test_a_path_gives_the_language_that_a_header_leaves_out(lead):
    lead.write("de/b.po", "The dog", language="")
    lead.write("fr/b.po", ("The dog", "Le chien"), language="")
    lead.add()
    assert (current(lead), lead.shop.labeled()) == (["de/b.po"], {})


def test_names_that_only_look_like_languages_are_different_files(lead):
    lead.write("io.po", "Streams", language="")
    lead.write("os.po", "Processes", language="")
    assert (lead.add().warnings, current(lead)) == ([], ["io.po", "os.po"])


def test_translations_under_another_languages_path_are_warned_of_and_never_stand_in(lead):
    lead.write("fr/b.po", ("The dog", "Le chien"), language="")
    assert "path suggests fr" in lead.add(dry_run=True).warnings[0]
    lead.write("it/b.po", ("The dog", "Il cane"), language="")
    with pytest.raises(RiffleError, match="both de and fr"):
        lead.add()


def test_a_pattern_that_leaves_out_a_stand_in_ends_nothing(lead):
    lead.write("fr/a.po", ("The dog", "Le chien"), language="fr")
    lead.write("b.po", "The cat")
    lead.add()
    assert lead.add(exclude=["fr"]).already_imported and current(lead) == ["b.po", "de/a.po"]


@pytest.mark.parametrize(("own", "other", "language"), [("app.po", "app.pot", ""), ("de/a.po", "fr/a.po", "fr")])
def test_nothing_takes_the_place_of_a_file_that_a_pattern_leaves_out(lead, own, other, language):
    lead.write(own, ("The dog", "Der Hund"))
    lead.write(other, "The dog", language=language)
    lead.add()
    assert lead.add(exclude=[own]).already_imported and lead.delivered(own) == [("Der Hund", True)]


def test_a_catalogue_that_is_behind_its_template_is_warned_of_even_if_it_is_unchanged(lead):
    lead.write("de/a.po", "The dog", ("It barks. It bites.", "Er bellt. Er beißt."))
    lead.write("en/a.po", "The dog", "It barks. It bites.", language="en")
    assert lead.add(options=ReadOptions(split_sentences=True)).warnings == []
    lead.write("en/a.po", "The dog", "It barks. It bites.", "The cat", language="en")
    assert "de/a.po lacks 1 source of en/a.po" in lead.add().warnings[0]


def test_a_delivered_catalogue_of_keys_does_not_replace_the_one_with_the_texts(lead):
    def write(*texts):
        units = "".join(
            f'<trans-unit id="{n}"><source>menu.{n}</source><target>{text}</target></trans-unit>'
            for n, text in enumerate(texts)
        )
        file = f'<file source-language="en" target-language="en"><body>{units}</body></file>'
        lead.write("keys.en.xlf", text=f'<xliff version="1.2">{file}</xliff>')

    write("Your plots")
    lead.add()
    lead.buy({"Your plots": "Ihre Parzellen"})
    lead.deliver_all(lead.folder)
    assert "keys where the source texts were" in lead.add().files_left_out[-1].reason
    with pytest.raises(RiffleError, match="has keys"):
        lead.add(lead.folder / "keys.de.xlf", replace=True)
    write("Your plots", "Water them")
    lead.add(exclude=["*.de.xlf"])
    assert [row["source"] for row in lead.order()] == ["Water them"]
    assert lead.shop.labeled() == {"Your plots": "Ihre Parzellen"}
