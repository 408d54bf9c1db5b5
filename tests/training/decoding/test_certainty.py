"""An output's statistics are those that a second pass over its tokens would give."""

import pytest
import torch

from riffle.training.backends.beam import beam_search, generate_with_encoder
from riffle.training.backends.choice import open_backend
from riffle.training.decoding.certainty import Certainty
from riffle.training.decoding.pieces import pieces_of
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate_outputs


@pytest.mark.parametrize("family", ["t5", "m2m100"])
@pytest.mark.parametrize(("backend", "beam"), [("fast", 1), ("generic", 1), ("fast", 3)])
def test_certainty_is_that_of_a_forced_pass(lively, texts, family, backend, beam):
    translator, settings = lively(family), DecodeSettings(backend=backend, beam=beam, max_new_tokens=8)
    pieces, prefix = pieces_of(translator, texts, settings), list(translator.decoder_prefix)
    greedy = open_backend(translator, settings).decoder
    searched = beam_search(generate_with_encoder, translator, pieces, settings) if beam > 1 else greedy.decode(pieces)
    decodes = dict(searched)
    for index, output in enumerate(translate_outputs(translator, texts, settings)):
        tokens = decodes[index].tokens
        inputs = {"input_ids": [pieces[index].tokens], "decoder_input_ids": [prefix + tokens[:-1]]}
        with torch.no_grad():
            logits = translator.model(**{name: torch.tensor(ids) for name, ids in inputs.items()}).logits
        logs = logits[0, len(prefix) - 1 :].log_softmax(-1)
        own, certainty = logs[range(len(tokens)), tokens], output.certainty
        assert (certainty.tokens, certainty.mean_support) == (len(tokens), 0)
        assert certainty.mean_log_probability == pytest.approx(own.mean().item(), abs=2e-3)
        assert certainty.least_log_probability == pytest.approx(own.min().item(), abs=2e-3)
        assert certainty.mean_entropy == pytest.approx(-(logs.exp() * logs).sum(-1).mean().item(), abs=2e-3)


def test_the_lines_of_a_source_count_by_their_tokens(translator):
    sources = ["open the file", "a", "open the file\n\na", "12"]
    first, second, both, wordless = (
        output.certainty for output in translate_outputs(translator, sources, DecodeSettings(max_new_tokens=8))
    )
    assert both.tokens == first.tokens + second.tokens
    total = first.tokens * first.mean_log_probability + second.tokens * second.mean_log_probability
    assert both.mean_log_probability == pytest.approx(total / both.tokens, abs=1e-4)
    assert wordless == Certainty()
