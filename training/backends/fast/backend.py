"""The fast back end's parts, behind the protocol."""

from ...fitting.run import NewLoss
from ..seq2seq import Seq2SeqBackend
from ..tokens import GreedyDecoder
from .decoding.greedy import FastDecoder
from .fitting.loss import FastLoss


class FastBackend(Seq2SeqBackend):
    name = "fast"

    def _new_decoder(self) -> GreedyDecoder:
        return FastDecoder(self._translator, self._settings)

    def _loss_class(self) -> NewLoss:
        return FastLoss
