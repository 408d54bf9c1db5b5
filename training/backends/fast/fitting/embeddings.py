"""Training the embeddings of only the tokens that the data holds.

A vocabulary's table is a quarter to a half of a translation model, and a round's data holds a few in a hundred of its
tokens. The table stays frozen, and a small matrix of changes to those rows is trained and added to it at the end.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ....fitting.examples import Example, seen_rows


class Embeddings:
    """The model's whole tables, trained like any other weights."""

    def __init__(self, model: Any) -> None:
        self.output = model.lm_head.weight
        self.changes: dict[Tensor, nn.Parameter] = {}
        """For each frozen table, the matrix that is trained in its place."""

    def look_up(self, module: nn.Embedding, tokens: Tensor) -> Tensor:
        return functional.embedding(tokens, module.weight, module.padding_idx)

    def project(self, hidden: Tensor) -> Tensor:
        return functional.linear(hidden, self.output)

    def merge(self) -> None:
        """Put what was learned into the model's tables."""

    @contextmanager
    def merged(self) -> Iterator[None]:
        """The model as it would be if training ended now."""
        before = {table: table.detach().clone() for table in self.changes}
        self.merge()
        yield
        for table, weights in before.items():
            table.detach().copy_(weights)


class SeenEmbeddings(Embeddings):
    def __init__(self, model: Any, examples: Sequence[Example], dtype: torch.dtype) -> None:
        super().__init__(model)
        self.rows = seen_rows(model, examples)
        self.slots: dict[Tensor, Tensor] = {}
        for table, rows in self.rows.items():
            # Every other token (dev has some) points to a last row of changes, which stays zero.
            self.slots[table] = torch.full((len(table),), len(rows), device=table.device)
            self.slots[table][rows] = torch.arange(len(rows), device=table.device)
            self.changes[table] = nn.Parameter(table.new_zeros(len(rows) + 1, table.shape[1]))
        self.frozen_output = self.output.detach().to(dtype)

    def look_up(self, module: nn.Embedding, tokens: Tensor) -> Tensor:
        table = module.weight
        change = functional.embedding(self.slots[table][tokens], self.changes[table])
        if module.padding_idx is not None:
            # As in nn.Embedding, looking the padding row up (Marian starts its decoder there) does not train it.
            change = torch.where((tokens == module.padding_idx)[:, None], change.detach(), change)
        return functional.embedding(tokens, table.detach()) + change

    def project(self, hidden: Tensor) -> Tensor:
        logits = functional.linear(hidden, self.frozen_output).float()
        change = functional.linear(hidden, self.changes[self.output][:-1]).float()
        return logits.scatter_add_(1, self.rows[self.output].expand(len(logits), -1), change)

    @torch.no_grad()
    def merge(self) -> None:
        for table, change in self.changes.items():
            table[self.rows[table]] += change[:-1]
