"""Flutter's ARB: JSON in which `@key` describes the message `key`, and `@@locale` names the language."""

import json

from ..errors import FormatError
from ..languages import closeness
from ..text_document import Edit
from .conventions import HOLE, Convention
from .entries import Entry
from .json_entries import json_entries
from .json_messages import JsonMessages, describe
from .pairing import Wanted, wanted_group

LOCALE = "@@locale"


class Arb(JsonMessages):
    convention = Convention("_")

    def parse(self) -> Entry:
        root = json_entries(self.text, self.row_at)
        if self.text.strip() and (root.is_list or root.children is None):
            raise FormatError("it does not consist of keys with texts, as an ARB file does. Check that it is one.")
        entries = {entry.key: entry for entry in root.children or ()}
        for entry in root.children or ():
            if entry.key.startswith("@"):
                describe(entries.get(entry.key[1:]), entry)
        return root

    def doubt(self, is_named: bool) -> str | None:
        return None if any(leaf.has_text for leaf in self.root.leaves()) else "it has no texts"

    def stated_language(self) -> str | None:
        written = self.written(entry) if (entry := self.root.get(LOCALE)) else ""
        return written[1:-1] or None if written.startswith('"') else None

    def wanted_entries(self) -> list[Wanted]:
        wanted, language = wanted_group(self, self.root), self.options.target_lang
        stated = self.target and self.target.stated_language()
        if stated and language and not closeness(stated, language):
            with self.in_target():
                raise FormatError(f"its {LOCALE} is {stated}, and not {language}. Correct it, or exclude the file.")
        for each in wanted:
            if each.key == LOCALE and language:
                each.change = Edit(*each.source.value, json.dumps(self.convention.path(HOLE, language)))
        return wanted
