"""What the formats share that keep each language in a file of its own, with each message under a key."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Self

from ..errors import FormatError, naming
from ..line_edits import encoding_for
from ..records import Unit
from ..rendering import Renderer
from ..text_document import Edit, TextDocument
from .conventions import Convention
from .entries import Entry
from .pairing import Wanted, pair, wanted_group
from .recognising import doubt_about
from .writing import Writer

_INDENT = re.compile(r"[ \t]*")


class Keyed(TextDocument):
    """A program shows a message whole, and its placeholders can span its sentences, so it is never split."""

    def __post_init__(self) -> None:
        self.options = self.options.model_copy(update={"split_sentences": False})

    def indent_at(self, position: int) -> str | None:
        """The spaces before a position, if nothing else stands there on its line."""
        found = _INDENT.match(self.text, self.line_starts[self.row_at(position) - 1], position)
        return found[0] if found and found.end() == position else None

    def indent_in(self, group: Entry) -> str:
        return (self.indent_at(group.children[0].start) or "") if group.children else ""

    def separator(self, group: Entry) -> str:
        """What stands between two entries of the group."""
        if not group.has_commas:
            return "\n" + self.indent_in(group)
        indent = self.indent_at(group.children[0].start) if group.children else None
        return ", " if indent is None else f",\n{indent}"


class Messages(Keyed):
    """A format needs `parse` and `encoded`."""

    convention: ClassVar[Convention] = Convention()
    has_zero: ClassVar[bool] = False
    """Whether a plural can have a text for 0 in any language."""
    comment: ClassVar[re.Pattern[str] | None] = None
    """Finds the comments in a file that has no entries."""

    def parse(self) -> Entry:
        """The entry that holds all others."""
        raise NotImplementedError

    def encoded(self, text: str, entry: Entry, source: str, ascii_only: bool) -> str:
        """What replaces the value of one of this file's entries.

        `source` is the source's value as it is written, and `ascii_only` comes from the file that the result goes into.
        """
        raise NotImplementedError

    def check(self, entry: Entry, text: str) -> str | None:
        """A problem with a translation of the entry that only the format knows of."""
        return None

    def doubt(self, is_named: bool) -> str | None:
        """Why it seems to be another kind of file. `is_named` says that its path names its language."""
        return doubt_about(self.root, is_named)

    def stated_language(self) -> str | None:
        return None

    @cached_property
    def escapes_all(self) -> bool:
        """Whether every letter outside ASCII must be written as an escape."""
        return False

    @property
    def indent_step(self) -> str:
        """One level of indentation, in a format where that has no meaning."""
        return ""

    def written(self, entry: Entry) -> str:
        return self.text[slice(*entry.value)]

    @cached_property
    def root(self) -> Entry:
        return self.parse()

    @cached_property
    def target(self) -> Self | None:
        """The file with the translations, unless it has no entries."""
        if not self.target_path:
            return None
        target = type(self)(self.target_path, self.options)
        with self.in_target():
            return target if target.root.children else None

    @contextmanager
    def in_target(self) -> Iterator[None]:
        try:
            with naming(self.target_path or self.path):
                yield
        except FormatError as error:
            error.is_in_target = self.target_path is not None
            raise

    def wanted_entries(self) -> list[Wanted]:
        return wanted_group(self, self.root)

    @cached_property
    def wanted(self) -> Wanted:
        root = Wanted("", self.root, children=self.wanted_entries(), own=self.target and self.target.root)
        pair(self, root)
        return root

    def units(self) -> Iterator[Unit]:
        return (each.unit for each in self.wanted.walk() if each.unit)

    def edits(self, renderer: Renderer) -> Iterable[Edit]:
        """Those of the target file, if there is one."""
        texts = {}
        for each in self.wanted.walk():
            if each.unit:
                rendering = renderer.whole(each.unit, lambda text, entry=each.source: self.check(entry, text))
                if not rendering.kept:
                    texts[each] = rendering.text
        writer = Writer(self, self.target or self, texts)
        return writer.merged(self.wanted) if self.target else [*self._kept_comments(), *writer.copied(self.wanted)]

    def _kept_comments(self) -> Iterator[Edit]:
        """A target file with no entries gives way to a copy of the source, but its comments stay."""
        if self.target_path and self.comment:
            own, known = type(self)(self.target_path, self.options).text, set(self.comment.findall(self.text))
            lines = "".join(f"{each}\n" for each in self.comment.findall(own) if each not in known)
            yield Edit(self.root.head, self.root.head, lines)

    def write(self, out: Path, renderer: Renderer) -> None:
        base = self.target or self
        text = base.edited(self.edits(renderer))
        out.write_bytes(text.encode(encoding_for([text], base.path, base.encoding, renderer)))
