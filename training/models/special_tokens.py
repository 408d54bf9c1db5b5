"""The special tokens that a model expects around its source and before its output."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import ModelError
from .direction import Direction
from .families import Family
from .languages import match, name_of
from .spec import ModelSpec

_PROBE = "a"


@dataclass(frozen=True)
class Delimiters:
    before_source: list[int]
    after_source: list[int]
    decoder_prefix: tuple[int, ...]
    """The start token, and then the one token that every output is forced to start with, if there is one."""
    end: int


def of_known_family(family: Family, direction: Direction, tokenizer: Any, ids: Mapping[str, int]) -> Delimiters:
    end = tokenizer.eos_token_id
    start = end if family.languages_by == "both sides" else tokenizer.pad_token_id
    source, target = ([ids[token]] if token else [] for token in (direction.source_token, direction.target_token))
    return Delimiters(source, [end], (start, *target), end)


def from_tokenizer(model: Any, tokenizer: Any, spec: ModelSpec) -> Delimiters:
    """For any other model: the tokens that its tokenizer adds to a text, which are those that it was trained with."""
    _set_languages(tokenizer, spec)
    before, after = _added_around(tokenizer, "text_target")
    end = _first(*after, tokenizer.eos_token_id, model.generation_config.eos_token_id)
    # mBART-25 and PLBart put the language after the end token, and start the decoder with it.
    start = _first(
        after[-1] if len(after) > 1 else None,
        model.generation_config.decoder_start_token_id,
        getattr(model.config, "decoder_start_token_id", None),
        model.generation_config.bos_token_id,
        tokenizer.bos_token_id,
        *before,
    )
    forced = [token for token in before if token != start]
    if end is None or start is None or len(forced) > 1:
        raise ModelError(
            f"Riffle cannot tell how an output of {spec.location} starts and ends. "
            "Set decoder_start_token_id and eos_token_id in its generation_config.json."
        )
    return Delimiters(*_added_around(tokenizer, "text"), (start, *forced), end)


def _set_languages(tokenizer: Any, spec: ModelSpec) -> None:
    """A multilingual tokenizer adds the tokens of its `src_lang` and `tgt_lang`."""
    if not hasattr(tokenizer, "set_src_lang_special_tokens"):
        return
    codes = [token.strip("_") for token in tokenizer.all_special_tokens]
    for name, tag in ("src_lang", spec.source_lang), ("tgt_lang", spec.target_lang):
        if not (code := match(tag, codes)):
            raise ModelError(
                f"{spec.location} has no token for {name_of(tag)} ({tag}). Use a model that has one, or an M2M100, "
                "NLLB or mBART-50 model, to which Riffle can add a language."
            )
        setattr(tokenizer, name, code)
        tokenizer.init_kwargs[name] = code


def _added_around(tokenizer: Any, side: str) -> tuple[list[int], list[int]]:
    bare, whole = (tokenizer(**{side: _PROBE}, add_special_tokens=add)["input_ids"] for add in (False, True))
    start = next(at for at in range(len(whole)) if whole[at : at + len(bare)] == bare)
    return whole[:start], whole[start + len(bare) :]


def _first(*candidates: int | list[int] | None) -> int | None:
    """A generation config may list several end tokens."""
    found = next((candidate for candidate in candidates if candidate is not None), None)
    return found[0] if isinstance(found, list) else found
