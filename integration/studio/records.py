"""What goes to Label Studio and what comes back."""

from dataclasses import dataclass
from typing import Literal

Screen = Literal["translate", "review"]
AnswerKind = Literal["translation", "skip", "bad_source", "empty", "returned"]

WEBHOOK_SECRET_HEADER = "X-Riffle-Secret"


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


@dataclass(frozen=True)
class Answer:
    """What one person did with one task. A reviewer who accepts or corrects gives a "translation"."""

    uid: str
    answer_id: str  # stable over edits, and never reused
    kind: AnswerKind
    text: str  # as typed; empty unless the kind is "translation"
    translator: str  # email address
    seconds: float | None
    comment: str = ""


@dataclass(frozen=True)
class Changes:
    """Answers that may be new or edited, oldest first. Store them, then the cursor for the next poll."""

    answers: list[Answer]
    cursor: str | None
