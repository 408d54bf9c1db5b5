"""Works out which entries the target file needs, and finds those that it has by their keys."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..cldr import icu_note, plural_units
from ..errors import FormatError
from ..invisible import invisible_problem
from ..records import Unit
from ..text_document import Edit
from .entries import LONGEST_NOTE, Entry

if TYPE_CHECKING:
    from .document import Messages

LONGEST_PATH = 1000


@dataclass(slots=True, eq=False)
class Wanted:
    """An entry of the target file."""

    key: str
    source: Entry
    """The source's entry, which it is written after."""
    unit: Unit | None = None
    children: list["Wanted"] | None = None
    own: Entry | None = None
    """The target file's entry with this key."""
    change: Edit | None = None
    """Puts the target's plural category or language where `source` has its own."""
    gap: tuple[int, int] | None = None
    """What stands between it and the entry before it in the source."""
    is_copy: bool = False
    """Whether an earlier one is written after the same entry, and has its comments."""

    def walk(self) -> Iterator["Wanted"]:
        yield self
        for child in self.children or ():
            yield from child.walk()

    @property
    def fills_own(self) -> bool:
        """Whether the target's entry has the same shape, so that it is edited and not replaced."""
        if self.own is None or self.children is None:
            return self.own is not None and self.own.has_text
        return bool(self.own.children) and self.own.is_list == self.source.is_list


def wanted_group(document: "Messages", group: Entry, path: str = "", note: str = "") -> list[Wanted]:
    """`path` is the keys that lead to the group, and `note` is for all of its children."""
    if len(path) > LONGEST_PATH:
        cause = f"the keys that lead here are over {LONGEST_PATH:,} characters long. Shorten them."
        raise FormatError(cause, document.row_at(group.head))
    entries, wanted, previous = group.children or [], [], None
    last = {entry.key: entry for entry in entries}
    plurals: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
    for entry in last.values():
        if entry.plural is not None:
            plurals[entry.plural][entry.key.removeprefix(entry.plural)] = entry
    for entry in entries:
        row, notes = document.row_at(entry.head), "\n".join(filter(None, [note, entry.note]))[:LONGEST_NOTE]
        name, made = _joined(path, entry.key), [Wanted(entry.key, entry)]
        if last[entry.key] is not entry:
            if any(leaf.has_text for leaf in entry.leaves()):
                document.left_out(row, "a later entry has the same key")
            made = made if last[entry.key].plural is None else []  # It could end up after the plural's forms.
        elif reason := _why_left_out(entry):
            document.left_out(row, reason)
        elif entry.plural is not None:
            forms, name = plurals.pop(entry.plural, None), _joined(path, entry.plural.removesuffix("_"))
            made = _forms(document, entry.plural, forms, _unit("", name, notes, row)) if forms else []
        elif entry.children is not None:
            is_one_message = entry.is_list or any(child.plural == "" for child in entry.children)
            made[0].children = wanted_group(document, entry, name, notes if is_one_message else "")
        elif entry.text and entry.has_text:
            asked = icu_note(entry.text, document.options.target_lang)
            made[0].unit = _unit(entry.text, name, "\n".join(filter(None, [notes, asked])), row)
        if made and previous:
            made[0].gap = previous.end, entry.start
        wanted += made
        previous = entry
    return wanted


def pair(document: "Messages", group: Wanted, is_doubtful: bool = False) -> None:
    """Give each entry below the group the target's entry with its key, and each unit that entry's text."""
    own, children = group.own, group.children or []
    if own is None or not own.children or not group.fills_own:
        return
    # Once a list has gained or lost an item, nothing says which of the translations are still in their places.
    is_doubtful |= own.is_list and len(own.children) != len(children)
    entries = {entry.key: entry for entry in own.children}
    for child in children:
        child.own = entries.get(child.key)
        if child.unit is None and child.children is None:
            if not child.own and (own.is_list or child.source.alias):  # These are copied, though they have no text.
                _check_room(document, group, child)
            continue
        if child.own and document.target and _is_deliberate(child.own, document.target.written(child.own)):
            child.unit = child.children = None
            document.left_out(
                document.row_at(child.source.head), "its translation is a reference or a setting, and stays"
            )
        elif not child.fills_own:
            _check_room(document, group, child)
        elif child.unit and child.own:
            child.unit.target, child.unit.unfinished = (None, child.own.text) if is_doubtful else (child.own.text, None)
        else:
            pair(document, child, is_doubtful)


def _why_left_out(entry: Entry) -> str | None:
    if entry.untranslatable:
        return "marked as not to be translated"
    is_only_key = entry.text is not None and not entry.has_text and " " in entry.key
    return "its text is empty, and a key is not read as a source" if is_only_key else None


def _is_deliberate(own: Entry, written: str) -> bool:
    """Whether it is neither a text nor an empty place for one."""
    return own.children is None and own.text is None and written.lower() not in ("", "null", "~")


def _check_room(document: "Messages", group: Wanted, child: Wanted) -> None:
    """For an entry that a delivery will write after the source's."""
    row = document.row_at(child.source.head)
    if group.own and group.own.has_commas != group.source.has_commas:
        raise FormatError(
            "this group is written in brackets in only one of the two languages' files, so its missing entries cannot "
            "be added. Write it in the same way in both.",
            row,
        )
    if child.own and any(leaf.has_text for leaf in child.own.leaves()):
        document.left_out(row, "its translation has another shape than the source, and a delivery replaces it")


def _forms(document: "Messages", stem: str, forms: dict[str, Entry], entry: Unit) -> list[Wanted]:
    sources, wanted, used = {name: form.text or "" for name, form in forms.items()}, [], set()
    kind = {"ordinal": stem.endswith("_ordinal_"), "has_zero": document.has_zero}
    for category, taken, unit in plural_units(entry, sources, document.options, **kind):
        source, unit.problem = forms[taken], invisible_problem(unit.source)
        change = Edit(source.key_end - len(taken), source.key_end, category)
        wanted.append(Wanted(stem + category, source, unit, change=change, is_copy=taken in used))
        used.add(taken)
    if {each.key for each in wanted} == {form.key for form in forms.values()}:
        wanted.sort(key=lambda each: each.source.head)
        for index, each in enumerate(wanted):
            if each.unit:
                each.unit.plural = index > 0
    return wanted


def _unit(source: str, name: str, note: str, row: int) -> Unit:
    note = "\n".join(filter(None, [note, f"Key: {name}" if name != source else ""]))
    return Unit(source, unit_id=name or None, note=note or None, row=row, problem=invisible_problem(source))


def _joined(path: str, key: str) -> str:
    return f"{path}.{key}" if path and key else path or key
