"""What a column's heading, or a JSON key, says that it holds."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from .languages import SOURCE, TARGET, parse, side_of

ID, CONTEXT, NOTE, STATUS, MAX_LENGTH = "id", "context", "note", "status", "max_length"
CONFIDENCE = "translation_confidence"
"""The role and the heading of a column that a delivery adds. It is never read."""
LONGEST_HEADING = 60
FILLERS = frozenset({"text", "string", "sentence", "segment", "term", "phrase", "content", "word", "paragraph"})
SIDES = {
    **dict.fromkeys(["source", "src", "original", "msgid"], SOURCE),
    **dict.fromkeys(["target", "tgt", "trg", "translation", "translated", "msgstr"], TARGET),
}
EXTRAS = {
    **dict.fromkeys(["id", "key", "unit id", "identifier", "no", "nr", "number", "ref"], ID),
    **dict.fromkeys(["context", "msgctxt"], CONTEXT),
    **dict.fromkeys(["note", "comment", "description", "definition", "instruction", "remark"], NOTE),
    **dict.fromkeys(["translator note", "note for translator", "developer comment"], NOTE),
    **dict.fromkeys(["translation status", "status"], STATUS),
    "translation confidence": CONFIDENCE,
    **dict.fromkeys(["max length", "maximum length", "maxlength", "max len", "max width", "maxwidth"], MAX_LENGTH),
    **dict.fromkeys(["max char", "max character", "char limit", "character limit", "length limit"], MAX_LENGTH),
}
PLURALS = {f"{word}s": word for name in (*FILLERS, *SIDES, *EXTRAS) for word in name.split() if len(word) > 3}
# What people add to a heading, as in "Sentences to translate" and "Text in English".
WORDINESS = re.compile(r"^your | (?:to translate|to be translated|for translation|version)$| in(?:to)?(?= )")
# A language is the surest sign: beside "English", a column "Source" tells where the text is from.
BY_FILLER, BY_SIDE, BY_LANGUAGE = 1, 2, 3
# Only this much of a cell is read as a heading, since normalising a run of combining marks takes quadratic time.
LONGEST_HEADING = 500


@dataclass(frozen=True)
class Heading:
    """A column's role and how sure it is. `language` is set for any language, wanted or not."""

    role: str | None = None
    rank: int = 0
    language: str | None = None


def words_of(heading: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", heading[:LONGEST_HEADING]))
    return [PLURALS.get(word, word) for word in re.split(r"[\s_\-()\[\]:,./*]+", spaced.casefold()) if word]


@lru_cache(maxsize=4096)
def understand(heading: str, source_lang: str | None, target_lang: str | None) -> Heading:
    if len(heading) > LONGEST_HEADING or not (words := words_of(heading)):
        return Heading()
    telling = [word for word in WORDINESS.sub("", " ".join(words)).split() if word not in FILLERS]
    if not telling:
        return Heading(SOURCE, BY_FILLER)
    if role := EXTRAS.get(" ".join(telling)):
        return Heading(role, len(telling))
    sides = {SIDES[word] for word in telling if word in SIDES}
    rest = [word for word in telling if word not in SIDES]
    said = sides.pop() if len(sides) == 1 else None
    if not rest:
        return Heading(said, BY_SIDE)
    for tag in (tags := _tags(rest)):
        side, fit = side_of(tag, source_lang, target_lang)
        if side:
            return Heading(side, BY_LANGUAGE + 2 * fit + (side == said), tag)
    if tags and said and not (source_lang if said == SOURCE else target_lang):
        return Heading(said, BY_SIDE, tags[0])
    # Most words of three letters are also some language's code.
    return Heading(language=tags[0] if tags and len(rest[0]) != 3 else None)


def length_limit(text: str | None) -> int | None:
    """The number in a cell of the max-length column, such as `20` or `20 chars`."""
    match = text and re.fullmatch(r"([0-9]{1,9})(?:\.0)? *(?:char\w*\.?)?", text.strip(), re.IGNORECASE)
    return int(match[1]) or None if match else None


def _tags(words: list[str]) -> list[str]:
    """The languages that the words could name: `pt br`, `deutsch`, `haitian creole` or `english uk`."""
    tags = _named("language", " ".join(words))
    for cut in range(len(words) - 1, 0, -1):
        place = " ".join(words[cut:])
        places = _named("territory", place) + _named("script", place) + [place] * (len(place) == 2)
        tags += [f"{tag}-{each}" for tag in _named("language", " ".join(words[:cut])) for each in places[:1]]
    if len(words[0]) <= 3:
        tags.insert(0, "-".join(words))
    return [tag for tag in tags if (found := parse(tag)) and found.is_valid() and not found.extlangs]


def _named(kind: str, name: str) -> list[str]:
    """Whole names only, in English or else in any language. `langcodes.find` also takes "English is hard"."""
    return [code.decode() for language in ("en", "und") for code in _names(kind, language).get(name, [])]


@cache
def _names(kind: str, language: str) -> Any:
    from language_data.names import load_trie
    from language_data.util import data_filename

    return load_trie(data_filename(f"trie/{language}/name_to_{kind}.marisa"))
