"""A loaded model with its tokenizer, set up for one direction."""

import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers

from ..codes.guard import CodeForm
from ..devices import prepare_device
from ..errors import ModelError
from ..progress import Progress, silent
from . import special_tokens
from .characters import missing_pieces, starting_mix, uses_unlisted_pieces
from .direction import plan_direction
from .embedding_rows import configs_of, embedding_modules, follow_vocabulary
from .families import MARIAN, MBART50, NLLB, Family
from .folders import writing
from .inspection import check_reachable, family_of
from .loading import read_weights
from .spec import ModelSpec, saved_code_form, write_spec
from .vocabulary import token_ids, with_tokens

_T5_TRAINED_LENGTH = 512


class Translator:
    """Token ids can change when characters are added, so encode after that and not before."""

    eos_id: int
    pad_id: int
    decoder_prefix: tuple[int, ...]
    """What every decode starts with: the start token, then the target language's token or the like, if there is one."""

    def __init__(self, model: Any, tokenizer: Any, spec: ModelSpec, family: Family) -> None:
        self.model, self.tokenizer, self.spec, self.family = model, tokenizer, spec, family
        self.max_tokens: int = _max_tokens(model)
        self.code_form: CodeForm = saved_code_form(spec.location)
        self.vocabulary = token_ids(tokenizer)
        self._add_rows_for_special_tokens()
        if uses_unlisted_pieces(tokenizer, self.vocabulary):
            self._grow(with_tokens(tokenizer), {})
        codes = family.languages.codes_in(json.dumps(list(self.vocabulary))) if family.languages else set()
        made_for = (tokenizer.source_lang, tokenizer.target_lang) if family == MARIAN else (None, None)
        self.direction = plan_direction(spec, family, codes, made_for)
        self.notices = self.direction.notices
        if new := self.direction.new_tokens:
            starts = {token: dict.fromkeys(related, 1 / len(related)) for token, related in new.items()}
            # Marian's language tokens are ordinary entries of its vocabulary.
            kind = "pieces" if family == MARIAN else "special"
            self._grow(with_tokens(self.tokenizer, **{kind: list(new)}), starts)
        self._set_special_tokens()

    @property
    def device(self) -> torch.device:
        return self.model.device

    def encode_sources(self, texts: Sequence[str]) -> list[list[int]]:
        """The encoder's whole input: the prompt or language token, the text, and the end token."""
        before, after = self._around.before_source, self._around.after_source
        return [[*before, *row, *after] for row in self._encode([self.direction.prompt + text for text in texts])]

    def encode_targets(self, texts: Sequence[str]) -> list[list[int]]:
        """What follows `decoder_prefix`: the text and the end token."""
        return [[*row, self.eos_id] for row in self._encode(list(texts), target=True)]

    def texts_of(self, rows: Sequence[Sequence[int]]) -> list[str]:
        kept = ([token for token in row if token < self._named and token not in self._special] for row in rows)
        texts = [self.tokenizer.decode(row, clean_up_tokenization_spaces=False) for row in kept]
        # A byte-level tokenizer decodes the space that it put before the first word.
        return texts if self.family.is_known else [text.strip() for text in texts]

    def add_missing_characters(self, texts: Iterable[str]) -> list[str]:
        """Teach the tokenizer and the model every character in the texts. Returns those that they lacked."""
        pieces = missing_pieces(self.tokenizer, self.vocabulary, texts)
        new = [piece for piece in pieces if piece not in self.vocabulary]
        if pieces:
            starts = {piece: starting_mix(piece, self.vocabulary, self.tokenizer.unk_token) for piece in new}
            self._grow(with_tokens(self.tokenizer, pieces), starts)
            self._set_special_tokens()
        return new

    def save(self, folder: Path) -> None:
        """Write a plain Hugging Face folder, whole or not at all. `folder` must be absent or empty."""
        with writing(folder) as partial:
            self.model.save_pretrained(partial)
            self.save_tokenizer(partial)

    def save_tokenizer(self, folder: Path) -> None:
        self.tokenizer.save_pretrained(folder)
        write_spec(self.spec, self.code_form, folder)

    def _encode(self, texts: list[str], target: bool = False) -> list[list[int]]:
        if not texts:
            return []
        side = "text"
        if self.family == MARIAN:
            # The space keeps a text that opens with >>quotes<< from being read as a language token.
            side, texts = "text_target" if target else "text", [f" {text}" for text in texts]
        encoded = self.tokenizer(**{side: texts}, add_special_tokens=False, split_special_tokens=True, verbose=False)
        rows: list[list[int]] = encoded["input_ids"]
        # A "</s>" that someone typed is text. Unigram models match it as the end token all the same.
        return [[part for token in row for part in self._spelled.get(token, (token,))] for row in rows]

    def _add_rows_for_special_tokens(self) -> None:
        """Some models, such as facebook/bart-large-cnn, were saved without a row for a special token like <mask>."""
        rows = len(embedding_modules(self.model)[-1].weight)
        with_rows = {token: index for token, index in self.vocabulary.items() if index < rows}
        if rowless := self.vocabulary.keys() - with_rows.keys():
            if self.family.is_known or not rowless <= set(self.tokenizer.all_special_tokens):
                raise ModelError(
                    f"The tokenizer of {self.spec.location} has more tokens than its model. Save the two together."
                )
            follow_vocabulary(self.model, with_rows, self.vocabulary, {})

    def _grow(self, tokenizer: Any, starts: Mapping[str, Mapping[str, float]]) -> None:
        vocabulary = token_ids(tokenizer)
        if vocabulary != self.vocabulary:
            follow_vocabulary(self.model, self.vocabulary, vocabulary, starts)
        self.tokenizer, self.vocabulary = tokenizer, vocabulary

    def _set_special_tokens(self) -> None:
        """Look up the ids of the special tokens, and also store them where plain transformers looks for them."""
        tokenizer, ids = self.tokenizer, self.vocabulary
        if self.family.is_known:
            self._around = special_tokens.of_known_family(self.family, self.direction, tokenizer, ids)
        else:
            self._around = special_tokens.from_tokenizer(self.model, tokenizer, self.spec)
        self.eos_id, self.decoder_prefix = self._around.end, self._around.decoder_prefix
        self.pad_id = self.eos_id if tokenizer.pad_token_id is None else tokenizer.pad_token_id
        start, *forced = self.decoder_prefix
        self._hide({*tokenizer.all_special_tokens, *getattr(tokenizer, "lang_token_to_id", ())})
        self.model.config.decoder_start_token_id = start
        # The base model's beam and length settings are dropped: Riffle's scores are those of a plain greedy decode.
        self.model.generation_config = transformers.GenerationConfig(
            decoder_start_token_id=start,
            eos_token_id=self.eos_id,
            pad_token_id=self.pad_id,
            forced_bos_token_id=forced[0] if forced else None,
            forced_eos_token_id=self.model.generation_config.forced_eos_token_id,
            bad_words_ids=[[self.pad_id]] if self.family == MARIAN else None,
            max_length=self.max_tokens,
        )
        if self.family.languages_by == "both sides":
            self._name_languages()

    def _hide(self, special: set[str]) -> None:
        """These tokens are left out of outputs, and are spelled out where a text holds them."""
        tokenizer, ids = self.tokenizer, self.vocabulary
        self._named = max(ids.values()) + 1
        self._special = {ids[token] for token in special}
        self._spelled: dict[Any, Sequence[Any]] = {
            ids[token]: [ids.get(character, tokenizer.unk_token_id) for character in token]
            for token in special - {tokenizer.unk_token}
        }

    def _name_languages(self) -> None:
        for name, token in (("src_lang", self.direction.source_token), ("tgt_lang", self.direction.target_token)):
            code = str(token).strip("_")
            # These two tokenizers refuse to load with a code that is not on their built-in lists.
            if self.family == NLLB or (self.family, name) == (MBART50, "tgt_lang") or code in self._built_in_codes():
                setattr(self.tokenizer, name, code)
                self.tokenizer.init_kwargs[name] = code

    def _built_in_codes(self) -> Mapping[str, int]:
        return self.tokenizer.lang_code_to_id


def _max_tokens(model: Any) -> int:
    names = ("max_position_embeddings", "max_encoder_position_embeddings", "max_decoder_position_embeddings")
    limits = (getattr(config, name, None) for config in configs_of(model.config) for name in names)
    # Some models number their positions from after the padding token's id.
    tables = [module for name, module in model.named_modules() if name.endswith("position_embeddings")]
    unusable = max(
        (table.padding_idx + 2 for table in tables if getattr(table, "padding_idx", None) is not None), default=0
    )
    return min(filter(None, limits), default=_T5_TRAINED_LENGTH) - unusable


def load(spec: ModelSpec, device: str = "cpu", progress: Progress = silent) -> Translator:
    """In float32, ready to decode. A language that the model lacks is added, with a line in `notices`."""
    from .causal import CausalTranslator  # It builds on this module.

    prepare_device(str(device))
    check_reachable(spec.location)
    family = family_of(spec.location)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # Marian asks for this package, and then never calls it when encoding.
    warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")
    # NLLB's first tokenizers put the language token last, which is not how it was trained.
    options = {"legacy_behaviour": False} if family == NLLB else {}
    try:
        tokenizer = getattr(transformers, family.tokenizer_class).from_pretrained(spec.location, **options)
        model, missing = read_weights(spec.location, family, progress)
    except Exception as error:  # A damaged file raises whatever its parser does.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"Could not load {spec.location}: {cause} (Check the network for a hub name, or the files of a folder.)"
        ) from error
    if missing:
        raise ModelError(f"{spec.location} lacks weights such as {missing[0]}. Copy or download the model again.")
    translator = (CausalTranslator if family.is_causal else Translator)(model.eval(), tokenizer, spec, family)
    model.to(device)
    return translator
