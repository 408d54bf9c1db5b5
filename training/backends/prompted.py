"""The back end of a language model that Riffle can only send prompts to. Importing this does not import torch."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from ..codes.passage import Passage
from ..decoding.certainty import Written
from ..decoding.hints import Hints
from ..decoding.rated import RatedToken
from ..decoding.settings import DecodeSettings
from ..prompting.chat import Chat, Prompt
from ..prompting.examples import ExampleIndex
from ..prompting.model import PromptedModel
from ..prompting.prompts import PromptHints, Wording
from ..prompting.replies import Fault, read_reply
from ..results import Pair

EXAMPLE_CHARACTERS = 8000
"""The most that a prompt's examples take up, so that it fits a context of 4,096 tokens in most languages."""
MORE_TOKENS = 2048
"""Added to the limit of a reply that was cut off. A model that reasons needs them before it writes a word."""

_BYTES_FOR_A_TOKEN = 3


class PromptedBackend:
    """It has the part of `Backend` that translating needs. An API can neither rate a given text nor continue one."""

    name = "prompted"

    def __init__(self, model: PromptedModel, chat: Chat, settings: DecodeSettings, *, refines: bool = False) -> None:
        self._model, self._chat, self.settings, self._refines = model, chat, settings, refines
        instructions = settings.instructions or model.instructions
        self.wording = Wording(model.source_lang, model.target_lang, instructions, refines=refines)
        self.faults: dict[tuple[str, Hints], Fault | None] = {}
        """For each text that was asked about, what was wrong with its last reply."""
        self._reasons = False

    def translate(self, texts: Sequence[str], hints: Sequence[Hints] = ()) -> Iterator[tuple[int, Written]]:
        """A reply that is not a translation gets a second try, with a prompt that is changed to suit its fault."""
        hints = hints or [Hints()] * len(texts)
        waiting: dict[int, Fault | None] = {at: None for at, text in enumerate(texts) if self._asks(text, hints[at])}
        yield from ((at, Written("")) for at in range(len(texts)) if at not in waiting)
        for is_last in (False, True):
            asked, waiting = list(waiting.items()), {}
            for place, reply in self._chat.ask([self.prompt(texts[at], hints[at], fault) for at, fault in asked]):
                at = asked[place][0]
                text, fault = read_reply(reply, texts[at], self.wording)
                self._reasons |= fault == "cut off" and not text
                if fault and not is_last:
                    waiting[at] = fault
                    continue
                self.faults[texts[at], hints[at]] = fault
                yield at, Written(text, reply.certainty)

    def prompt(self, text: str, hints: Hints, after: Fault | None = None) -> Prompt:
        settings, examples = self.settings, self._examples(text, hints)
        most = settings.length_cap(len(text.encode()) // _BYTES_FOR_A_TOKEN + 1)
        if after == "cut off" or self._reasons:
            most = settings.max_new_tokens or 2 * most + MORE_TOKENS
        if after in ("too long", "refused"):  # An example or a neighbour may be what the server objects to.
            examples = []
            hints = replace(hints, before="", after="") if isinstance(hints, PromptHints) else hints
        reminds = after not in (None, "cut off", "too long")
        return Prompt(self.wording.messages(text, examples, hints, reminds=reminds), most)

    def search(self, passages: Sequence[Passage]) -> Iterator[tuple[int, Written]]:
        return iter(())

    def rate(self, pairs: Sequence[Pair]) -> Iterator[tuple[int, list[RatedToken]]]:
        return iter(())

    def complete(self, pairs: Sequence[Pair], hints: Sequence[Hints] = ()) -> Iterator[tuple[int, str]]:
        return iter(())

    def _asks(self, text: str, hints: Hints) -> bool:
        """Refining asks only about a passage that has a draft."""
        return text in dict(hints.drafts) if self._refines and isinstance(hints, PromptHints) else bool(text.strip())

    def _examples(self, text: str, hints: Hints) -> list[Pair]:
        recipe = self._model.recipe
        index = ExampleIndex(hints.examples) if self._refines else self._model.index
        found = index.covering(text, recipe.examples)
        sizes = accumulate(len(source) + len(target) for source, target in found)
        return recipe.arranged(found[: sum(size <= EXAMPLE_CHARACTERS for size in sizes)])
