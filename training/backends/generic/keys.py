"""Reads the keys of nearest-neighbour decoding from a transformers model as it runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from torch import Tensor, nn

_WIDENING = ("fc1", "wi", "wi_0")
_CAUSAL_WIDENING = ("fc1", "up_proj", "gate_up_proj", "c_fc", "dense_h_to_4h")


class KeyReader:
    """A key is the input of the decoder's last feed-forward layer or, if that has no usual name, the output layer."""

    latest: Tensor
    """As (rows, positions, width)."""

    def __init__(self, architecture: str) -> None:
        self._architecture = architecture

    def __call__(self, module: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        self.latest = inputs[0]
        if self._architecture == "fsmt":
            self.latest = self.latest.transpose(0, 1)
        elif self._architecture == "prophetnet":  # Its other streams predict the tokens after the next.
            self.latest = self.latest[:, 0]

    def last_position(self) -> Tensor:
        return self.latest[:, -1]


@contextmanager
def reading_keys(model: Any) -> Iterator[KeyReader]:
    # An expert sees only some of the tokens.
    named = [(name, module) for name, module in model.get_decoder().named_modules() if "expert" not in name]
    widening = _WIDENING if model.config.is_encoder_decoder else _CAUSAL_WIDENING
    layers = [module for name, module in named if name.rpartition(".")[2] in widening]
    reader = KeyReader(model.config.model_type)
    with (layers[-1] if layers else model.get_output_embeddings()).register_forward_pre_hook(reader):
        yield reader
