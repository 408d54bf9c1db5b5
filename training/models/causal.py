"""A decoder-only model, which translates by continuing a prompt."""

from collections.abc import Sequence
from pathlib import Path

import transformers

from ..errors import ModelError
from .prompt import Prompt, prompt_for
from .spec import saved_prompt, write_spec
from .translator import Translator

_USUAL_CONTEXT, _LONGEST_CONTEXT = 2048, 4096


class CausalTranslator(Translator):
    """It has the shape of an encoder-decoder: a source is the whole prompt but its last token, and that token is the
    `decoder_prefix`. So the model reads an example's `source` and then its `decoder_input`, as one row.
    """

    prompt: Prompt
    opening: list[int]
    """The tokens that every source starts with, which a batch need read only once."""
    end_ids: list[int]
    """Every token that ends an output. `eos_id` is the one that training teaches."""

    def encode_sources(self, texts: Sequence[str]) -> list[list[int]]:
        """As plain transformers encodes the filled prompt, except that a special token in a text stays text."""
        before, after = self.prompt.before, self.prompt.after
        rows = self._with_special_tokens([before + text + after for text in texts])
        return [
            row[:-1] if self._is_only_text(row) else [*self._before, *self._encode([text])[0], *self._after[:-1]]
            for text, row in zip(texts, rows, strict=True)
        ]

    def encode_targets(self, texts: Sequence[str]) -> list[list[int]]:
        space = "" if self.prompt.is_chat else " "
        return super().encode_targets([text and space + text for text in texts])

    def save_tokenizer(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        write_spec(self.spec, self.code_form, folder, self.prompt)

    def _with_special_tokens(self, texts: list[str]) -> list[list[int]]:
        return self.tokenizer(texts, add_special_tokens=False, verbose=False)["input_ids"] if texts else []

    def _is_only_text(self, row: list[int]) -> bool:
        special = [token for token in row if token in self._special]
        return special == self._framing_special and row[-1] == self._after[-1]

    def _set_special_tokens(self) -> None:
        tokenizer, spec = self.tokenizer, self.spec
        added = [token.content for token in tokenizer.added_tokens_decoder.values() if token.special]
        self._hide({*tokenizer.all_special_tokens, *added})
        self.prompt = saved_prompt(spec) or prompt_for(tokenizer, spec.source_lang, spec.target_lang)
        self._before, self._after = self._with_special_tokens([self.prompt.before, self.prompt.after])
        self._framing_special = [token for token in (*self._before, *self._after) if token in self._special]
        # The last token before a text can merge with the text's first characters.
        self.opening, self.decoder_prefix = self._before[:-1], (self._after[-1],)
        self.end_ids = self._end_ids()
        self.eos_id = self.end_ids[0]
        self.pad_id = self.eos_id if tokenizer.pad_token_id is None else tokenizer.pad_token_id
        context = getattr(self.model.config.get_text_config(), "max_position_embeddings", None) or _USUAL_CONTEXT
        self.max_tokens = min(context, _LONGEST_CONTEXT) // 2  # The prompt and the output share the context.
        if len(self._before) + len(self._after) >= self.max_tokens:
            raise ModelError(f"The prompt of {spec.location} leaves no room for a text. Use another model.")
        # The base model's sampling settings are dropped: Riffle's scores are those of a plain greedy decode.
        self.model.generation_config = transformers.GenerationConfig(
            eos_token_id=self.end_ids, pad_token_id=self.pad_id, max_length=2 * self.max_tokens
        )

    def _end_ids(self) -> list[int]:
        [reply_end] = self._with_special_tokens([self.prompt.reply_end or ""])
        listed = self.model.generation_config.eos_token_id
        ends = [token for token in reply_end if token in self._special][:1]
        ends += [self.tokenizer.eos_token_id, *(listed if isinstance(listed, list) else [listed])]
        if not self.prompt.is_chat:  # It would go on to make up the next pair.
            ends += [row[-1] for row in self._with_special_tokens(["a\n", "a\n\n"])]
        if not (ends := [token for token in dict.fromkeys(ends) if token is not None]):
            raise ModelError(
                f"Riffle cannot tell how an output of {self.spec.location} ends. "
                "Set eos_token_id in its generation_config.json."
            )
        return ends
