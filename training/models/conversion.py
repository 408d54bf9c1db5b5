"""Converts a model for CTranslate2, and checks that the result still translates as the model does."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import ctranslate2
import torch
from ctranslate2.converters.transformers import BartLoader, M2M100Loader, MT5Loader, T5Loader

from ..errors import ModelError
from .families import MARIAN
from .translator import Translator

_NORMS = {"bart": (False, True), "marian": (False, False), "mbart": (True, True), "pegasus": (True, False)}
"""For models like BART: whether a layer normalises its input or else its output, and whether embeddings are too."""
_LOADERS = {"t5": T5Loader, "mt5": MT5Loader, "m2m_100": M2M100Loader} | dict.fromkeys(_NORMS, BartLoader)
_MOST_SAMPLES = 32
_FALLBACK_SAMPLES = ("Open the file.", "The meeting starts at 10:30, and it is not expected to last long.")
_TOLERANCE = 0.02
"""In log-probability. float32 rounding moves it a hundred times less, and a wrong weight or token far more."""
_NEVER = -1e4


@torch.no_grad()
def convert(translator: Translator, folder: Path) -> None:
    """CTranslate2's loaders copy the weights. Its converter is not used, as it guesses the vocabulary and the start
    token from the hub's own files, and guesses wrongly once tokens have been added.
    """
    model, tokenizer, family = translator.model, translator.tokenizer, translator.family
    kind = model.config.model_type
    if kind not in _LOADERS or family.is_causal:
        raise ModelError(f"Riffle cannot convert the {kind} architecture for CTranslate2. Use the transformers format.")
    if kind in _NORMS:
        model.config.normalize_before, model.config.normalize_embedding = _NORMS[kind]
    spec: Any = _LOADERS[kind]().get_model_spec(model)
    if family == MARIAN:
        # Marian's own loader takes the start token's row to be zero, which training can change. Keep it, and ban it.
        spec.decoder.projection.bias = model.final_logits_bias[0].clone()
        spec.decoder.projection.bias[translator.pad_id] = _NEVER
    tokens = _tokens(translator)
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.config.bos_token = spec.config.decoder_start_token = tokens[translator.decoder_prefix[0]]
    spec.config.eos_token, spec.config.unk_token = tokenizer.eos_token, tokenizer.unk_token
    if hasattr(model.config, "layer_norm_epsilon"):
        spec.config.layer_norm_epsilon = model.config.layer_norm_epsilon
    spec.validate()
    spec.optimize(quantization="float32")
    spec.save(str(folder))


@torch.no_grad()
def check_conversion(translator: Translator, folder: Path, samples: Sequence[str]) -> str:
    """Decode with the converted model, and score every step with the original. Returns what was found.

    Comparing texts would fail a sound conversion at a near tie, and could pass a broken one on an easy sentence.
    """
    sources = _spread(translator, samples) or _spread(translator, _FALLBACK_SAMPLES)
    tokens, prefix = _tokens(translator), list(translator.decoder_prefix)
    ids = {token: index for index, token in enumerate(tokens)}
    engine: Any = ctranslate2.Translator(str(folder), intra_threads=torch.get_num_threads())
    same = 0
    for source in sources:
        named, forced = [tokens[index] for index in source], [tokens[index] for index in prefix[1:]]
        cap = min(2 * len(source) + 10, translator.max_tokens - len(prefix))
        options = {"beam_size": 1, "min_decoding_length": 0, "max_decoding_length": cap, "return_end_token": True}
        output = engine.translate_batch([named], [forced] if forced else None, **options)[0].hypotheses[0]
        scores = engine.score_batch([named], [output])[0].log_probs
        chosen = [ids[token] for token in output]
        expected = _log_probabilities(translator, source, [prefix[0], *chosen[:-1]])[len(forced) :]
        theirs = expected[range(len(expected)), chosen[len(forced) :]]
        shortfall = expected.amax(-1) - theirs
        drift = (theirs - torch.tensor(scores[len(forced) : len(chosen)])).abs()
        if not max(shortfall.max(), drift.max()) <= _TOLERANCE:
            raise ModelError(
                f"The CTranslate2 model does not translate {translator.texts_of([source])[0]!r} as the model does, so "
                f"nothing was written. Try another version of ctranslate2 than {ctranslate2.__version__}, "
                "or export in the transformers format."
            )
        same += not shortfall.any()
    ties = "" if same == len(sources) else " The others differ only where two tokens all but tie."
    return f"CTranslate2 (float32) gave the model's own translation for {same} of {len(sources)} sentences.{ties}"


def _log_probabilities(translator: Translator, source: list[int], decoder_input: list[int]) -> torch.Tensor:
    logits = translator.model(input_ids=torch.tensor([source]), decoder_input_ids=torch.tensor([decoder_input])).logits
    if translator.family == MARIAN:
        logits[..., translator.pad_id] = _NEVER
    return logits[0].log_softmax(-1)


def _spread(translator: Translator, samples: Sequence[str]) -> list[list[int]]:
    """A few of the samples, encoded, from the shortest to the longest that the model takes."""
    encoded = translator.encode_sources([text for text in dict.fromkeys(samples) if text.strip()])
    rows = sorted((row for row in encoded if len(row) <= translator.max_tokens), key=len)
    count = min(len(rows), _MOST_SAMPLES)
    return [rows[(place + 1) * len(rows) // count - 1] for place in range(count)]


def _tokens(translator: Translator) -> list[str]:
    """A distinct name for each row of the embedding table."""
    names = {index: token for token, index in translator.vocabulary.items()}
    return [names.get(row, f"<spare_{row}>") for row in range(translator.model.config.vocab_size)]
