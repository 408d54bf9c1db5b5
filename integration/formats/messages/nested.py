"""What nested messages mean, in JSON as in YAML: plural forms, and a language as the first key."""

import re
from collections import defaultdict
from functools import cached_property
from typing import Self

from ..cldr import CATEGORIES, forms_of
from ..errors import FormatError
from ..languages import SOURCE, TARGET, closeness, side_of, standard_tag
from ..text_document import Edit
from .conventions import is_language
from .document import Messages
from .entries import Entry
from .pairing import Wanted, wanted_group

_FORM = re.compile(rf"(.+_|)({'|'.join(CATEGORIES)})", re.DOTALL)
_COUNT = re.compile(r"\{\s*count\b|%d")


class Nested(Messages):
    has_zero = True

    def key_for(self, language: str, entry: Entry) -> str:
        """How a language is written in the place of this entry's key."""
        return language

    def doubt(self, is_named: bool) -> str | None:
        if self.root.is_list or self.root.children is None:
            return "it does not consist of keys"
        return super().doubt(is_named or self._language(SOURCE) is not None)

    def stated_language(self) -> str | None:
        found = self._language(SOURCE) or self._language(TARGET) or next(iter(self._languages), None)
        return found and found.key

    @cached_property
    def target(self) -> Self | None:
        """A file with several languages as its first keys takes one more."""
        if not self.target_path and len({each.key for each in self._languages}) > 1 and self._language(SOURCE):
            return self
        return super().target

    def wanted_entries(self) -> list[Wanted]:
        self._check_keys()
        if self.target:
            with self.in_target():
                self.target._check_keys()
        self._find_plurals(self.root)
        if source := self._language(SOURCE):
            return [self._under_language(source)]
        if other := self._language(TARGET):
            raise FormatError(f"its messages are in {other.key}. Add the file in the source language.", 1)
        return wanted_group(self, self.root)

    def _check_keys(self) -> None:
        if self.root.is_list or (self.root.children is None and self.text.strip()):
            raise FormatError("it does not consist of keys with texts, as a message file does. Check that it is one.")

    def _under_language(self, source: Entry) -> Wanted:
        own = self.target and self.target._language(TARGET)
        key = own.key if own else standard_tag(self.options.target_lang or source.key)
        if self.target and self.target_path and not own:
            with self.in_target():
                raise FormatError(f"its first key must be {key}, as that of the source is {source.key}. Correct it.", 1)
        change = Edit(source.key_end - len(source.key), source.key_end, self.key_for(key, source))
        return Wanted(key, source, children=wanted_group(self, source), change=change)

    @cached_property
    def _languages(self) -> list[Entry]:
        """The first keys, if all of them are languages, as in Rails."""
        known, entries = [self.options.source_lang or "", self.options.target_lang or ""], self.root.children or []
        are_languages = all(
            is_language(each.key, *known) and not each.has_text and self.text.endswith(each.key, 0, each.key_end)
            for each in entries
        )
        return entries if are_languages else []

    def _language(self, side: str) -> Entry | None:
        languages = self.options.source_lang, self.options.target_lang
        fitting = [each for each in self._languages if side_of(each.key, *languages)[0] == side]
        return max(fitting, key=lambda each: closeness(each.key, languages[side == TARGET]), default=None)

    def _find_plurals(self, group: Entry) -> None:
        """Rails has `one` and `other` as a group's only keys, and i18next has `key_one` beside `key_other`."""
        entries = {entry.key: entry for entry in group.children or ()}
        stems: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
        for key, entry in entries.items():
            self._find_plurals(entry)
            if (form := _FORM.fullmatch(key)) and entry.has_text and self.text.endswith(form[2], 0, entry.key_end):
                stems[form[1]][form[2]] = entry
            elif key.endswith("_plural") and key[:-7] in entries and len(forms_of(self.options.target_lang)) > 2:
                cause = (
                    "the further forms of a plural in i18next's old style: rename its keys to end in _one and _other"
                )
                self.left_out(self.row_at(entry.head), cause)
        for stem, forms in stems.items():
            if self._are_forms(stem, forms) and (stem or (len(forms) == len(entries) and group is not self.root)):
                for entry in forms.values():
                    entry.plural = stem

    def _are_forms(self, stem: str, forms: dict[str, Entry]) -> bool:
        """Keys such as `one`, `two` and `other` can also number some choices, each with a text of its own."""
        if "other" not in forms:
            return False
        text, own = forms["other"].text or "", forms_of(self.options.source_lang, stem.endswith("_ordinal_"))
        if len(forms) == 1:
            return bool(_COUNT.search(text))
        is_alike = any(entry.text == text for name, entry in forms.items() if name != "other")
        return forms.keys() <= {"zero", "one", *own} or is_alike or "{" in text or "%" in text
