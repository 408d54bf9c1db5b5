"""The causal back end's parts, behind the protocol."""

from typing import cast

from ...fitting.run import NewLoss
from ...models.causal import CausalTranslator
from ..beam import Generate
from ..seq2seq import Seq2SeqBackend
from ..tokens import GreedyDecoder
from .beam import generate
from .greedy import CausalDecoder
from .loss import CausalLoss


class CausalBackend(Seq2SeqBackend):
    name = "causal"

    def _new_decoder(self) -> GreedyDecoder:
        return CausalDecoder(cast(CausalTranslator, self._translator), self._settings)

    def _loss_class(self) -> NewLoss:
        return CausalLoss

    def _beam_function(self) -> Generate:
        return generate
