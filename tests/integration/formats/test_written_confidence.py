"""A delivered file carries the confidence of its machine texts. The translations here are model-written."""

import re

import openpyxl
import pytest

from riffle.integration.formats import ReadOptions, Rendering, Unit, deliver, read_units, write_units

OPTIONS = ReadOptions(source_lang="en", target_lang="de")
PERSON = Rendering("Tor zu.", True)


def machine(confidence):
    return Rendering("Weg harken.", False, confidence=confidence)


def redeliver(path, *texts, options=OPTIONS):
    deliver(path, options, out := path.with_stem(f"{path.stem}-"), texts)
    return out


def confidences(path):
    text = str([*openpyxl.load_workbook(path).active.values]) if path.suffix == ".xlsx" else path.read_text("utf-8")
    return re.findall(r"\b0\.\d\d\b", text)


@pytest.mark.parametrize("suffix", ["po", "xlf", "xlf2", "csv", "tsv", "xlsx"])
def test_it_is_written_replaced_and_removed_and_never_read(tmp_path, suffix):
    write_units(path := tmp_path / f"a.{suffix}", map(Unit, ["Close the gate.", "Rake the path."]), "en", "de")
    first = redeliver(path, PERSON, machine(0.618))
    assert confidences(first) == ["0.62"]
    read = [
        (unit.target, unit.unfinished, unit.machine, unit.note, unit.context) for unit in read_units(first, OPTIONS)
    ]
    assert read == [("Tor zu.", None, False, None, None), (None, "Weg harken.", True, None, None)]
    kept = Rendering("Tor zu.", True, kept=True)
    assert confidences(second := redeliver(first, kept, machine(0.0))) == ["0.00"]
    assert confidences(redeliver(second, kept, Rendering("Weg rechen.", True))) == []


def test_a_paragraph_has_the_mean_of_its_machine_sentences(tmp_path):
    write_units(
        path := tmp_path / "a.po",
        [Unit("Close it. Rake the long path. Rake the path now, and the yard today.")],
        "en",
        "de",
    )
    out = redeliver(
        path, PERSON, machine(0.9), machine(0.3), options=OPTIONS.model_copy(update={"split_sentences": True})
    )
    assert "# Machine translation\n# Confidence: 0.50 (Riffle)\n" in out.read_text("utf-8")


def test_each_plural_form_has_its_own(save):
    path = save("a.po", 'msgid "One path"\nmsgid_plural "Many paths"\nmsgstr[0] ""\nmsgstr[1] ""\n')
    first = redeliver(path, machine(0.25), machine(0.75))
    assert "# Confidence: msgstr[0]: 0.25 (Riffle)\n# Confidence: msgstr[1]: 0.75 (Riffle)\n" in first.read_text(
        "utf-8"
    )
    assert confidences(redeliver(first, PERSON, Rendering.none_for(Unit("Many paths")))) == ["0.75"]


def test_a_sheet_keeps_its_separator_and_one_without_a_header_gets_no_column(save):
    rows = "Close the gate.;Tor zu.\nOpen the gate.;Tor auf.\nRake, then rest.;\nRake the path.;\n"
    texts = [Rendering(text, True, kept=True) for text in ("Tor zu.", "Tor auf.")] + [machine(0.5)] * 2
    headed = redeliver(save("a.csv", f"source;target\n{rows}"), *texts)
    assert headed.read_text("utf-8").splitlines()[::4] == [
        "source;target;translation_status;translation_confidence",
        "Rake the path.;Weg harken.;machine;0.50",
    ]
    assert [unit.machine for unit in read_units(headed, OPTIONS)] == [False, False, True, True]
    assert confidences(redeliver(save("b.csv", rows), *texts)) == []


def test_a_persons_row_is_as_wide_as_the_models(save):
    out = redeliver(save("a.csv", "source,target\nClose the gate.,\nRake the path.,\n"), PERSON, machine(0.5))
    assert [line.count(",") for line in out.read_text("utf-8").splitlines()] == [3, 3, 3]
