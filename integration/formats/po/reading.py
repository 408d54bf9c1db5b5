"""Read PO and POT files."""

from collections.abc import Iterator
from pathlib import Path

from ..invisible import invisible_problem
from ..languages import TARGET, missing_language
from ..options import ReadOptions
from ..plural_forms import form_unit
from ..records import LeftOut, Unit
from . import keys
from .catalogue import Catalogue
from .entries import EXTRACTED, PLACES, Entry
from .marks import people_comments, state_of

# An export's flag on an entry whose msgctxt ends in a number only to set it apart from an equal entry.
REPEAT = "riffle-repeat"
ONLY_A_KEY = "its msgid is a key, and this file has no source text for it"


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    catalogue = Catalogue(path, options)
    if options.need_targets and not catalogue.has_target:
        raise missing_language(TARGET, catalogue.target_lang, [catalogue.language or ""])
    for entry in catalogue.entries:
        units = units_of(entry, catalogue)
        if not units and not entry.obsolete:
            left_out(entry.row, ONLY_A_KEY if catalogue.keyed else "no source text")
        yield from units


def units_of(entry: Entry, catalogue: Catalogue) -> list[Unit]:
    """One unit, or one for each of the target language's plural forms."""
    sources, key = sources_of(entry, catalogue)
    if not sources:
        return []
    context = entry.texts.get("msgctxt", "")
    if REPEAT in entry.flags:
        context = context.rpartition(" (")[0]
    places = " ".join(" ".join(entry.commented(PLACES).values()).split())
    extracted = [text for text in entry.commented(EXTRACTED).values() if not keys.SOURCE_COMMENT.fullmatch(text)]
    note = "\n".join(extracted + people_comments(entry)).strip("\n")
    unit = Unit(sources[0], None, key or places or None, context or None, note or None, entry.row)
    units = _plural_forms(unit, sources[-1], catalogue) if "msgid_plural" in entry.texts else [unit]
    targets = _msgids(entry) if catalogue.reversed else entry.translations if catalogue.has_target else []
    for form, (unit, text) in enumerate(zip(units, targets, strict=False)):
        if text.strip():
            state = state_of(entry, form, text)
            unit.target, unit.unfinished = (text, None) if state.finished else (None, text)
            unit.machine = state.machine
            if unit.unfinished and key is None:
                keyword = "msgid" if unit.source == sources[0] else "msgid_plural"
                unit.previous_source = entry.previous(keyword, catalogue.encoding)
    for unit in units:
        unit.problem = invisible_problem(unit.source)
    return units


def sources_of(entry: Entry, catalogue: Catalogue) -> tuple[list[str], str | None]:
    """The source text, with its plural if it has one, and the msgid if that is a key."""
    if entry.obsolete or not (msgid := entry.texts["msgid"]).strip():
        return [], None
    if catalogue.reversed:
        return [] if "fuzzy" in entry.flags else _own_texts(entry, catalogue), None
    if sources := (catalogue.sources_in_msgstr and _own_texts(entry, catalogue)) or keys.commented_sources(entry):
        return _filled(sources), msgid
    return [] if catalogue.keyed and keys.LIKELY_KEY.fullmatch(msgid) else _filled(_msgids(entry)), None


def _msgids(entry: Entry) -> list[str]:
    return [entry.texts[keyword] for keyword in ("msgid", "msgid_plural") if keyword in entry.texts]


def _own_texts(entry: Entry, catalogue: Catalogue) -> list[str]:
    """The msgstr, or the two forms that stand for a singular and a plural."""
    if "msgid_plural" not in entry.texts:
        return _filled(entry.translations)
    rule = catalogue.own_rule
    return _filled([entry.texts.get(f"msgstr[{form}]", "") for form in (rule.one, rule.many)])


def _filled(texts: list[str]) -> list[str]:
    return [text for text in texts if text.strip()]


def _plural_forms(first: Unit, plural: str, catalogue: Catalogue) -> list[Unit]:
    units = []
    for index, form in enumerate(catalogue.target_rule.forms):
        source, other = (first.source, plural) if form.singular else (plural, first.source)
        units.append(form_unit(first, form, source, other, is_first=index == 0))
    return units
