"""Whether the fast back end can run a model, and whether it computes what transformers does."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from ...decoding.pieces import Piece
from ...devices import is_out_of_memory
from ...errors import ModelError
from ...fitting.examples import IGNORED, Example
from ...models.translator import Translator
from ...settings import TrainSettings
from ..generic.greedy import next_token_statistics
from ..generic.loss import padded_inputs
from ..modes import inference
from ..tokens import Decoded, GreedyDecoder
from .decoding.linear import product
from .fitting.loss import FastLoss
from .fitting.packing import pack

ARCHITECTURES = ("t5", "m2m_100", "mbart", "marian")
_SENTENCES = ("Open the file.", "Save it", "The file is not open, and 2 of 3 are.")
_STEPS = 4
_TOLERANCE = 2e-3
"""As a share of the largest expected value, or of 1 if that is smaller."""


def why_unsupported(translator: Translator, dtype: torch.dtype) -> str | None:
    """Why the fast back end cannot run this model at this precision, or None. This does not run the model."""
    if (kind := translator.model.config.model_type) not in ARCHITECTURES:
        return f"it has no code for the {kind} architecture"
    weight = torch.eye(16, device=translator.device)
    try:
        outputs = product(weight, weight[0], dtype)(weight)
    except ModelError:
        raise
    except Exception as error:  # The operators are private to torch, so any version may drop or change them.
        return f"an operator that it needs is missing from torch {torch.__version__}, or has changed: {_cause(error)}"
    right = torch.allclose(outputs.float(), weight + weight[0], atol=0.05)
    return None if right else f"a matrix product of torch {torch.__version__} gives wrong results"


def difference_from_transformers(translator: Translator, decoder: GreedyDecoder) -> str | None:
    """What the fast back end gets wrong on a few sentences, or None. `decoder` must compute in float32."""
    try:
        with inference(translator.model):
            compared = _compare(translator, decoder)
    except Exception as error:  # The fast code reads transformers' internals, which any version may change.
        if isinstance(error, ModelError) or is_out_of_memory(error):
            raise
        return f"it failed on a few sentences: {_cause(error)}"
    for name, (ours, theirs) in compared.items():
        error = (ours.cpu() - theirs.cpu()).abs().max().item()
        # Damaged weights give NaN on either back end, and are reported when the scores are used.
        if theirs.isfinite().all() and not error <= _TOLERANCE * max(1.0, theirs.abs().max().item()):
            return f"its {name} differ from transformers' own by {error:.2g}"
    return None


def _compare(translator: Translator, decoder: GreedyDecoder) -> dict[str, tuple[Tensor, Tensor]]:
    """The fast back end's values and transformers' own, by name. One pass of transformers gives them all."""
    room = translator.max_tokens - len(translator.decoder_prefix)
    sources = [tokens[: translator.max_tokens] for tokens in translator.encode_sources(_SENTENCES)]
    results = dict(decoder.decode([Piece(at, tokens, min(_STEPS, room)) for at, tokens in enumerate(sources)]))
    decodes = [results[at] for at in range(len(sources))]
    examples = [Example.of(translator, source, one.tokens) for source, one in zip(sources, decodes, strict=True)]
    # A model may end or repeat itself at once, so one target is real text.
    examples.append(Example.of(translator, sources[1], translator.encode_targets(_SENTENCES[:1])[0][:room]))
    inputs, labels = padded_inputs(translator, examples)
    theirs = translator.model(**inputs, labels=labels, use_cache=False)

    real = labels != IGNORED
    batch = pack(examples, translator.device)
    loss = FastLoss(translator, examples, TrainSettings(train_embeddings="all"), bf16=False)
    try:
        logits = loss.logits(batch)
    finally:
        loss.finish()
    mask = inputs["attention_mask"][: len(decodes), :, None]
    embeddings = (theirs.encoder_last_hidden_state[: len(decodes)] * mask).sum(1) / mask.sum(1)
    return {
        "training logits": (logits[batch.labels != IGNORED], theirs.logits[real]),
        "losses": (functional.cross_entropy(logits, batch.labels), theirs.loss),
        "embeddings": (torch.stack([torch.from_numpy(one.embedding) for one in decodes]), embeddings),
        **_compare_decoding(translator, decodes, [row[kept] for row, kept in zip(theirs.logits, real, strict=True)]),
    }


def _compare_decoding(
    translator: Translator, decodes: Sequence[Decoded], logits: Sequence[Tensor]
) -> dict[str, tuple[Tensor, Tensor]]:
    """The fast decoder never holds all its logits, so they are compared through its choices and its statistics."""
    chosen, best, sums = [], [], []
    for decoded, own in zip(decodes, logits, strict=False):
        scores, statistics = next_token_statistics(translator, own)
        free = decoded.tokens[:-1]  # The last token may have been forced by the cap.
        chosen.append(scores[range(len(free)), free])
        best.append(scores[: len(free)].amax(-1))
        sums.append(statistics.sum(0))
    compared = {"token statistics": (torch.stack([torch.from_numpy(one.sums) for one in decodes]), torch.stack(sums))}
    if any(map(len, chosen)):
        compared["decoding logits"] = torch.cat(chosen), torch.cat(best)
    return compared


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0][:200]}"
