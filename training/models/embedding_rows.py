"""Makes a model's embedding tables follow its tokenizer when that gains tokens."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

_ID_SETTINGS = ("pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id")


def embedding_modules(model: Any) -> list[Any]:
    """The encoder's table, the decoder's table and the output layer. Most models tie their weights into one."""
    stacks = model.get_encoder(), model.get_decoder()
    tables = [getattr(stack, "embed_tokens", None) or stack.get_input_embeddings() for stack in stacks]
    return [*tables, model.get_output_embeddings()]


@torch.no_grad()
def follow_vocabulary(
    model: Any, before: Mapping[str, int], after: Mapping[str, int], starts: Mapping[str, Mapping[str, float]]
) -> None:
    """Move each row to its token's new id, and add a row for each new token.

    `starts` gives a new token's weights over old tokens. What they leave of 1 goes to the table's mean.
    """
    rows = model.config.vocab_size
    moved = {before[token]: after[token] for token in before}
    added = {after[token]: starts.get(token, {}) for token in after.keys() - before.keys()}
    size = rows + len(added)
    # T5 and M2M100 have spare rows that no token names. They stay, at the end.
    spare = sorted(set(range(size)) - set(after.values()))
    places = moved | dict(zip((row for row in range(rows) if row not in moved), spare, strict=True))
    order = torch.tensor([places[row] for row in range(rows)], device=model.device)

    def grown(table: Tensor) -> Tensor:
        result, mean = table.new_empty(size, table.shape[1]), table.mean(0)
        result[order] = table
        for row, weights in added.items():
            mix = sum(weight * table[before[token]] for token, weight in weights.items())
            result[row] = mix + (1 - sum(weights.values())) * mean
        return result

    tables = [model.get_input_embeddings(), model.get_encoder().embed_tokens, model.get_decoder().embed_tokens]
    for weight in {module.weight for module in (*tables, model.lm_head)}:
        weight.data, weight.grad = grown(weight.data), None
    for table in set[nn.Embedding](tables):
        table.num_embeddings = size
        table.padding_idx = None if table.padding_idx is None else places[table.padding_idx]
    model.lm_head.out_features = size
    if hasattr(model, "final_logits_bias"):
        model.final_logits_bias = grown(model.final_logits_bias.T).T.contiguous()
    _renumber(model.config, places, size)


def _renumber(config: Any, places: Mapping[int, int], size: int) -> None:
    config.vocab_size = size
    if hasattr(config, "decoder_vocab_size"):
        config.decoder_vocab_size = size
    for name in _ID_SETTINGS:
        if isinstance(old := getattr(config, name, None), int):
            setattr(config, name, places[old])
