"""Read PO and POT files."""

from collections.abc import Iterator
from pathlib import Path

import polib

from ..languages import SOURCE, TARGET, closeness, missing_language, parse, side_of, wanted_tags
from ..options import ReadOptions
from ..records import LeftOut, Unit
from ..rendering import MACHINE_NOTE, PROBLEM_NOTE
from .entries import open_catalogue
from .plurals import plural_forms


class Reader:
    """What a catalogue's header says about its entries."""

    def __init__(self, header: polib.POFile, options: ReadOptions) -> None:
        self.wanted = wanted_tags(options)
        stated = header.metadata.get("Language", "")
        language = parse(stated)
        self.language = stated if language and language.is_valid() else None
        side = side_of(self.language, *self.wanted)[0] if self.language and self.wanted[1] else TARGET
        if options.target_column and closeness(stated, options.target_column):
            side = TARGET
        # Gettext's message ids are in English unless the header says otherwise.
        declared = header.metadata.get("X-Source-Language")
        self.reversed = side == SOURCE and side_of(declared or "en", *self.wanted)[0] == TARGET
        foreign = declared and parse(declared) and self.wanted[0] and not closeness(declared, self.wanted[0])
        if foreign and not self.reversed:
            raise missing_language(SOURCE, self.wanted[0], filter(None, [declared, self.language]))
        self.has_target = side == TARGET or self.reversed
        rule = header.metadata.get("Plural-Forms") if self.has_target else None
        self.forms = plural_forms(rule, self.language if self.reversed else self.wanted[1] or self.language)

    def units(self, entry: polib.POEntry) -> list[Unit]:
        """The entry's text, and its plural if it has one."""
        if entry.obsolete or not entry.msgid.strip():
            return []
        pairs = [(entry.msgid, entry.msgstr)]
        if entry.msgid_plural:
            forms = entry.msgstr_plural
            pairs = [
                (entry.msgid, forms.get(self.forms.singular, "")),
                (entry.msgid_plural, forms.get(self.forms.plural, "")),
            ]
        places = " ".join(f"{file}:{line}" if line else file for file, line in entry.occurrences)
        note = "\n".join(filter(None, [entry.comment, people_comments(entry)]))
        units = []
        for index, (source, target) in enumerate(pairs):
            if entry.fuzzy or not self.has_target or not target.strip():
                target = ""
            if self.reversed:
                source, target = target, source
            if source.strip():
                about = (places or None, entry.msgctxt or None, note or None)
                units.append(Unit(source, target or None, *about, row=entry.linenum or 0, plural=index > 0))
        return units


def people_comments(entry: polib.POEntry) -> str:
    """The translators' comments, without the marks of an earlier delivery."""
    lines = (entry.tcomment or "").split("\n")
    return "\n".join(line for line in lines if line != MACHINE_NOTE and not line.startswith(PROBLEM_NOTE))


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    header, entries = open_catalogue(path, options.encoding)
    reader = Reader(header, options)
    if options.need_targets and not reader.has_target:
        raise missing_language(TARGET, reader.wanted[1], [reader.language or ""])
    for entry in entries:
        units = reader.units(entry)
        if not units and not entry.obsolete:
            left_out(entry.linenum or 0, "no source text")
        yield from units
