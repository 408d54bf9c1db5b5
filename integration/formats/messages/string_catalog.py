"""Apple's `.xcstrings`: one JSON file with every language, and a state for each translation."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..cldr import CATEGORIES, plural_units
from ..errors import FormatError
from ..invisible import invisible_problem
from ..languages import SAME_LOCALE, SOURCE, TARGET, closeness, side_of
from ..records import Unit
from ..rendering import Renderer
from ..text_document import Edit
from .conventions import HOLE, AppleFolders
from .document import Keyed
from .entries import LONGEST_NOTE, Entry
from .json_entries import json_entries

Tree = dict[str, Any]


@dataclass
class _Message:
    entry: Entry
    source: Tree
    target: Tree
    """The target language's part of the entry, which a delivery fills in."""
    units: list[tuple[tuple[str, ...], Unit]]
    """Each with the keys that lead to its place in `target`."""


class StringCatalog(Keyed):
    def units(self) -> Iterator[Unit]:
        return (unit for message in self._messages for _, unit in message.units)

    def edits(self, renderer: Renderer) -> Iterator[Edit]:
        for message in self._messages:
            target = json.loads(json.dumps(message.target))
            for keys, unit in message.units:
                if not (rendering := renderer.whole(unit)).kept:
                    state = "translated" if rendering.human and not rendering.problem else "needs_review"
                    _place(target, message.source, keys)["stringUnit"] = {"state": state, "value": rendering.text}
            if target != message.target:
                yield self._put(message.entry, ["localizations", self._target_key], target)

    @cached_property
    def _root(self) -> Entry:
        root = json_entries(self.text, self.row_at)
        if root.is_list or not (strings := root.get("strings")) or strings.children is None or strings.is_list:
            raise FormatError('it has no "strings", as a string catalog does. Check that it is the right file.')
        return root

    @cached_property
    def _entries(self) -> list[Entry]:
        return list({entry.key: entry for entry in _inside(self._root, "strings")}.values())

    def _key_of(self, side: str, *more: str) -> str | None:
        languages = self.options.source_lang, self.options.target_lang
        keys = {each.key for entry in self._entries for each in _inside(entry, "localizations")} | {*more}
        least = SAME_LOCALE if side == TARGET else 1
        fitting = [key for key in sorted(keys) if (fit := side_of(key, *languages))[0] == side and fit[1] >= least]
        return max(fitting, key=lambda key: closeness(key, languages[side == TARGET]), default=None)

    @cached_property
    def _target_key(self) -> str:
        return self._key_of(TARGET) or AppleFolders().path(HOLE, self.options.target_lang or "und")

    @cached_property
    def _messages(self) -> list[_Message]:
        stated = (found.text if (found := self._root.get("sourceLanguage")) else None) or "en"
        language = self._key_of(SOURCE, stated) if self.options.source_lang else stated
        if language is None:
            raise FormatError(f"it has no text in {self.options.source_lang}, and its source language is {stated}.")
        messages = []
        for entry in self._entries:
            row = self.row_at(entry.head)
            try:
                if message := self._message(entry, row, language, has_text_as_key=language == stated):
                    messages.append(message)
            except (AttributeError, TypeError, ValueError):
                raise FormatError("this entry is not as Xcode writes it. Open the file in Xcode.", row) from None
        return messages

    def _message(self, entry: Entry, row: int, language: str, has_text_as_key: bool) -> _Message | None:
        details = json.loads(self.text[slice(*entry.value)])
        if details.get("shouldTranslate") is False:
            return self.left_out(row, "marked as not to be translated")
        if details.get("extractionState") == "stale":
            return self.left_out(row, "stale: the app no longer uses it")
        localizations = details.get("localizations", {})
        source, target = localizations.get(language), localizations.get(self._target_key, {})
        if not source and not has_text_as_key:
            return self.left_out(row, "no source text")
        source = source or {"stringUnit": {"value": entry.key}}
        if "stringSet" in source:
            return self.left_out(row, "a set of phrases for Siri, which is not read")
        first = Unit("", unit_id=entry.key, note=details.get("comment", "")[:LONGEST_NOTE].strip() or None, row=row)
        units = list(self._units(source, target, (), first))
        for keys, unit in units:
            own = _at(target, (*keys, "stringUnit"))
            if (text := own.get("value", "")).strip():
                unit.target, unit.unfinished = (text, None) if own.get("state") == "translated" else (None, text)
            unit.problem = invisible_problem(unit.source)
        return _Message(entry, source, target, units)

    def _units(
        self, source: Tree, target: Tree, keys: tuple[str, ...], unit: Unit
    ) -> Iterator[tuple[tuple[str, ...], Unit]]:
        """A translation that is there keeps its own shape, as Xcode lets each language vary in its own way."""
        is_translated = bool(target.get("variations") or _at(target, ("stringUnit",)).get("value", "").strip())
        variations = (target if is_translated else source).get("variations", {})
        if "plural" in variations:
            forms = {name: _text(each) for name, each in _at(source, ("variations", "plural")).items()}
            forms = {"other": _text(source)} | {name: forms[name] for name in CATEGORIES if forms.get(name, "").strip()}
            for category, _, form in plural_units(unit, forms, self.options, has_zero=True):
                if form.source.strip():
                    yield (*keys, "variations", "plural", category), form
        elif variations:
            for kind, name in ((kind, name) for kind, cases in variations.items() for name in cases):
                place = ("variations", kind, name)
                case = replace(unit, unit_id=f"{unit.unit_id}.{name}", context=f"{kind}: {name}")
                yield from self._units(_at(source, place) or _usual(source), _at(target, place), (*keys, *place), case)
        elif (text := _text(source)).strip():
            yield keys, replace(unit, source=text)
        for name, each in source.get("substitutions", {}).items():
            place = ("substitutions", name)
            if not is_translated or _at(target, place) or f"#@{name}@" in _text(target):
                note = "\n".join(filter(None, [unit.note, f"It stands for %#@{name}@ in: {_text(source)[:200]}"]))
                part = replace(unit, unit_id=f"{unit.unit_id}.{name}", note=note)
                yield from self._units(each, _at(target, place), (*keys, *place), part)

    def _put(self, group: Entry, keys: list[str], value: Tree) -> Edit:
        """Set the value under the keys, in Xcode's layout and in its order of keys."""
        own = group.get(keys[0])
        if own and own.children and keys[1:]:
            return self._put(own, keys[1:], value)
        for key in reversed(keys[1:]):
            value = {key: value}
        if not group.children:
            return Edit(*group.value, self._dumped({keys[0]: value}, group))
        if own:
            return Edit(*own.value, self._dumped(value, own))
        text = json.dumps(keys[0]) + self._colon + self._dumped(value, group.children[0])
        if after := next((each for each in group.children if each.key > keys[0]), None):
            return Edit(after.head, after.head, text + self.separator(group))
        return Edit(group.children[-1].end, group.children[-1].end, self.separator(group) + text)

    def _dumped(self, value: Tree, beside: Entry) -> str:
        indent = self.indent_at(beside.head)
        step = None if indent is None else self.indent_in(self._root)
        text = json.dumps(value, ensure_ascii=False, indent=step, separators=(",", self._colon), sort_keys=True)
        return text.replace("\n", f"\n{indent}")

    @cached_property
    def _colon(self) -> str:
        first = (self._root.children or [self._root])[0]
        return " : " if self.text.startswith(" :", first.key_end + 1) else ": "


def _inside(entry: Entry, key: str) -> list[Entry]:
    return (found.children or []) if (found := entry.get(key)) else []


def _at(tree: Tree, keys: tuple[str, ...]) -> Tree:
    for key in keys:
        tree = tree.get(key, {})
    return tree


def _usual(tree: Tree) -> Tree:
    """The part that holds the text for any other number or device."""
    for cases in tree.get("variations", {}).values():
        if cases:
            return _usual(cases.get("other") or next(iter(cases.values())))
    return tree


def _text(tree: Tree) -> str:
    return _at(_usual(tree), ("stringUnit",)).get("value", "")


def _place(target: Tree, source: Tree, keys: tuple[str, ...]) -> Tree:
    """Makes the way to a unit's place. A substitution gets its argument's number and format from the source."""
    for key in keys:
        if key == "variations":
            target.pop("stringUnit", None)
        source = source.get(key, {})
        target = target.setdefault(
            key, {name: source[name] for name in ("argNum", "formatSpecifier") if name in source}
        )
    return target
