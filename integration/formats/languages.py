"""Which of a file's language tags and names stand for the languages that were asked for."""

from collections.abc import Iterable
from functools import lru_cache

from langcodes import Language

from .errors import FormatError
from .options import ReadOptions

SOURCE, TARGET = "source", "target"
SAME_LOCALE = 3
"""The `closeness` of de-DE to de. That of de-CH is less, so its texts are not a German project's to overwrite."""


@lru_cache(maxsize=1024)
def parse(tag: str) -> Language | None:
    try:
        # Gettext writes a script or variant after an @, as in sr@latin.
        language = Language.get(tag.strip().replace("@latin", "-Latn").partition("@")[0]).prefer_macrolanguage()
    except ValueError:
        return None
    if language.language == "no":
        return language.update_dict({"language": "nb"})
    return language if language.language else None


def standard_tag(tag: str) -> str:
    """The BCP 47 form to write into a file: `hat_Latn` is `ht`, and `pt_BR` is `pt-BR`. What is no tag stays."""
    written = tag.strip().replace("@latin", "-Latn").replace("@", "-")
    try:
        # A two-letter code is standard already. Normalising it would turn Tagalog into Filipino.
        language = Language.get(written, normalize=len(written) > 2 and written[2].isalpha())
    except ValueError:
        return tag
    if len(language.language or "") > 2:
        language = language.prefer_macrolanguage()
    return language.simplify_script().to_tag()


def closeness(tag: str, wanted: str | None) -> int:
    """0 for another language, region or script; otherwise higher for a better fit, as fr-FR fits fr over fr-CA."""
    if not wanted:
        return 0
    found, asked = parse(tag), parse(wanted)
    if found is None or asked is None:
        return 4 if tag.casefold() == wanted.casefold() else 0
    if found == asked:
        return 4
    if found.language != asked.language or (found.territory and asked.territory not in (None, found.territory)):
        return 0
    if found.maximize() == asked.maximize():
        return 3
    if found.maximize().script == asked.maximize().script:
        return 2
    return 0 if (found.script or found.territory) and (asked.script or asked.territory) else 1


@lru_cache(maxsize=1024)
def side_of(tag: str, source_lang: str | None, target_lang: str | None) -> tuple[str | None, int]:
    """The side that a tag fits better, and how well. So en-US never stands in for en-GB when both were asked for."""
    as_source, as_target = closeness(tag, source_lang), closeness(tag, target_lang)
    if as_target > as_source:
        return TARGET, as_target
    return (SOURCE if as_source else None), as_source


def names_language(text: str, language: str | None) -> bool:
    """Whether the text is a two-letter language code, or any tag of the given language."""
    found = parse(text)
    return found is not None and ((len(text) == 2 and found.is_valid()) or closeness(text, language) > 0)


def wanted_tags(options: ReadOptions) -> tuple[str | None, str | None]:
    """In a file that tags its languages, the column options name the tags to read."""
    return options.source_column or options.source_lang, options.target_column or options.target_lang


def missing_language(side: str, wanted: str | None, found: Iterable[str]) -> FormatError:
    tags = ", ".join(sorted(set(found))[:20])
    cause = f"it has no text in {wanted}, only in {tags}" if wanted else f"its {side} language could be any of {tags}"
    return FormatError(f"{cause}. Check the languages, or name the tag to read with --{side}-column.")
