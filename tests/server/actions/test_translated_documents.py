"""A folder of documents that has some of their translations beside them."""

import pytest

from tests.support.leads import Lead


@pytest.mark.parametrize(
    ("read", "left_out"),
    [
        (["docs/en/a.md"], ["docs/de/a.md", "docs/pt-BR/a.md"]),
        (["a.md", "b.md"], ["a.fr.md", "a_de.md", "de/a.md", "es/a.md", "es/b.md"]),
        (["docs/a.md"], ["i18n/fr/current/a.md"]),
        (["en.html", "film.en.html"], ["film.fr.html", "fr.html"]),
        (["de/only.md", "how-to.md", "how.md", "hr/index.md", "index.md"], []),
    ],
)
def test_a_translation_is_not_bought_as_source_text(desk, read, left_out):
    lead = Lead(desk(dev_sentences=0, round_sentences=100, use_studio=False))
    for number, name in enumerate([*read, *left_out]):
        lead.write(name, text=f"Page {number}\n" if name in read else "Seite\n")
    report = lead.add()
    assert [file.path for file in report.files] == read
    assert [file.path for file in report.files_left_out if "not the source language" in file.reason] == left_out
    assert "Seite" not in [row["source"] for row in lead.order()]
