"""Sequence-to-sequence models that Riffle has no rules for."""

import json
import os
import pickle
import subprocess
import sys
from functools import partial

import pytest
import torch
import transformers

from riffle.selection import Budget, SelectionSettings, select
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.signals import ModelSignals
from riffle.training.decoding.translate import translate
from riffle.training.errors import ModelError
from riffle.training.export import export_model
from riffle.training.model_card import ModelCard
from riffle.training.models.characters import missing_pieces
from riffle.training.models.inspection import inspect_model
from riffle.training.models.spec import ModelSpec, saved_spec
from riffle.training.models.translator import load
from riffle.training.progress import silent
from riffle.training.trainer import train
from tests.support.tiny_models import OTHERS, lively_model, tiny_model
from tests.support.tiny_rounds import PAIRS, saved_weights, tiny_request

ANSWERS = {"open the file": "Kreyòl", "save a file": "Ọmọ ist", "not German": "ɗan ƙasa", "English and French": "Ŋu"}
DECODING = DecodeSettings(max_new_tokens=16)
CARD = ModelCard("p", "en", "de", "base")


def spec_of(folder, target="de"):
    return ModelSpec(str(folder), "en", target)


@pytest.mark.parametrize("kind", OTHERS)
def test_a_whole_round_selects_trains_and_saves_a_model_that_plain_transformers_runs(kind, tmp_path):
    base, pool = tiny_model(kind, tmp_path / "base"), list(ANSWERS)
    signals = ModelSignals(lambda: load(spec_of(base)), DECODING)
    picks = select(pool, Budget(sentences=3), SelectionSettings(strategy="token-entropy"), signals).picks
    sources = [pool[pick.index] for pick in picks]
    targets = [ANSWERS[source] for source in sources]
    assert len(set(sources)) == 3

    pairs = list(zip(sources, targets, strict=True))
    settings = {"shuffles": 1, "epochs": 120, "learning_rate": 5e-3, "scale_rates": False}
    result = train(tiny_request(base, tmp_path / "out", settings, new=pairs, dev=pairs), ["cpu"])
    lacked = set() if kind in ("bart", "byt5") else set("".join(targets)) & set("òỌọɗƙŊ")
    assert set(result.added_characters) == lacked

    champion = load(saved_spec(tmp_path / "out"))
    assert result.dev.outputs == translate(champion, sources, DECODING) == targets
    assert translate(champion, sources, DecodeSettings(beam=2, max_new_tokens=16)) == targets
    assert not champion.notices

    tokenizer = transformers.AutoTokenizer.from_pretrained(tmp_path / "out")
    inputs = tokenizer([champion.direction.prompt + source for source in sources], padding=True, return_tensors="pt")
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(tmp_path / "out")
    outputs = model.generate(inputs.input_ids, attention_mask=inputs.attention_mask, max_new_tokens=16)
    assert tokenizer.batch_decode(outputs, skip_special_tokens=True) == targets


@pytest.mark.parametrize(
    ("kind", "around", "prefix"),
    [
        ("bart", ["<s>", "</s>"], ["</s>", "<s>"]),
        ("pegasus", ["</s>"], ["<pad>"]),
        ("bert2bert", ["[CLS]", "[SEP]"], ["[CLS]"]),
        ("mbart25", ["</s>", "en_XX"], ["de_DE"]),
    ],
)
def test_the_special_tokens_are_those_that_the_architecture_was_trained_with(kind, around, prefix, tmp_path):
    translator = load(spec_of(tiny_model(kind, tmp_path)))
    names = translator.tokenizer.convert_ids_to_tokens
    assert (names(translator.encode_sources([""])[0]), names(list(translator.decoder_prefix))) == (around, prefix)
    assert translator.texts_of(translator.encode_targets(["die Datei"])) == ["die Datei"]


def test_a_special_token_that_someone_typed_stays_text_with_a_byte_level_tokenizer(tmp_path):
    translator, text = load(spec_of(tiny_model("bart", tmp_path))), "<s>alt</s> <mask> 中"
    assert translator.texts_of(translator.encode_targets([text])) == [text]


def test_inspecting_needs_no_torch_and_says_what_loading_does(tmp_path):
    spec = spec_of(tiny_model("bart", tmp_path))
    script = f"""
import json, sys
from riffle.training.models.inspection import ModelSpec, inspect_model
print(json.dumps(inspect_model({spec!r}).notices))
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"HF_HUB_OFFLINE": "1"})
    [notice] = load(spec).notices
    assert json.loads(printed) == [notice]
    assert "which languages this bart model has" in notice


def test_a_speech_model_is_refused(tmp_path):
    transformers.WhisperConfig().save_pretrained(tmp_path)
    (tmp_path / "preprocessor_config.json").write_text("{}")
    with pytest.raises(ModelError, match="whisper model, which is not a sequence-to-sequence model of text"):
        inspect_model(spec_of(tmp_path))


def test_a_language_that_a_multilingual_tokenizer_lacks_is_refused(tmp_path):
    with pytest.raises(ModelError, match="no token for Haitian"):
        load(spec_of(tiny_model("mbart25", tmp_path), "ht"))


def test_characters_that_cannot_be_added_are_reported(tmp_path, caplog):
    (tmp_path / "vocab.txt").write_text("[PAD]\n[UNK]\n[SEP]\n[X_SEP]\n[MASK]\na\n")
    tokenizer = transformers.ProphetNetTokenizer(str(tmp_path / "vocab.txt"))
    assert missing_pieces(tokenizer, tokenizer.get_vocab(), ["a ŋ"]) == []
    assert "cannot read or write these: ŋ." in caplog.text


@pytest.mark.parametrize("kind", ["bart", "pegasus", "mt5"])
def test_a_conversion_for_ctranslate2_translates_as_the_model_does(kind, tmp_path):
    spec = spec_of(lively_model(kind, tmp_path / "model"))
    notices = export_model(spec, tmp_path / "out", CARD, "ctranslate2", ["open the file", "not a"])
    assert "own translation for 2 of 2" in notices[-1]


def test_an_architecture_that_cannot_be_converted_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(ModelError, match="cannot convert the encoder-decoder architecture"):
        export_model(spec_of(tiny_model("bert2bert", tmp_path / "model")), tmp_path / "out", CARD, "ctranslate2")
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


class CopyingWorkers:
    """Hands work over as a cluster does: the model as a saved folder, and functions and results as pickles."""

    size = 2

    def __init__(self, folder, translator):
        translator.save(folder)
        self.spec = saved_spec(folder)

    def each(self, works):
        for work in works:
            result = pickle.loads(pickle.dumps(work))(load(self.spec), progress=silent)
            yield pickle.loads(pickle.dumps(result))


def test_workers_train_the_soup_that_one_process_does(tmp_path):
    base, settings = tiny_model("bart", tmp_path / "base"), {"epochs": 3, "train_dropout": 0.1, "check_collapse": False}
    here, there = (tiny_request(base, tmp_path / name, settings, always_promote=True) for name in ("here", "there"))
    result = train(there, ["cpu"], start_workers=partial(CopyingWorkers, tmp_path / "sent"))
    assert result.candidates == train(here, ["cpu"]).candidates
    assert result.candidates[-1].kind == "soup"
    torch.testing.assert_close(saved_weights(there.out), saved_weights(here.out))


def test_the_commands_take_the_setting(riffle, tmp_path):
    (tmp_path / "pairs.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in PAIRS))
    (tmp_path / "dev.tsv").write_text("a file\tdie Datei\n")
    model = ["--model", tiny_model("bart", tmp_path / "base"), "--source-lang", "en", "--target-lang", "de"]
    training = ["train", "pairs.tsv", "--dev", "dev.tsv", "--out", "out", "--shuffles", 1, *model]
    training += ["--set", "epochs=20", "--set", "learning_rate=0.01", "--set", "max_new_tokens=8"]
    assert "no code for the bart architecture" in riffle(*training, "--set", "backend=fast", status=1).err
    riffle(*training, "--set", "backend=generic")
    assert saved_spec(tmp_path / "out")
    picking = ["select", "pairs.tsv", "--count", 2, "--strategy", "token-entropy", "--model", "out"]
    assert len(riffle(*picking, "--set", "backend=generic").out.splitlines()) == 2
    assert "no code for the bart architecture" in riffle(*picking, "--set", "backend=fast", status=1).err
