"""A web page. A delivery changes its texts and its language, and no other byte."""

import codecs
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ..languages import standard_tag
from ..rendering import Renderer
from ..scripts import RIGHT_TO_LEFT_SCRIPTS, script_of
from ..text_document import Edit
from .html_tokens import MARKUP, Tokenizer, attributes_of, escaped
from .marked_up import MarkedUp, Markup
from .passages import Passage
from .tokens import Token, fold_spaces

CHARSET = re.compile(rb"""<meta\s[^<>]*?charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
# What browsers take these names for.
READ_AS = {"iso-8859-1": "cp1252", "us-ascii": "cp1252", "utf-16": "utf-8"}


class Html(MarkedUp):
    def tokens(self) -> Iterator[Token]:
        tokenizer = Tokenizer(self.row_at, self.left_out)
        yield from tokenizer.tokens(self.text)
        if tokenizer.unclosed:
            raise tokenizer.unclosed

    def edits(self, renderer: Renderer) -> Iterator[Edit]:
        """A form sends an option's text if it has no value, so such an option gets its old text as one."""
        tags = (tag for tag in MARKUP.finditer(self.text) if (tag["name"] or "").lower() == "option")
        options = {tag.end(): tag.end("name") for tag in tags if not tag["slash"] and "value" not in attributes_of(tag)}
        for edit in super().edits(renderer):
            yield edit
            if place := options.get(edit.start):
                value = fold_spaces(self.text[edit.start : edit.end]).strip(" ").replace('"', "&quot;")
                yield Edit(place, place, f' value="{value}"')

    def written(self, passage: Passage, parts: list[str | Token], markup: Markup) -> str:
        return as_html([*passage.before, *parts, *passage.after], markup)

    @cached_property
    def encoding(self) -> str | None:  # pyright: ignore[reportIncompatibleMethodOverride]
        """A page declares its own in its first 1,024 bytes, unless it has a byte-order mark."""
        with self.path.open("rb") as file:
            start = file.read(1024)
        declared = None if start.startswith(codecs.BOM_UTF8) else CHARSET.search(start)
        name = declared[1].decode().lower() if declared else ""
        return self.options.encoding or READ_AS.get(name, name) or None

    def write(self, out: Path, renderer: Renderer) -> None:
        edits = list(self.edits(renderer))
        text = self.edited([*edits, *self._language_edits()] if edits else [])
        out.write_bytes(text.encode(self.exact_encoding or "utf-8", "xmlcharrefreplace"))

    def _language_edits(self) -> Iterator[Edit]:
        root = next((tag for tag in MARKUP.finditer(self.text) if tag["name"]), None)
        if root is None or root["name"].lower() != "html" or root["slash"] or not self.options.target_lang:
            return
        values, language = attributes_of(root), standard_tag(self.options.target_lang)
        wanted = {"lang": language} | ({"xml:lang": language} if "xml:lang" in values else {})
        script = script_of(language)
        if script in RIGHT_TO_LEFT_SCRIPTS or (script and "dir" in values):
            wanted["dir"] = "rtl" if script in RIGHT_TO_LEFT_SCRIPTS else "ltr"
        for name, value in wanted.items():
            old = values.get(name)
            if old is None or old.start == old.end:
                yield Edit(root.end("name"), root.end("name"), f' {name}="{escaped(value)}"')
            elif "{" not in old.text:  # which a template fills in
                yield Edit(old.start, old.end, f'"{escaped(value)}"')


def as_html(parts: list[str | Token], markup: Markup) -> str:
    return "".join(escaped(part) if isinstance(part, str) else markup(part) for part in parts)
