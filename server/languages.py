"""Language tags as users type them."""

import langcodes

from .errors import RiffleError

RIGHT_TO_LEFT_SCRIPTS = {"Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"}


def checked_tag(tag: str) -> str:
    """The tag as given, once it is known to be a real one. Each model family maps it to its own code."""
    tag = tag.strip()
    if len(tag) <= 64 and langcodes.tag_is_valid(tag) and langcodes.get(tag).language:
        return tag
    try:
        hint = f"For that language, use {langcodes.find(tag[:64]).to_tag()}."
    except LookupError:
        hint = "Use a BCP 47 tag, such as de, pt-BR or hat_Latn."
    raise RiffleError(f"{tag[:64]!r} is not a language tag. {hint}")


def checked_direction(source_lang: str, target_lang: str) -> tuple[str, str]:
    source, target = checked_tag(source_lang), checked_tag(target_lang)
    if langcodes.get(source) == langcodes.get(target):
        raise RiffleError(f"The source and the target language are both {source}. Give two different tags.")
    return source, target


def direction(tag: str) -> str:
    """The value of HTML's `dir` for the language."""
    return "rtl" if langcodes.get(tag).maximize().script in RIGHT_TO_LEFT_SCRIPTS else "ltr"
