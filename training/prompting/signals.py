"""What selection can ask of a hosted model. An API shows a reply's likeliest tokens at most."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from ..backends.prompted import PromptedBackend
from ..decoding.hints import Hints
from ..errors import ModelError
from ..progress import Progress
from .chat import Chat, Reply
from .replies import read_reply

_CHUNK = 256


def lacking(model: str, what: str, strategy: str = "The strategy") -> ModelError:
    return ModelError(
        f"{strategy} needs {what}, which the API of {model} does not give. Set a strategy that needs no model, such "
        "as term-coverage."
    )


class PromptedSignals:
    too_long = 0

    def __init__(self, name: str, backend: PromptedBackend, chat: Chat, progress: Progress) -> None:
        self._name, self._backend, self._chat, self._progress = name, backend, chat, progress

    def drafts(self, texts: Sequence[str]) -> list[str]:
        respell, wording = self._backend.settings.speller().apply, self._backend.wording
        replies = zip(self._replies(texts, needs_probabilities=False), texts, strict=True)
        return [respell(read_reply(reply, text, wording).text) for reply, text in replies]

    def statistic(self, name: str, texts: Sequence[str]) -> NDArray[np.floating]:
        """A text that the model wrote nothing for counts as the least sure."""
        if name not in ("mean_p1", "mean_margin"):
            raise lacking(self._name, "the probability of every token")
        sure = [reply.certainty for reply in self._replies(texts, needs_probabilities=True)]
        values = [each.mean_probability if name == "mean_p1" else each.mean_margin for each in sure]
        return np.array(values) * [each.is_known for each in sure]

    def token_probabilities(self, texts: Sequence[str]) -> NoReturn:
        raise lacking(self._name, "the probability of every token")

    def dropout_drafts(self, texts: Sequence[str], passes: int, seed: int) -> NoReturn:
        raise lacking(self._name, "dropout")

    dropout_entropy = dropout_drafts

    def embeddings(self, texts: Sequence[str]) -> NoReturn:
        raise lacking(self._name, "embeddings")

    def _replies(self, texts: Sequence[str], *, needs_probabilities: bool) -> list[Reply]:
        found: dict[int, Reply] = {}
        # The first goes alone, as some servers ignore the request for probabilities in silence.
        starts = [0, *range(1, len(texts), _CHUNK), len(texts)]
        for start, end in pairwise(starts):
            prompts = (self._backend.prompt(text, Hints()) for text in texts[start:end])
            asked = [replace(prompt, needs_probabilities=needs_probabilities) for prompt in prompts]
            for place, reply in self._chat.ask(asked):
                if needs_probabilities and reply.text and not reply.certainty.is_known:
                    raise lacking(self._name, "log probabilities")
                found[start + place] = reply
                self._progress("scoring", len(found), len(texts))
        return [found[index] for index in range(len(texts))]
