"""Works out the prompt or the language tokens that tell a model what to translate from and to."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from ..errors import ModelError
from .families import MADLAD, Family, LanguageTokens
from .languages import match, name_of, nearest, script_of
from .spec import ModelSpec, is_saved_for_its_languages

_T5_TARGETS = ("de", "fr", "ro")
_POOR_DRAFTS = "Drafts will be poor until it has been trained."


def warns_of_poor_drafts(notice: str) -> bool:
    return _POOR_DRAFTS.lower() in notice.lower()


@dataclass
class Direction:
    prompt: str = ""
    """Text before every source."""
    source_token: str | None = None
    """The token before every source."""
    target_token: str | None = None
    """The token that every decode is forced to start with."""
    new_tokens: dict[str, list[str]] = field(default_factory=dict)
    """The tokens that the model lacks, each with the tokens whose mean it starts from."""
    notices: list[str] = field(default_factory=list)


def plan_direction(
    spec: ModelSpec, family: Family, codes: Collection[str], made_for: tuple[str | None, str | None] = (None, None)
) -> Direction:
    """`codes` are the model's language codes, and `made_for` the languages that a Marian model says it translates."""
    source, target = name_of(spec.source_lang), name_of(spec.target_lang)
    direction, tokens = Direction(), family.languages
    if family == MADLAD and tokens:
        code = match(spec.target_lang, codes)
        if codes and not code:  # Its codes are known only once its tokenizer is loaded.
            raise ModelError(f"{spec.location} has no token for {target} ({spec.target_lang}). Use another model.")
        return Direction(prompt=f"{tokens.token(code or tokens.new_code(spec.target_lang))} ")
    if family.languages_by == "prompt":
        direction.prompt = f"translate {source} to {target}: "
    if not family.is_known:
        if not is_saved_for_its_languages(spec):
            direction.notices.append(
                f"Riffle does not know which languages this {family.model_type} model has. Unless it was trained to "
                f"translate {source} to {target}, " + _POOR_DRAFTS.lower()
            )
    elif tokens is None:
        if not is_t5_pair(spec.source_lang, spec.target_lang) and not is_saved_for_its_languages(spec):
            direction.notices.append(
                f"T5 was trained to translate English to German, French and Romanian, not {source} to {target}. "
                + _POOR_DRAFTS
            )
    elif family.languages_by == "both sides":
        direction.source_token = _token(spec.source_lang, spec, tokens, codes, direction)
        direction.target_token = _token(spec.target_lang, spec, tokens, codes, direction)
    else:
        if codes:
            direction.source_token = _token(spec.target_lang, spec, tokens, codes, direction)
        fits = _covers(made_for[0], spec.source_lang) and (codes or _covers(made_for[1], spec.target_lang))
        if not fits and not is_saved_for_its_languages(spec):
            direction.notices.append(
                f"This model is labelled {made_for[0]} to {made_for[1]}. Unless that covers {source} to {target}, "
                + _POOR_DRAFTS.lower()
            )
    return direction


def is_t5_pair(source_lang: str, target_lang: str) -> bool:
    return bool(match(source_lang, ["en"]) and match(target_lang, _T5_TARGETS))


def _token(tag: str, spec: ModelSpec, tokens: LanguageTokens, codes: Collection[str], direction: Direction) -> str:
    if code := match(tag, codes):
        if script_of(code) != script_of(tag):
            direction.notices.append(
                f"The model's {name_of(tag)} is {code}, which may not be in the script of {tag} ({script_of(tag)})."
            )
        return tokens.token(code)
    related = match(spec.related_lang, codes) if spec.related_lang else nearest(tag, codes)
    if spec.related_lang and not related:
        raise ModelError(
            f"The model lacks {name_of(tag)} ({tag}), and the related language {spec.related_lang} too. "
            f"Set related_lang to one that it has: {', '.join(sorted(codes))}."
        )
    token = tokens.token(tokens.new_code(tag))
    direction.new_tokens[token] = [tokens.token(code) for code in ([related] if related else sorted(codes))]
    start = f"{name_of(related)} ({related})" if related else "the mean of its languages"
    advice = "" if spec.related_lang else " Set related_lang to start it from another language."
    direction.notices.append(
        f"The model lacks {name_of(tag)} ({tag}), so the token {token} is added, started from {start}. "
        + _POOR_DRAFTS
        + advice
    )
    return token


def _covers(label: str | None, tag: str) -> bool:
    return not label or match(tag, re.split(r"[+\s]", label)) is not None
