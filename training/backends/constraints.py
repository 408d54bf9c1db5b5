"""Steers a beam search towards outputs that have every stand-in once, in an allowed order."""

import re
from collections.abc import Sequence

from torch import Tensor
from transformers import LogitsProcessor

from ..codes.order import Order
from ..codes.passage import STAND_IN, Passage
from ..models.translator import Translator

_REWARD = 1.0
"""In nats, for each stand-in. Every finished output earns the same, so it mostly decides which beams stay alive."""
_MOST_REGRET = 7.0
"""In nats: how far a beam's tokens may fall short of the model's first choices, summed over the output."""
_GIVE_UP, _NEVER = -1e4, -1e6
_UNFINISHED = re.compile(rf"{STAND_IN}(\d*)\Z")
_STARTS = re.compile(rf"[▁Ġ ]?{STAND_IN}(\d*)")
_CONTINUES = re.compile(r"(\d+)(.*)")


class StandInTokens:
    """The tokens of a vocabulary that can start a stand-in or go on with its number."""

    def __init__(self, translator: Translator) -> None:
        self.starts: dict[int, str] = {}
        self._digits: dict[tuple[str, bool], list[int]] = {}
        for piece, token in translator.vocabulary.items():
            if match := _STARTS.fullmatch(piece):
                self.starts[token] = match[1]
            elif match := _CONTINUES.fullmatch(piece):
                self._digits.setdefault((match[1], bool(match[2])), []).append(token)
        self.digits = [token for tokens in self._digits.values() for token in tokens]

    def continuing(self, written: str, numbers: Sequence[str]) -> list[int]:
        """The tokens that can follow the digits written so far, on the way to one of the numbers."""
        rests = [number[len(written) :] for number in numbers if number.startswith(written)]
        keys = {(rest[:end], False) for rest in rests for end in range(1, len(rest) + 1)}
        return [token for key in keys | {(rest, True) for rest in rests} for token in self._digits.get(key, ())]


class KeepStandIns(LogitsProcessor):
    """A beam is given up when the model wants to end it with a stand-in missing, or finds it too unlikely.

    So no stand-in is forced in against the model's will: that is left to the last resort, which reports it.
    """

    def __init__(
        self, translator: Translator, tokens: StandInTokens, passages: Sequence[Passage], caps: Sequence[int]
    ) -> None:
        self._translator, self._tokens, self._passages, self._caps = translator, tokens, passages, caps
        self._regrets: dict[tuple[int, ...], Tensor] = {}
        """For each passage and beam of the last step, the regret that each next token would bring it to."""

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        start, end = len(self._translator.decoder_prefix), self._translator.eos_id
        if input_ids.shape[1] < start:
            return scores
        beams = len(scores) // len(self._passages)
        rows = input_ids[:, start:].tolist()
        best, choices = scores.max(1, keepdim=True)
        wants_to_end = (choices[:, 0] == end).tolist()
        regrets = best - scores
        keys = [(row // beams, *tokens) for row, tokens in enumerate(rows)]
        for row, key in enumerate(keys):
            if (past := self._regrets.get(key[:-1])) is not None:
                regrets[row] += past[key[-1]]
        self._regrets = dict(zip(keys, regrets, strict=True))
        scores.masked_fill_(regrets > _MOST_REGRET, _NEVER)
        for row, text in enumerate(self._translator.texts_of(rows)):
            passage, in_time = self._passages[row // beams], input_ids.shape[1] - start < self._caps[row // beams]
            is_likely = regrets[row].min() <= _MOST_REGRET
            if not (in_time and is_likely and self._steer(scores[row], passage, text, wants_to_end[row])):
                scores[row] = _NEVER
                scores[row, end] = _GIVE_UP
        return scores

    def _steer(self, scores: Tensor, passage: Passage, text: str, wants_to_end: bool) -> bool:
        """Changes one beam's scores for its next token, and says whether the beam may live."""
        order, unfinished = Order(passage.slots), _UNFINISHED.search(text)
        if not order.follow(passage.read(text[: unfinished.start()] if unfinished else text)):
            return False
        if unfinished:
            numbers = _numbers(order)
            tokens = self._tokens.continuing(unfinished[1], numbers)
            kept = scores[tokens]
            if not unfinished[1]:
                scores -= _REWARD if numbers else 0  # Any other token makes this X the start of a word.
            elif not order.follow(passage.read(unfinished[0])):
                scores.fill_(_NEVER)
            scores[self._tokens.digits] = _NEVER
            scores[tokens] = kept
        numbers = _numbers(order)
        for token, digits in self._tokens.starts.items():
            if any(number.startswith(digits) for number in numbers):
                scores[token] += _REWARD
            elif digits:
                scores[token] = _NEVER
        if order.missing:
            scores[self._translator.eos_id] = _NEVER
        return not (order.missing and wants_to_end)


def _numbers(order: Order) -> list[str]:
    return [str(index + 1) for index in order.allowed()]
