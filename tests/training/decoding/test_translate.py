import pytest
import torch

from riffle.training.backends.fast.decoding import greedy
from riffle.training.decoding.pieces import pieces_of
from riffle.training.decoding.settings import PAPER, DecodeSettings
from riffle.training.decoding.translate import translate
from riffle.training.errors import ModelError
from tests.support.tiny_rounds import MPS_IS_FULL

SETTINGS = DecodeSettings(max_new_tokens=10)


@pytest.mark.parametrize("beam", [1, 2])
def test_order_repeats_and_blanks_are_kept(translator, texts, beam):
    settings = DecodeSettings(max_new_tokens=10, beam=beam)
    sources = [texts[6], "", texts[1], texts[6], " \t"]
    first, second = (translate(translator, [source], settings)[0] for source in (texts[6], texts[1]))
    assert first != second
    assert translate(translator, sources, settings) == [first, "", second, first, " \t"]
    assert translate(translator, [], settings) == []


@pytest.mark.parametrize("beam", [1, 2])
def test_it_is_safe_in_the_middle_of_training(translator, texts, beam):
    settings = DecodeSettings(max_new_tokens=10, beam=beam)
    expected = translate(translator, texts, settings)
    translator.model.train()
    state, weights = torch.get_rng_state(), [weight.clone() for weight in translator.model.parameters()]
    assert translate(translator, texts, settings) == expected
    assert translator.model.training
    assert torch.equal(torch.get_rng_state(), state)
    assert all(map(torch.equal, weights, translator.model.parameters()))


def test_spelling_rules_apply_to_translations(translator, texts):
    plain = translate(translator, texts, SETTINGS)
    letter = "".join(plain).strip()[0]
    settings = DecodeSettings(max_new_tokens=10, spelling={letter: "¤"})
    assert translate(translator, texts, settings) == [text.replace(letter, "¤") for text in plain]
    assert settings.signature() != SETTINGS.signature()


@pytest.mark.parametrize("text", ["open the file. " * 9, "the file " * 40, "x1" * 60])
def test_an_over_long_source_is_reported_and_none_of_it_is_cut(each_family, text, caplog):
    each_family.max_tokens = 20
    pieces = pieces_of(each_family, [text], SETTINGS)
    assert max(len(piece.tokens) for piece in pieces) <= 20
    read = [
        part.removeprefix(each_family.direction.prompt) for part in each_family.texts_of([p.tokens for p in pieces])
    ]
    assert "".join("".join(read).split()) == text.replace(" ", "")
    assert "limit of 20 tokens" in caplog.text


def test_a_translation_that_reaches_the_models_limit_is_reported(translator, caplog):
    translator.model.lm_head.weight.data[translator.eos_id] = 0
    translate(translator, ["a"], SETTINGS)
    assert not caplog.text
    translator.max_tokens = 8
    translate(translator, ["a"], SETTINGS)
    assert "may be incomplete" in caplog.text


def test_the_papers_cap_counts_the_sources_own_tokens(each_family):
    words = "the file is a file to open and to save"
    bare, framed = each_family.encode_sources(["", words])
    (piece,) = pieces_of(each_family, [words], DecodeSettings(**PAPER))
    assert piece.cap == int(1.3 * (len(framed) - len(bare)) + 5)


@pytest.mark.parametrize("error", [torch.OutOfMemoryError(), RuntimeError(MPS_IS_FULL)], ids=["cuda", "mps"])
def test_running_out_of_memory_shrinks_the_batch(translator, texts, monkeypatch, error):
    expected, batch, most_rows = translate(translator, texts, SETTINGS), greedy.RunningBatch, 2

    def scarce(pieces, *rest):
        if len(pieces) > most_rows:
            raise error
        return batch(pieces, *rest)

    monkeypatch.setattr(greedy, "RunningBatch", scarce)
    assert translate(translator, texts, SETTINGS) == expected
    most_rows = 0
    with pytest.raises(ModelError, match="out of memory"):
        translate(translator, texts, SETTINGS)
