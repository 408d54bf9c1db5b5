"""Android's `strings.xml`: strings, arrays of strings and plurals. lxml checks it, but gives no positions."""

import io
import re
from functools import cached_property

from .. import xml_files
from ..cldr import CATEGORIES
from ..errors import FormatError
from ..rendering import WRONG_TAGS, Renderer
from ..text_document import Edit
from .android_text import MARKUP, AndroidText, unescaped_xml
from .conventions import AndroidFolders
from .document import Messages
from .entries import Comments, Entry, whole_characters

_ATTRIBUTE = re.compile(r"""\s([^\s=]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_DECLARATION = re.compile(r"\A<\?xml\s[^<>]*\?>")
_DECLARED = re.compile(rb"""<\?xml\s[^>]*?encoding\s*=\s*["']([\w-]+)""")
_REFERENCE = re.compile(r"\s*(?:@[\w.:*+]++/[\w.]+|@null|@empty|\?[a-z][\w.:/]*)\s*")
_GROUPS = {"plurals": "plurals/", "string-array": "array/"}


class Android(Messages):
    convention = AndroidFolders()
    comment = re.compile(r"<!--.*?-->", re.DOTALL)

    def parse(self) -> Entry:
        if not self.text.strip():
            return Entry("", 0, 0, children=[])
        # The text is decoded already, so the declaration no longer holds.
        plain = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), self.text)
        if (name := xml_files.parse(io.BytesIO(plain.encode())).tag) != "resources":
            raise FormatError(
                f"it starts with <{name}>, and not with <resources> as Android's strings do. Check the file."
            )
        top, comments = Entry("", 0, 0, children=[]), Comments(self.text)
        opened: list[tuple[Entry | None, str]] = [(top, "")]
        for found in MARKUP.finditer(self.text):
            group = opened[-1][0]
            if found["comment"] is not None and group and group.children is not None:
                self._add_comment(found, group, comments)
            if found["name"] and not found["slash"]:
                entry = self._entry(found, group, opened[-1][1]) if group and group.children is not None else None
                opened.append((entry and comments.give(entry), found["name"]))
            if found["slash"] or (found["name"] and found[0].endswith("/>")):
                entry, name = opened.pop()
                comments = Comments(self.text)
                if entry:
                    self._close(entry, name, found)
        return (top.children or [top])[0]

    def encoded(self, text: str, entry: Entry, source: str, ascii_only: bool) -> str:
        return AndroidText(source).encoded(text)

    def edits(self, renderer: Renderer) -> list[Edit]:
        """An existing file gets the namespaces that its new entries need, such as `xliff`."""
        edits, target = list(super().edits(renderer)), self.target
        if target:
            new, place = "".join(edit.text for edit in edits), target.root.head + len("<resources")
            known = _namespaces(target.text[target.root.head : target.root.value[0]])
            for prefix, declaration in _namespaces(self.text).items():
                if prefix not in known and f"{prefix}:" in new:
                    edits.append(Edit(place, place, declaration))
        return edits

    def check(self, entry: Entry, text: str) -> str | None:
        return None if AndroidText(self.written(entry)).nests(text) else WRONG_TAGS

    def doubt(self, is_named: bool) -> str | None:
        if self.path.name.startswith("donottranslate"):
            return "its name says that it is not to be translated"
        texts = (
            leaf.has_text for entry in self.root.children or () if not entry.untranslatable for leaf in entry.leaves()
        )
        return None if any(texts) else "it has no strings to translate"

    @property
    def indent_step(self) -> str:
        return self.indent_in(self.root)

    @cached_property
    def encoding(self) -> str | None:  # pyright: ignore[reportIncompatibleMethodOverride]
        with self.path.open("rb") as file:
            declared = _DECLARED.match(file.read(200))
        return declared[1].decode() if declared else self.options.encoding

    def _entry(self, tag: re.Match[str], group: Entry, parent: str) -> Entry:
        found = {each[1]: each for each in _ATTRIBUTE.finditer(self.text, tag.end("name"), tag.end())}
        # A value can span lines, whose indentation changes when its entry is moved.
        values = {name: " ".join(unescaped_xml(each[2] or each[3] or "").split()) for name, each in found.items()}
        name, siblings = tag["name"], group.children if group.children is not None else []
        key = _GROUPS.get(name, "" if name == "string" else f"{name}/") + values.get("name", "")
        entry = Entry(key + (f"[{values['product']}]" if "product" in values else ""), tag.start(), 0, (tag.end(), 0))
        if group.is_list:
            entry.key = str(len(siblings))
        elif parent == "plurals" and name == "item":
            if (quantity := found.get("quantity")) is None or (quantity[2] or quantity[3]) not in CATEGORIES:
                cause = f"a plural's item needs a quantity, one of {', '.join(CATEGORIES)}. Correct it."
                raise FormatError(cause, self.row_at(tag.start()))
            entry.key, entry.key_end = values["quantity"], quantity.end() - 1
        elif not parent or (parent == "resources" and name in _GROUPS):
            entry.children, entry.is_list = [], name == "string-array"
        entry.untranslatable = "false" in (values.get("translatable"), values.get("translate"))
        siblings.append(entry)
        return entry

    def _close(self, entry: Entry, name: str, tag: re.Match[str]) -> None:
        entry.end, entry.value = tag.end(), (entry.value[0], max(entry.value[0], tag.start()))
        if name == "plurals" and (other := entry.get("other")) and other.has_text:
            for form in entry.children or ():
                form.plural = "" if form.has_text and form.key in CATEGORIES else None
        is_text = name == "string" or (name == "item" and "/" not in entry.key)
        if is_text and not _REFERENCE.fullmatch(written := self.written(entry)):
            read = AndroidText(written)
            entry.text = whole_characters(read.text, self.row_at(entry.head))
            entry.note = "\n".join([entry.note, *read.notes]).strip()

    def _add_comment(self, comment: re.Match[str], group: Entry, comments: Comments) -> None:
        """One that follows an entry on its line belongs to that entry."""
        last = group.children[-1] if group.children else None
        if last and self.row_at(last.end) == self.row_at(comment.start()) and self.text.startswith("\n", comment.end()):
            last.end, last.note = comment.end(), f"{last.note}\n{comment['comment'].strip()}".strip()
        else:
            comments.add(*comment.span(), comment["comment"])


def _namespaces(text: str) -> dict[str, str]:
    """The attribute that declares each prefix, with a space before it."""
    tags = (tag[0] for tag in MARKUP.finditer(text) if tag["name"] and "xmlns:" in tag[0])
    attributes = (each for tag in tags for each in _ATTRIBUTE.finditer(tag) if each[1].startswith("xmlns:"))
    return {each[1].removeprefix("xmlns:"): f" {each[0][1:]}" for each in attributes}
