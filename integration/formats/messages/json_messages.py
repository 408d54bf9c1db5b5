"""Messages in JSON: nested as i18next has them, or with a description for each, as in a browser extension."""

import json
import re
from functools import cached_property

from .entries import Entry
from .json_entries import json_entries
from .nested import Nested

_TEXT_KEYS = {"message", "defaultMessage"}
_DESCRIBING_KEYS = {"description", "placeholders"}


class JsonMessages(Nested):
    def parse(self) -> Entry:
        root = json_entries(self.text, self.row_at)
        if schema := root.get("$schema"):
            schema.text = None
        if self._has_descriptions(root):
            for entry in root.children or ():
                describe(entry.get("message") or entry.get("defaultMessage"), entry, _DESCRIBING_KEYS)
        return root

    def doubt(self, is_named: bool) -> str | None:
        """Descriptions are not among the texts, and can outnumber them."""
        return None if self._has_descriptions(self.root) else super().doubt(is_named)

    def encoded(self, text: str, entry: Entry, source: str, ascii_only: bool) -> str:
        return json.dumps(text, ensure_ascii=ascii_only)

    @cached_property
    def escapes_all(self) -> bool:
        """Whether the program that wrote the file escapes every letter outside ASCII."""
        return self.text.isascii() and bool(re.search(r"\\u(?!00[0-7Aa]|20)", self.text))

    @property
    def indent_step(self) -> str:
        return self.indent_in(self.root)

    def _has_descriptions(self, root: Entry) -> bool:
        return bool(root.children) and not root.is_list and all(map(self._is_described, root.children))

    def _is_described(self, entry: Entry) -> bool:
        """Any app can have a `message` beside a `description`, so only an extension's `messages.json` counts."""
        keys = {child.key for child in entry.children or ()}
        is_known = "defaultMessage" in keys or self.path.name == "messages.json"
        return is_known and len(keys & _TEXT_KEYS) == 1 and keys <= _TEXT_KEYS | _DESCRIBING_KEYS


def describe(message: Entry | None, details: Entry, keys: set[str] | None = None) -> None:
    """Make the message's note from its details. Those with the keys, or all of them, are not translated."""
    notes = [each.text for key in ("description", "context") if (each := details.get(key))]
    for placeholder in (found.children or ()) if (found := details.get("placeholders")) else ():
        if (example := placeholder.get("example")) and example.text:
            notes.append(f"An example of {placeholder.key}: {example.text}")
    if message:
        message.note = "\n".join(filter(None, notes))
    for entry in [details] if keys is None else [each for each in details.children or () if each.key in keys]:
        entry.text = entry.children = None
