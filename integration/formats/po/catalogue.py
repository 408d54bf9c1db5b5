"""What a PO file's header and first entries say about the rest: its languages, its plural rule, its kind of msgid."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from ..languages import SOURCE, TARGET, closeness, missing_language, parse, side_of, wanted_tags
from ..options import ReadOptions
from . import keys
from .entries import Entry, read_entries
from .header import declared_charset, fields_of
from .plurals import PluralRule, stated_rule, usual_rule

SAMPLE_ENTRIES = 100


class Catalogue:
    """An open PO or POT file. `entries` streams all but its header, once."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self.path = path
        self.charset = options.encoding or declared_charset(path)
        # Files that say ASCII often hold UTF-8.
        self.encoding = options.encoding or (None if self.charset in ("utf-8", "ascii") else self.charset)
        entries = read_entries(path, self.encoding)
        sample = list(islice(entries, SAMPLE_ENTRIES))
        self.header = next((entry for entry in sample if entry.is_header), None)
        self.entries: Iterator[Entry] = (entry for entry in chain(sample, entries) if entry is not self.header)
        self.fields = fields_of(self.header)
        self.source_lang, self.target_lang = wanted_tags(options)

        stated = self.fields.get("Language", "")
        language = parse(stated)
        self.language = stated if language and language.is_valid() else None
        side = TARGET
        if self.language and self.target_lang and not closeness(stated, options.target_column):
            side = side_of(self.language, self.source_lang, self.target_lang)[0]
        # Gettext's msgids are in English unless the header says otherwise.
        declared = self.fields.get("X-Source-Language")
        backwards = side == SOURCE and side_of(declared or "en", self.source_lang, self.target_lang)[0] == TARGET
        messages = [entry for entry in sample if not entry.obsolete and not entry.is_header]
        self.keyed = (not declared and keys.has_keys(messages)) or (
            side == SOURCE and not backwards and keys.has_keys_and_sources(messages)
        )
        self.sources_in_msgstr = self.keyed and side == SOURCE
        self.reversed = backwards and not self.keyed
        self.has_target = side == TARGET or self.reversed
        foreign = declared and parse(declared) and self.source_lang and not closeness(declared, self.source_lang)
        if foreign and not self.reversed and not self.sources_in_msgstr:
            raise missing_language(SOURCE, self.source_lang, filter(None, [declared, self.language]))

    @cached_property
    def is_template(self) -> bool:
        """Whether a delivery starts a new translation from it, and so gives it a new header."""
        if self.language:
            return not self.has_target
        entries = (entry for entry in read_entries(self.path, self.encoding) if not entry.is_header)
        return not any(text.strip() for entry in entries for text in entry.translations)

    @cached_property
    def stated_rule(self) -> PluralRule | None:
        return stated_rule(self.fields.get("Plural-Forms", ""))

    @cached_property
    def own_rule(self) -> PluralRule:
        """The rule that the file's own msgstrs follow."""
        return self.stated_rule or usual_rule(self.language)

    @cached_property
    def target_rule(self) -> PluralRule:
        if self.reversed:
            return usual_rule("en")
        if self.stated_rule and not self.is_template:
            return self.stated_rule
        return usual_rule(self.target_lang or self.language)
