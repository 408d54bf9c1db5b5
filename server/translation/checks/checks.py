"""The checks that decide whether a translation is suspect."""

import re
from collections.abc import Sequence

from ....integration.formats.cldr import icu_problem
from ....training.codes.comparing import placeholder_problem
from ....training.codes.finding import prose
from ...store.versions import Finding
from ...text import normalize
from ..folding import fold, length, words
from ..terms import Glossary
from .numbers import number_problem
from .scripts import base_language, count_letters, scripts_of

_INLINE_CODE = re.compile(r"</?[a-z]+\d+/?>")  # a file's own code, as its reader shows it
_LENGTH_RATIO = 2.2
# Added to both lengths, because a short text's translation varies more.
_LENGTH_SLACK = 12
# About 600 words a minute, over the source and the draft together.
_FASTEST_LETTERS_A_SECOND = 60


def check_translation(
    source: str,
    translation: str,
    *,
    source_lang: str,
    target_lang: str,
    draft: str | None = None,
    seconds: float | None = None,
    glossary: Glossary | None = None,
    patterns: Sequence[str] = (),
    also_source: str | None = None,
    max_length: int | None = None,
) -> list[Finding]:
    """What is suspect about a translation. `draft` is what the translator was shown, and `seconds` how long for.

    `patterns` are the project's own codes. `also_source` is a plural entry's other text, whose placeholders the
    translation may have in place of the source's. `max_length` is the most characters that the file has room for.
    """
    if not translation.strip():
        return [Finding("empty", "The translation is empty.")]
    said, written = prose(source, translation), prose(translation, source)
    copy = _copy_problem(said, written, source_lang, target_lang)
    problems = {
        "placeholder": placeholder_problem(source, translation, patterns, also_source)
        or icu_problem(source, translation, source_lang, target_lang),
        "number": number_problem(said, written, target_lang),
        "copy": copy,
        "length": _length_problem(said, written),
        "limit": limit_problem(translation, max_length),
        "lines": lines_problem(source, translation),
        "script": None if copy else _script_problem(said, written, target_lang),
        "unread": _unread_problem(source, translation, draft, seconds),
        "term": glossary.problem(source, translation) if glossary else None,
    }
    return [Finding(code, message) for code, message in problems.items() if message]


def _copy_problem(source: str, translation: str, source_lang: str, target_lang: str) -> str | None:
    if base_language(source_lang) == base_language(target_lang):
        return None
    if not 0.5 < (len(source) + 1) / (len(translation) + 1) < 2 or words(fold(source)) != words(fold(translation)):
        return None
    # Names and short labels are often the same in both languages.
    plain = [word for word in words(source) if not any(map(str.isdigit, word))]
    is_name = all(word[0].isupper() for word in plain)
    same_script = not set(scripts_of(source_lang)).isdisjoint(scripts_of(target_lang))
    fewest = 3 if same_script or is_name else 2
    return "The translation is a copy of the source." if len(plain) >= fewest else None


def _length_problem(source: str, translation: str) -> str | None:
    said, written = length(source), length(translation)
    ratio = (written + _LENGTH_SLACK) / (said + _LENGTH_SLACK)
    if ratio > _LENGTH_RATIO:
        return "The translation is far longer than the source."
    if ratio < 1 / _LENGTH_RATIO or (said >= 8 and words(source) and not words(translation)):
        return "The translation is far shorter than the source."
    return None


def limit_problem(translation: str, max_length: int | None) -> str | None:
    if max_length is None or (size := len(_INLINE_CODE.sub("", translation.strip()))) <= max_length:
        return None
    return f"The translation has {size} characters, and there is room for {max_length}."


def lines_problem(source: str, translation: str) -> str | None:
    """Translators rightly wrap their lines in other places, so only the loss of every break counts."""
    if "\n" in source.strip() and "\n" not in translation.strip():
        return "The source has several lines, and the translation has one."
    return None


def _script_problem(source: str, translation: str, target_lang: str) -> str | None:
    own, foreign = count_letters(translation, target_lang)
    if foreign <= own:
        return None
    # Names and terms carried over from the source may keep its script.
    borrowed = set(words(fold(source)))
    _, foreign = count_letters("".join(word for word in words(fold(translation)) if word not in borrowed), target_lang)
    if foreign <= max(own, 1):
        return None
    return f"The translation is not in the script of {target_lang} ({' or '.join(scripts_of(target_lang))})."


def _unread_problem(source: str, translation: str, draft: str | None, seconds: float | None) -> str | None:
    if not draft or seconds is None or normalize(draft) != normalize(translation):
        return None
    if seconds >= (length(prose(source)) + length(prose(draft))) / _FASTEST_LETTERS_A_SECOND:
        return None
    return f"The draft was accepted unchanged after {seconds:.1f} s, too soon to have read it."
