import copy
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import safetensors.torch
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from riffle.training.errors import ModelError
from riffle.training.models.spec import ModelSpec, saved_spec
from riffle.training.models.translator import load
from riffle.training.models.vocabulary import token_ids

SOURCE, TARGET = "open the file", "die Datei ist nicht offen"
UNSEEN = ["Kreyòl", "Ọmọ", "ɗan ƙasa", "Ŋutsu", "ɗƙ ò", "{a} <b> \\n"]
OWN_CODES = {"m2m100": ("en", "de"), "mbart50": ("en_XX", "de_DE"), "nllb": ("eng_Latn", "deu_Latn")}
PROMPTS = {"t5": "translate English to German: ", "marian-multi": ">>deu<< "}


def logits_by_token(translator, tokens):
    [source], [target] = translator.encode_sources([SOURCE]), translator.encode_targets([TARGET])
    decoder_input = [*translator.decoder_prefix, *target[:-1]]
    logits = translator.model(input_ids=torch.tensor([source]), decoder_input_ids=torch.tensor([decoder_input])).logits
    return logits[0][:, [translator.vocabulary[token] for token in tokens]].detach()


def test_a_pair_is_framed_as_transformers_frames_it(folders, kind):
    languages = dict(zip(("src_lang", "tgt_lang"), OWN_CODES.get(kind, ()), strict=False))
    theirs = AutoTokenizer.from_pretrained(folders[kind], **languages)(
        PROMPTS.get(kind, "") + SOURCE, text_target=TARGET
    )
    translator = load(ModelSpec(folders[kind], "en-GB", "deu"))
    assert translator.encode_sources([SOURCE]) == [theirs.input_ids]
    assert [*translator.decoder_prefix[1:], *translator.encode_targets([TARGET])[0]] == theirs.labels

    model = AutoModelForSeq2SeqLM.from_pretrained(folders[kind])
    logits = model(input_ids=torch.tensor([theirs.input_ids]), labels=torch.tensor([theirs.labels])).logits[0]
    tokens = list(translator.vocabulary)
    torch.testing.assert_close(logits_by_token(translator, tokens), logits[:, list(translator.vocabulary.values())])


def test_marian_picks_the_regional_token(folders):
    tokens = [load(ModelSpec(folders["marian-multi"], "en", tag)).direction.source_token for tag in ("pt-BR", "pt-AO")]
    assert tokens == [">>pt_BR<<", ">>pt<<"]


def test_added_characters_round_trip_through_plain_transformers(folders, kind, tmp_path):
    translator = load(ModelSpec(folders[kind], "en", "de"))
    assert translator.texts_of(translator.encode_targets(UNSEEN[:1])) != UNSEEN[:1]
    assert translator.add_missing_characters(UNSEEN[:2]) == ["ò", "Ọ", "ọ"]
    translator.save(tmp_path / "first")
    translator = load(saved_spec(tmp_path / "first"))
    assert translator.add_missing_characters(UNSEEN) == sorted("ɗƙŊ{}<>\\")
    assert translator.add_missing_characters(UNSEEN) == []
    translator.save(tmp_path / "second")

    plain = AutoTokenizer.from_pretrained(tmp_path / "second")
    for rows in (plain(UNSEEN).input_ids, plain(text_target=UNSEEN).input_ids):
        assert plain.batch_decode(rows, skip_special_tokens=True) == UNSEEN
    assert [row[len(translator.decoder_prefix) - 1 :] for row in rows] == translator.encode_targets(UNSEEN)
    assert translator.texts_of(translator.encode_targets(UNSEEN)) == UNSEEN


def test_adding_characters_leaves_the_model_as_it_was(folders, kind, tmp_path):
    translator = load(ModelSpec(folders[kind], "en", "de"))
    tokens, random_state = list(translator.vocabulary), torch.get_rng_state()
    before = logits_by_token(translator, tokens)
    added = translator.add_missing_characters(UNSEEN)
    assert torch.equal(torch.get_rng_state(), random_state)
    translator.save(tmp_path / "saved")
    for each in (translator, copy.deepcopy(translator), load(saved_spec(tmp_path / "saved"))):
        torch.testing.assert_close(logits_by_token(each, tokens), before)
        assert (logits_by_token(each, added).amax(-1) < before.amax(-1)).all()
        assert each.model.config.pad_token_id == each.pad_id == each.vocabulary["<pad>"]
        assert each.model.lm_head.weight is each.model.get_input_embeddings().weight


def test_any_letters_round_trip_once_added(folders, kind):
    word = st.text("aeZ9ßŋɛɔẹṣđłışğЖщاللهהשःकिขาគ中한ሀ😀{}<>/&", min_size=1, max_size=6)
    translator = load(ModelSpec(folders[kind], "en", "de"))

    @settings(max_examples=5, deadline=None, derandomize=True, database=None)
    @given(st.lists(st.lists(word, min_size=1, max_size=4).map(" ".join), min_size=2, max_size=5))
    def check(texts):
        translator.add_missing_characters(texts)
        assert translator.texts_of(translator.encode_targets(texts)) == texts

    check()


def test_a_special_token_in_a_text_stays_text(folders, kind):
    texts = ["<s>old</s> price", "a <pad> b", "de_DE __de__ deu_Latn", ">>Datei<< ist"]
    translator = load(ModelSpec(folders[kind], "en", "de"))
    translator.add_missing_characters(texts)
    assert translator.texts_of(translator.encode_targets(texts)) == texts
    assert all(row.count(translator.eos_id) == 1 for row in translator.encode_sources(texts))


@pytest.mark.parametrize("name", ["m2m100", "marian"])
def test_a_piece_that_the_vocabulary_leaves_out_is_split_into_known_ones(folders, tmp_path, name):
    folder = shutil.copytree(folders[name], tmp_path / "model")
    vocabulary = json.loads((folder / "vocab.json").read_text())
    vocabulary["▁other"] = vocabulary.pop(max(AutoTokenizer.from_pretrained(folder).tokenize(SOURCE), key=len))
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    before = AutoTokenizer.from_pretrained(folder)
    assert before.unk_token_id in before(SOURCE).input_ids

    translator = load(ModelSpec(str(folder), "en", "de"))
    [tokens] = translator.encode_sources([SOURCE])
    assert translator.texts_of([tokens]) == [SOURCE]
    assert translator.add_missing_characters([SOURCE]) == []
    assert translator.vocabulary == token_ids(before)
    assert translator.encode_sources(["is not"]) == [before("is not").input_ids]
    translator.save(tmp_path / "saved")
    assert AutoTokenizer.from_pretrained(tmp_path / "saved")(SOURCE).input_ids == tokens


@pytest.mark.t5
def test_t5_small_gains_characters_and_splits_other_text_as_before(tmp_path):
    texts = [*UNSEEN, "Ä Ö Ê À œ ï ë ñ"]
    translator = load(ModelSpec("google-t5/t5-small", "en", "de"))
    before = translator.encode_targets([TARGET])
    # The tokenizer joins a letter and a combining accent, so it is the joined letter that is missing.
    assert translator.add_missing_characters(["Kreyo\u0300l"]) == ["ò"]
    translator.add_missing_characters(texts)
    translator.save_tokenizer(tmp_path)
    plain = AutoTokenizer.from_pretrained(tmp_path)
    assert plain.batch_decode(plain(texts).input_ids, skip_special_tokens=True) == texts
    assert plain([TARGET]).input_ids == before


@pytest.mark.parametrize(
    ("name", "token", "french"),
    [
        ("m2m100", "__gcf__", "__fr__"),
        ("mbart50", "gcf_XX", "fr_XX"),
        ("nllb", "gcf_Latn", "fra_Latn"),
        ("marian-multi", ">>gcf<<", ">>fra<<"),
    ],
)
def test_a_new_language_starts_as_its_relative_and_survives_saving(folders, tmp_path, name, token, french):
    spec = ModelSpec(folders[name], "en", "gcf", related_lang="fr")
    translator, relative = load(spec), load(replace(spec, target_lang="fr"))
    tokens = list(relative.vocabulary)
    torch.testing.assert_close(logits_by_token(translator, tokens), logits_by_token(relative, tokens))
    assert french.strip("_<>") in translator.notices[0]

    translator.add_missing_characters(UNSEEN)
    with torch.no_grad():
        translator.model.get_input_embeddings().weight[translator.vocabulary[token]] = 0.25
    translator.save(tmp_path / "saved")
    again = load(saved_spec(tmp_path / "saved"))
    index = AutoTokenizer.from_pretrained(tmp_path / "saved").convert_tokens_to_ids(token)
    assert index in (*again.decoder_prefix, again.encode_sources([SOURCE])[0][0])
    assert (again.model.get_input_embeddings().weight[index] == 0.25).all()
    assert again.vocabulary == translator.vocabulary


@pytest.mark.parametrize("name", OWN_CODES)
def test_both_languages_can_be_new_and_the_direction_reversed(folders, tmp_path, name):
    forward = load(ModelSpec(folders[name], "gcf", "gsw"))
    forward.save(tmp_path / "saved")
    backward = load(ModelSpec(str(tmp_path / "saved"), "gsw", "gcf"))
    assert (len(forward.notices), backward.notices) == (2, [])
    assert backward.decoder_prefix[1] == forward.encode_sources([SOURCE])[0][0] != forward.decoder_prefix[1]


def test_m2m100_loads_as_the_hub_lays_it_out(folders, tmp_path):
    """There, the languages are in special_tokens_map.json alone, and the decoding settings in config.json."""
    folder = shutil.copytree(folders["m2m100"], tmp_path / "model")
    languages = json.loads((folder / "added_tokens.json").read_text())
    for name in ("added_tokens.json", "generation_config.json"):
        (folder / name).unlink()
    (folder / "tokenizer_config.json").write_text(json.dumps({"src_lang": None, "tgt_lang": None}))
    (folder / "special_tokens_map.json").write_text(json.dumps({"additional_special_tokens": sorted(languages)}))
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(
        json.dumps(config | {"num_beams": 5, "early_stopping": True, "max_length": 200})
    )
    old, new = (load(ModelSpec(str(each), "en", "gcf")) for each in (folder, folders["m2m100"]))
    for each in (old, new):
        each.add_missing_characters(UNSEEN)
    old.save(tmp_path / "saved")
    assert load(saved_spec(tmp_path / "saved")).vocabulary == new.vocabulary


def test_a_saved_folder_names_no_path(folders, kind, tmp_path):
    translator = load(ModelSpec(folders[kind], "en", "gcf"))
    translator.add_missing_characters(UNSEEN)
    translator.save(tmp_path / "saved")
    text = "".join(path.read_text() for path in (tmp_path / "saved").glob("*.json"))
    assert str(Path(folders[kind]).parent) not in text
    assert "riffle-tokenizer-" not in text


def test_saving_overwrites_nothing_and_leaves_nothing_half_written(folders, tmp_path, monkeypatch):
    translator = load(ModelSpec(folders["t5"], "en", "de"))
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ModelError, match="not an empty folder"):
        translator.save(tmp_path)

    def disk_full(folder):
        raise OSError("No space left on device")

    monkeypatch.setattr(translator.tokenizer, "save_pretrained", disk_full)
    with pytest.raises(ModelError, match="No space left"):
        translator.save(tmp_path / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_damaged_or_missing_weights_are_refused(folders, tmp_path):
    folder = shutil.copytree(folders["t5"], tmp_path / "model")
    path, spec = folder / "model.safetensors", ModelSpec(str(folder), "en", "de")
    weights = safetensors.torch.load(path.read_bytes())
    del weights["decoder.final_layer_norm.weight"]
    safetensors.torch.save_file(weights, path, {"format": "pt"})
    with pytest.raises(ModelError, match=r"lacks weights such as decoder\.final_layer_norm"):
        load(spec)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ModelError, match="Could not load"):
        load(spec)


def test_a_well_known_model_that_cannot_be_downloaded_says_so(monkeypatch, tmp_path):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    with pytest.raises(ModelError, match="the Hugging Face hub did not give a model"):
        load(ModelSpec("facebook/m2m100_418M", "en", "ht"))
