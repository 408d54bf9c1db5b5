import pytest
import safetensors.torch
import torch
import transformers

from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate
from riffle.training.errors import ModelError
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from tests.support.tiny_models import PIECES, T5_SIZES


@pytest.fixture(scope="module")
def madlad(tmp_path_factory):
    """Its files hold the input table only as the decoder's, beside an output layer of its own."""
    folder, pieces = tmp_path_factory.mktemp("madlad"), ["<2de>", "<2ht>", "<2zh_Hant>", *PIECES]
    vocab = [("<unk>", 0.0), ("<s>", 0.0), ("</s>", 0.0), *((piece, -5.0) for piece in pieces)]
    tokenizer = transformers.T5Tokenizer(vocab=vocab, extra_ids=0, pad_token="<s>")
    config = transformers.T5Config(
        vocab_size=len(tokenizer), pad_token_id=1, eos_token_id=2, tie_word_embeddings=False, **T5_SIZES
    )
    torch.manual_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    table = weights["decoder.embed_tokens.weight"] = weights.pop("shared.weight")
    weights["lm_head.weight"] = torch.randn_like(table)
    safetensors.torch.save_file(weights, folder / "model.safetensors", {"format": "pt"})
    return folder, weights


def test_it_is_told_its_target_by_a_token_and_keeps_its_two_tables_apart(madlad, tmp_path):
    folder, weights = madlad
    load(ModelSpec(str(folder), "en", "ht")).save(tmp_path / "saved")
    for location in folder, tmp_path / "saved":
        translator = load(ModelSpec(str(location), "en", "ht"))
        model, [source] = translator.model, translator.encode_sources(["open the file"])
        assert source == translator.tokenizer("<2ht> open the file").input_ids and translator.decoder_prefix == (0,)
        for table in model.shared, model.encoder.embed_tokens, model.decoder.embed_tokens:
            assert torch.equal(table.weight, weights["decoder.embed_tokens.weight"])
        assert torch.equal(model.lm_head.weight, weights["lm_head.weight"])
    fast, generic = (
        translate(translator, ["open the file", "save"], DecodeSettings(backend=name, max_new_tokens=5))
        for name in ("fast", "generic")
    )
    assert fast == generic


def test_a_language_that_it_lacks_is_refused(madlad):
    with pytest.raises(ModelError, match="no token for Afrikaans"):
        load(ModelSpec(str(madlad[0]), "en", "af"))
