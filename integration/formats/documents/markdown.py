"""A Markdown file. A delivery writes each changed paragraph on one line, and keeps every other byte."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from ..rendering import Renderer
from ..text_document import Edit
from .html import as_html
from .markdown_tokens import Reader
from .markdown_writing import as_markdown
from .marked_up import MarkedUp, Markup
from .passages import Passage
from .tokens import Token

FRAGMENT = re.compile(r"""(?:\]\(|\]: *|href=["'])#([^\s)"']+)""")


class Markdown(MarkedUp):
    @cached_property
    def _reader(self) -> Reader:
        return Reader(self)

    def tokens(self) -> Iterator[Token]:
        return self._reader.tokens()

    def written(self, passage: Passage, parts: list[str | Token], markup: Markup) -> str:
        start = passage.tokens[0].start
        if self._reader.is_in_html(start):
            return as_html([*passage.before, *parts, *passage.after], markup)
        starts_line = not self.text[max(0, start - 8) : start].rstrip(" ").endswith(("#", "|"))
        return as_markdown(passage, parts, markup, starts_line, self._reader.references)

    def edits(self, renderer: Renderer) -> Iterator[Edit]:
        """A heading's address is made from its words. One that the file links to keeps its old address as well."""
        edits = {edit.start: edit for edit in super().edits(renderer)}
        linked, seen = {unquote(each).lower() for each in FRAGMENT.findall(self.text)}, Counter[str]()
        for start, heading in self._reader.headings:
            name = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")  # as GitHub makes it
            seen[name] += 1
            name += f"-{seen[name] - 1}" if seen[name] > 1 else ""
            if name in linked and start in edits and "{#" not in edits[start].text:
                edits[start] = edits[start]._replace(text=f'<a id="{name}"></a>{edits[start].text}')
        return iter(edits.values())
