"""Makes a model's embedding tables follow its tokenizer when that gains tokens."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

_ID_SETTINGS = ("pad_token_id", "bos_token_id", "eos_token_id", "decoder_start_token_id")


def embedding_modules(model: Any) -> list[Any]:
    """The encoder's table, the decoder's table and the output layer. Most models tie their weights into one."""
    if not model.config.is_encoder_decoder:  # Its one table reads both sides.
        return [model.get_input_embeddings(), model.get_input_embeddings(), model.get_output_embeddings()]
    stacks = model.get_encoder(), model.get_decoder()
    tables = [getattr(stack, "embed_tokens", None) or stack.get_input_embeddings() for stack in stacks]
    # FSMT's get_output_embeddings gives its decoder's table, and not its output layer.
    return [*tables, getattr(stacks[1], "output_projection", None) or model.get_output_embeddings()]


def configs_of(config: Any) -> list[Any]:
    """A model's config, and those that a composite model has for its text encoder and its decoder."""
    parts = (getattr(config, name) for name in ("encoder", "decoder", "text_config") if hasattr(config, name))
    return [config, *(each for part in parts for each in configs_of(part))]


@torch.no_grad()
def follow_vocabulary(
    model: Any, before: Mapping[str, int], after: Mapping[str, int], starts: Mapping[str, Mapping[str, float]]
) -> None:
    """Move each row to its token's new id, and add a row for each new token.

    `starts` gives a new token's weights over old tokens. What they leave of 1 goes to the table's mean.
    """
    *tables, output = embedding_modules(model)
    rows = len(output.weight)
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

    tables.append(model.get_input_embeddings())
    for weight in {module.weight for module in (*tables, output)}:
        weight.data, weight.grad = grown(weight.data), None
    for table in set[nn.Embedding](tables):
        table.num_embeddings = size
        table.padding_idx = None if table.padding_idx is None else places[table.padding_idx]
    output.out_features = size
    if getattr(output, "bias", None) is not None:
        output.bias.data, output.bias.grad = grown(output.bias.data[:, None])[:, 0], None
    if hasattr(model, "final_logits_bias"):
        model.final_logits_bias = grown(model.final_logits_bias.T).T.contiguous()
    for config in configs_of(model.config):
        _renumber(config, places, size)


def _renumber(config: Any, places: Mapping[int, int], size: int) -> None:
    for name in ("vocab_size", "decoder_vocab_size", "src_vocab_size", "tgt_vocab_size"):
        if hasattr(config, name):
            setattr(config, name, size)
    for name in _ID_SETTINGS:
        if isinstance(old := getattr(config, name, None), int):
            setattr(config, name, places[old])
