import json
import os
import shutil
import subprocess
import sys

import pytest

from riffle.training.errors import ModelError
from riffle.training.models.inspection import inspect_model
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load


def test_the_default_model_is_known_offline_and_without_torch():
    script = """
import sys
import riffle.training.model_card
from riffle.training.models.inspection import ModelInfo, ModelSpec, inspect_model
assert inspect_model(ModelSpec("facebook/m2m100_418M", "en", "ht")) == ModelInfo("m2m100", "mit", [])
assert not {"torch", "transformers", "huggingface_hub"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})


@pytest.mark.parametrize(
    ("name", "target", "notice"),
    [
        ("facebook/nllb-200-distilled-600M", "ht", "forbids commercial use"),
        ("facebook/mbart-large-50", "de", "cannot translate until it is fine-tuned"),
        ("facebook/mbart-large-50-many-to-many-mmt", "ht", "ht_XX is added, started from French"),
        ("facebook/m2m100_418M", "zh-TW", "may not be in the script"),
        ("google-t5/t5-small", "af", "not English to Afrikaans"),
    ],
)
def test_notices(name, target, notice):
    [only] = inspect_model(ModelSpec(name, "en", target)).notices
    assert notice in only


@pytest.mark.parametrize("target", ["de", "gcf"])
def test_inspecting_a_folder_says_what_loading_it_does(folders, kind, target, tmp_path):
    spec = ModelSpec(folders[kind], "en", target)
    info, translator = inspect_model(spec), load(spec)
    assert info.family == translator.family.name == kind.removesuffix("-multi")
    assert info.notices == translator.notices
    assert len(info.notices) == (target == "gcf")
    translator.save(tmp_path / "saved")
    assert inspect_model(ModelSpec(str(tmp_path / "saved"), "en", target)).notices == []


@pytest.mark.parametrize(
    ("card", "licence"), [("---\nlicense: mit\n---\nText", "mit"), ("Text", "unknown"), ("---\n: [\n---\n", "unknown")]
)
def test_the_licence_comes_from_the_card(folders, tmp_path, card, licence):
    folder = shutil.copytree(folders["t5"], tmp_path / "model")
    (folder / "README.md").write_text(card)
    assert inspect_model(ModelSpec(str(folder), "en", "de")).licence == licence


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (None, "no config.json"),
        ("{", "config.json .* cannot be read"),
        (json.dumps({"model_type": "bert"}), "is a bert model, which is not a sequence-to-sequence model"),
        (json.dumps({"model_type": "bart", "is_encoder_decoder": True}), "Save the model's tokenizer"),
        (json.dumps({"model_type": "fsmt", "is_encoder_decoder": True, "src_vocab_size": 9}), "for each language"),
        (json.dumps({"model_type": "t5"}), "Save the model's tokenizer"),
    ],
)
def test_an_unusable_folder_is_refused_with_the_cause(tmp_path, config, message):
    if config:
        (tmp_path / "config.json").write_text(config)
    with pytest.raises(ModelError, match=message):
        inspect_model(ModelSpec(str(tmp_path), "en", "de"))


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(ModelError, match="There is no model folder"):
        inspect_model(ModelSpec(str(tmp_path / "absent"), "en", "de"))


def test_a_name_that_the_hub_does_not_give_is_refused(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(ModelError, match="Check the spelling and the network"):
        inspect_model(ModelSpec("nobody/nothing", "en", "de"))


def test_a_related_language_that_the_model_lacks_is_refused():
    with pytest.raises(ModelError, match=r"related language gcf too.*fr_XX"):
        inspect_model(ModelSpec("facebook/mbart-large-50", "en", "ht", related_lang="gcf"))
