"""Messages in YAML, as Rails has them. A translation keeps its source's quotes or block, where those can hold it."""

import json
import re

from .entries import Entry
from .nested import Nested
from .yaml_entries import YamlReader

# Ruby reads YAML 1.1, in which these words are no texts.
_SPECIAL = re.compile(r"(?i)y|n|yes|no|on|off|true|false|null")
_PLAIN = re.compile(r"[^\W\d_][^:#,\[\]{}]*+(?<! )")
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_BLOCK = re.compile(r"(?P<header>[|>][-+]?(?: .*)?)\n(?: *\n)*+(?P<indent> ++)")


class YamlMessages(Nested):
    comment = re.compile(r"#.*")

    def parse(self) -> Entry:
        return YamlReader(self.text, self.row_at).root()

    def encoded(self, text: str, entry: Entry, source: str, ascii_only: bool) -> str:
        old = self.written(entry)
        if not _UNPRINTABLE.search(text):
            if block := _block(text, old, entry.text or ""):
                return block
            if "\n" not in text and old.startswith("'"):
                return "'" + text.replace("'", "''") + "'"
            if "\n" not in text and old[:1] != '"' and _PLAIN.fullmatch(text) and not _SPECIAL.fullmatch(text):
                return text
        return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))

    def key_for(self, language: str, entry: Entry) -> str:
        is_quoted = self.text[entry.head] in "'\""
        return f'"{language}"' if _SPECIAL.fullmatch(language) and not is_quoted else language

    def indent_in(self, group: Entry) -> str:
        """The first key of a list's item stands after the dash."""
        if group.has_commas or not group.children:
            return super().indent_in(group)
        head = group.children[0].head
        return " " * (head - self.line_starts[self.row_at(head) - 1])


def _block(text: str, old: str, old_text: str) -> str | None:
    """The header says how the text ends, and a folded block reads indented lines in another way."""
    body, start = text.rstrip("\n"), _BLOCK.match(old)
    if not start or text[len(body) :] != old_text[len(old_text.rstrip("\n")) :] or body != body.strip():
        return None
    if old[0] == ">":
        if "\n " in body:
            return None
        body = re.sub(r"\n+", "\\g<0>\n", body)
    return "\n".join([start["header"], *(line and start["indent"] + line for line in body.split("\n"))])
