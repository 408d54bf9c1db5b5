"""The generic back end on the text architectures of AutoModelForSeq2SeqLM that have no tiny model of their own."""

import pytest
import torch
import transformers

from riffle.training.backends.choice import open_backend
from riffle.training.decoding.hints import Hints, Strength
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.fitting.examples import encode
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from riffle.training.settings import TrainSettings
from tests.support.tiny_models import SIZES, T5_SIZES, tiny_model
from tests.support.tiny_rounds import PAIRS
from tests.training.reference import generated

IDS = {"vocab_size": 120, "pad_token_id": 0, "eos_token_id": 1, "bos_token_id": 2}
BART = SIZES | IDS | {"decoder_start_token_id": 2, "forced_eos_token_id": None}
T5 = T5_SIZES | IDS
GEMMA = IDS | {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "head_dim": 8}
GEMMA |= {"num_attention_heads": 4, "num_key_value_heads": 2}
SEAMLESS = {name: value for name, value in BART.items() if name != "d_model"} | {"hidden_size": 32}
VISION = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1, "image_size": 32}
CONFIGS = {
    "bigbird_pegasus": BART | {"attention_type": "original_full"},
    "blenderbot": BART,
    "blenderbot-small": BART,
    "fsmt": {name: value for name, value in BART.items() if name != "vocab_size"}
    | {"src_vocab_size": 120, "tgt_vocab_size": 120},
    "led": BART | {"attention_window": 8, "max_encoder_position_embeddings": 64},
    "longt5": T5,
    "mvp": BART,
    "nllb-moe": BART | {"num_experts": 2, "encoder_sparse_step": 2, "decoder_sparse_step": 2},
    "pegasus_x": BART | {"block_size": 8, "num_global_tokens": 2},
    "plbart": BART,
    "prophetnet": IDS
    | {"hidden_size": 32, "encoder_ffn_dim": 64, "decoder_ffn_dim": 64, "decoder_start_token_id": 2}
    | {f"num_{side}_{part}": 2 for side in ("encoder", "decoder") for part in ("layers", "attention_heads")},
    "seamless_m4t": SEAMLESS,
    "seamless_m4t_v2": SEAMLESS,
    "switch_transformers": T5
    | {"num_decoder_layers": 2, "num_experts": 2, "num_sparse_encoder_layers": 1, "num_sparse_decoder_layers": 1},
    "t5gemma": {"encoder": GEMMA, "decoder": GEMMA, "vocab_size": 120},
    "t5gemma2": {
        "encoder": {"text_config": GEMMA, "vision_config": VISION, "mm_tokens_per_image": 4},
        "decoder": GEMMA,
    },
    "umt5": T5,
}


@pytest.mark.parametrize("kind", CONFIGS)
def test_an_architecture_decodes_as_transformers_does_and_learns(kind, texts, tmp_path):
    tiny_model("t5", tmp_path)
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, **CONFIGS[kind])
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(tmp_path)
    translator = load(ModelSpec(str(tmp_path), "en", "de"))
    assert translator.add_missing_characters(["Ŋ"]) == ["Ŋ"]
    settings = DecodeSettings(backend="generic", length_cap_ratio=0.5, length_cap_extra=2, max_new_tokens=12)
    backend, texts = open_backend(translator, settings), texts[:3]

    examples = encode(translator, PAIRS)[0]
    run = backend.fine_tune([examples] * 5, TrainSettings(train_precision="float32"), seed=0)
    before = run.losses(examples).sum()
    list(run.steps(3e-3))
    assert run.losses(examples).sum() < before
    run.finish()

    plain, dropped = dict(backend.signals(texts)), dict(backend.signals(texts, [1, 2, 3]))
    for index, text in enumerate(texts):
        expected = generated(translator, text, settings)
        assert plain[index]["draft"] == expected["draft"]
        assert plain[index]["total_entropy"] == pytest.approx(expected["statistics"][3], rel=1e-3)
        assert dropped[index]["mean_entropy"] != plain[index]["mean_entropy"]
    hints = [Hints(((texts[1], "die Datei"),), strength=Strength(0.3, 1.0))] * 2
    for beam in (1, 2):
        steered = open_backend(translator, DecodeSettings(backend="generic", beam=beam, max_new_tokens=12))
        assert dict(steered.translate(texts[:2], hints))[1].text == "die Datei"
    backend.save(tmp_path / "saved")
    saved = open_backend(load(ModelSpec(str(tmp_path / "saved"), "en", "de")), settings)
    assert dict(saved.signals(texts))[0]["mean_entropy"] == pytest.approx(plain[0]["mean_entropy"])
