"""A delivery can leave some units without a text. The translations here are model-written."""

import docx
import pytest

from riffle.integration.formats import ReadOptions, Rendering, Unit, deliver, read_units, write_units

OPTIONS = ReadOptions(source_lang="en", target_lang="de")
SOURCES = "Close the gate.", "Rake the path."


def deliver_first_only(path, options=OPTIONS):
    first, second = read_units(path, options)
    report = deliver(
        path, options, out := path.with_stem("out"), [Rendering("Tor zu.", True), Rendering.none_for(second)]
    )
    assert (report.human, report.machine, report.untranslated, first.source) == (1, 0, 1, SOURCES[0])
    return out, report


@pytest.mark.parametrize("suffix", ["po", "xlf", "xlf2", "csv", "xlsx"])
def test_it_has_no_target_and_no_mark(tmp_path, suffix):
    write_units(path := tmp_path / f"a.{suffix}", map(Unit, SOURCES), "en", "de")
    units = read_units(deliver_first_only(path)[0], OPTIONS)
    assert [(unit.target, unit.unfinished) for unit in units] == [("Tor zu.", None), (None, None)]


@pytest.mark.parametrize("suffix", ["po", "xlf", "xlf2"])
def test_another_languages_text_does_not_stay_behind(tmp_path, suffix):
    write_units(path := tmp_path / f"a.{suffix}", [Unit(source, "Ratissez.") for source in SOURCES], "en", "fr")
    assert "Ratissez" not in deliver_first_only(path)[0].read_text("utf-8")


def test_a_document_keeps_its_source_unmarked(tmp_path):
    document, split = docx.Document(), OPTIONS.model_copy(update={"split_sentences": True})
    document.add_paragraph(" ".join(SOURCES))
    document.save(path := tmp_path / "a.docx")
    [paragraph] = docx.Document(deliver_first_only(path, split)[0]).paragraphs
    assert paragraph.text == "Tor zu. Rake the path." and not any(run.font.highlight_color for run in paragraph.runs)


def test_a_paragraph_that_is_partly_translated_is_one_to_check(tmp_path):
    write_units(path := tmp_path / "a.po", [Unit(" ".join(SOURCES))], "en", "de")
    out, report = deliver_first_only(path, OPTIONS.model_copy(update={"split_sentences": True}))
    assert ([unit.unfinished for unit in read_units(out, OPTIONS)], len(report.problems)) == (
        ["Tor zu. Rake the path."],
        1,
    )
