"""What goes to Label Studio and what comes back."""

from dataclasses import dataclass
from typing import Literal

Screen = Literal["translate", "review"]
AnswerKind = Literal["translation", "skip", "bad_source", "empty", "returned"]

WEBHOOK_SECRET_HEADER = "X-Riffle-Secret"
CHECK_PATH = "/check"  # after the webhook's address


@dataclass(frozen=True)
class OutgoingTask:
    """One task. On the review screen, `draft` is the translation under review."""

    uid: str
    source: str
    draft: str | None
    model: str = ""  # which checkpoint wrote the draft
    context: str = ""
    terms: str = ""
    comment: str = ""  # why it was flagged or sent back
    # HTML, in which the caller has escaped all text
    before: str = ""
    after: str = ""
    matches: str = ""
    # Email addresses and a time in UTC. Only the local Label Studio's queue heeds them.
    not_for: str = ""
    kept_for: str = ""
    kept_until: str = ""


@dataclass(frozen=True)
class Answer:
    """What one person did with one task. A reviewer who accepts or corrects gives a "translation"."""

    uid: str
    answer_id: str  # stable over edits, and never reused
    kind: AnswerKind
    text: str  # as typed; empty unless the kind is "translation" or "returned"
    translator: str  # the email address of whoever wrote this form of it
    seconds: float | None
    comment: str = ""
    first_by: str = ""  # who submitted it, if `translator` has edited it since


@dataclass(frozen=True)
class Objection:
    """What a person is told when they are about to submit an answer."""

    messages: list[str]
    is_final: bool = False  # the answer cannot count, so they cannot insist on it


@dataclass(frozen=True)
class Changes:
    """Answers that may be new or edited, oldest first. Store them, then the cursor for the next poll."""

    answers: list[Answer]
    cursor: str | None
