"""TMX translation memories."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path

from ..document import Document
from ..errors import FormatError
from ..languages import SOURCE, TARGET, closeness, missing_language, parse, side_of, standard_tag, wanted_tags
from ..options import ReadOptions
from ..records import LeftOut, Unit
from ..xml_files import XML, Element, etree, name_of, prefix_of, root_of, storable, stream
from .inline import Codes, Piece, joined, legend, unshown
from .inline_writing import with_text
from .spacing import indent_of, unfolded

LANG = XML + "lang"
CONTEXT = "x-context"


@dataclass(slots=True, kw_only=True)
class MemoryUnit(Unit):
    """A unit with its history, which only TMX has a place for."""

    origin: str
    file: str | None
    author: str | None
    created: datetime
    changed: datetime


class Tmx(Document):
    def units(self) -> Iterator[Unit]:
        return _read(self.path, self.options, self.left_out)


def _read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    source_lang, target_lang = wanted_tags(options)
    seen: set[str] = set()
    found_source = found_target = False
    with path.open("rb") as file:
        root = root_of(file)
        if name_of(root) != "tmx":
            raise FormatError(f"this is not TMX: it starts with <{name_of(root)}>. Check the extension.")
        prefix = prefix_of(root)
        header, variant, segment = prefix + "header", prefix + "tuv", prefix + "seg"
        choose = lru_cache(maxsize=1024)(partial(_choose, options, seen))
        for unit in stream(file, [header, prefix + "tu"]):
            if unit.tag == header:
                source_lang = source_lang or unit.get("srclang")
                continue
            variants, remarks = [], []
            for child in unit:
                (variants if child.tag == variant else remarks).append(child)
            tags = tuple([each.get(LANG) or each.get("lang", "") for each in variants])
            source_at, target_at = choose(tags, source_lang, target_lang)
            found_source, found_target = found_source or source_at >= 0, found_target or target_at >= 0
            codes = Codes()
            source, pieces = _text(variants[source_at], segment, codes, remarks) if source_at >= 0 else (None, [])
            if not source:
                left_out(unit.sourceline, f"no text in {source_lang}")
                continue
            target = _text(variants[target_at], segment, codes, remarks)[0] if target_at >= 0 else None
            context, note = _remarks(remarks, legend(pieces, {})) if remarks or pieces else (None, None)
            yield Unit(source, target, unit.get("tuid"), context, note, unit.sourceline, problem=unshown(pieces))
    if seen and not found_source:
        raise missing_language(SOURCE, source_lang if source_lang != "*all*" else None, seen)
    if seen and not found_target and options.need_targets:
        raise missing_language(TARGET, target_lang, seen)


def _choose(
    options: ReadOptions, seen: set[str], tags: tuple[str, ...], source_lang: str | None, target_lang: str | None
) -> tuple[int, int]:
    """Which of a unit's variants are its source and its target, or -1. Their tags are added to `seen`."""
    seen.update(tags)
    fits = [side_of(tag, source_lang, target_lang) for tag in tags]
    source_at = _closest(SOURCE, tags, fits, True)
    if target_lang:
        return source_at, _closest(TARGET, tags, fits, options.need_targets)
    others = [index for index, tag in enumerate(tags) if not closeness(tag, source_lang)]
    if options.need_targets and len({tag.lower() for tag in seen if not closeness(tag, source_lang)}) > 1:
        raise missing_language(TARGET, None, seen)
    return source_at, others[0] if len(others) == 1 else -1


def _closest(side: str, tags: tuple[str, ...], fits: list[tuple[str | None, int]], needed: bool) -> int:
    """Position never decides between two that fit equally, such as fr-BE and fr-CA for fr."""
    best = max((fit for fit in fits if fit[0] == side), default=None)
    tied = [tag for tag, fit in zip(tags, fits, strict=True) if fit == best]
    if len(set(map(parse, tied))) == 1:
        return tags.index(tied[0])
    if tied and needed:
        raise missing_language(side, None, tied)
    return -1


def _text(variant: Element, segment: str, codes: Codes, remarks: list[Element]) -> tuple[str | None, list[Piece]]:
    """The variant's text, and its pieces if it has codes. Its other children are added to `remarks`."""
    text, pieces = "", []
    for child in variant:
        if child.tag == segment:
            pieces = codes.pieces_of(child) if len(child) else []
            text = joined(pieces) if pieces else child.text or ""
            # All white space counts in TMX, so only a file that is itself indented can have wrapped a text.
            if "\n" in text and indent_of(child):
                text = unfolded(text, child)
        else:
            remarks.append(child)
    return (text if text.strip() else None), pieces


def _remarks(elements: list[Element], about_codes: list[str]) -> tuple[str | None, str | None]:
    context = [each.text for each in elements if each.get("type") in (CONTEXT, "context") and each.text]
    notes = [each.text for each in elements if name_of(each) == "note" and each.text]
    return "\n".join(context) or None, "\n".join(dict.fromkeys(notes + about_codes)) or None


def write(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> None:
    source_lang, target_lang = standard_tag(source_lang), standard_tag(target_lang)
    header = {"creationtool": "Riffle", "creationtoolversion": version("riffle-mt"), "o-tmf": "Riffle"}
    header |= {"segtype": "sentence", "datatype": "plaintext", "adminlang": "en", "srclang": source_lang}
    with path.open("wb") as file, etree.xmlfile(file, encoding="UTF-8") as xml:
        xml.write_declaration()
        with xml.element("tmx", version="1.4"):
            xml.write("\n", etree.Element("header", header), "\n")
            with xml.element("body"):
                for unit in units:
                    xml.write("\n", _element(unit, source_lang, target_lang))
                xml.write("\n")


def _element(unit: Unit, source_lang: str, target_lang: str) -> Element:
    element = etree.Element("tu", {"tuid": storable(unit.unit_id)} if unit.unit_id else {})
    if unit.note:
        etree.SubElement(element, "note").text = storable(unit.note)
    if isinstance(unit, MemoryUnit):
        _add_history(element, unit)
    if unit.context:
        etree.SubElement(element, "prop", type=CONTEXT).text = storable(unit.context)
    for language, text in ((source_lang, unit.source), (target_lang, unit.target)):
        if text:
            with_text(etree.SubElement(element, "tuv", {LANG: language}), "seg", text, "ph")
    return element


def _add_history(element: Element, unit: MemoryUnit) -> None:
    for name, moment in (("creationdate", unit.created), ("changedate", unit.changed)):
        element.set(name, f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}")
    if unit.author:
        element.set("creationid", storable(unit.author))
    for name, text in (("x-origin", unit.origin), ("x-file", unit.file)):
        if text:
            etree.SubElement(element, "prop", type=name).text = storable(text)
