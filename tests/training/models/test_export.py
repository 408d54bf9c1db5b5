import runpy
import sys
from dataclasses import replace

import pytest
import torch
from huggingface_hub import metadata_load

from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate
from riffle.training.errors import ModelError
from riffle.training.export import export_model
from riffle.training.model_card import DataLine, ModelCard, ScoreLine, render_card
from riffle.training.models import conversion
from riffle.training.models.spec import ModelSpec, saved_spec
from riffle.training.models.translator import load

CARD = ModelCard(
    project="clinic",
    source_lang="en",
    target_lang="hat_Latn",
    base_model="facebook/nllb-200-distilled-600M",
    base_licence="cc-by-nc-4.0",
    data=[DataLine("leaflets.tmx", "imported", 1200, 15400, "CC0"), DataLine("rounds 1-3", "human", 300, 4100)],
    scores=[ScoreLine("test", 200, 51.24, 43.96, (49.1, 53.3), "nrefs:1|nw:2")],
    notes=["Dosages were not checked."],
)
SAMPLES = ["open the file", "Kreyòl is not German.", ""]


@pytest.mark.parametrize(
    ("format", "languages"), [("transformers", "gsw gcf"), ("ctranslate2", "gsw gcf"), ("ctranslate2", "en de")]
)
def test_the_cards_code_translates_as_riffle_does(folders, kind, languages, format, tmp_path, monkeypatch, capsys):
    translator = load(ModelSpec(folders[kind], *languages.split()))
    translator.add_missing_characters(SAMPLES)
    # Or a random model may write nothing but special tokens.
    translator.model.lm_head.weight.data[sorted(translator._special)] *= 0.05
    translator.save(tmp_path / "champion")
    notices = export_model(saved_spec(tmp_path / "champion"), tmp_path / "out", CARD, format, SAMPLES)
    assert ["for 2 of 2 sentences" in notice for notice in notices] == [True] * (format == "ctranslate2")

    code = (tmp_path / "out/README.md").read_text().split("```python")[1].split("```")[0]
    # A random model may never stop, so compare the start.
    (tmp_path / "use.py").write_text(code.replace("generate(ids)", "generate(ids, max_length=16)"))
    monkeypatch.chdir(tmp_path / "out")
    capsys.readouterr()
    used = runpy.run_path(str(tmp_path / "use.py"))
    read = used["ids"][0].tolist() if format == "transformers" else [translator.vocabulary[t] for t in used["tokens"]]
    assert [read] == translator.encode_sources([used["text"]])
    [expected] = translate(translator, [used["text"]], DecodeSettings())
    shorter, longer = sorted([capsys.readouterr().out.strip(), expected.strip()], key=len)
    assert shorter
    assert longer.startswith(shorter)


@pytest.mark.t5
def test_t5_small_converts(tmp_path):
    samples = ["Open the file.", "The house is small, but the garden is large."]
    [notice] = export_model(ModelSpec("google-t5/t5-small", "en", "de"), tmp_path / "out", CARD, "ctranslate2", samples)
    assert "for 2 of 2 sentences" in notice


def test_a_wrong_conversion_is_caught_and_not_kept(folders, kind, tmp_path, monkeypatch):
    convert = conversion.convert

    def slightly_wrong(translator, folder):
        other = load(translator.spec)
        with torch.no_grad():
            other.model.lm_head.weight.mul_(1.05)
        convert(other, folder)

    monkeypatch.setattr(conversion, "convert", slightly_wrong)
    with pytest.raises(ModelError, match=r"does not translate .* as the model does"):
        export_model(ModelSpec(folders[kind], "en", "de"), tmp_path / "out", CARD, "ctranslate2")
    assert list(tmp_path.iterdir()) == []


def test_without_ctranslate2_the_error_names_the_extra(folders, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, conversion.__name__)
    monkeypatch.setitem(sys.modules, "ctranslate2", None)
    with pytest.raises(ModelError, match=r"riffle-mt\[export\]"):
        export_model(ModelSpec(folders["t5"], "en", "de"), tmp_path / "out", CARD, "ctranslate2")
    assert list(tmp_path.iterdir()) == []


def test_the_card_has_the_licence_data_scores_and_limits(folders, tmp_path):
    export_model(ModelSpec(folders["nllb"], "en", "ht"), tmp_path / "out", CARD)
    assert metadata_load(tmp_path / "out/README.md") == {
        "language": ["en", "ht"],
        "pipeline_tag": "translation",
        "library_name": "transformers",
        "license": "cc-by-nc-4.0",
        "base_model": "facebook/nllb-200-distilled-600M",
    }
    text = (tmp_path / "out/README.md").read_text()
    assert "# clinic: English to Haitian Creole" in text
    assert "| leaflets.tmx | imported | 1,200 | 15,400 | CC0 |" in text
    assert "| test | 200 | 51.2 | 49.1 to 53.3 | 44.0 | nrefs:1\\|nw:2 |" in text
    assert "forbids commercial use" in text
    assert "- Dosages were not checked." in text


def test_names_stay_text_in_the_card():
    text = render_card(replace(CARD, data=[DataLine("a|b\n# <img> [x](y) my_file", "imported", 1, 2)]), "", "")
    assert "| a\\|b # \\<img\\> \\[x\\](y) my_file | imported | 1 | 2 | not stated |" in text
