"""Keeps codes readable in right-to-left text, where a browser would turn `%s` round and scramble tags.

An edit box can hold only plain text, so each code is put between Unicode's invisible marks for a left-to-right
isolate. They are taken out of whatever comes back.
"""

from collections.abc import Sequence
from contextlib import suppress

from ...training.codes.finding import find_codes
from ...training.codes.markup import find_markup
from ...training.codes.patterns import SlowPatternError, pattern_codes
from ..languages import direction
from ..store.projects import Project
from ..store.tasks import Task

OPEN, CLOSE = "\u2066", "\u2069"
_OTHER_OPENERS = "\u2067\u2068"


def pieces(text: str, patterns: Sequence[str] = ()) -> list[tuple[str, bool]]:
    """The whole text in stretches, each with whether it is a code."""
    codes = [*find_codes(text), *find_markup(text)]
    with suppress(SlowPatternError):  # the checks report it
        codes += pattern_codes(text, patterns)
    found, position = [], 0
    for code in sorted(codes, key=lambda code: (code.start, -code.end)):
        if code.start >= position:
            found += [(text[position : code.start], False), (text[code.start : code.end], True)]
            position = code.end
    return [piece for piece in (*found, (text[position:], False)) if piece[0]]


def for_editing(project: Project, task: Task, text: str, language: str) -> str:
    """One of a task's texts, with the marks if its language needs them."""
    if direction(language) == "ltr" or not is_marked(project, task):
        return text
    found = pieces(text, project.settings.code_patterns)
    return "".join(f"{OPEN}{piece}{CLOSE}" if is_code else piece for piece, is_code in found)


def code_for_editing(project: Project, task: Task, code: str) -> str:
    return f"{OPEN}{code}{CLOSE}" if direction(project.target_lang) == "rtl" and is_marked(project, task) else code


def is_marked(project: Project, task: Task) -> bool:
    """Whether a task's edit box may get the marks. Not if its texts have their own, which must come back."""
    is_right_to_left = "rtl" in (direction(project.source_lang), direction(project.target_lang))
    return is_right_to_left and OPEN not in task.source and OPEN not in (task.draft or "")


def as_typed(project: Project, task: Task, text: str) -> str:
    return unmarked(text) if is_marked(project, task) else text


def unmarked(text: str) -> str:
    """Without the marks, even if an edit has left half of a pair. Isolates of other kinds stay whole."""
    kept, opened = [], []
    for character in text:
        if character in OPEN + _OTHER_OPENERS:
            opened.append(character)
        is_ours = character == OPEN or (character == CLOSE and (not opened or opened.pop() == OPEN))
        kept += [] if is_ours else [character]
    return "".join(kept)
