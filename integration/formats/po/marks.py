"""The comments that a delivery puts on a fuzzy entry, and what they say when the file is read again.

An entry has one fuzzy flag, however many plural forms it has. Where its forms differ, the comments name them.
"""

import re
from dataclasses import dataclass
from hashlib import blake2b

from ..rendering import CONFIDENCE_NOTE, MACHINE_NOTE, PROBLEM_NOTE
from .entries import TRANSLATOR, Entry

# A reviewer may start a comment with "Check:" too.
SIGNATURE = " (Riffle)"
FORMS = r"(?P<forms>msgstr\[\d\](?:, msgstr\[\d\])*)"
MACHINE = re.compile(rf"{MACHINE_NOTE}(?:: {FORMS})?")
PROBLEM = re.compile(rf"{PROBLEM_NOTE}(?:{FORMS}: )?(?P<reason>.*){re.escape(SIGNATURE)}")
CONFIDENCE = re.compile(rf"{CONFIDENCE_NOTE}(?:{FORMS}: )?(?P<value>[01]\.\d\d){re.escape(SIGNATURE)}")
FINISHED = re.compile(rf"Finished: {FORMS} \(Riffle (?P<checksum>\w+)\)")


@dataclass(frozen=True, slots=True)
class State:
    """Of one translation in an entry."""

    finished: bool
    machine: bool = False
    problem: str | None = None
    confidence: str = ""


FINAL, FUZZY = State(True), State(False)


def is_mark(comment: str) -> bool:
    return any(pattern.fullmatch(comment) for pattern in (MACHINE, PROBLEM, CONFIDENCE, FINISHED))


def people_comments(entry: Entry) -> list[str]:
    return [comment for comment in entry.commented(TRANSLATOR).values() if not is_mark(comment)]


def state_of(entry: Entry, form: int, text: str) -> State:
    """Whoever clears the fuzzy flag approves the entry, whatever marks are left on it."""
    if "fuzzy" not in entry.flags:
        return FINAL

    def marked(pattern: re.Pattern[str]) -> re.Match[str] | None:
        matches = map(pattern.fullmatch, entry.commented(TRANSLATOR).values())
        return next((each for each in matches if each and (not each["forms"] or f"[{form}]" in each["forms"])), None)

    if (finished := marked(FINISHED)) and finished["checksum"] == _checksum(entry, text):
        return FINAL
    problem, confidence = marked(PROBLEM), marked(CONFIDENCE)
    return State(False, bool(marked(MACHINE)), problem and problem["reason"], confidence["value"] if confidence else "")


def marks_for(entry: Entry, texts: list[str], states: list[State]) -> list[str]:
    def named(forms: list[int]) -> str:
        return "" if len(forms) == len(states) else ", ".join(f"msgstr[{form}]" for form in forms)

    marks = []
    if machine := [form for form, state in enumerate(states) if state.machine]:
        marks.append(": ".join(filter(None, [MACHINE_NOTE, named(machine)])))
    for problem in dict.fromkeys(state.problem for state in states if state.problem):
        forms = named([form for form, state in enumerate(states) if state.problem == problem])
        marks.append(PROBLEM_NOTE + ": ".join(filter(None, [forms, " ".join(problem.split())])) + SIGNATURE)
    for confidence in dict.fromkeys(state.confidence for state in states if state.confidence):
        forms = named([form for form, state in enumerate(states) if state.confidence == confidence])
        marks.append(CONFIDENCE_NOTE + ": ".join(filter(None, [forms, confidence])) + SIGNATURE)
    if not all(state.finished for state in states):
        finished = [form for form, state in enumerate(states) if state.finished]
        marks += [f"Finished: msgstr[{form}] (Riffle {_checksum(entry, texts[form])})" for form in finished]
    return marks


def _checksum(entry: Entry, text: str) -> str:
    """A form stops counting as finished once its text, its source or people's comments change.

    Without this, msgmerge would copy the claim onto another message, along with the other comments.
    """
    parts = [*(entry.texts.get(keyword, "") for keyword in ("msgctxt", "msgid", "msgid_plural")), text]
    return blake2b("\0".join(parts + people_comments(entry)).encode(), digest_size=4).hexdigest()
