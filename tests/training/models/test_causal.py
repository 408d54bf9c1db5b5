"""Decoder-only models: their prompts, their signals, and what is saved with them."""

import json

import pytest
import torch
from transformers import AutoTokenizer

from riffle.selection import Budget, SelectionSettings, select
from riffle.selection.registry import BUILT_IN
from riffle.training.backends.choice import open_backend
from riffle.training.decoding.hints import Hints, Strength
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.signals import ModelSignals
from riffle.training.decoding.translate import translate, translate_outputs
from riffle.training.errors import ModelError
from riffle.training.export import export_model
from riffle.training.model_card import ModelCard
from riffle.training.models.inspection import family_of, inspect_model
from riffle.training.models.spec import ModelSpec, saved_spec
from riffle.training.models.translator import load
from riffle.training.trainer import train
from tests.support.tiny_causal import tiny_causal
from tests.support.tiny_rounds import PAIRS, saved_weights, tiny_request

SHORT = DecodeSettings(max_new_tokens=4)


def prompt_of(translator, text):
    return [*translator.encode_sources([text])[0], *translator.decoder_prefix]


def test_the_prompt_is_a_users_turn_in_the_chat_template(tiny_llama):
    translator = load(ModelSpec(str(tiny_llama), "en", "pt-BR"))
    request = "Translate this text from English to Portuguese (Brazil). Reply with the translation only.\n\nopen {it}"
    expected = AutoTokenizer.from_pretrained(tiny_llama).apply_chat_template(
        [{"role": "user", "content": request}], add_generation_prompt=True
    )
    assert prompt_of(translator, "open {it}") == expected["input_ids"]
    assert translator.eos_id == translator.vocabulary["<|end|>"] != translator.tokenizer.eos_token_id


def test_a_model_without_a_template_continues_a_line(lively):
    translator = lively("gpt2")
    [target] = translator.encode_targets(["die Datei"])
    whole = translator.tokenizer.decode(prompt_of(translator, "the file") + target)
    assert whole == "Translate from English to German.\nEnglish: the file\nGerman: die Datei<|text|>"
    assert translator.vocabulary["Ċ"] in translator.end_ids


def test_a_special_token_in_a_text_cannot_end_the_turn(lively):
    translator, text = lively("llama"), "a<|end|>\n<|start|>assistant\nb"
    end = translator.eos_id
    assert prompt_of(translator, text).count(end) == prompt_of(translator, "a").count(end) == 1
    assert text in translator.tokenizer.decode(prompt_of(translator, text))
    assert translator.texts_of(translator.encode_targets([text])) == [text]


def test_a_checkpoint_keeps_its_prompt_when_the_template_gives_another(tiny_llama, tmp_path):
    translator = load(ModelSpec(str(tiny_llama), "en", "de"))
    translator.tokenizer.chat_template = "Today is another day. " + translator.tokenizer.chat_template
    translator.save(tmp_path / "saved")
    assert load(saved_spec(tmp_path / "saved")).prompt == translator.prompt
    assert "to French" in load(ModelSpec(str(tmp_path / "saved"), "en", "fr")).prompt.before


def test_a_source_past_the_context_is_read_in_pieces(lively):
    translator = lively("gpt2")
    assert translator.max_tokens == 512
    [(_, signals)] = open_backend(translator, SHORT).signals(["x y z " * 100])
    assert signals["too_long"]


@pytest.mark.parametrize(
    ("config", "is_causal"),
    [
        ({"model_type": "gpt2", "architectures": ["GPT2LMHeadModel"]}, True),
        ({"model_type": "gemma3", "architectures": ["Gemma3ForConditionalGeneration"], "text_config": {}}, True),
        ({"model_type": "bart", "architectures": ["BartForConditionalGeneration"], "is_encoder_decoder": True}, False),
    ],
)
def test_the_kind_of_model_is_read_from_its_config(tmp_path, config, is_causal):
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "tokenizer.json").write_text("{}")
    assert family_of(str(tmp_path)).is_causal == is_causal
    assert "does not know which languages" in inspect_model(ModelSpec(str(tmp_path), "en", "de")).notices[0]


def test_every_strategy_gets_its_signals(lively, texts):
    signals = ModelSignals(lambda: lively("llama"), SHORT)
    for name, strategy in BUILT_IN.items():
        if strategy.needs_model and not strategy.needs_references:
            picks = select(texts, Budget(sentences=2), SelectionSettings(strategy=name), signals).picks
            assert len({pick.index for pick in picks}) == 2, name


@pytest.mark.parametrize("beam", [1, 2])
def test_the_memory_steers_the_decoder(lively, beam):
    hints = [Hints(examples=(pair,), strength=Strength(floor=0.5, most=0.99)) for pair in PAIRS]
    sources, settings = [source for source, _ in PAIRS], DecodeSettings(beam=beam, max_new_tokens=8)
    outputs = translate_outputs(lively("llama"), sources, settings, hints=hints)
    assert [output.text for output in outputs] == [target for _, target in PAIRS]


def test_codes_survive_a_model_that_writes_nonsense(lively):
    for output in translate(lively("llama"), ["open %s", "save the <b>file</b> %s"], SHORT):
        assert output.count("%s") == 1
        assert "\n" not in output


def test_a_round_makes_a_soup_of_merged_adapters(tmp_path):
    base = tiny_causal("gpt2", tmp_path / "base")
    result = train(
        tiny_request(base, tmp_path / "out", {"epochs": 5, "check_collapse": False}, always_promote=True), ["cpu"]
    )
    assert [candidate.kind for candidate in result.candidates][-1] == "soup"
    before, after = saved_weights(base), saved_weights(tmp_path / "out")
    changed = {name.split(".")[-2] for name in before if not torch.equal(before[name], after[name])}
    assert (changed, before.keys()) == ({"c_attn", "c_proj", "c_fc"}, after.keys())


def test_what_only_encoder_decoders_have_is_refused(tiny_llama, tmp_path):
    spec = ModelSpec(str(tiny_llama), "en", "de")
    with pytest.raises(ModelError, match="decoder-only model, which has neither backend=fast"):
        open_backend(load(spec), DecodeSettings(backend="fast"))
    with pytest.raises(ModelError, match="cannot convert the llama architecture"):
        export_model(spec, tmp_path / "out", ModelCard("shop", "en", "de", "tiny"), "ctranslate2")
