"""The generic back end's parts, behind the protocol."""

from ...fitting.run import NewLoss
from ..seq2seq import Seq2SeqBackend
from ..tokens import GreedyDecoder
from .greedy import GenericDecoder
from .loss import GenericLoss


class GenericBackend(Seq2SeqBackend):
    name = "generic"

    def _new_decoder(self) -> GreedyDecoder:
        return GenericDecoder(self._translator, self._settings)

    def _loss_class(self) -> NewLoss:
        return GenericLoss
