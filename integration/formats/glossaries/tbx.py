"""TBX term bases: the `martif` of 2008 and the `tbx` of version 3, with data categories as attributes or as tags."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import NamedTuple

from .. import limits
from ..errors import FormatError
from ..languages import SOURCE, TARGET, missing_language, parse, side_of, wanted_tags
from ..options import ReadOptions
from ..records import GlossaryEntry, LeftOut, TermRule
from ..xml_files import XML, Element, name_of, root_of, stream
from .marks import is_mark, rule_of

_CONCEPTS, _LANGUAGES, _TERMS = ("termEntry", "conceptEntry"), ("langSet", "langSec"), ("tig", "ntig", "termSec")
_GROUPS = ("termGrp", "descripGrp", "termNoteGrp", "adminGrp")
_NOTES = ("definition", "explanation", "note", "descrip", "usagenote", "transfercomment")

Field = tuple[str, str]


class _Term(NamedTuple):
    text: str
    fields: list[Field]
    """Its own, then its language's."""


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[GlossaryEntry]:
    """Each of a concept's source terms, with each of its target terms."""
    languages, seen, sides = wanted_tags(options), set[str](), set[str]()
    with path.open("rb") as file:
        root = root_of(file)
        if name_of(root) not in ("martif", "tbx"):
            raise FormatError(f"this is not TBX: it starts with <{name_of(root)}>. Check the extension.")
        for concept in stream(file, [f"{{*}}{name}" for name in _CONCEPTS]):
            sections = [
                (each.get(XML + "lang") or each.get("lang", ""), each) for each in _children(concept, _LANGUAGES)
            ]
            seen.update(tag for tag, _ in sections)
            sources, targets = (_terms(side, sections, languages) for side in (SOURCE, TARGET))
            sides.update([SOURCE] * bool(sources), [TARGET] * bool(targets))
            if not sources:
                left_out(concept.sourceline, f"left out, with no term in {languages[0]}")
            yield from _entries(concept, sources, targets, left_out)
    for side, wanted in zip((SOURCE, TARGET), languages, strict=True):
        # A file in one language can still list names that are not to be translated.
        if seen and side not in sides and (side == SOURCE or not all(side_of(tag, *languages)[0] for tag in seen)):
            raise missing_language(side, wanted, seen)


def _entries(
    concept: Element, sources: list[_Term], targets: list[_Term], left_out: LeftOut
) -> Iterator[GlossaryEntry]:
    def rule(fields: list[Field]) -> TermRule:
        found, unknown = rule_of(field for field in fields if is_mark(field[0]))
        for value in unknown:
            left_out(concept.sourceline, f'the mark "{value}" has no known meaning, and is passed over')
        return found

    if len(sources) * len(targets) > limits.MAX_GLOSSARY_TERMS:
        raise FormatError("one concept has too many terms. Check that it is the right file.", concept.sourceline)
    shared = [*_fields(concept), ("flags", concept.get("weblate-flags", ""))]
    # The preferred term comes first, as the model is given the first.
    targets = sorted(targets, key=lambda term: not any(is_mark(n) and "preferred" in v.lower() for n, v in term.fields))
    for source, target in product(sources, targets or [_Term("", [])]):
        fields = [*target.fields, *source.fields, *shared]
        note = "\n".join(dict.fromkeys(text for name, text in fields if name in _NOTES and text))
        # A source term that writers should avoid still has its translation where they use it.
        is_kept, own = rule(source.fields) == "keep", rule([*target.fields, *shared])
        yield GlossaryEntry(
            source.text, target.text, note, "keep" if is_kept and own == "use" else own, concept.sourceline
        )


def _terms(side: str, sections: list[tuple[str, Element]], languages: tuple[str | None, str | None]) -> list[_Term]:
    """Those of the language that fits best. Position never decides between two that fit equally, as fr-BE and fr-CA."""
    fits = [side_of(tag, *languages) for tag, _ in sections]
    best = max((fit for fit in fits if fit[0] == side), default=None)
    chosen = [section for section, fit in zip(sections, fits, strict=True) if fit == best]
    if len({parse(tag) for tag, _ in chosen}) > 1:
        raise missing_language(side, None, [tag for tag, _ in chosen])
    terms = []
    for _, section in chosen:
        shared = _fields(section)
        for group in _children(section, _TERMS):
            fields = _fields(group)
            terms += [_Term(text, fields + shared) for name, text in fields if name == "term" and text]
    return terms


def _fields(parent: Element) -> list[Field]:
    """`<termNote type="usageNote">` and `<basic:usageNote>` are both the field `usagenote`."""
    fields = []
    for child in parent:
        if (name := name_of(child)) in _GROUPS:
            fields += _fields(child)
        elif name not in (*_LANGUAGES, *_TERMS):
            name = name if name == "term" else child.get("type") or name
            fields.append((name.replace(" ", "").lower(), " ".join("".join(child.itertext()).split())))
    # Weblate 5.12 marks a term that is not translated in this way.
    return [
        ("translate", text) if (name, text.lower()) == ("translationnote", "no") else (name, text)
        for name, text in fields
    ]


def _children(parent: Element, names: tuple[str, ...]) -> list[Element]:
    return [child for child in parent if name_of(child) in names]
